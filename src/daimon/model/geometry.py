"""Points, rectangles and displays. The unit is the point, in which input acts."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

Alignment = Literal["nearest", "middle", "top", "bottom"]
"""Where in the view an element is scrolled to."""


class Point(NamedTuple):
    x: int
    y: int


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def between(cls, left: int, top: int, right: int, bottom: int) -> Rect:
        return cls(left, top, right - left, bottom - top)

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> Rect:
        """The whole points that hold a fractional rectangle."""
        return cls.between(math.floor(x), math.floor(y), math.ceil(x + width), math.ceil(y + height))

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def area(self) -> int:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def centre(self) -> Point:
        return Point(self.x + self.width // 2, self.y + self.height // 2)

    def contains(self, point: Point) -> bool:
        return self.x <= point.x < self.right and self.y <= point.y < self.bottom

    def moved(self, dx: int, dy: int) -> Rect:
        return Rect(self.x + dx, self.y + dy, self.width, self.height)

    def grown(self, margin: int) -> Rect:
        return Rect(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def overlap(self, other: Rect) -> Rect | None:
        left, right = max(self.x, other.x), min(self.right, other.right)
        top, bottom = max(self.y, other.y), min(self.bottom, other.bottom)
        return Rect.between(left, top, right, bottom) if left < right and top < bottom else None

    def hull(self, other: Rect) -> Rect:
        left, right = min(self.x, other.x), max(self.right, other.right)
        top, bottom = min(self.y, other.y), max(self.bottom, other.bottom)
        return Rect.between(left, top, right, bottom)

    def without(self, other: Rect) -> list[Rect]:
        """What is left of this rectangle outside `other`, as at most four pieces."""
        hole = self.overlap(other)
        if hole is None:
            return [self]
        pieces = (
            Rect.between(self.x, self.y, self.right, hole.y),
            Rect.between(self.x, hole.bottom, self.right, self.bottom),
            Rect.between(self.x, hole.y, hole.x, hole.bottom),
            Rect.between(hole.right, hole.y, self.right, hole.bottom),
        )
        return [piece for piece in pieces if piece.area]

    def distance_to(self, point: Point) -> int:
        """Steps along the longer axis from the edge to `point`; 0 inside."""
        return max(self.x - point.x, point.x - self.right + 1, self.y - point.y, point.y - self.bottom + 1, 0)


@dataclass(frozen=True, slots=True)
class Display:
    index: int
    """0 is the main display."""
    bounds: Rect
    scale: float = 1.0
    """Native pixels per point."""
    dpi: int = 96
