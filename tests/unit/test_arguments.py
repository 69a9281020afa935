import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daimon.hands.journal import without
from daimon.model.budget import clipped, weight
from daimon.model.errors import InvalidArguments
from daimon.tools.catalogue import TOOLS

seeded = settings(derandomize=True, max_examples=400, deadline=None)
plain = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
spelled = st.sampled_from(["null", "1e400", "[", "[[1]]", '{"x": "1"}', "NaN", "-0.5", "9" * 5000, "image"])
values = st.recursive(
    plain | spelled,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["x", "y", "tool", "?"]), inner)
    ),
    max_leaves=4,
)


def test_quoted_values_mean_what_they_spell():
    region = '{"x": "1", "y": 2.6, "width": 3, "height": 4}'
    quoted = {"x": "100", "y": 7.6, "reversible": "false", "modifiers": '["ctrl"]', "display": "null"}
    click = TOOLS["main_click"].parse({**quoted, "region": region, "intent": "i"})
    assert (click.x, click.y, click.reversible, click.modifiers, click.display) == (
        100,
        8,
        False,
        ["ctrl"],
        None,
    )
    assert click.region.rect == (1, 3, 3, 4)


@pytest.mark.parametrize("text", ["null", "[1]", "false", '"a"', "007"])
def test_text_is_never_unquoted(text):
    assert TOOLS["main_type"].parse({"text": text, "intent": "i"}).text == text


def test_an_error_does_not_repeat_a_value():
    with pytest.raises(InvalidArguments) as caught:
        TOOLS["main_fill"].parse({"value": ["hunter2"], "label": "Password", "intent": "i"})
    assert "hunter2" not in str(caught.value)


@seeded
@given(st.sampled_from(sorted(TOOLS)), st.data())
def test_any_arguments_parse_or_get_a_short_clear_error(name, data):
    tool = TOOLS[name]
    given_values = data.draw(
        st.dictionaries(st.sampled_from([*tool.model_fields, "other"]), values, max_size=3)
    )
    required = {key: "a" for key, field in tool.model_fields.items() if field.is_required()}
    try:
        outcome = tool.parse(required | given_values)
    except InvalidArguments as error:
        outcome = str(error)
    assert isinstance(outcome, tool) or 10 < len(outcome) < 1500


@pytest.mark.parametrize(
    ("intent", "typed", "logged"),
    [
        ("Type Hunter2! as the password", "hunter2!", "Type [typed] as the password"),
        ("Enter 'red fox' then FOX again", "red fox", "Enter '[typed]' then [typed] again"),
        ("Write the second line", "first one\nsecond line", "Write the [typed]"),
        ("Press a to select all", "a", "Press [typed] to select all"),
        ("Fill the name", "Zoë", "Fill the name"),
    ],
)
def test_typed_text_is_taken_out_of_an_intent(intent, typed, logged):
    assert without(intent, [typed]) == logged


@seeded
@given(st.text(), st.integers(2, 40))
def test_clipped_text_fits_and_is_a_prefix(text, room):
    short = clipped(text, room)
    assert text.startswith(short)
    assert weight(short) <= room
    assert short == text or weight(text) > room
