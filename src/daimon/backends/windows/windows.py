"""Lists and arranges windows. Every request is asynchronous, so a frozen window can't hold us."""

import sys

assert sys.platform == "win32"

import time
from collections.abc import Sequence
from ctypes.wintypes import RECT

from daimon.backends.windows import api, events, handles, processes, session
from daimon.backends.windows import constants as c
from daimon.backends.windows.errors import reported
from daimon.backends.windows.observer import Observer
from daimon.backends.windows.stack import CORE_WINDOW, read_stack
from daimon.model.diagnostics import ignoring
from daimon.model.errors import Failed, NotAnswering
from daimon.model.geometry import Rect
from daimon.model.polling import BRISK, poll
from daimon.model.windows import Window, WindowKind


class Windows:
    def __init__(self, observer: Observer) -> None:
        self._observer = observer

    @reported("list the windows")
    def stack(self) -> list[Window]:
        session.require_physical_pixels()
        self._observer.start()
        return read_stack()

    def responds(self, window: Window, seconds: float) -> bool:
        # A Store application's frame belongs to the system, and answers whatever becomes of the content.
        hwnd = next(handles.children(window.id, CORE_WINDOW), window.id)
        deadline = time.monotonic() + seconds
        if not handles.responds(hwnd, seconds):
            return False
        _await_input(hwnd, min(deadline - time.monotonic(), seconds / 2))
        return handles.responds(hwnd, max(deadline - time.monotonic(), seconds / 4))

    def activate(self, window: Window) -> None:
        for hwnd in filter(None, (window.owner, window.id)):
            if api.IsIconic(hwnd):
                api.ShowWindowAsync(hwnd, c.SW_RESTORE)
        # A window behind a modal dialog takes no input; its dialog brings it along.
        bring_forward(window.id if api.IsWindowEnabled(window.id) else api.GetLastActivePopup(window.id))

    def minimize(self, window: Window) -> None:
        api.ShowWindowAsync(_reachable(window), c.SW_MINIMIZE)

    def hide(self, windows: Sequence[Window]) -> None:
        """Minimises: a hidden window leaves the task bar, and the person could not get it back."""
        for window in windows:
            # Owned windows go with their owner.
            if window.owner is None and window.kind in (WindowKind.NORMAL, WindowKind.DIALOG):
                self.minimize(window)

    @reported("move the window")
    def place(self, window: Window, bounds: Rect) -> None:
        hwnd = _reachable(window)
        _restore(hwnd)
        outer = handles.outline(hwnd)
        drawn = handles.frame(hwnd) or outer
        api.SetWindowPos(
            hwnd,
            None,
            bounds.x + outer.x - drawn.x,
            bounds.y + outer.y - drawn.y,
            bounds.width + outer.width - drawn.width,
            bounds.height + outer.height - drawn.height,
            c.SWP_ASYNCWINDOWPOS | c.SWP_NOZORDER | c.SWP_NOOWNERZORDER | c.SWP_NOACTIVATE,
        )

    def maximize(self, window: Window) -> None:
        api.ShowWindowAsync(_reachable(window), c.SW_MAXIMIZE)

    @reported("close the window")
    def close(self, window: Window) -> None:
        if not api.IsWindowEnabled(_reachable(window)):
            raise Failed("The window is behind a dialog. Answer that dialog first.")
        api.PostMessageW(window.id, c.WM_SYSCOMMAND, c.SC_CLOSE, 0)


def bring_forward(hwnd: int) -> None:
    """The foreground lock yields to whoever sent the last input, and else to a press of Alt."""
    alt = [events.Key(c.VK_LMENU), *events.MASK, events.Key(c.VK_LMENU).released]
    attempts: tuple[Sequence[events.Event], ...] = ((), [events.Mouse(0)], alt)
    for nudge in attempts:
        events.send(nudge)
        if api.SetForegroundWindow(hwnd):
            # One that was active already may still lie beneath another.
            with ignoring(OSError):  # it has closed, or is elevated
                api.SetWindowPos(hwnd, None, 0, 0, 0, 0, c.SWP_ASYNCWINDOWPOS | c.SWP_NOMOVE | c.SWP_NOSIZE)
            return


def _await_input(hwnd: int, seconds: float) -> None:
    """A ping overtakes queued input, but painting waits for it: spoil one pixel, and see it mended.

    A window that is always painting never shows as mended, so running out of time proves nothing.
    """
    target = handles.thread_info(hwnd).hwndFocus or hwnd
    api.InvalidateRect(target, RECT(0, 0, 1, 1), False)
    poll(lambda: not api.GetUpdateRect(target, None, False), seconds, BRISK)


def _reachable(window: Window) -> int:
    if not api.IsWindow(window.id):
        raise Failed("The window has closed. List the windows again.")
    processes.require_reachable(handles.pid(window.id))
    return window.id


def _restore(hwnd: int) -> None:
    """Waits for it, as the invisible border has its true size only then. It may pass through maximised."""
    deadline, last = time.monotonic() + 1.5, (False, False)
    while any(state := (bool(api.IsIconic(hwnd)), bool(api.IsZoomed(hwnd)))):
        if time.monotonic() > deadline:
            raise NotAnswering(handles.FROZEN)
        if state != last:
            api.ShowWindowAsync(hwnd, c.SW_RESTORE)
            last = state
        time.sleep(0.01)
    handles.responds(hwnd, 0.4)
