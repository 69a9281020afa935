"""Reads the top-level windows."""

import sys

assert sys.platform == "win32"

from ctypes import byref
from ctypes.wintypes import DWORD, RECT
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from daimon.backends import overlays
from daimon.backends.windows import api, clicks, handles, processes
from daimon.backends.windows import constants as c
from daimon.model import sign
from daimon.model.geometry import Rect
from daimon.model.windows import Window, WindowKind

SWITCHERS = frozenset(
    {
        "TaskListThumbnailWnd",
        "TaskSwitcherWnd",
        "MultitaskingViewFrame",
        "XamlExplorerHostIslandWindow",
        "LivePreview",
        "#32771",
    }
)
"""Task-bar thumbnails, Alt+Tab, Task View and Snap Assist: they show other windows' pictures and titles."""

CORE_WINDOW = "Windows.UI.Core.CoreWindow"
_KINDS = {
    "#32768": WindowKind.MENU,
    "ComboLBox": WindowKind.MENU,
    "#32770": WindowKind.DIALOG,
    "tooltips_class32": WindowKind.TOOLTIP,
    "SysShadow": WindowKind.TOOLTIP,
    "Shell_TrayWnd": WindowKind.PANEL,
    "Shell_SecondaryTrayWnd": WindowKind.PANEL,
    "Progman": WindowKind.DESKTOP,
    "WorkerW": WindowKind.DESKTOP,
}
_INPUT_HOST = "textinputhost"
"""It shows the clipboard's history, in a window that may be as large as the display."""
_THINNEST_MENU = 16
"""Office and Visual Studio draw their borders as thinner pop-ups."""
_CORNER_RADIUS = 8


def read_stack() -> list[Window]:
    listed = handles.descendants(None)
    # EnumWindows is atomic, but leaves out the shell's upper bands: Start, Alt+Tab, notifications.
    known = set(listed)
    above = dict.fromkeys(hwnd for hwnd in handles.children(None) if hwnd not in known)
    front = api.GetForegroundWindow()
    windows = (read_window(hwnd, front, ordered=hwnd in known) for hwnd in (*above, *listed))
    return [window for window in windows if window]


def read_window(hwnd: int, front: int | None, ordered: bool) -> Window | None:
    """None if it is hidden, empty, gone or the sign. Unless `ordered`, by depth, it covers nothing."""
    if not api.IsWindowVisible(hwnd):
        return None
    info, kind = handles.info(hwnd), handles.class_name(hwnd)
    if kind == sign.NAME and info.dwExStyle & clicks.THROUGH == clicks.THROUGH:
        return None
    iconic = bool(info.dwStyle & c.WS_MINIMIZE)
    drawn = handles.frame(hwnd)
    bounds = _restored_bounds(hwnd) if iconic else drawn or handles.to_rect(info.rcWindow)
    title, owner = handles.title(hwnd), _owner(hwnd, kind)
    source = _source(hwnd, kind, title)
    pid = handles.pid(source or hwnd)
    names = _names(source or hwnd, pid)
    cloaked = bool(handles.attribute(hwnd, c.DWMWA_CLOAKED))
    # A suspended Store application's content is parked outside its frame, which stands for it.
    if not bounds.area or not pid or not kind or (cloaked and kind == CORE_WINDOW):
        return None
    if info.dwExStyle & c.WS_EX_LAYERED and hwnd != front and not iconic and _draws_nothing(hwnd, info):
        return None
    bundle = names[0] if names else ""
    task_view = kind == CORE_WINDOW and bundle.lower() == "explorer"
    window = Window(
        id=hwnd,
        title=title,
        bundle=bundle,
        pid=pid,
        bounds=bounds,
        content=bounds if iconic else _content(hwnd, info, bounds),
        names=(*names[1:], kind),
        kind=_kind(kind, info, bounds, bundle, owned=bool(api.GetWindow(hwnd, c.GW_OWNER))),
        owner=owner,
        active=hwnd == front,
        minimized=iconic or cloaked,
        modal=bool(owner and not api.IsWindowEnabled(owner) and not info.dwStyle & c.WS_DISABLED),
        opaque=ordered and _opaque(hwnd, kind, info),
        rim=_rim(hwnd) if drawn and not info.dwStyle & c.WS_MAXIMIZE else 0,
        # No rule can be matched against an application that has no name.
        private=kind in SWITCHERS or task_view or not source or not names,
        native=f"{kind}, style {info.dwStyle:#010x}, extended {info.dwExStyle:#010x}",
    )
    return window if window.minimized else _with_holes(window, info)


def _draws_nothing(hwnd: int, info: Any) -> bool:
    """One with a caption may be about to fade in."""
    return info.dwStyle & c.WS_CAPTION != c.WS_CAPTION and clicks.is_invisible(hwnd)


def _with_holes(window: Window, info: Any) -> Window:
    """Knows where clicks pass through it. One that is large and lets them pass is an overlay."""
    hwnd, is_through = window.id, info.dwExStyle & clicks.THROUGH == clicks.THROUGH
    hosts_input = window.bundle.lower() == _INPUT_HOST and CORE_WINDOW in window.names
    if not is_through and not hosts_input and not clicks.may_have_holes(hwnd, info):
        return window
    display = handles.to_rect(monitor_info(api.MonitorFromWindow(hwnd, c.MONITOR_DEFAULTTONEAREST)).rcMonitor)
    part = window.bounds.overlap(display) if overlays.is_large(window.bounds, display) else None
    if not is_through:
        window = replace(window, hit_test=partial(clicks.takes, hwnd))
    if hosts_input and (solid := clicks.solid_part(hwnd, part) if part else window.bounds):
        return replace(window, bounds=solid, content=solid, private=True)
    # Not an application's own window, which also takes no click where another covers it.
    is_bare = window.kind in (WindowKind.TOOLTIP, WindowKind.NOTIFICATION, WindowKind.MENU)
    is_bare |= bool(info.dwExStyle & c.WS_EX_TOPMOST) or hosts_input
    if part and is_bare and not window.active and not any(map(window.takes_click, overlays.samples(part))):
        return replace(window, kind=WindowKind.OVERLAY)
    return window


def monitor_info(monitor: int) -> Any:
    found = api.sized(api.MONITORINFO)
    api.GetMonitorInfoW(monitor, byref(found))
    return found


def dpi(monitor: int) -> int:
    across, down = DWORD(96), DWORD(96)
    api.GetDpiForMonitor(monitor, c.MDT_EFFECTIVE_DPI, byref(across), byref(down))
    return across.value


@lru_cache(maxsize=1024)
def _names(_hwnd: int, pid: int) -> tuple[str, ...]:
    """Remembered by window too, as a process id is soon given to another process."""
    return processes.names(pid)


def _content(hwnd: int, info: Any, bounds: Rect) -> Rect:
    """A standard menu bar lies above the client area, but is the application's and must be guarded."""
    client = handles.to_rect(info.rcClient)
    return Rect.between(client.x, bounds.y, client.right, client.bottom) if api.GetMenu(hwnd) else client


def _source(hwnd: int, kind: str, title: str) -> int | None:
    """The window whose application is shown: a ghost or a Store frame belongs to the system."""
    if kind == "Ghost":
        return api.HungWindowFromGhostWindow(hwnd) if api.HungWindowFromGhostWindow else None
    if kind == "ApplicationFrameWindow":
        hosted = next(handles.children(hwnd, CORE_WINDOW), None)
        return hosted or next(handles.children(None, CORE_WINDOW, title), hwnd)
    return hwnd


def _owner(hwnd: int, kind: str) -> int | None:
    if kind == "#32768":
        owner = api.GetAncestor(handles.thread_info(hwnd).hwndMenuOwner, c.GA_ROOT)
    elif kind == "ComboLBox":
        owner = handles.thread_info(hwnd).hwndActive
    else:
        owner = api.GetWindow(hwnd, c.GW_OWNER)
    while owner and not api.IsWindowVisible(owner):
        owner = api.GetWindow(owner, c.GW_OWNER)
    return owner or None


def _kind(kind: str, info: Any, bounds: Rect, bundle: str, owned: bool) -> WindowKind:
    style, extended = info.dwStyle, info.dwExStyle
    if kind in _KINDS:
        return _KINDS[kind]
    if extended & clicks.THROUGH == clicks.THROUGH:
        return WindowKind.TOOLTIP
    if kind == CORE_WINDOW and bundle.lower() in ("shellexperiencehost", "shellhost"):
        return WindowKind.NOTIFICATION
    if style & c.WS_CAPTION == c.WS_CAPTION:
        return WindowKind.DIALOG if owned and not style & c.WS_MINIMIZEBOX else WindowKind.NORMAL
    if not extended & (c.WS_EX_TOOLWINDOW | c.WS_EX_NOACTIVATE):
        return WindowKind.DIALOG if owned else WindowKind.NORMAL
    if min(bounds.width, bounds.height) < _THINNEST_MENU:
        return WindowKind.TOOLTIP
    return WindowKind.MENU if owned else WindowKind.NOTIFICATION


def _opaque(hwnd: int, kind: str, info: Any) -> bool:
    """Windows doesn't tell whether a window's own pixels have alpha. Those that do rarely have a caption."""
    if info.dwStyle & c.WS_CAPTION != c.WS_CAPTION or info.dwExStyle & clicks.THROUGH:
        return False
    # Composed windows may be translucent, as a terminal often is. Chromium's framed ones never are.
    if info.dwExStyle & c.WS_EX_NOREDIRECTIONBITMAP and kind != "Chrome_WidgetWin_1":
        return False
    # A window that is kept out of captures shows what lies beneath it.
    affinity = DWORD()
    api.GetWindowDisplayAffinity(hwnd, byref(affinity))
    return not (
        affinity.value
        or api.GetWindowRgnBox(hwnd, byref(RECT())) != c.ERROR
        or handles.attribute(hwnd, c.DWMWA_SYSTEMBACKDROP_TYPE) == c.DWMSBT_TRANSIENTWINDOW
    )


def _rim(hwnd: int) -> int:
    """The compositor rounds corners, and its borders are translucent."""
    return -(-_CORNER_RADIUS * dpi(api.MonitorFromWindow(hwnd, c.MONITOR_DEFAULTTONEAREST)) // 96)


def _restored_bounds(hwnd: int) -> Rect:
    """Where a minimised window comes back, and where the task bar previews it."""
    placement = api.sized(api.WINDOWPLACEMENT)
    api.GetWindowPlacement(hwnd, byref(placement))
    monitor = monitor_info(api.MonitorFromWindow(hwnd, c.MONITOR_DEFAULTTONEAREST))
    whole, work = handles.to_rect(monitor.rcMonitor), handles.to_rect(monitor.rcWork)
    if placement.flags & c.WPF_RESTORETOMAXIMIZED:
        return work
    # A placement is measured from the work area, which a task bar at the top or left shifts.
    return handles.to_rect(placement.rcNormalPosition).moved(work.x - whole.x, work.y - whole.y)
