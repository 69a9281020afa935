"""The confirmation dialog's window."""

import sys

assert sys.platform == "win32"

import string
import time
from ctypes import byref, c_short, sizeof
from ctypes.wintypes import BOOL

from PIL.Image import Image

from daimon.backends.dialog.surface import Closed, Event, KeyPress, Pointer, Surface
from daimon.backends.windows import api, handles, keyboard, pump, session
from daimon.backends.windows import constants as c
from daimon.backends.windows.errors import reported
from daimon.backends.windows.stack import dpi, monitor_info
from daimon.backends.windows.windows import bring_forward
from daimon.model.diagnostics import ignoring
from daimon.model.prompts import DIALOG_TITLE

_CLASS = "DaimonDialog"
_KEYS = {
    c.VK_RETURN: "return",
    c.VK_ESCAPE: "escape",
    **{code: chr(code).lower() for code in range(ord("A"), ord("Z") + 1)},
}
_POINTER = {c.WM_MOUSEMOVE: None, c.WM_LBUTTONDOWN: True, c.WM_LBUTTONUP: False}
_WAS_DOWN = 1 << 30
_PHYSICAL_KEYS = (*range(c.VK_BACK, c.VK_KANA), c.VK_ESCAPE, *range(c.VK_SPACE, c.VK_OEM_102 + 1))
"""Leaves out mouse buttons, and input methods' keys, which can read as down for as long as a mode is on."""


@reported("open the dialog")
def open_surface(title: str = DIALOG_TITLE) -> Surface:
    session.use_physical_pixels()
    session.require_on_screen()
    return _Window(title)


class _Window:
    def __init__(self, title: str) -> None:
        self._title = title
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

    def events(self, seconds: float) -> list[Event]:
        deadline = time.monotonic() + seconds
        pump.messages(0)
        while not self._events and (left := deadline - time.monotonic()) > 0:
            pump.messages(left)
        events, self._events = self._events, []
        return events

    def key_held(self) -> bool:
        return any(api.GetAsyncKeyState(key) < 0 for key in _PHYSICAL_KEYS)

    def close(self) -> None:
        api.DestroyWindow(self._hwnd)
        api.DwmFlush()

    def _open(self) -> None:
        # Escape closes a menu but leaves its bar active, and the next click there would then toggle it shut.
        if owner := handles.thread_info(None).hwndMenuOwner:
            with ignoring(OSError):  # it has closed, or is elevated
                api.PostMessageW(owner, c.WM_CANCELMODE, 0, 0)
        (width, height), centre = self._size, self._display.centre
        hwnd = self._hwnd = api.CreateWindowExW(
            c.WS_EX_TOPMOST | c.WS_EX_APPWINDOW,
            _CLASS,
            self._title,
            c.WS_POPUP | c.WS_SYSMENU,
            *(centre.x - width // 2, centre.y - height // 2, width, height),
            *(None, None, None, None),
        )
        # With no fade, it is readable as soon as it is shown, and gone as soon as it is closed.
        api.DwmSetWindowAttribute(hwnd, c.DWMWA_TRANSITIONS_FORCEDISABLED, byref(BOOL(True)), sizeof(BOOL))
        # Not ShowWindow, whose first call obeys a client that started us hidden.
        api.SetWindowPos(hwnd, c.HWND_TOPMOST, 0, 0, 0, 0, c.SWP_NOMOVE | c.SWP_NOSIZE | c.SWP_SHOWWINDOW)
        bring_forward(hwnd)
        pump.messages(0)

    def _paint(self, hwnd: int | None) -> None:
        width, height = self._size
        header = api.BITMAPINFOHEADER(sizeof(api.BITMAPINFOHEADER), width, -height, 1, 32)
        canvas = api.GetDC(hwnd)
        api.SetDIBitsToDevice(canvas, 0, 0, width, height, 0, 0, 0, height, self._pixels, header, 0)
        api.ReleaseDC(hwnd, canvas)
        api.ValidateRect(hwnd, None)

    def _receive(self, hwnd: int, message: int, wparam: int, lparam: int) -> int:
        if message == c.WM_PAINT:
            self._paint(hwnd)
        elif message == c.WM_CLOSE:
            self._events.append(Closed())
        elif message in _POINTER:
            self._events.append(
                Pointer(c_short(lparam).value, c_short(lparam >> 16).value, _POINTER[message])
            )
        elif message in (c.WM_KEYDOWN, c.WM_SYSKEYDOWN) and wparam in _KEYS:
            down = {key.virtual for key in keyboard.MODIFIER_KEYS if api.GetKeyState(key.virtual) < 0}
            chord = bool(down) and down <= {c.VK_LMENU, c.VK_RMENU}
            self._events.append(KeyPress(_KEYS[wparam], chord, bool(lparam & _WAS_DOWN)))
        elif message == c.WM_CHAR and chr(wparam) in string.ascii_letters:
            self._events.append(KeyPress(chr(wparam).lower()))
        # Alt alone would enter the window menu's own loop, and stop the clock.
        elif not (message == c.WM_SYSCOMMAND and wparam & 0xFFF0 == c.SC_KEYMENU):
            return int(api.DefWindowProcW(hwnd, message, wparam, lparam))
        return 0
