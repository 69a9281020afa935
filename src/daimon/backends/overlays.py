"""Tells windows that let clicks through from those that take them. Only the system's hit test knows."""

from daimon.model.geometry import Point, Rect

_SPOTS = ((2, 2), (1, 1), (3, 1), (1, 3), (3, 3))
"""In quarters of a window's width and height."""


def samples(bounds: Rect) -> list[Point]:
    """A window that takes a click at none of these is an overlay, though a part of it may take some."""
    return [Point(bounds.x + bounds.width * x // 4, bounds.y + bounds.height * y // 4) for x, y in _SPOTS]


def is_large(bounds: Rect, display: Rect) -> bool:
    part = bounds.overlap(display)
    return part is not None and 2 * part.area >= display.area
