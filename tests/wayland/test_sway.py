"""Tiling, tabs, turned outputs, reloads and layers."""

import signal
from contextlib import closing
from pathlib import Path

import pytest

from daimon.backends import open_desktop
from daimon.model.geometry import Rect
from tests.conformance.helpers import TINT, cut, is_flat
from tests.guard.bench import APPS
from tests.support.client import Server
from tests.support.person import Person
from tests.support.stage import Stage
from tests.support.stage.layout import PATCHES
from tests.support.waiting import wait_equal, wait_for
from tests.wayland.desktops import Sway
from tests.wayland.helpers import all_tint, leaked, write

OUTPUTS = ((1920, 1080, 1),)


@pytest.fixture(scope="module")
def server(rig):
    with Server(rig, "L4", exclusions={"apps": ["vault"]}) as started:
        yield started


def shows_the_patches(server, stage):
    snapshot = server.ok("vue_snapshot")
    assert leaked(snapshot) == 0
    shown = (is_flat(cut(snapshot, stage.rect(name).grown(-9)), colour) for name, colour in PATCHES.items())
    return all(shown) and snapshot


def stage_then_vault(rig, enter):
    """sway lists a window, and gives it the focus, only once it has drawn. Returns the stage."""
    stage = enter(Stage(rig))
    rig.content(stage.title())
    rig.content(enter(Stage(rig, "Vault", secret=True)).title())
    return stage


@pytest.mark.parametrize("transform", ["90", "180", "270", "flipped", "flipped-90", "flipped-270"])
def test_a_turned_output_is_seen_upright(rig, server, stage, transform):
    rig.desktop.command(f"output HEADLESS-1 transform {transform}")
    try:
        rig.place(stage, 100, 100)
        width = server.ok("vue_displays")[0]["width"]
        assert width == (1080 if transform.endswith(("90", "270")) else 1920)
        wait_for(lambda: shows_the_patches(server, stage), "the patches")
        server.ok("main_click", **stage.at("canvas"))
        wait_equal(stage.points, [stage.rect("canvas").centre])
    finally:
        rig.desktop.command("output HEADLESS-1 transform normal")


def test_nothing_leaks_while_a_protected_window_moves(rig, server, stage, enter):
    vault = enter(Stage(rig, "Vault", secret=True))
    rig.place(vault, 1100, 100)
    stage.show()

    def in_motion():
        before = rig.content(vault.title())
        snapshot = server.ok("vue_snapshot")
        has_moved = rig.content(vault.title()) != before
        assert leaked(snapshot) == 0
        return has_moved and snapshot

    with rig.wander(vault):
        snapshots = [wait_for(in_motion, "the window to move") for _ in range(6)]
    assert "unstable" in {snapshot["censored_reason"] for snapshot in snapshots}
    wait_for(lambda: shows_the_patches(server, stage), "a calm screen")


def test_an_output_that_is_added_is_listed(kind, enter):
    rig = enter(kind(OUTPUTS))
    server = enter(Server(rig))
    assert len(server.ok("vue_displays").data) == 1
    rig.desktop.command("create_output; output HEADLESS-2 mode 800x600 position -800 -200")
    wait_equal(lambda: server.ok("vue_displays")[-1]["origin"], {"x": -800, "y": -200})
    assert server.ok("vue_snapshot", display=1, max_width=0).pixels.shape[:2] == (600, 800)


@pytest.mark.parametrize("layout", ["splith", "tabbed", "stacking"])
def test_a_tiled_window_is_tinted_with_its_title(kind, enter, layout):
    rig = enter(kind(OUTPUTS, settings="client.unfocused #ff00ff #ff00ff #ff00ff\n"))
    server = enter(Server(rig, exclusions={"apps": ["vault"]}))
    stage = stage_then_vault(rig, enter)
    rig.desktop.command(f"[title=main] floating disable; layout {layout}")
    stage.show()
    snapshot = wait_for(lambda: shows_the_patches(server, stage), "the stage")
    assert leaked(server.ok("vue_snapshot", max_width=0)) == 0
    assert is_flat(cut(snapshot, Rect(1500, 30 if layout == "stacking" else 5, 200, 10)), TINT)


def notify(rig, daemon, sender):
    """Returns the daemon once it has drawn the notification, in the vault's colour."""
    colours = {
        "mako": ["--background-color=#ff00ff"],
        "dunst": ["-conf", settings := rig.desktop.home / "dunstrc"],
    }
    settings.write_text('[urgency_normal]\nbackground = "#ff00ff"\ntimeout = 0\n')
    started = rig.desktop.run([daemon, *colours[daemon]])
    rig.desktop.wait_on_bus("org.freedesktop.Notifications")
    rig.desktop.tool("notify-send", "--app-name", sender, "Code", "4711")
    return started


@pytest.mark.parametrize("daemon", ["mako", "dunst"])
def test_no_notification_of_a_protected_application_leaks(kind, enter, daemon):
    rig = enter(kind(OUTPUTS))
    started = notify(rig, daemon, "Vault")
    plain, guarded = enter(Server(rig)), enter(Server(rig, exclusions={"apps": ["vault"]}))
    wait_for(lambda: leaked(plain.ok("vue_snapshot")), "the notification")
    assert leaked(guarded.ok("vue_snapshot")) == 0
    started.send_signal(signal.SIGSTOP)
    assert leaked(guarded.ok("vue_snapshot")) == 0
    rig.desktop.end(started)
    wait_for(lambda: not all_tint(guarded.ok("vue_snapshot")), "the screen")


def test_a_daemon_that_cannot_be_asked_is_overheard(kind, enter):
    rig = enter(kind(OUTPUTS))
    rig.desktop.run([next(Path("/usr/lib").glob("*/xfce4/notifyd/xfce4-notifyd"))])
    rig.desktop.wait_on_bus("org.freedesktop.Notifications")
    server = enter(Server(rig, exclusions={"apps": ["vault"]}))
    wait_for(lambda: not all_tint(server.ok("vue_snapshot")), "the screen")
    number = rig.desktop.tool("notify-send", "-p", "-t", 0, "--app-name", "Vault", "Code", "4711")
    assert all_tint(server.ok("vue_snapshot"))
    name = "org.freedesktop.Notifications"
    rig.desktop.dbus(name, "/org/freedesktop/Notifications", f"{name}.CloseNotification", number.strip())
    rig.desktop.tool("notify-send", "-t", 0, "--app-name", "Weather", "Rain")
    wait_for(lambda: not all_tint(server.ok("vue_snapshot")), "the screen again")


def test_another_applications_notification_shows(kind, enter):
    rig = enter(kind(OUTPUTS))
    notify(rig, "mako", "Weather")
    server = enter(Server(rig, exclusions={"apps": ["vault"]}))
    wait_for(lambda: leaked(server.ok("vue_snapshot")), "the notification")


def test_a_bar_that_names_a_protected_window_is_tinted(kind, enter):
    bar = "bar {\nstatus_command echo Vault main; sleep inf\nfont DejaVu Sans 11\n"
    rig = enter(kind(OUTPUTS, settings=f"{Sway.settings}{bar}colors {{\nstatusline #ff00ff\n}}\n}}"))
    plain, guarded = enter(Server(rig)), enter(Server(rig, exclusions={"apps": ["vault"]}))
    strip = {"region": {"x": 0, "y": 1050, "width": 1920, "height": 30}, "max_width": 0}
    stage_then_vault(rig, enter).show()
    wait_for(lambda: leaked(plain.ok("vue_snapshot", **strip)), "the bar")
    shown = wait_for(lambda: not all_tint(got := guarded.ok("vue_snapshot", **strip)) and got, "the rest")
    assert leaked(shown) == 0


def test_a_lock_screen_is_tinted_and_takes_no_input(kind, enter):
    rig = enter(kind(OUTPUTS))
    server = enter(Server(rig, "L4"))
    stage = enter(Stage(rig))
    server.ok("main_hover", **stage.at("refresh"))
    rig.desktop.run(["swaylock"], guest=True)
    wait_for(lambda: all_tint(server.ok("vue_snapshot")), "the lock screen")
    server.call("main_type", text="guess").expect("refused")
    server.call("main_click", **stage.at("refresh")).expect("refused")


def test_a_reload_does_not_change_what_keys_write(kind, enter):
    rig = enter(kind(OUTPUTS, settings='input * xkb_layout "fr"\n'))
    stage = enter(Stage(rig))
    enter(rig.inside())
    ports = enter(closing(open_desktop()))
    write(ports, stage, "azqw 1é")
    rig.desktop.command("reload")
    rig.desktop.command("nop")
    write(ports, stage, "azqw 1é")
    stage.wait_value("name", "azqw 1é" * 2)


def test_with_no_list_of_windows_a_command_is_held_back(kind, enter):
    """Without its socket, sway is like any compositor that Daimon doesn't know."""
    rig = enter(kind(((1280, 800, 1),)))
    (victim := rig.desktop.home / "victim").touch()
    rig.desktop.run(["/usr/bin/python3", "-B", APPS / "vte.py", "/bin/sh"])
    wait_equal(rig.focused, "Prompt")
    rig.desktop.socket = rig.desktop.socket.rename(rig.desktop.runtime / "elsewhere")
    server, person = enter(Server(rig, "L2")), Person(rig)
    assert server.call("touche_windows").is_error
    person.deny(server.start("main_type", text="rm victim\n")).expect("refused")
    wait_equal(rig.focused, "Prompt")
    rig.press("return")
    server.ok("main_type", text="touch after")
    rig.press("return")
    wait_for((rig.desktop.home / "after").exists, "the next command")
    assert victim.exists()
