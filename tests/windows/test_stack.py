"""Windows that the censor must not take at face value. The shell's are stood in for by their class names."""

import ctypes
import os

import pytest
import win32con as w
import win32gui as gui

from daimon.backends.windows import api, handles, processes, screen
from daimon.backends.windows import constants as c
from daimon.backends.windows.stack import read_window
from daimon.model.geometry import Point, Rect
from daimon.model.settings import Exclusions
from daimon.model.windows import WindowKind
from daimon.touch.scene import Scene
from tests.support.waiting import wait_for


def read(hwnd):
    return read_window(hwnd, None, ordered=True)


def test_only_a_plain_framed_window_is_opaque(make):
    shaped = make()
    gui.SetWindowRgn(shaped, gui.CreateRoundRectRgn(0, 0, 200, 100, 40, 40), True)
    others = (shaped, make(extended=w.WS_EX_LAYERED), make(style=w.WS_POPUP))
    assert read(make()).opaque
    assert [read(hwnd).opaque for hwnd in others] == [False] * 3


def test_a_window_kept_out_of_captures_covers_nothing(make, monkeypatch):
    monkeypatch.setattr(api, "GetWindowDisplayAffinity", lambda _, found: setattr(found._obj, "value", 0x11))
    assert not read(make()).opaque


def test_owners_and_kinds(make):
    main = make()
    dialog = make(style=w.WS_POPUP | w.WS_CAPTION, owner=main)
    gui.EnableWindow(main, False)
    menu = make(style=w.WS_POPUP, extended=w.WS_EX_TOOLWINDOW, owner=dialog)
    overlay = make(style=w.WS_POPUP, extended=w.WS_EX_LAYERED | w.WS_EX_TRANSPARENT)
    assert [(found.kind, found.owner, found.modal) for found in map(read, (dialog, menu, overlay))] == [
        (WindowKind.DIALOG, main, True),
        (WindowKind.MENU, dialog, False),
        (WindowKind.TOOLTIP, None, False),
    ]


def test_a_cloaked_window_is_not_drawn(make, monkeypatch):
    monkeypatch.setattr(handles, "attribute", lambda _, which: 2 * (which == c.DWMWA_CLOAKED))
    assert read(make()).minimized
    assert read(make("Windows.UI.Core.CoreWindow")) is None


@pytest.mark.parametrize("parked", [False, True])
def test_a_store_frame_answers_to_the_application_in_it(make, window, monkeypatch, parked):
    frame = make("ApplicationFrameWindow")
    content = make("Windows.UI.Core.CoreWindow", *(w.WS_POPUP,) if parked else (w.WS_CHILD, 0, frame))
    monkeypatch.setattr(handles, "pid", lambda hwnd: window.pid if hwnd == content else os.getpid())
    assert (read(frame).bundle, read(frame).pid) == ("stage", window.pid)


def test_a_ghost_of_an_unknown_window_is_private_and_frozen(make, ports):
    ghost = read(make("Ghost"))
    assert ghost.private
    assert not ports.windows.responds(ghost, 1)


def test_a_switcher_is_private_and_may_peek_at_any_window(make):
    hidden, cover = make(), make()
    place = read(hidden).bounds
    gui.ShowWindow(hidden, w.SW_SHOWMINNOACTIVE)
    stack = [read(cover), read(hidden)]
    assert screen.as_drawn(stack) == stack
    switcher, cover, hidden = screen.as_drawn([read(make("TaskListThumbnailWnd")), *stack])
    assert (switcher.private, cover.opaque, hidden.minimized) == (True, False, False)
    assert hidden.bounds.overlap(place) == place


def test_a_window_that_came_and_went_between_captures_is_in_the_trail(make):
    camera = screen._Camera()
    camera._bracket._lag = 60
    try:
        hwnd = make(title="Fleeting")
        gui.PumpWaitingMessages()  # only then does Wine tell this thread of a new hook
        ctypes.WinDLL("user32").NotifyWinEvent(c.EVENT_OBJECT_SHOW, hwnd, 0, 0)  # Wine 8 leaves this out
        wait_for(lambda: hwnd in [each.id for each in camera._bracket._drawn], "the event")
        gui.DestroyWindow(hwnd)
        frame = camera.capture(Rect(0, 0, 8, 8))
    finally:
        camera.close()
    assert ["Fleeting" in [each.title for each in part] for part in (frame.stack, frame.trail)] == [
        False,
        True,
    ]


def test_a_title_with_half_a_surrogate_pair_can_be_encoded(make):
    assert read(make(title="a\ud83d")).title == "a\ufffd"


@pytest.mark.parametrize(
    ("extended", "alpha"),
    [(0x0A0800A8, None), (0x08080080, None), (0x08080080, 0)],
    ids=["the shell's handwriting canvas", "a game overlay", "one with no opacity"],
)
def test_an_invisible_window_over_the_screen_takes_no_click_and_is_not_read(
    rig, ports, make, monkeypatch, extended, alpha
):
    """The styles are from bug reports. Wine's hit test knows no transparency, so it is stood in for."""
    beneath = make()
    overlay = make(style=w.WS_POPUP, extended=extended, place=rig.displays[0].bounds)
    if alpha is not None:
        gui.SetLayeredWindowAttributes(overlay, 0, alpha, w.LWA_ALPHA)
    monkeypatch.setattr(api, "WindowFromPoint", lambda at: overlay if at.x < 50 else beneath)
    scene = Scene(Exclusions(), [found for hwnd in (overlay, beneath) if (found := read(hwnd))], set())
    assert [window.kind for window in scene.stack[:-1]] == ([WindowKind.OVERLAY] if alpha is None else [])
    assert not any(map(scene.is_desktops, scene.stack))
    assert scene.at(Point(100, 80)).id == beneath
    has_solid_part = alpha is None and not extended & w.WS_EX_TRANSPARENT
    assert scene.at(Point(30, 80)).id == (overlay if has_solid_part else beneath)


def test_a_layered_window_that_takes_clicks_is_no_overlay(rig, make):
    dimmer = make(style=w.WS_POPUP, extended=0x08080088, place=rig.displays[0].bounds)
    gui.SetLayeredWindowAttributes(dimmer, 0, 128, w.LWA_ALPHA)
    assert read(dimmer).kind is WindowKind.NOTIFICATION
    assert read(dimmer).takes_click(Point(100, 80))


def test_the_clipboard_history_is_private_and_the_rest_of_its_window_is_not(rig, make, monkeypatch):
    monkeypatch.setattr(processes, "names", lambda _: ("TextInputHost",))
    beneath, display = make(), rig.displays[0].bounds
    host = make("Windows.UI.Core.CoreWindow", w.WS_POPUP, place=display)
    panel = Rect(800, 300, 360, 400)
    monkeypatch.setattr(
        api, "WindowFromPoint", lambda at: host if panel.contains(Point(at.x, at.y)) else beneath
    )
    found = read(host)
    assert (found.private, found.bounds.overlap(panel)) == (True, panel)
    assert found.bounds.area < display.area / 2
    panel = Rect(0, 0, 0, 0)
    assert (read(host).private, read(host).kind) == (False, WindowKind.OVERLAY)
