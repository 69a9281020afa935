"""A compositor that stops or restarts, and a server that is killed."""

import signal

import pytest

from tests.conformance.helpers import cut, is_flat
from tests.support.client import Server
from tests.support.stage import Stage
from tests.support.stage.layout import PATCHES
from tests.support.waiting import wait_for
from tests.wayland.helpers import consented


@pytest.fixture
def server(rig, enter):
    started = enter(Server(rig, "L4"))
    consented(started)
    return started


def test_a_killed_server_holds_nothing(server, stage):
    server.ok("main_activate", title=stage.title())
    server.ok("main_key_down", key="shift")
    server.ok("main_mouse_down", **stage.at("canvas"))
    wait_for(lambda: stage.events("press"))
    server.process.kill()
    wait_for(lambda: stage.events("release") and stage.key_names("key_up") == ["shift"], stage.state)


def test_nothing_lands_late_from_a_stopped_compositor(rig, server, stage):
    target = stage.at("refresh")
    server.ok("main_hover", **target)
    rig.desktop.compositor.send_signal(signal.SIGSTOP)
    try:
        assert server.call("main_click", **target).is_error
    finally:
        rig.desktop.compositor.send_signal(signal.SIGCONT)
    server.ok("main_click", **stage.at("back"))
    stage.wait_activated("back")


def test_a_restart_is_an_error_and_then_over(kind, enter):
    rig = enter(kind(((1280, 800, 1),)))
    server = enter(Server(rig, "L4"))
    consented(server)
    rig.desktop.stop()
    assert "try again" in server.call("vue_snapshot").expect("capture_failed")["message"].lower()
    server.call("main_click", x=300, y=300).expect("motor_unavailable")
    assert not server.ok("daimon_doctor")["ok"]

    rig.desktop.start()
    rig.seat_person()
    stage = enter(Stage(rig))
    rig.place(stage, 100, 100)

    def shows_the_stage():
        snapshot = server.call("vue_snapshot")
        return not snapshot.is_error and is_flat(cut(snapshot, stage.rect("red").grown(-9)), PATCHES["red"])

    wait_for(shows_the_stage, "the new desktop", 60)
    server.ok("main_click", **stage.at("refresh"))
    stage.wait_activated("refresh")
