"""Ties a capture to the window stack, where the platform can't hold the screen still."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from daimon.model.errors import Unsupported
from daimon.model.windows import Frame, Window

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Bracket:
    """Lists windows before and after each capture, and remembers for a while those that changed.

    `lag` is how long the pixels may show a state that the stack no longer has: the compositor's delay, or
    its animations. A back end that gets window events should `note` the stack on each, so that a window
    which came and went between two captures is known too.
    """

    def __init__(self, stack: Callable[[], Sequence[Window]], lag: float) -> None:
        self._stack = stack
        self._lag = lag
        self._last: set[Window] = set()
        self._left: dict[Window, float] = {}

    def note(self, stack: Sequence[Window]) -> None:
        now = time.monotonic()
        drawn = {replace(window, active=False) for window in stack if not window.minimized}
        recent = {window: when for window, when in self._left.items() if now - when < self._lag}
        self._left = recent | dict.fromkeys(self._last - drawn, now)
        self._last = drawn

    def capture(self, grab: Callable[[], NDArray[np.uint8]]) -> Frame:
        try:
            self.note(self._stack())
        except Unsupported:
            return Frame(grab(), None)
        earlier = self._left
        pixels = grab()
        stack = tuple(self._stack())
        self.note(stack)
        return Frame(pixels, stack, tuple(earlier | self._left), exact=False)
