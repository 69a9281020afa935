"""A bare X server of the test's own, which it may stop, end and start again."""

import gc
import os
import subprocess
import threading

import pytest
from xcffib.xproto import CW, EventMask

from daimon.backends import open_desktop
from daimon.model.errors import NoDesktop, NotAnswering, Unsupported
from daimon.model.geometry import Point, Rect
from tests.support.waiting import wait_for
from tests.x11.helpers import Painter, click, connected, find, press, stopped, window


@pytest.fixture
def serve(inside, start, monkeypatch):
    """Always on the same display, whose number is out of the virtual desktops' range."""
    display = f":{40_000 + os.getpid() % 10_000}"
    monkeypatch.setenv("DISPLAY", display)
    servers = []

    def run(depth=24):
        options = ("-displayfd", 1, "-screen", 0, f"641x480x{depth}", "-noreset", "-nolisten", "tcp")
        servers.append(start("Xvfb", display, *options, stdout=subprocess.PIPE))
        assert servers[-1].stdout.readline(), "Xvfb did not start"
        return servers[-1]

    yield run
    # Not killed, so that each removes its socket.
    for server in servers:
        server.terminate()
        server.wait()


def test_without_a_window_manager_windows_are_listed_focused_and_placed(serve, enter):
    serve()
    ports, painter = enter(connected()), enter(Painter())
    lower, _ = (painter.window(Rect(10, 10, 100, 100), title=title) for title in ("lower", "upper"))
    assert [one.title for one in ports.windows.stack()] == ["upper", "lower"]
    ports.input.move(Point(50, 50))
    assert find(ports, active=True).title == "upper"
    ports.windows.activate(find(ports, id=lower))
    ports.windows.place(find(ports, id=lower), Rect(200, 20, 50, 60))
    front = ports.windows.stack()[0]
    assert (front.id, front.active, front.bounds) == (lower, True, Rect(200, 20, 50, 60))
    with pytest.raises(Unsupported, match="No window manager"):
        ports.windows.minimize(front)
    assert [check.name for check in ports.checks()[:4] if not check.ok] == ["window manager"]


def test_windows_keep_their_identity_as_window_managers_come_and_go(serve, start, enter):
    serve()
    ports, painter = enter(connected()), enter(Painter())
    own = painter.window(Rect(50, 50, 100, 100), title="own")
    for _ in range(2):
        manager = start("openbox", env=os.environ)
        wait_for(lambda: (one := find(ports, id=own)) and one.bounds != one.content and not one.minimized)
        assert [(one.title, one.pid) for one in ports.windows.stack()] == [("own", os.getpid())]
        manager.kill()
        wait_for(lambda: (one := find(ports, id=own)) and one.bounds == one.content)
        ports.windows.place(find(ports, id=own), Rect(7, 8, 90, 90))
        window(ports, id=own, bounds=Rect(7, 8, 90, 90))


def test_a_click_that_a_stalled_window_manager_would_hold_back_is_never_sent(serve, start, enter):
    serve()
    ports, painter = enter(connected()), enter(Painter())
    own = painter.window(Rect(50, 50, 100, 100))
    manager = start("openbox", env=os.environ)
    target = wait_for(
        lambda: (one := find(ports, id=own, minimized=False)) and one.bounds != one.content and one
    )
    painter.core.ChangeWindowAttributesChecked(own, CW.EventMask, [EventMask.ButtonPress]).check()
    click(ports, target.content.centre)
    assert wait_for(painter.x.poll_for_event).detail == 1
    with stopped(manager.pid), pytest.raises(NotAnswering, match="nothing was clicked"):
        click(ports, target.content.centre, "middle")
    click(ports, target.content.centre, "right")
    assert wait_for(painter.x.poll_for_event).detail == 3


def test_a_stopped_server_is_an_error_and_gets_no_late_input(serve, enter):
    server = serve()
    ports = enter(connected())
    ports.input.move(Point(1, 1))
    with stopped(server.pid), pytest.raises(NotAnswering):
        ports.input.move(Point(99, 99))
    assert ports.input.pointer() == Point(1, 1)


def test_every_port_works_again_after_the_server_restarts(serve, enter):
    server = serve()
    ports, pressed = enter(connected()), threading.Event()
    ports.input.watch_stop_key(pressed.set)
    calls = (ports.screen.displays, ports.windows.stack, ports.input.pointer, ports.clipboard.read)
    before = [call() for call in calls]
    server.terminate()
    server.wait()
    for call in calls:
        with pytest.raises(NoDesktop, match="DISPLAY"):
            call()
    [display] = (check for check in ports.checks() if check.name == "display")
    assert not display.ok
    assert "--find-desktop" in display.remedy
    serve()
    assert [call() for call in calls] == before
    wait_for(lambda: press(ports, "ctrl+alt+shift+s") or pressed.is_set())


@pytest.mark.parametrize(("depth", "colour"), [(16, 0xF81F), (30, 0x3FF003FF)])
def test_other_depths_give_the_same_pixels(serve, enter, depth, colour):
    serve(depth)
    ports = enter(connected())
    enter(Painter()).window(Rect(0, 0, 641, 10), colour)
    display = ports.screen.displays()[0]
    pixels = ports.screen.capture(display, display.bounds).pixels
    assert (pixels[:10, :, :3] == (255, 0, 255)).all()
    assert not pixels[10:, :, :3].any()


def test_closing_leaves_no_thread_or_descriptor(serve):
    def held():
        return threading.active_count(), len(os.listdir("/proc/self/fd"))

    serve()
    threads, descriptors = held()
    for _ in range(5):
        with connected() as ports:
            ports.input.watch_stop_key(print)
            ports.screen.capture(ports.screen.displays()[0], Rect(0, 0, 9, 9))
            press(ports, "a")
            ports.clipboard.read()
    del ports
    wait_for(lambda: gc.collect() >= 0 and held()[0] <= threads and held()[1] <= descriptors, held)


def test_with_no_display_the_error_names_the_variable_and_the_fix(inside, monkeypatch):
    monkeypatch.delenv("DISPLAY")
    with pytest.raises(NoDesktop, match=r"DISPLAY.*--find-desktop"):
        open_desktop()


def test_every_spelling_of_a_display_has_one_name(inside, monkeypatch):
    def name(display):
        monkeypatch.setenv("DISPLAY", display)
        return open_desktop().name

    number = inside.env["DISPLAY"]
    assert len({name(display) for display in (number, f"{number}.0", f"unix{number}", f"{number}.1")}) == 1
    assert name(f"{number}1") != name(number)
    with pytest.raises(NoDesktop, match="names no X server"):
        name("nonsense")
