"""Lets a tree that was read during a wait, or just before an action, serve the next survey."""

import threading
import time
from collections.abc import Callable

from daimon.model import timing
from daimon.model.changes import Changes
from daimon.model.elements import Tree
from daimon.model.windows import Window


class KeptTree(threading.local):
    """Each thread has its own. It serves once, and not after an event or an action."""

    def __init__(self, changes: Changes, read: Callable[[Window], Tree]) -> None:
        self._changes, self._read = changes, read
        self._last: tuple[Window, Tree, float] | None = None
        self._expires = 0.0

    def take(self, window: Window) -> Tree:
        expires, self._expires = self._expires, 0
        if self._last and time.monotonic() < expires:
            same, tree, began = self._last
            if same == window and not tree.cut and self._changes.last < began:
                return tree
        began, self._last = time.monotonic(), None
        self._last = window, (tree := self._read(window)), began
        return tree

    def keep(self, until: float = 0) -> None:
        """The one that was just taken, for a survey that is to follow at once, or at that moment."""
        self._expires = max(time.monotonic(), until) + timing.QUIET

    def drop(self) -> None:
        self._last = None
