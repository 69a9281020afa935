"""The compositor's outputs, and the way between its own unit and points."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from daimon.backends.linux.wayland.wire import Proxy, Wire
from daimon.model.errors import NoDesktop
from daimon.model.geometry import Display, Point, Rect

_CURRENT_MODE = 1


@dataclass(frozen=True, slots=True)
class Output:
    proxy: Proxy
    layout: Rect
    """Where it lies, in the compositor's unit."""
    pixels: tuple[int, int]
    """Width and height, as the person sees it."""
    transform: int = 0
    unit: int = 1
    """The compositor's units in a point. GNOME without fractional scaling counts in pixels."""

    @property
    def bounds(self) -> Rect:
        x, y, width, height = self.layout
        return Rect(x, y, width // self.unit, height // self.unit)

    @property
    def scale(self) -> float:
        return round(self.pixels[0] * self.unit / self.layout.width, 2)

    def display(self, index: int) -> Display:
        return Display(index, self.bounds, self.scale, round(96 * self.scale))

    def to_points(self, rect: Rect) -> Rect:
        """Rounded outward."""
        x, y = self.layout[:2]
        left, top = (rect.x - x) // self.unit, (rect.y - y) // self.unit
        right, bottom = math.ceil((rect.right - x) / self.unit), math.ceil((rect.bottom - y) / self.unit)
        return Rect.between(left, top, right, bottom).moved(x, y)

    def to_pixels(self, area: Rect) -> Rect:
        whole, (width, height) = self.bounds, self.pixels
        left, right = (round((x - whole.x) * width / whole.width) for x in (area.x, area.right))
        top, bottom = (round((y - whole.y) * height / whole.height) for y in (area.y, area.bottom))
        # Below scale 1, a point is less than a pixel.
        left, top = min(left, width - 1), min(top, height - 1)
        return Rect.between(left, top, max(right, left + 1), max(bottom, top + 1))

    def to_layout(self, point: Point) -> Point:
        x, y = self.layout[:2]
        return Point(x + (point.x - x) * self.unit, y + (point.y - y) * self.unit)


def nearest(outputs: Sequence[Output], point: Point) -> Output:
    return min(outputs, key=lambda output: output.bounds.distance_to(point))


def in_points(outputs: Sequence[Output], rect: Rect) -> Rect:
    """By the output that has most of it, and wide enough for its parts on the others."""
    parts = [(part, output) for output in outputs if (part := rect.overlap(output.layout))]
    home = max(parts, key=lambda found: found[0].area)[1] if parts else outputs[0]
    whole = home.to_points(rect)
    for part, output in parts:
        whole = whole.hull(output.to_points(part))
    return whole


class Outputs:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._manager = wire.bind("zxdg_output_manager_v1", 2)
        self.changes = 0
        """Counts the compositor's announcements."""
        self._bound: dict[int, tuple[Proxy, Proxy]] = {}

    def now(self) -> list[Output]:
        """As last announced, the one at the origin first."""
        with self._wire.lock:
            self._wire.drain()
            self._wire.require_open()
            while self._follow():
                self._wire.sync()
            outputs = [_read(*pair) for pair in self._bound.values() if "logical_size" in pair[1].last]
        if not (outputs := [output for output in outputs if output.layout.area]):
            raise NoDesktop("The compositor has no display. Connect or enable one, and try again.")
        outputs.sort(key=lambda output: (output.layout[:2] != (0, 0), output.layout))
        # Mirrored outputs are one display.
        return list({output.layout: output for output in outputs}.values())

    def _follow(self) -> bool:
        """Whether there are new outputs, which have yet to describe themselves."""
        names = [name for name, interface in self._wire.globals.items() if interface == "wl_output"]
        known = self._bound
        self._bound = {name: known.get(name) or self._bind(name) for name in names}
        return not self._bound.keys() <= known.keys()

    def _bind(self, name: int) -> tuple[Proxy, Proxy]:
        output = self._wire.bind("wl_output", 2, name)

        def keep_current(flags: int, *mode: int) -> None:
            if flags & _CURRENT_MODE:
                output.last["current"] = [*mode]

        output.handlers |= {"mode": keep_current, "done": self._count}
        return output, self._manager.create("get_xdg_output", "zxdg_output_v1", output)

    def _count(self) -> None:
        self.changes += 1


def _read(output: Proxy, placed: Proxy) -> Output:
    layout = Rect(*placed.last["logical_position"], *placed.last["logical_size"])
    transform = output.last["geometry"][-1]
    width, height, _ = output.last["current"]
    pixels = (height, width) if transform % 2 else (width, height)
    unit = output.last.get("scale", [1])[0] if pixels == layout[2:] else 1
    return Output(output, layout, pixels, transform, unit)
