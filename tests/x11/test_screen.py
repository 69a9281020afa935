"""Captures, and above all that the stack and the trail account for every secret pixel in them."""

import itertools
import os
import signal
import threading
import time

import numpy as np
import pytest
from xcffib.xproto import Atom

from daimon.backends.linux.processes import is_stopped, is_working
from daimon.backends.linux.x11 import compositor as compositor_module
from daimon.backends.linux.x11 import root_windows
from daimon.backends.linux.x11.connection import Connection
from daimon.backends.linux.x11.pixels import Pixels
from daimon.model.geometry import Rect
from tests.support.stage.layout import PATCHES
from tests.support.waiting import wait_for
from tests.x11.helpers import Painter, connected, find, stopped, window

SECRET = 0xFF00FF
AREA = Rect(0, 0, 1100, 800)


class Shot:
    """A capture, with the least that any censor must tint."""

    def __init__(self, ports, area=AREA):
        frame = ports.screen.capture(ports.screen.displays()[0], area)
        self.tinted = np.zeros((area.height, area.width), bool)
        for one in reversed(frame.stack):
            if not one.minimized and (is_secret(one) or one.opaque):
                self._fill(one.bounds.overlap(area), is_secret(one))
        for one in filter(is_secret, frame.trail):
            self._fill(one.bounds.overlap(area) if frame.exact else area, True)
        blue, green, red = (frame.pixels[..., channel].astype(np.int16) for channel in range(3))
        # Any trace of magenta, however faded.
        self.secret = (red - green > 12) & (blue - green > 12) & (abs(red - blue) < 6)
        self.leaked = int((self.secret & ~self.tinted).sum())

    def _fill(self, rect, value):
        if rect:
            self.tinted[rect.y : rect.bottom, rect.x : rect.right] = value


def is_secret(one):
    return one.private or "Vault" in one.title or one.bundle.lower() == "vault"


def until_clear(ports):
    """Captures until nothing is tinted. None of the frames may leak."""

    def is_clear():
        shot = Shot(ports)
        assert shot.leaked == 0
        return not shot.tinted.any()

    wait_for(is_clear)


@pytest.fixture
def painter(inside, enter):
    return enter(Painter())


@pytest.fixture
def compose(start, painter):
    def run(*options):
        program = start("xcompmgr", *options)
        wait_for(lambda: painter.core.GetSelectionOwner(painter.atom("_NET_WM_CM_S0")).reply().owner)
        return program

    return run


@pytest.mark.parametrize("shared", [True, False])
def test_pixels_are_those_of_the_area(ports, stage, monkeypatch, shared):
    monkeypatch.setattr(Connection, "is_local", shared)
    display = ports.screen.displays()[0]
    for name, colour in PATCHES.items():
        area = stage.rect(name).grown(-3)._replace(width=33)
        wait_for(lambda: (ports.screen.capture(display, area).pixels[..., 2::-1] == colour).all())  # noqa: B023
    pixels = ports.screen.capture(display, display.bounds).pixels
    x, y = stage.rect("red").centre
    assert (pixels.shape, pixels.flags.c_contiguous) == ((1080, 1920, 4), True)
    assert tuple(pixels[y, x, :3]) == (0, 0, 255)
    [capture] = (check for check in ports.checks() if check.name == "capture")
    assert ("socket" in capture.detail) != shared


def test_displays_follow_the_layout_with_the_primary_first(rig, ports):
    def layout():
        return [(display.index, display.bounds) for display in ports.screen.displays()]

    assert layout() == [(0, Rect(0, 0, 1920, 1080))]
    rig.tool("xrandr", "--delmonitor", "main")
    rig.tool("xrandr", "--setmonitor", "left", "640/170x480/127+0+0", "screen")
    rig.tool("xrandr", "--setmonitor", "*right", "1280/339x1024/271+640+0", "none")
    assert layout() == [(0, Rect(640, 0, 1280, 1024)), (1, Rect(0, 0, 640, 480))]
    rig.tool("xrandr", "--delmonitor", "left", "--delmonitor", "right")
    assert layout() == [(0, Rect(0, 0, 1920, 1080))]


@pytest.mark.parametrize("compositor", [False, True])
def test_a_window_in_motion_never_leaks(rig, ports, stage, compose, request, compositor):
    if compositor:
        compose("-f")
    vault = request.getfixturevalue("vault")
    rig.place(vault, 200, 200)
    wait_for(lambda: Shot(ports).secret.any())
    vault.do("wander")
    places = set()

    def look():
        shot = Shot(ports)
        assert shot.leaked == 0
        assert shot.tinted.mean() < 0.6
        places.add(int(shot.secret.argmax()))

    for _ in range(100):
        look()
    wait_for(lambda: len(places) > 5 or look(), "the window to be seen in six places")


def test_a_window_that_fades_out_stays_in_the_trail(ports, painter, compose):
    compose("-f", "-D", "40", "-I", "1")
    secret = painter.window(Rect(300, 300, 200, 200), SECRET, title="Vault", popup=True)
    wait_for(lambda: Shot(ports).secret.sum() > 30_000)
    window(ports, id=secret)
    painter.destroy(secret)
    until_clear(ports)


def test_a_new_connection_waits_out_a_fade_that_it_never_saw_begin(ports, painter, compose, enter):
    compose("-f", "-D", "20", "-I", "1")
    secret = painter.window(Rect(300, 300, 200, 200), SECRET, title="Vault", popup=True)
    wait_for(lambda: Shot(ports).secret.any())
    fresh = enter(connected())
    painter.destroy(secret)
    assert Shot(fresh).leaked == 0


def test_a_new_connection_waits_for_a_starved_compositor(ports, painter, compose, enter, monkeypatch):
    pid = compose().pid
    secret = painter.window(Rect(300, 300, 200, 200), SECRET, title="Vault", popup=True)
    wait_for(lambda: Shot(ports).secret.any())
    with stopped(pid):
        # It looks as one that waits for a processor does.
        monkeypatch.setattr(compositor_module, "is_stopped", lambda _: False)
        monkeypatch.setattr(compositor_module, "is_working", lambda _: is_stopped(pid) or is_working(pid))
        painter.destroy(secret)
        fresh = enter(connected())
        waking = threading.Timer(2, os.kill, (pid, signal.SIGCONT))
        waking.start()
        shot = Shot(fresh)
        waking.join()
    assert shot.leaked == 0


def test_a_stopped_compositor_keeps_the_trail_alive(ports, painter, compose, enter):
    compositor = compose()
    secret = painter.window(Rect(300, 300, 200, 200), SECRET, title="Vault", popup=True)
    wait_for(lambda: Shot(ports).secret.any())
    with stopped(compositor.pid):
        painter.destroy(secret)
        fresh = enter(connected())
        assert fresh.screen.capture(fresh.screen.displays()[0], AREA).stack is None
        shot = Shot(ports)
        assert (shot.secret.any(), shot.leaked) == (True, 0)
    until_clear(ports)


def test_a_compositor_that_wakes_during_a_capture_has_not_drawn_yet(ports, painter, compose, monkeypatch):
    compositor, read = compose(), Pixels.read
    secret = painter.window(Rect(300, 300, 200, 200), SECRET, title="Vault", popup=True)
    wait_for(lambda: Shot(ports).secret.any())

    def read_and_wake(pixels, area):
        old = read(pixels, area)
        os.kill(compositor.pid, signal.SIGCONT)
        wait_for(lambda: not is_stopped(compositor.pid) and not is_working(compositor.pid))
        return old

    with stopped(compositor.pid):
        painter.destroy(secret)
        time.sleep(1)  # longer than any lag of a compositor that runs
        monkeypatch.setattr(Pixels, "read", read_and_wake)
        shot = Shot(ports)
        monkeypatch.undo()
    assert (shot.secret.any(), shot.leaked) == (True, 0)
    until_clear(ports)


def test_a_window_too_brief_to_be_read_is_private(ports, painter, compose, monkeypatch):
    compose("-f")
    until_clear(ports)
    monkeypatch.setattr("daimon.backends.linux.x11.compositor._LAG_SECONDS", 60)
    painter.core.GrabServer()
    painter.destroy(painter.window(Rect(300, 300, 200, 200), SECRET, popup=True))
    painter.core.UngrabServerChecked().check()
    trail = ports.screen.capture(ports.screen.displays()[0], AREA).trail
    assert [one.bounds for one in trail if one.private] == [Rect(300, 300, 200, 200)]


def test_nothing_stays_on_a_window_that_froze_beneath(ports, stage, painter):
    until_clear(ports)
    with stopped(stage.pid):
        secret = painter.window(Rect(300, 300, 200, 200), SECRET, title="Vault", popup=True)
        assert Shot(ports).secret.any()
        painter.move(secret, 600, 300)
        assert Shot(ports).leaked == 0
        painter.destroy(secret)
        shot = Shot(ports)
        assert not shot.secret.any()
        assert not shot.tinted.any()


def test_what_was_stale_before_we_connected_is_tinted_until_it_is_redrawn(ports, stage, painter):
    with stopped(stage.pid):
        frozen = painter.window(Rect(1000, 0, 100, 100), None, popup=True, pings=True)
        for x, y in ((1000, 0), (300, 300)):
            painter.destroy(painter.window(Rect(x, y, 90, 90), SECRET, title="Vault", popup=True))
        shot = Shot(ports)
        assert (shot.secret.any(), shot.leaked) == (True, 0)
        assert not shot.tinted[750:].any()
        painter.destroy(frozen)
    until_clear(ports)


def test_a_window_that_opens_over_a_secret_and_never_draws_hides_nothing(ports, painter):
    until_clear(ports)
    secret = painter.window(Rect(300, 300, 200, 200), SECRET, title="Vault", popup=True)
    assert Shot(ports).secret.any()
    blank = painter.window(Rect(250, 250, 400, 400), None, popup=True, pings=True)
    for change in (lambda: None, lambda: painter.destroy(secret), lambda: painter.move(blank, 600, 100)):
        change()
        shot = Shot(ports)
        assert (shot.secret.any(), shot.leaked) == (True, 0)
    assert shot.tinted.sum() == 200 * 200


def test_a_window_that_opens_while_it_is_being_read_hides_nothing(ports, painter, monkeypatch):
    blank = painter.window(Rect(250, 250, 400, 400), None, popup=True, pings=True)
    painter.core.UnmapWindowChecked(blank).check()
    until_clear(ports)
    secret = painter.window(Rect(300, 300, 200, 200), SECRET, title="Vault", popup=True)
    painter.lift(blank)
    assert Shot(ports).secret.any()
    read, opened = root_windows.read_toplevels, []

    def open_then_read(*arguments):
        opened.append(painter.core.MapWindowChecked(blank).check())
        return read(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(root_windows, "read_toplevels", open_then_read)
        painter.set(blank, "_NET_WM_NAME", "Blank")
        wait_for(lambda: ports.windows.stack() and opened)
    painter.destroy(secret)
    shot = Shot(ports)
    assert (shot.secret.any(), shot.leaked) == (True, 0)


def test_an_opaque_window_covers_a_secret_once_it_has_drawn(rig, ports, stage, painter):
    painter.window(Rect(300, 300, 200, 200), SECRET, title="Vault")
    wait_for(lambda: Shot(ports).secret.any())
    ports.windows.activate(find(ports, title=stage.title()))
    until_clear(ports)


def test_an_old_title_counts_until_the_window_has_had_time_to_redraw(ports, painter):
    tab = painter.window(Rect(300, 300, 200, 200), SECRET, title="Vault", popup=True, pings=True)
    window(ports, id=tab, title="Vault")
    painter.set(tab, "_NET_WM_NAME", "News")
    shot = Shot(ports)
    assert (shot.secret.any(), shot.leaked) == (True, 0)


def test_what_a_shell_draws_while_it_holds_the_keyboard_is_private(ports, stage, painter, enter):
    """The painter plays a window manager that is its own compositor, as GNOME Shell is."""
    root, check = painter.screen.root, "_NET_SUPPORTING_WM_CHECK"
    manager = painter.core.GetProperty(False, root, painter.atom(check), 0, 0, 1).reply().value.to_atoms()
    shell = painter.window(Rect(-9, -9, 1, 1), popup=True)
    painter.core.SetSelectionOwner(shell, painter.atom("_NET_WM_CM_S0"), 0)
    painter.set(root, check, [shell], Atom.WINDOW)
    try:
        main = window(ports, title=stage.title(), active=True)
        application = enter(Painter())
        assert application.grab_keyboard(main.id)
        assert not find(ports, private=True)
        application.core.UngrabKeyboardChecked(0).check()
        assert painter.grab_keyboard(shell)
        assert find(ports, active=True).private
        assert Shot(ports).tinted.all()
        painter.core.UngrabKeyboardChecked(0).check()
        assert find(ports, active=True).id == main.id
        until_clear(ports)
    finally:
        painter.set(root, check, manager, Atom.WINDOW)


def test_a_title_that_keeps_changing_does_not_keep_the_first_one_alive(ports, painter):
    tab = painter.window(Rect(300, 300, 200, 200), title="Vault", popup=True)
    assert Shot(ports).tinted.any()
    ticks = itertools.count()
    wait_for(lambda: painter.set(tab, "_NET_WM_NAME", f"{next(ticks)} %") or not Shot(ports).tinted.any())
