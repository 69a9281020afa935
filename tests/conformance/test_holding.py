"""Keys and buttons that are held, and every way in which they are let go."""

import time

import psutil
import pytest

from tests.conformance.helpers import assert_untouched
from tests.support.client import Server
from tests.support.waiting import wait_equal, wait_for


def hold_both(server, stage):
    stage.focus("canvas")
    server.ok("main_key_down", key="shift")
    server.ok("main_mouse_down", **stage.at("canvas"))
    wait_for(lambda: stage.events("press"))
    assert stage.events("release", "key_up") == []


def wait_released(stage, seconds=8):
    """By default, sooner than the time-out would do it."""
    wait_for(lambda: stage.events("release") and "shift" in stage.key_names("key_up"), "the release", seconds)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_held_key_applies_until_it_is_let_go(stage, l4):
    l4.ok("main_key_down", key="shift")
    l4.ok("main_click", **stage.at("canvas"))
    l4.ok("main_key_up", key="shift")
    l4.ok("main_click", **stage.at("refresh"))
    stage.wait_activated("refresh")
    assert [event["modifiers"] for event in stage.events("press")] == [["shift"], []]


def test_a_held_button_is_let_go_where_asked(stage, l4):
    start, end = stage.rect("canvas").centre, stage.rect("canvas").moved(70, 10).centre
    l4.ok("main_mouse_down", **start._asdict())
    assert wait_for(stage.points) == [start]
    assert stage.events("release") == []
    l4.ok("main_mouse_up", **end._asdict())
    wait_equal(lambda: stage.points("release"), [end])


def test_ten_seconds_let_go(stage, l4):
    started = time.monotonic()
    hold_both(l4, stage)
    wait_released(stage, 25)
    assert time.monotonic() - started > 9.5


def test_the_end_of_input_lets_go(rig, stage):
    with Server(rig, "L4") as server:
        hold_both(server, stage)
    wait_released(stage)


@pytest.mark.needs("signals")
@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_a_signal_lets_go(rig, stage, enter, ending):
    server = enter(Server(rig, "L4"))
    hold_both(server, stage)
    getattr(server.process, ending)()
    wait_released(stage)


@pytest.mark.needs("signals", "calling_off")
def test_a_kill_drops_nothing(rig, stage, enter):
    server = enter(Server(rig, "L4"))
    server.ok("main_mouse_down", **stage.at("card"))
    for widget in ("card", "basket", "trash", "trash"):
        server.ok("main_hover", **stage.rect(widget).moved(20, 0).centre._asdict())
    guardians = server.process.children()
    server.process.kill()
    wait_for(lambda: all(map(has_ended, guardians)), "the guardian to let go")
    wait_for(lambda: rig.click(*stage.rect("refresh").centre) or stage.activated(), "a click to work again")
    assert stage.events("drop") == []


def test_stop_lets_go_without_dropping_and_holds_until_resumed(rig, stage, enter):
    server = enter(Server(rig, "L4"))
    server.ok("main_mouse_down", **stage.at("card"))
    for widget in ("card", "basket", "trash"):
        server.ok("main_hover", **stage.rect(widget).moved(20, 0).centre._asdict())
    assert server.command("stop").returncode == 0
    server.call("main_click", **stage.at("refresh")).expect("refused")
    assert server.ok("main_ceiling")["stopped"] is True
    server.ok("vue_snapshot")
    assert server.command("resume").returncode == 0
    server.ok("main_click", **stage.at("refresh"))
    stage.wait_activated("refresh")
    assert stage.events("drop") == []


@pytest.mark.needs("stop_key")
def test_the_stop_key_halts_typing_midway(rig, stage, servers, person, enter):
    servers.close()  # it would stop them too
    server = enter(Server(rig, "L2"))
    stage.focus("canvas")
    call = server.start("main_type", text="abcdefghij" * 9000)
    wait_for(lambda: call.done() or stage.key_names(), "typing to start")
    wait_for(lambda: person.press("ctrl+alt+shift+s") or call.done(), "typing to stop")
    call.result().expect("refused", "error")
    assert len(stage.key_names()) < 90_000
    # Any key of the person's may end the call, before the whole chord has been heard.
    wait_for(lambda: server.ok("main_ceiling")["stopped"] is True, "the brake")


def test_a_cancelled_call_stops_typing(stage, l2):
    stage.focus("canvas")
    call = l2.start("main_type", text="abcdefghij" * 9000)
    wait_for(lambda: call.done() or stage.key_names(), "typing to start")
    assert call.cancel(), call.result()
    l2.ok("main_key", key="f5")
    wait_for(lambda: "f5" in stage.key_names("key_up"))
    assert stage.key_names()[-1] == "f5"
    assert len(stage.key_names()) == len(stage.key_names("key_up")) < 90_000


def test_no_other_server_acts_under_a_held_key(stage, l2, l4):
    l4.ok("main_key_down", key="shift")
    try:
        wait_for(stage.key_names)
        stage.do("reset")
        l2.ok("vue_snapshot")
        l2.call("main_click", **stage.at("refresh")).expect("refused")
        assert stage.events("press") == []
    finally:
        l4.ok("main_key_up", key="shift")
    l2.ok("main_click", **stage.at("refresh"))
    stage.wait_activated("refresh")


def test_holding_takes_the_top_ceiling(stage, l3):
    l3.call("main_key_down", key="shift").expect("refused")
    l3.call("main_mouse_down", **stage.at("canvas")).expect("refused")
    assert_untouched(stage)
