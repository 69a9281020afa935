"""The coordinate contract: how the pixels of a served image map to global points."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from daimon.model.errors import IndexOutOfRange, InvalidArguments
from daimon.model.geometry import Display, Point, Rect

MAX_HEIGHT = 2000


def display_at(displays: Sequence[Display], index: int) -> Display:
    if 0 <= index < len(displays):
        return displays[index]
    raise IndexOutOfRange(
        f"There is no display {index}: the indices run from 0 to {len(displays) - 1}. See vue_displays."
    )


def display_under(displays: Sequence[Display], area: Rect) -> Display | None:
    """The display that shows most of the area."""
    shares = {display: part.area for display in displays if (part := display.bounds.overlap(area))}
    return max(shares, key=shares.__getitem__, default=None)


@dataclass(frozen=True, slots=True)
class Framing:
    display: Display
    area: Rect
    """Global points, inside the display."""
    max_width: int

    @classmethod
    def of(cls, display: Display, region: Rect | None, max_width: int) -> Framing:
        bounds = display.bounds
        area = region.moved(bounds.x, bounds.y).overlap(bounds) if region else bounds
        if area is None:
            raise InvalidArguments(
                f"The region lies outside display {display.index}. Give it in points from that display's "
                f"corner, within {bounds.width}x{bounds.height}."
            )
        return cls(display, area, max_width)

    @property
    def region(self) -> Rect:
        return self.area.moved(-self.display.bounds.x, -self.display.bounds.y)

    @property
    def scale(self) -> float:
        """Image pixels per point."""
        if not self.max_width:
            return self.display.scale
        return min(self.display.scale, self.max_width / self.area.width, MAX_HEIGHT / self.area.height)

    @property
    def size(self) -> tuple[int, int]:
        return max(round(self.area.width * self.scale), 1), max(round(self.area.height * self.scale), 1)

    def to_global(self, image_x: float, image_y: float) -> Point:
        return Point(round(self.area.x + image_x / self.scale), round(self.area.y + image_y / self.scale))

    def to_image(self, x: float, y: float) -> Point:
        return Point(round((x - self.area.x) * self.scale), round((y - self.area.y) * self.scale))


def rescale(rect: Rect, source: Rect, target: Rect) -> Rect:
    """Maps a part of `source` to the same part of `target`, rounded outward."""
    return Rect.between(
        target.x + math.floor((rect.x - source.x) * target.width / source.width),
        target.y + math.floor((rect.y - source.y) * target.height / source.height),
        target.x + math.ceil((rect.right - source.x) * target.width / source.width),
        target.y + math.ceil((rect.bottom - source.y) * target.height / source.height),
    )
