"""An application that has stopped answering."""

import time

import pytest

from tests.conformance.helpers import TINT, assert_untouched, cut, is_flat, menu_item
from tests.support.waiting import wait_for

# Far above the 3 s that are promised, so that a busy machine can't fail it, and far below any hang.
PATIENCE = 12


@pytest.mark.needs("ping")
def test_no_input_is_sent_to_it_then_or_later(stage, l2):
    point = stage.at("refresh")
    with stage.frozen():
        for tool, arguments in (("main_click", point), ("main_key", {"key": "a"})):
            l2.start(tool, **arguments).result(PATIENCE).expect("error")
    wait_for(lambda: l2.call("main_hover", **point).outcome == "done")
    assert_untouched(stage)
    wait_for(lambda: l2.call("main_click", **point).outcome == "done", "clicks to work again")
    stage.wait_activated("refresh")


@pytest.mark.needs("ping", "thawing", "tree")
def test_a_click_is_judged_by_the_menu_that_opens_meanwhile(rig, stage, l2):
    l2.ok("main_click", **stage.at("file"))
    item = menu_item(stage, "purge").centre._asdict()
    stage.reset()
    l2.ok("main_click", **stage.at("canvas"))  # or the next would be the second of a double click
    menu = stage.rect("file").centre
    with stage.frozen():
        rig.click(*menu)
        call = l2.start("main_click", **item)
        time.sleep(0.2)  # for the call to reach the application; if it hasn't, the case is only easier
    assert "means delete" in call.result(PATIENCE).expect("refused")["reason"]
    assert stage.activated() == []


def test_sight_goes_on_with_the_last_known_secrets(stage, l2):
    password = stage.rect("password").grown(-6)
    wait_for(lambda: l2.ok("vue_snapshot")["coord_space"]["secret_rects_available"])
    with stage.frozen():
        snapshot = l2.start("vue_snapshot", max_width=0).result(PATIENCE).expect("ok")
        assert stage.title() in l2.start("touche_windows").result(PATIENCE).text
    assert snapshot["coord_space"]["secret_rects_available"] is False
    assert is_flat(cut(snapshot, password), TINT)
    assert not is_flat(snapshot.pixels, TINT)


@pytest.mark.needs("tree")
def test_it_never_looks_like_an_empty_window(stage, l2):
    point = stage.at("refresh")
    with stage.frozen():
        calls = [
            l2.start("touche_tree"),
            l2.start("touche_probe", **point),
            l2.start("touche_find", label="Back"),
        ]
        for reply in (call.result(PATIENCE) for call in calls):
            assert reply.is_error or reply.data.get("reason") or reply.data.get("truncated"), reply
    wait_for(lambda: "Refresh" in l2.call("touche_tree").text, "the tree to come back")
