"""Finds the element that a listed window stands for."""

import threading

from daimon.backends.macos import ax, shell
from daimon.backends.macos.applications import is_chromium
from daimon.backends.macos.census import Census
from daimon.backends.macos.node import Node
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.elements import Role
from daimon.model.errors import NoTree, Unsupported
from daimon.model.windows import Window, WindowKind

_MOST_WOKEN = 1000


class Roots:
    def __init__(self, census: Census) -> None:
        self._census = census
        self._woken: set[tuple[int, int]] = set()
        self._lock = threading.Lock()

    def of(self, window: Window) -> Node:
        self.wake(window)
        if found := self._find(window):
            return found
        raise NoTree("The application does not describe that window.")

    def wake(self, window: Window) -> None:
        """Tells Electron and Chromium to describe their pages, which takes them up to two seconds."""
        if (window.pid, window.id) in self._woken:
            return
        if any(is_chromium(name) for name in window.names if name.endswith(".app")):
            application = ax.application(window.pid)
            try:
                ax.put(application, "AXManualAccessibility", True)
            except Unsupported:
                swallowed()
                ax.enhance(application, True)
        with self._lock:
            if len(self._woken) >= _MOST_WOKEN:
                self._woken.clear()
            self._woken.add((window.pid, window.id))

    def _find(self, window: Window) -> Node | None:
        pid = window.pid
        if shell.is_menu_bar(window):
            return menu_bar(pid)
        if window.kind is WindowKind.MENU:
            hit = ax.element_at(pid, window.bounds.centre)
            path = Node(hit, pid).path() if hit else []
            # Anything else that is there belongs to the window beneath.
            own = (n for n in reversed(path) if n.role is Role.MENU or ax.frame(n.values) == window.bounds)
            return next(own, None)
        if window.kind is WindowKind.PANEL:
            is_dock = window.bundle == shell.DOCK
            ref = shell.tile_list(pid) if is_dock else ax.get(ax.application(pid), "AXExtrasMenuBar")
        elif window.kind is WindowKind.DESKTOP:
            # The Finder lists the desktop among its windows, as a scroll area.
            windows = (
                ax.get(ax.application(pid), "AXWindows") if window.bundle == "com.apple.finder" else None
            )
            ref = next((one for one in windows or () if ax.get(one, "AXRole") == "AXScrollArea"), None)
        else:
            ref = self._census.element(pid, window.id)
        return Node(ref, pid) if ref else None


def menu_bar(pid: int) -> Node | None:
    with ignoring(NoTree):
        if bar := ax.get(ax.application(pid), "AXMenuBar"):
            return Node(bar, pid)
    return None


def showing_menu_bar(pid: int) -> list[Node]:
    """Every application places its menus at the top of the screen, but only the front one's are there."""
    bar = menu_bar(pid) if ax.get(ax.application(pid), "AXFrontmost") else None
    return [bar] if bar else []
