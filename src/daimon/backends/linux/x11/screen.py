"""Displays, and captures of them."""

from __future__ import annotations

import time

from daimon.backends.linux.x11.displays import read_displays
from daimon.backends.linux.x11.watcher import Watcher
from daimon.model.geometry import Display, Rect
from daimon.model.windows import Frame


class X11Screen:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher

    def displays(self) -> list[Display]:
        return self._watcher.call(lambda view: read_displays(view.link))

    def capture(self, display: Display, area: Rect) -> Frame:
        while not (
            frame := self._watcher.call(lambda view: None if view.undecided() else view.capture(area))
        ):
            time.sleep(0.005)
        return frame
