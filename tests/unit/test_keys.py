import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daimon.guard import shortcuts, terminals
from daimon.model.errors import InvalidArguments
from daimon.model.keys import MODIFIERS, NAMED_KEYS, Chord, parse_chord
from daimon.policy import chords

seeded = settings(derandomize=True, max_examples=300, deadline=None)


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("Enter", "return"),
        ("Page_Down", "pagedown"),
        ("page-down", "pagedown"),
        ("Shift+Control+T", "ctrl+shift+t"),
        ("Ctrl-S", "ctrl+s"),
        ("ctrl + a", "ctrl+a"),
        ("ctrl++", "ctrl++"),
        ("ctrl+-", "ctrl+-"),
        ("ctrl+plus", "ctrl++"),
        ("super+ArrowLeft", "win+left"),
        ("KP_Enter", "kpenter"),
        ("A", "A"),
        ("+", "+"),
        (" ", "space"),
        ("ctrl+ctrl", "ctrl"),
    ],
)
def test_spellings(text, spelled):
    assert str(parse_chord(text)) == spelled


@pytest.mark.parametrize("text", ["", "ctrl+", "a+b", "hello", "ctrl+nosuch", "\x1b", "f25", "ctrl++a"])
def test_what_is_no_key(text):
    with pytest.raises(InvalidArguments):
        parse_chord(text)


@seeded
@given(st.sampled_from([*NAMED_KEYS, *"az09+-é"]), st.lists(st.sampled_from(MODIFIERS)), st.randoms())
def test_order_case_and_place_of_modifiers_do_not_matter(key, modifiers, chance):
    chance.shuffle(modifiers)
    inside, beside = modifiers[:2], modifiers[2:]
    chord = parse_chord("+".join([*map(str.upper, inside), key]), beside)
    assert chord == Chord(key, frozenset(modifiers)) == parse_chord(str(chord))
    downs = [name for name, down in chord.strokes if down]
    assert downs == [name for name, down in reversed(chord.strokes) if not down]


@seeded
@given(
    st.text(st.sampled_from("+-_ ctrlshif\n\0é") | st.characters(), max_size=12),
    st.lists(st.text(), max_size=2),
)
def test_any_text_is_a_chord_or_a_clear_error(text, modifiers):
    with contextlib.suppress(InvalidArguments):
        chord = parse_chord(text, modifiers)
        assert len(chord.key) == 1 or chord.key in (*NAMED_KEYS, *MODIFIERS)


@pytest.mark.parametrize(
    "text", ["Return", "KP_Enter", "shift+enter", "ctrl+J", "Control-m", "ctrl+shift+v", "shift+ins"]
)
def test_a_terminal_runs_its_line_under_any_spelling(text):
    chord = chords.normalise(parse_chord(text), "linux")
    assert terminals.enters_line(chord) or chords.is_paste(chord)


@pytest.mark.parametrize(
    ("text", "platform", "risky"),
    [
        ("Control+KP_Enter", "linux", True),
        ("alt+ctrl+del", "windows", True),
        ("command+shift+backspace", "macos", True),
        ("ctrl+s", "linux", False),
        ("ctrl+backspace", "windows", False),
    ],
)
def test_the_platform_s_list(text, platform, risky):
    assert any(shortcuts.meaning(chords.normalise(parse_chord(text), platform), platform)) == risky
