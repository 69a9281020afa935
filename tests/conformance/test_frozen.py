"""An application that has stopped answering."""

import pytest

from tests.conformance.helpers import TINT, assert_untouched, cut, is_flat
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
