"""Clicks, drags and scrolling."""

import pytest

from daimon.model.geometry import Point
from tests.conformance.helpers import assert_untouched, between
from tests.support.waiting import wait_equal, wait_for


@pytest.mark.parametrize("button", ["left", "right", "middle"])
def test_a_click_is_one_press_and_one_release(stage, l2, button):
    reply = l2.ok("main_click", **stage.at("canvas"), button=button)
    wait_for(lambda: stage.events("release"))
    seen = [(event["event"], event["button"]) for event in stage.events("press", "release")]
    assert seen == [("press", button), ("release", button)]
    assert stage.points() == [stage.rect("canvas").centre]
    assert reply["result"]["action"]
    assert "focus" not in reply


def test_the_reply_names_what_was_hit(stage, l2):
    reply = l2.ok("main_click", **stage.at("refresh"), role="AXButton", label="refresh")
    stage.wait_activated("refresh")
    assert "Refresh" in str(reply["result"]["target"])


def test_a_double_click_is_one_event(stage, l2):
    l2.ok("main_click", **stage.rect("canvas").moved(60, 0).centre._asdict(), count=2)
    wait_equal(lambda: len(stage.events("release")), 2)
    assert len(stage.events("double")) == 1


def test_modifiers_last_for_the_click_only(stage, l2):
    l2.ok("main_click", **stage.at("canvas"), modifiers=["shift", "ctrl"])
    l2.ok("main_click", **stage.at("refresh"))
    stage.wait_activated("refresh")
    assert [sorted(event["modifiers"]) for event in stage.events("press")] == [["ctrl", "shift"], []]


def test_quoted_and_fractional_values(stage, l2):
    x, y = stage.rect("canvas").centre
    l2.ok("main_click", x=str(x), y=y + 0.8, modifiers='["shift"]', reversible="true", display="null")
    assert wait_for(stage.points) == [Point(x, y + 1)]
    assert stage.events("press")[0]["modifiers"] == ["shift"]


def test_hover_moves_and_does_nothing_else(stage, l2):
    for widget in ("canvas", "delete", "delete"):
        l2.ok("main_hover", **stage.at(widget))
        wait_equal(lambda: stage.points("motion")[-1:], [stage.rect(widget).centre])
    assert_untouched(stage)


def test_a_drag_moves_on_the_way_and_drops_once(stage, l2):
    l2.ok("main_drag", **between(stage.at("card"), stage.at("basket")))
    assert [event["widget"] for event in wait_for(lambda: stage.events("drop"))] == ["basket"]
    assert any(event["held"] for event in stage.events("motion"))


def test_a_drag_follows_its_points(stage, l2):
    canvas = stage.rect("canvas")
    start, turn, end = (Point(canvas.x + x, canvas.y + y) for x, y in ((20, 20), (130, 80), (240, 20)))
    l2.ok("main_drag", **between(start._asdict(), end._asdict()), via=[turn._asdict()], modifiers=["shift"])
    assert wait_for(lambda: stage.points("release")) == [end]
    assert stage.points() == [start]
    assert stage.events("press")[0]["modifiers"] == ["shift"]
    assert any(abs(x - turn.x) + abs(y - turn.y) < 30 for x, y in stage.points("motion"))


def test_a_drag_of_no_length(stage, l2):
    l2.ok("main_drag", **between(stage.at("canvas"), stage.at("canvas")))
    assert wait_for(lambda: stage.points("release")) == [stage.rect("canvas").centre]


@pytest.mark.needs("tree")
def test_a_drag_by_labels(stage, l2):
    l2.ok("main_drag", from_label="Card", to_label="Basket")
    assert [event["widget"] for event in wait_for(lambda: stage.events("drop"))] == ["basket"]


@pytest.mark.parametrize(
    ("axis", "amount", "notches"), [("y", -360, -3), ("y", 120, 1), ("y", -1, -1), ("x", 240, 2)]
)
def test_scrolling_lands_on_one_list(rig, stage, l2, axis, amount, notches):
    l2.ok("main_hover", **stage.at("buttons"))
    l2.ok("main_navigate", **stage.at("table"), **{f"scroll_{axis}": amount})
    # On macOS the unit is the pixel, and the stage reports 120 of them as a notch.
    expected = amount / 120 if rig.platform == "macos" else notches
    wait_equal(lambda: sum(event[f"d{axis}"] for event in stage.events("scroll")), pytest.approx(expected))
    assert {event["widget"] for event in stage.events("scroll")} == {"table"}


def test_scrolling_without_a_point_lands_under_the_pointer(stage, l2):
    l2.ok("main_hover", **stage.at("buttons"))
    l2.ok("main_navigate", scroll_y=-120)
    assert {event["widget"] for event in wait_for(lambda: stage.events("scroll"))} == {"buttons"}


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"x": 90_000}, "invalid_arguments"),
        ({"y": None}, "invalid_arguments"),
        ({"intent": None}, "invalid_arguments"),
        ({"count": 3}, "invalid_arguments"),
        ({"button": "fourth"}, "invalid_arguments"),
        ({"modifiers": ["nosuch"]}, "invalid_arguments"),
        ({"buton": "left"}, "invalid_arguments"),
        ({"space": "image"}, "invalid_arguments"),
        ({"space": "image", "display": 9}, "index_out_of_range"),
        ({"window_title": "No such window"}, "invalid_arguments"),
    ],
    ids=str,
)
def test_a_bad_click_sends_nothing(stage, l2, change, code):
    assert l2.call("main_click", **stage.at("refresh") | change).expect(code)["message"]
    assert_untouched(stage)


def test_a_disabled_button_is_an_error(stage, l2):
    assert "disabled" in l2.call("main_click", **stage.at("disabled")).expect("error")["reason"].lower()
    assert_untouched(stage)


def test_a_button_behind_a_modal_dialog_is_an_error(stage, l2):
    stage.show("notice")
    l2.call("main_click", **stage.at("refresh")).expect("error")
    assert_untouched(stage)
