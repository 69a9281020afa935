"""The confirmation dialog's window."""

import sys

assert sys.platform == "win32"

import string
import time
from ctypes import byref, c_short, sizeof
from ctypes.wintypes import BOOL

from PIL.Image import Image

from daimon.backends.dialog.surface import (
    GRIP,
    Closed,
    Event,
    IsStray,
    KeyPress,
    Pointer,
    Strayed,
    Surface,
    Transcript,
    corner_of,
)
from daimon.backends.windows import api, handles, keyboard, pump, session
from daimon.backends.windows import constants as c
from daimon.backends.windows.errors import reported
from daimon.backends.windows.events import Key, send
from daimon.backends.windows.painting import paint
from daimon.backends.windows.stack import dpi, monitor_info
from daimon.backends.windows.windows import bring_forward
from daimon.model import timing
from daimon.model.diagnostics import ignoring
from daimon.model.errors import Failed
from daimon.model.polling import poll
from daimon.model.prompts import DIALOG_TITLE

_CLASS = "DaimonDialog"
_KEYS = {
    c.VK_RETURN: "return",
    c.VK_ESCAPE: "escape",
    c.VK_TAB: "tab",
    **dict.fromkeys((c.VK_SHIFT, c.VK_CONTROL, c.VK_MENU, c.VK_LWIN, c.VK_RWIN, c.VK_CAPITAL), "modifier"),
    **{code: chr(code).lower() for code in range(ord("A"), ord("Z") + 1)},
}
_POINTER = {c.WM_MOUSEMOVE: None, c.WM_LBUTTONDOWN: True, c.WM_LBUTTONUP: False}
_EXTENDED, _WAS_DOWN = 1 << 24, 1 << 30
_PHYSICAL_KEYS = (*range(c.VK_BACK, c.VK_KANA), c.VK_ESCAPE, *range(c.VK_SPACE, c.VK_OEM_102 + 1))
"""Leaves out mouse buttons, and input methods' keys, which can read as down for as long as a mode is on."""


@reported("open the dialog")
def open_surface(title: str = DIALOG_TITLE, aside: bool = False) -> Surface:
    session.use_physical_pixels()
    session.require_on_screen()
    return _Window(title, aside)


class _Window:
    opens_quietly = True

    def __init__(self, title: str, aside: bool) -> None:
        self._title, self._aside = title, aside
        self._is_stray: IsStray = lambda key: False
        self._earlier: int | None = None
        monitor = api.MonitorFromWindow(None, c.MONITOR_DEFAULTTOPRIMARY)
        self._display = handles.to_rect(monitor_info(monitor).rcMonitor)
        self.scale = dpi(monitor) / 96
        self.room = (self._display.width, self._display.height)
        self._hwnd: int | None = None
        self._size, self._pixels = (0, 0), b""
        self._events: list[Event] = []
        self._procedure = api.WNDPROC(self._receive)
        # An input method would take the letters for itself.
        api.ImmDisableIME(0)
        arrow = api.LoadCursorW(None, c.IDC_ARROW)
        api.RegisterClassW(api.WNDCLASSW(lpfnWndProc=self._procedure, hCursor=arrow, lpszClassName=_CLASS))

    @reported("show the dialog")
    def show(self, image: Image) -> None:
        self._size, self._pixels = image.size, image.tobytes("raw", "BGRX")
        if not self._hwnd:
            self._open()
        self._paint(self._hwnd)
        api.DwmFlush()

    @reported("describe the dialog")
    def describe(self, transcript: Transcript) -> None:
        """As standard controls, which every screen reader knows. Each is one pixel, and is painted over."""
        style = c.WS_CHILD | c.WS_VISIBLE | c.SS_NOPREFIX
        for row, text in enumerate((*transcript.lines, *transcript.buttons)):
            api.CreateWindowExW(0, "Static", text, style, 0, row, 1, 1, self._hwnd, None, None, None)
        pump.messages(0)
        self._paint(self._hwnd)

    @reported("give the dialog the keyboard")
    def take_keyboard(self, is_stray: IsStray, home: int = 0) -> None:
        assert self._hwnd
        self._is_stray = is_stray
        if (front := api.GetForegroundWindow()) != self._hwnd:
            self._earlier = home or front
        # Escape closes a menu but leaves its bar active, and the next click there would then toggle it shut.
        if owner := handles.thread_info(None).hwndMenuOwner:
            with ignoring(OSError):  # it has closed, or is elevated
                api.PostMessageW(owner, c.WM_CANCELMODE, 0, 0)
        bring_forward(self._hwnd)
        pump.messages(0)

    def idle_seconds(self) -> float | None:
        return session.idle_seconds()

    def events(self, seconds: float) -> list[Event]:
        deadline = time.monotonic() + seconds
        pump.messages(0)
        while not self._events and (left := deadline - time.monotonic()) > 0:
            pump.messages(left)
        found, self._events = self._events, []
        return found

    def key_held(self) -> bool:
        return any(api.GetAsyncKeyState(key) < 0 for key in _PHYSICAL_KEYS)

    def close(self) -> None:
        api.DestroyWindow(self._hwnd)
        api.DwmFlush()

    def _open(self) -> None:
        hwnd = self._hwnd = api.CreateWindowExW(
            c.WS_EX_TOPMOST | c.WS_EX_APPWINDOW,
            _CLASS,
            self._title,
            c.WS_POPUP | c.WS_SYSMENU,
            *corner_of(self._size, self._display, self._aside, self.scale),
            *self._size,
            *(None, None, None, None),
        )
        # With no fade, it is readable as soon as it is shown, and gone as soon as it is closed.
        api.DwmSetWindowAttribute(hwnd, c.DWMWA_TRANSITIONS_FORCEDISABLED, byref(BOOL(True)), sizeof(BOOL))
        # Not ShowWindow, whose first call obeys a client that started us hidden.
        quietly = c.SWP_NOMOVE | c.SWP_NOSIZE | c.SWP_SHOWWINDOW | c.SWP_NOACTIVATE
        api.SetWindowPos(hwnd, c.HWND_TOPMOST, 0, 0, 0, 0, quietly)
        pump.messages(0)

    def _paint(self, hwnd: int | None) -> None:
        paint(hwnd, self._size, self._pixels)

    def _route(self, press: KeyPress, key: Key) -> None:
        follows_one = Strayed() in self._events and press.key != "modifier"
        if not (self._earlier and (follows_one or self._is_stray(press))):
            self._events.append(press)
            return
        self._events.append(Strayed())
        if api.GetForegroundWindow() == self._earlier or api.SetForegroundWindow(self._earlier):
            # Until its own thread has taken the activation, no control of it has the focus.
            poll(self._has_given_back, timing.RESPONSE)
            with ignoring(Failed):
                send([key, key.released])

    def _has_given_back(self) -> bool:
        focus = handles.thread_info(None).hwndFocus
        return bool(focus) and api.GetAncestor(focus, c.GA_ROOT) == self._earlier

    def _receive(self, hwnd: int, message: int, wparam: int, lparam: int) -> int:
        if message == c.WM_PAINT:
            self._paint(hwnd)
        elif message == c.WM_CLOSE:
            self._events.append(Closed())
        elif message == c.WM_NCHITTEST and self._aside:
            below_top = c_short(lparam >> 16).value - handles.info(hwnd).rcWindow.top
            return c.HTCAPTION if below_top < GRIP * self.scale else c.HTCLIENT
        elif message in _POINTER:
            self._events.append(
                Pointer(c_short(lparam).value, c_short(lparam >> 16).value, _POINTER[message])
            )
        elif message in (c.WM_KEYDOWN, c.WM_SYSKEYDOWN) and wparam != c.VK_PACKET:
            down = {key.virtual for key in keyboard.MODIFIER_KEYS if api.GetKeyState(key.virtual) < 0}
            chord = bool(down) and down <= {c.VK_LMENU, c.VK_RMENU}
            key = Key(wparam, lparam >> 16 & 0xFF, c.KEYEVENTF_EXTENDEDKEY * bool(lparam & _EXTENDED))
            self._route(KeyPress(_KEYS.get(wparam, ""), chord, bool(lparam & _WAS_DOWN)), key)
        elif message == c.WM_CHAR:
            letter = chr(wparam).lower() if chr(wparam) in string.ascii_letters else ""
            self._route(KeyPress(letter), Key(0, wparam, c.KEYEVENTF_UNICODE))
        # Alt alone would enter the window menu's own loop, and stop the clock.
        elif not (message == c.WM_SYSCOMMAND and wparam & 0xFFF0 == c.SC_KEYMENU):
            return int(api.DefWindowProcW(hwnd, message, wparam, lparam))
        return 0
