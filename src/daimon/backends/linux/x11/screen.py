"""Displays, and captures of them."""

from __future__ import annotations

import re
import time

import xcffib.randr

from daimon.backends.linux.x11.connection import answer, text_in
from daimon.backends.linux.x11.view import View
from daimon.backends.linux.x11.watcher import Watcher
from daimon.model.geometry import Display, Rect
from daimon.model.windows import Frame


class X11Screen:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher

    def displays(self) -> list[Display]:
        return self._watcher.call(_displays)

    def capture(self, display: Display, area: Rect) -> Frame:
        while not (
            frame := self._watcher.call(lambda view: None if view.undecided() else view.capture(area))
        ):
            time.sleep(0.005)
        return frame


def _displays(view: View) -> list[Display]:
    """Asked each time: a monitor that `xrandr --setmonitor` makes sends no RandR event."""
    link = view.link
    size, resources = link.core.GetGeometry(link.root), link.get(link.root, "RESOURCE_MANAGER")
    randr = link.has(xcffib.randr.key)
    layout = answer(link.x(xcffib.randr.key).GetMonitors(link.root, True)) if randr else None
    geometry = size.reply()
    whole = Rect(0, 0, geometry.width, geometry.height)
    monitors = sorted(layout.monitors if layout else (), key=lambda one: (not one.primary, one.x, one.y))
    areas = (Rect(one.x, one.y, one.width, one.height).overlap(whole) for one in monitors)
    setting = re.search(r"^Xft\.dpi:\s*(\d+)", text_in(answer(resources)), re.MULTILINE)
    dpi = int(setting[1]) if setting else 96
    # Mirrored monitors are one display.
    distinct = list(dict.fromkeys(area for area in areas if area)) or [whole]
    return [Display(index, area, dpi=dpi) for index, area in enumerate(distinct)]
