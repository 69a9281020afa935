"""Small questions about a window handle. One that has just closed gives empty answers."""

import sys

assert sys.platform == "win32"

import ctypes
from collections.abc import Iterator
from ctypes import byref
from ctypes.wintypes import DWORD, RECT
from itertools import islice
from typing import Any

from daimon.backends.windows import api
from daimon.backends.windows import constants as c
from daimon.model.diagnostics import swallowed
from daimon.model.errors import NotAnswering, StaleRef
from daimon.model.geometry import Rect

FROZEN = "The application is not answering. Wait for it, then try again."
GONE = "That element is gone. Read the window again for a new ref."
_MOST_WINDOWS = 20_000


def to_rect(rect: RECT) -> Rect:
    return Rect.between(rect.left, rect.top, rect.right, rect.bottom)


def to_text(units: bytes) -> str:
    """Half a surrogate pair, which Windows allows, could not be written to a reply."""
    return units.decode("utf-16-le", "replace")


def to_units(text: str) -> bytes:
    return text.encode("utf-16-le", "replace")


def well_formed(text: str) -> str:
    return to_text(text.encode("utf-16-le", "surrogatepass"))


def class_name(hwnd: int) -> str:
    text = ctypes.create_unicode_buffer(257)
    api.GetClassNameW(hwnd, text, len(text))
    return text.value


def title(hwnd: int) -> str:
    """Sends no message, so a frozen window can't hold it up."""
    text = ctypes.create_unicode_buffer(2048)
    api.InternalGetWindowText(hwnd, text, len(text))
    return well_formed(text.value)


def pid(hwnd: int) -> int:
    process = DWORD()
    api.GetWindowThreadProcessId(hwnd, byref(process))
    return process.value


def info(hwnd: int) -> Any:
    found = api.sized(api.WINDOWINFO)
    api.GetWindowInfo(hwnd, byref(found))
    return found


def thread_info(hwnd: int | None) -> Any:
    """The focus and open menu of the window's thread, or of the foreground thread."""
    found = api.sized(api.GUITHREADINFO)
    api.GetGUIThreadInfo(api.GetWindowThreadProcessId(hwnd, None) if hwnd else 0, byref(found))
    return found


def outline(hwnd: int) -> Rect:
    rect = RECT()
    api.GetWindowRect(hwnd, byref(rect))
    return to_rect(rect)


def frame(hwnd: int) -> Rect | None:
    """What the compositor draws, without the invisible resizing border. None with no compositor."""
    rect = RECT()
    failed = api.DwmGetWindowAttribute(hwnd, c.DWMWA_EXTENDED_FRAME_BOUNDS, byref(rect), ctypes.sizeof(rect))
    return None if failed else to_rect(rect)


def attribute(hwnd: int, which: int) -> int:
    """One of the compositor's numbers about a window; 0 where it has none."""
    value = DWORD()
    api.DwmGetWindowAttribute(hwnd, which, byref(value), ctypes.sizeof(value))
    return value.value


def children(parent: int | None, kind: str | None = None, text: str | None = None) -> Iterator[int]:
    """Direct children, front first. Bounded, since a reordering on the way can make a cycle."""

    def walk() -> Iterator[int]:
        hwnd = None
        while hwnd := api.FindWindowExW(parent, hwnd, kind, text):
            yield hwnd

    return islice(walk(), _MOST_WINDOWS)


def descendants(parent: int | None) -> list[int]:
    """As they were at one instant. With no parent, the top-level windows, front first."""
    found: list[int] = []

    def collect(hwnd: int, _: int) -> bool:
        found.append(hwnd)
        return True

    if parent:
        api.EnumChildWindows(parent, api.WNDENUMPROC(collect), 0)
    else:
        api.EnumWindows(api.WNDENUMPROC(collect), 0)
    return found


def send(hwnd: int, message: int, wparam: int = 0, lparam: int = 0, seconds: float = 1.0) -> int:
    result = ctypes.c_size_t()
    wait = max(1, round(seconds * 1000))
    if api.SendMessageTimeoutW(hwnd, message, wparam, lparam, c.SMTO_ABORTIFHUNG, wait, byref(result)):
        return ctypes.c_ssize_t(result.value).value
    if ctypes.get_last_error() == c.ERROR_ACCESS_DENIED:
        raise ctypes.WinError(c.ERROR_ACCESS_DENIED)
    raise NotAnswering(FROZEN) if api.IsWindow(hwnd) else StaleRef(GONE)


def responds(hwnd: int, seconds: float) -> bool:
    """A window that has closed, or that takes no message from us, is not frozen."""
    try:
        send(hwnd, c.WM_NULL, seconds=seconds)
    except NotAnswering:
        swallowed()
        return False
    except (StaleRef, PermissionError):
        swallowed()
        return True
    # A ghost is the compositor's picture of a frozen window, and answers in its place.
    return class_name(hwnd) != "Ghost"
