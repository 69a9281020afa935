"""Listing, raising, moving, hiding, closing and launching windows."""

import pytest

from daimon.model.geometry import Rect
from tests.conformance.helpers import assert_untouched, listed
from tests.support.waiting import wait_equal, wait_for


def is_drawn(stage, window="main"):
    return window in stage.windows() and not stage.rig.minimized(stage, window)


def test_the_list_is_true_and_front_first(rig, stage, l2, other):
    titles = [window["title"] for window in l2.ok("touche_windows")["windows"]]
    assert titles.index(other.title()) < titles.index(stage.title())
    assert listed(l2, other.title())["active"] is True
    display = rig.displays[-1]
    rig.place(stage, display.bounds.x + 70, display.bounds.y + 90)
    window = listed(l2, stage.title())
    assert (window["pid"], window["display"]) == (stage.pid, display.index)
    assert stage.bundle in window["bundle"].lower()
    assert not window.get("active")
    bounds = Rect(**window["bounds"])
    assert bounds.overlap(stage.content()) == stage.content()
    assert stage.content().grown(60).overlap(bounds) == bounds


def test_activate_by_each_name(stage, l2, other):
    for name in ({"title": "stage MAIN"}, {"bundle": stage.bundle}, {"pid": stage.pid}):
        other.show()
        l2.ok("main_activate", **name)
        stage.wait_active()


def test_a_doubtful_window_lists_candidates(stage, l2, other):
    message = l2.call("main_activate", title=" main").expect("invalid_arguments")["message"]
    assert stage.title() in message
    assert other.title() in message
    l2.call("main_activate").expect("invalid_arguments")
    assert other.windows()["main"]["active"]


def test_a_click_raises_the_window_that_it_names(rig, stage, l2, other):
    x, y = stage.rect("refresh").centre
    rig.place(other, x - 160, y - 70)
    target = {"x": x, "y": y, "window_title": stage.title()}
    assert l2.call("main_click", **target, ensure_focus=False).outcome != "done"
    assert l2.ok("main_click", **target)["focus"]
    stage.wait_activated("refresh")
    assert_untouched(other)


@pytest.mark.needs("minimize")
@pytest.mark.parametrize(("tool", "left"), [("main_window_minimize", 1), ("main_window_hide", 0)])
def test_hiding_and_showing(stage, l2, tool, left):
    stage.show("second")
    l2.ok(tool, bundle=stage.bundle)
    wait_equal(lambda: is_drawn(stage) + is_drawn(stage, "second"), left)
    assert listed(l2, stage.title("second"))["minimized"] is True
    l2.ok("main_window_show", bundle=stage.bundle)
    wait_for(lambda: is_drawn(stage) and is_drawn(stage, "second"), "both windows")


@pytest.mark.needs("place")
def test_placing_and_maximising(rig, l2, other):
    wanted = Rect(200, 150, 640, 480)
    l2.ok("main_window_place", title=other.title(), maximize=True)
    wait_for(lambda: other.content().width > rig.displays[0].bounds.width * 0.8, "a maximised window")
    l2.ok("main_window_place", title=other.title(), **wanted._asdict())
    wait_for(lambda: wanted.overlap(content := other.content()) == content, "the window to shrink")
    assert other.content().area > wanted.area * 0.8
    assert Rect(**listed(l2, other.title())["bounds"]) == wanted


def test_closing_asks_that_window_only(stage, l2):
    stage.show("second")
    l2.ok("main_window_close", title=stage.title("second"))
    wait_equal(lambda: list(stage.windows()), ["main"])
    assert [event["window"] for event in stage.events("close")] == ["second"]


@pytest.mark.needs("launch")
def test_launching(rig, l2):
    reply = l2.ok("main_launch", app="launched")
    assert "Launched" in reply.text
    window = next(w for w in l2.ok("touche_windows")["windows"] if "Launched" in w["title"])
    rig.end_launched(window["pid"])
    assert l2.ok("vue_wait", window_title=window["title"], gone=True)["met"]


@pytest.mark.parametrize("app", ["No such application", "sh -c true"])
def test_only_installed_applications_are_launched(l2, app):
    l2.call("main_launch", app=app).expect("invalid_arguments")
