"""The sign: a window on top that is never active, and that clicks pass through."""

import sys

assert sys.platform == "win32"

import contextlib
from collections.abc import Iterator

from daimon.backends import sign_picture
from daimon.backends.windows import api, clicks, pump
from daimon.backends.windows import constants as c
from daimon.backends.windows.errors import reported
from daimon.backends.windows.painting import paint
from daimon.model.geometry import Display, Rect
from daimon.model.sign import NAME

_STYLE = clicks.THROUGH | c.WS_EX_TOPMOST | c.WS_EX_TOOLWINDOW | c.WS_EX_NOACTIVATE
_STILL = c.SWP_NOMOVE | c.SWP_NOSIZE | c.SWP_NOZORDER | c.SWP_NOACTIVATE


class Sign:
    def __init__(self) -> None:
        self._pump: pump.Pump | None = None
        self._hwnd = 0
        self._picture = (0, 0), b""
        self._procedure = api.WNDPROC(self._receive)

    @reported("show the sign")
    def show(self, display: Display, place: Rect, text: str) -> None:
        image = sign_picture.draw(text, place.width, place.height)
        self._picture = image.size, image.tobytes("raw", "BGRX")
        self._pump = self._pump or pump.Pump(self._open)
        api.SetWindowPos(self._hwnd, c.HWND_TOPMOST, *place, c.SWP_SHOWWINDOW | c.SWP_NOACTIVATE)
        api.InvalidateRect(self._hwnd, None, False)

    @reported("hide the sign")
    def hide(self) -> None:
        if self._hwnd:
            api.SetWindowPos(self._hwnd, None, 0, 0, 0, 0, _STILL | c.SWP_HIDEWINDOW)
            api.DwmFlush()

    def close(self) -> None:
        if self._pump:
            self._pump.close()

    @contextlib.contextmanager
    def _open(self, _listener: int) -> Iterator[pump.Turn]:
        """A window belongs to the thread that made it, which must take its messages."""
        api.RegisterClassW(api.WNDCLASSW(lpfnWndProc=self._procedure, lpszClassName=NAME))
        self._hwnd = api.CreateWindowExW(_STYLE, NAME, "", c.WS_POPUP, 0, 0, 1, 1, None, None, None, None)
        try:
            api.SetLayeredWindowAttributes(self._hwnd, 0, 255, c.LWA_ALPHA)
            yield lambda messages: None
        finally:
            api.DestroyWindow(self._hwnd)
            api.UnregisterClassW(NAME, None)

    def _receive(self, hwnd: int, message: int, wparam: int, lparam: int) -> int:
        if message != c.WM_PAINT:
            return int(api.DefWindowProcW(hwnd, message, wparam, lparam))
        paint(hwnd, *self._picture)
        return 0
