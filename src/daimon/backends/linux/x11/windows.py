"""The window stack, and requests to the window manager, or to the server where none runs."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence

from xcffib.xproto import ConfigWindow, EventMask, Gravity, InputFocus, StackMode

from daimon.backends.linux.processes import is_stopped
from daimon.backends.linux.x11.connection import (
    FROM_PAGER,
    Connection,
    answer,
    client_message,
    event_request,
    numbers_in,
    tell_manager,
)
from daimon.backends.linux.x11.pings import ping_request
from daimon.backends.linux.x11.toplevels import EVERY_WORKSPACE, Toplevel
from daimon.backends.linux.x11.tracker import Tracker
from daimon.backends.linux.x11.watcher import Watcher
from daimon.model.errors import Failed, Unsupported
from daimon.model.geometry import Rect
from daimon.model.polling import poll
from daimon.model.windows import Window

_REMOVE, _ADD = 0, 1
_ICONIC = 3
_MAXIMIZED = ("_NET_WM_STATE_MAXIMIZED_VERT", "_NET_WM_STATE_MAXIMIZED_HORZ")
_GEOMETRY = ConfigWindow.X | ConfigWindow.Y | ConfigWindow.Width | ConfigWindow.Height


class X11Windows:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher

    def stack(self) -> list[Window]:
        return self._watcher.call(_stack)

    def responds(self, window: Window, seconds: float) -> bool:
        def ping(view: Tracker) -> int | None:
            if listener := _listener(view, window):
                view.link.send([ping_request(view.link, listener, token)])
            return listener

        with self._watcher.pongs.awaited(1) as answers:
            [(token, answered)] = answers.items()
            listener = self._watcher.call(ping)
            return self.heard(listener, answered, seconds) if listener else not is_stopped(window.pid)

    def listener(self, window: Window) -> int | None:
        """The window that takes pings for this one, if any does."""
        return self._watcher.call(lambda view: _listener(view, window))

    def heard(self, listener: int, answered: threading.Event, seconds: float) -> bool:
        """A window that closes has handled its input too."""
        deadline = time.monotonic() + seconds
        while not answered.wait(min(0.02, max(deadline - time.monotonic(), 0))):
            if not self._watcher.call(lambda view: answer(view.link.core.GetGeometry(listener))):
                return True
            if time.monotonic() >= deadline:
                return answered.is_set()
        return True

    def activate(self, window: Window) -> None:
        self._request(window, _activate)

    def minimize(self, window: Window) -> None:
        self._request(window, _minimize)

    def hide(self, windows: Sequence[Window]) -> None:
        for window in windows:
            if window.owner is None:
                self.minimize(window)

    def place(self, window: Window, bounds: Rect) -> None:
        if self._request(window, _restore):
            # The frame's thickness changes with the state, and the new size depends on it.
            poll(lambda: not self._request(window, _is_enlarged), 1)
            self.responds(window, 0.5)
        # As they are now, without the maximised state.
        shown = next((one.bounds for one in self.stack() if one.id == window.id), window.bounds)
        self._request(window, lambda link, found: _place(link, found, shown, bounds))

    def maximize(self, window: Window) -> None:
        self._request(window, _maximize)

    def close(self, window: Window) -> None:
        self._request(window, _close)

    def _request(self, window: Window, request: Callable[[Connection, Toplevel], bool | None]) -> bool:
        def job(view: Tracker) -> bool:
            view.refresh()
            found = view.toplevel(window.id)
            if found is None:
                raise Failed("The window has closed. List the windows again.")
            outcome = request(view.link, found)
            view.link.sync()
            return bool(outcome)

        return self._watcher.call(job)


def manager_runs(link: Connection) -> bool:
    """Its properties stay behind when it dies, but its claim on the root window does not."""
    return bool(
        link.core.GetWindowAttributes(link.root).reply().all_event_masks & EventMask.SubstructureRedirect
    )


def _stack(view: Tracker) -> list[Window]:
    view.refresh()
    return view.stack()


def _listener(view: Tracker, window: Window) -> int | None:
    for candidate in (window.id, window.owner):
        found = view.toplevel(candidate)
        if found and found.pings and found.pid == window.pid:
            return candidate
    return None


def _supports(link: Connection, found: Toplevel, hint: str) -> bool:
    supported = numbers_in(answer(link.get(link.root, "_NET_SUPPORTED")))
    # The list may be that of an earlier window manager, whose own window went with it.
    check_window = numbers_in(answer(link.get(link.root, "_NET_SUPPORTING_WM_CHECK")))
    alive = (
        check_window
        and numbers_in(answer(link.get(check_window[0], "_NET_SUPPORTING_WM_CHECK"))) == check_window
    )
    return bool(alive and not found.popup and link.atoms[hint] in supported)


def _activate(link: Connection, found: Toplevel) -> None:
    if _supports(link, found, "_NET_ACTIVE_WINDOW"):
        current = numbers_in(answer(link.get(link.root, "_NET_CURRENT_DESKTOP")))
        if found.workspace not in (EVERY_WORKSPACE, *current):
            tell_manager(link, link.root, "_NET_CURRENT_DESKTOP", found.workspace)
        tell_manager(link, found.client, "_NET_ACTIVE_WINDOW", FROM_PAGER)
    else:
        link.core.MapWindow(found.client)
        link.core.ConfigureWindow(found.client, ConfigWindow.StackMode, [StackMode.Above])
        link.core.SetInputFocus(InputFocus.PointerRoot, found.client, 0)


def _minimize(link: Connection, found: Toplevel) -> None:
    if found.popup or not manager_runs(link):
        raise Unsupported(
            "No window manager looks after this window, so it can't be minimised. Move it instead."
        )
    tell_manager(link, found.client, "WM_CHANGE_STATE", _ICONIC)


def _maximize(link: Connection, found: Toplevel) -> None:
    if not _supports(link, found, _MAXIMIZED[0]):
        raise Unsupported(
            "No window manager can maximise this window. Give it a position and a size instead."
        )
    tell_manager(
        link, found.client, "_NET_WM_STATE", _ADD, *(link.atoms[name] for name in _MAXIMIZED), FROM_PAGER
    )


def _is_enlarged(link: Connection, found: Toplevel) -> bool:
    states = numbers_in(answer(link.get(found.client, "_NET_WM_STATE")))
    return any(link.atoms[name] in states for name in (*_MAXIMIZED, "_NET_WM_STATE_FULLSCREEN"))


def _restore(link: Connection, found: Toplevel) -> bool:
    if not (_is_enlarged(link, found) and manager_runs(link)):
        return False
    for first, second in (("_NET_WM_STATE_FULLSCREEN",) * 2, _MAXIMIZED):
        tell_manager(
            link, found.client, "_NET_WM_STATE", _REMOVE, link.atoms[first], link.atoms[second], FROM_PAGER
        )
    return True


def _place(link: Connection, found: Toplevel, shown: Rect, bounds: Rect) -> None:
    left, _, top, _ = found.shadow
    width = found.inner.width + bounds.width - shown.width
    height = found.inner.height + bounds.height - shown.height
    values = [bounds.x - left, bounds.y - top, max(width, 1), max(height, 1)]
    if _supports(link, found, "_NET_MOVERESIZE_WINDOW"):
        flags = Gravity.NorthWest | _GEOMETRY << 8 | FROM_PAGER << 12
        tell_manager(
            link, found.client, "_NET_MOVERESIZE_WINDOW", flags, *(value % 2**32 for value in values)
        )
    else:
        link.core.ConfigureWindow(found.client, _GEOMETRY, values)


def _close(link: Connection, found: Toplevel) -> None:
    # Not through the window manager, which kills an application that takes no such request.
    request = link.atoms["WM_DELETE_WINDOW"]
    if request not in numbers_in(answer(link.get(found.client, "WM_PROTOCOLS"))):
        raise Unsupported("This window takes no request to close. Use the application's own Quit command.")
    link.send(
        [event_request(found.client, 0, client_message(found.client, link.atoms["WM_PROTOCOLS"], request))]
    )
