"""Ties a capture to the window stack, where the platform can't hold the screen still."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from daimon.model.diagnostics import swallowed
from daimon.model.errors import Unsupported
from daimon.model.windows import Frame, Window

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Key = TypeVar("Key")


class Bracket:
    """Lists windows before and after each capture, and remembers for a while those that changed.

    `lag` is how long the pixels may show a state that the stack no longer has: the compositor's delay, or
    its animations. A back end that gets window events should `note` the stack on each, so that a window
    which came and went between two captures is known too.
    """

    def __init__(self, stack: Callable[[], Sequence[Window]], lag: float) -> None:
        self._stack = stack
        self._lag = lag
        self._lock = threading.RLock()
        self._captures: list[float] = []
        """When each one under way began."""
        self._drawn: list[Window] | None = None
        self._left: dict[Window, float] = {}
        self._arrived: dict[int, float] = {}

    def note(self, stack: Sequence[Window]) -> None:
        drawn = [replace(window, active=False) for window in stack if not window.minimized]
        with self._lock:
            now = time.monotonic()
            before = self._drawn or []
            depth = {window.id: index for index, window in enumerate(before)}
            # A window that opens or is restored may be animated in from anywhere.
            opened = [window for window in drawn if window.id not in depth and self._drawn is not None]
            self._left = self._recent(self._left, now) | dict.fromkeys({*before} - {*drawn} | {*opened}, now)
            self._arrived = self._recent(self._arrived, now)
            known = {(window.id, window.bounds) for window in before}
            foremost_behind = len(before)
            for window in reversed(drawn):
                if (window.id, window.bounds) not in known or depth[window.id] > foremost_behind:
                    self._arrived[window.id] = now
                foremost_behind = min(foremost_behind, depth.get(window.id, foremost_behind))
            self._drawn = drawn

    def capture(self, grab: Callable[[], NDArray[np.uint8]]) -> Frame:
        with self._lock:
            self._captures.append(began := time.monotonic())
        try:
            try:
                self._list()
            except Unsupported:
                swallowed()
                return Frame(grab(), None)
            pixels = grab()
            stack = self._list()
            with self._lock:
                left, arrived = tuple(self._left), set(self._arrived)
        finally:
            with self._lock:
                self._captures.remove(began)
        # What has just opened, moved or risen may not hide what is beneath it yet.
        settled = (replace(window, opaque=False) if window.id in arrived else window for window in stack)
        return Frame(pixels, tuple(settled), left, exact=False)

    def _list(self) -> Sequence[Window]:
        before = self._drawn
        stack = self._stack()
        with self._lock:
            meanwhile = self._drawn
            self.note(stack)
            # An event that overtook the listing has the last word.
            if meanwhile is not before and meanwhile is not None:
                self.note(meanwhile)
        return stack

    def _recent(self, times: dict[Key, float], now: float) -> dict[Key, float]:
        """Nothing is forgotten during a capture, however long it takes."""
        since = min(self._captures, default=now) - self._lag
        return {key: when for key, when in times.items() if when > since}
