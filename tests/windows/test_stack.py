"""Windows that the censor must not take at face value. The shell's are stood in for by their class names."""

import contextlib
import ctypes
import os

import pytest
import win32con as w
import win32gui as gui

from daimon.backends.windows import api, handles, screen
from daimon.backends.windows import constants as c
from daimon.backends.windows.stack import read_window
from daimon.model.geometry import Rect
from daimon.model.windows import WindowKind
from tests.support.waiting import wait_for


@pytest.fixture
def make():
    made = []

    def create(kind="Plain", style=w.WS_OVERLAPPEDWINDOW, extended=0, owner=0, title="Made"):
        description = gui.WNDCLASS()
        description.lpszClassName, description.lpfnWndProc = kind, {}
        with contextlib.suppress(gui.error):  # an earlier test has
            gui.RegisterClass(description)
        made.append(gui.CreateWindowEx(extended, kind, title, style, 20, 20, 200, 100, owner, 0, 0, None))
        gui.ShowWindow(made[-1], w.SW_SHOWNA)
        return made[-1]

    yield create
    for hwnd in reversed(made):
        api.DestroyWindow(hwnd)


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
