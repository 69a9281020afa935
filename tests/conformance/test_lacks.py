"""What a back end declares that it lacks is an error with a reason, and never a false `done`."""

import pytest

from tests.conformance.helpers import assert_untouched


@pytest.mark.lacking("tree")
def test_no_tree(l2):
    reply = l2.ok("touche_tree")
    assert reply["tree"] is None
    assert "vue_read" in reply["reason"]


@pytest.mark.lacking("press")
def test_no_press(stage, l4):
    assert l4.call("main_press", **stage.at("refresh")).expect("error")["reason"]
    assert_untouched(stage)


@pytest.mark.lacking("ocr")
@pytest.mark.parametrize(("tool", "arguments"), [("vue_find", {"text": "Refresh"}), ("vue_read", {})])
def test_no_ocr(l2, tool, arguments):
    assert l2.call(tool, **arguments).expect("ocr_unavailable")["message"]


@pytest.mark.lacking("minimize")
@pytest.mark.parametrize("tool", ["main_window_minimize", "main_window_hide"])
def test_no_minimising(stage, l2, tool):
    assert l2.call(tool, title=stage.title()).expect("error")["reason"]
    assert not stage.rig.minimized(stage, "main")


@pytest.mark.lacking("place")
def test_no_placing(stage, l2):
    before = stage.content()
    assert l2.call("main_window_place", title=stage.title(), x=300, y=200).expect("error")["reason"]
    assert stage.content() == before


@pytest.mark.lacking("launch")
def test_nothing_to_launch(l2):
    assert l2.call("main_launch", app="Launched").expect("invalid_arguments", "error").text


@pytest.mark.lacking("stop_key")
def test_the_doctor_tells_of_no_stop_key(l2):
    assert "stop" in str(l2.ok("daimon_doctor")["checks"]).lower()
