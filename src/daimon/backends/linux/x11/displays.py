"""The monitors, the main one first."""

import re

import xcffib.randr

from daimon.backends.linux.x11.connection import Connection, answer, text_in
from daimon.model.geometry import Display, Rect


def read_displays(link: Connection) -> list[Display]:
    """Asked each time: a monitor that `xrandr --setmonitor` makes sends no RandR event."""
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
