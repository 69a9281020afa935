"""Finds the element that a listed window stands for."""

import math
import threading
import time

from daimon.backends import tree_rules
from daimon.backends.macos import ax, shell
from daimon.backends.macos.applications import is_built_on, is_chrome, is_electron
from daimon.backends.macos.census import Census
from daimon.backends.macos.node import Node
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Role
from daimon.model.errors import NoTree, StaleRef, Unsupported
from daimon.model.windows import Window, WindowKind

_MOST_WOKEN = 1000
_WAKING_SECONDS = 2.0


class Roots:
    def __init__(self, census: Census) -> None:
        self._census = census
        self._woken: dict[tuple[int, int], float] = {}
        self._lock = threading.Lock()

    def of(self, window: Window) -> Node:
        self.wake(window)
        if found := self._find(window):
            return found
        raise NoTree("The application does not describe that window.")

    def wake(self, window: Window) -> None:
        """Has Chromium and Electron describe their pages, which takes them up to two seconds."""
        if (window.pid, window.id) in self._woken:
            return
        # Asking for its role is enough for Firefox and Electron, and no sign of a screen reader to them.
        with ignoring(NoTree, StaleRef):
            ax.get(ax.application(window.pid), "AXRole")
        if is_built_on(is_chrome, window):
            ax.enhance(ax.application(window.pid), True)
        with self._lock:
            if len(self._woken) >= _MOST_WOKEN:
                self._woken.clear()
            self._woken[window.pid, window.id] = time.monotonic()

    def undescribed(self, window: Window) -> NoTree:
        """An Electron that has had its time is now told outright. VS Code takes that for a screen reader."""
        woken = self._woken.get((window.pid, window.id), math.inf)
        if time.monotonic() - woken > _WAKING_SECONDS and is_built_on(is_electron, window):
            with ignoring(Unsupported):
                ax.put(ax.application(window.pid), "AXManualAccessibility", True)
        return tree_rules.undescribed()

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
