"""The login session: its unit of length, its name, and whether it is on screen."""

import sys

assert sys.platform == "win32"

import ctypes
import os
from ctypes import byref
from ctypes.wintypes import DWORD

from daimon.backends.windows import api
from daimon.backends.windows import constants as c
from daimon.model.errors import NoDesktop, PermissionDenied


def use_physical_pixels() -> None:
    """Must come first in a process: Windows otherwise scales what each call takes and returns."""
    if not api.SetProcessDpiAwarenessContext(c.DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2):
        api.SetProcessDpiAwareness(c.PROCESS_PER_MONITOR_DPI_AWARE)


def idle_seconds() -> float | None:
    last = api.sized(api.LASTINPUTINFO)
    if not api.GetLastInputInfo(byref(last)):
        return None
    # The count wraps after 49 days, and an event's time can be slightly ahead of it.
    elapsed: int = (api.GetTickCount() - last.dwTime + 2**31) % 2**32 - 2**31
    return max(elapsed, 0) / 1000


def require_physical_pixels() -> None:
    awareness = api.GetAwarenessFromDpiAwarenessContext(api.GetThreadDpiAwarenessContext())
    if awareness != c.DPI_AWARENESS_PER_MONITOR_AWARE:
        raise NoDesktop(
            "Windows scales this process's coordinates, so masks and clicks would miss. In the Properties "
            "of python.exe, under Compatibility, switch off the high DPI scaling override."
        )


def name() -> str:
    session = DWORD()
    api.ProcessIdToSessionId(os.getpid(), byref(session))
    return f"windows-{session.value}-{_object_name(api.GetProcessWindowStation())}-{_own_desktop()}"


def require_on_screen() -> None:
    """Otherwise a capture would be black or stale, and input would go nowhere."""
    if _object_name(api.GetProcessWindowStation()).lower() != "winsta0":
        raise NoDesktop(
            "Daimon runs outside the desktop, as a service or over SSH. Start it in the person's login."
        )
    if _locked() or _input_desktop() != _own_desktop():
        raise PermissionDenied(
            "The desktop is locked or disconnected, or a security prompt covers it. "
            "Ask the person to unlock it or to answer the prompt."
        )


def _object_name(handle: int) -> str:
    text = ctypes.create_unicode_buffer(c.MAX_PATH)
    api.GetUserObjectInformationW(handle, c.UOI_NAME, text, ctypes.sizeof(text), None)
    return text.value


def _own_desktop() -> str:
    return _object_name(api.GetThreadDesktop(api.GetCurrentThreadId()))


def _input_desktop() -> str:
    """Empty for the secure desktop, which can't be opened."""
    desktop = api.OpenInputDesktop(0, False, c.DESKTOP_READOBJECTS)
    if not desktop:
        return ""
    try:
        return _object_name(desktop)
    finally:
        api.CloseDesktop(desktop)


def _locked() -> bool:
    """The lock screen is drawn on the ordinary desktop, so only the session's state gives it away."""
    info, size = ctypes.POINTER(api.WTSINFOEXW)(), DWORD()
    if not api.WTSQuerySessionInformationW(
        None, c.WTS_CURRENT_SESSION, c.WTSSessionInfoEx, byref(info), byref(size)
    ):
        return False
    try:
        state = info.contents
        return bool(state.SessionFlags == c.WTS_SESSIONSTATE_LOCK or state.SessionState == c.WTSDisconnected)
    finally:
        api.WTSFreeMemory(info)
