"""The window stack, and changes to it."""

import time
from collections.abc import Sequence
from dataclasses import replace

from daimon.backends.linux.atspi import Atspi
from daimon.backends.linux.wayland.backlog import caught_up
from daimon.backends.linux.wayland.compositor import Login
from daimon.backends.linux.wayland.parts import Manager, reach
from daimon.model.errors import NotAnswering
from daimon.model.geometry import Rect
from daimon.model.windows import Window

_POP_UP_SECONDS = 0.5


class WaylandWindows:
    def __init__(self, login: Login, accessibility: Atspi) -> None:
        self._login = login
        self._accessibility = accessibility

    @property
    def _manager(self) -> Manager:
        return self._login.compositor().manager

    def stack(self) -> list[Window]:
        manager = self._manager
        windows = manager.stack()
        owner = next((window for window in windows if window.active and window.pid), None)
        return [*(self._pop_ups(owner) if owner and not manager.lists_pop_ups else ()), *windows]

    def _pop_ups(self, owner: Window) -> list[Window]:
        try:
            found = self._accessibility.popups(owner, _POP_UP_SECONDS)
        except NotAnswering:
            # Nothing is sent to an application that doesn't answer.
            return []
        return [
            replace(reach(owner, box), id=owner.id + (depth << 40), title="", content=box, kind=kind)
            for depth, (kind, box) in zip(range(len(found), 0, -1), found, strict=True)
        ]

    def responds(self, window: Window, seconds: float) -> bool:
        if not window.pid:
            return True
        deadline = time.monotonic() + seconds
        wire = self._login.compositor().wire
        return caught_up(window.pid, wire.path, seconds) and self._accessibility.responds(
            window, deadline - time.monotonic()
        )

    def activate(self, window: Window) -> None:
        self._manager.activate(window)

    def minimize(self, window: Window) -> None:
        self._manager.minimize(window)

    def hide(self, windows: Sequence[Window]) -> None:
        for window in windows:
            self.minimize(window)

    def place(self, window: Window, bounds: Rect) -> None:
        self._manager.place(window, bounds)

    def maximize(self, window: Window) -> None:
        self._manager.maximize(window)

    def close(self, window: Window) -> None:
        self._manager.close_window(window)
