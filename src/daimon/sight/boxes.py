"""Finds the box of a text field beside its label, in a window that has only pixels to go by."""

import numpy as np
from numpy.typing import NDArray

from daimon.model.geometry import Rect

_CONTRAST = 8
_LOWEST, _TALLEST, _NARROWEST = 14, 64, 24
_CORNER = 6
"""What a rounded corner takes off an edge."""
_REACH_RIGHT, _REACH_DOWN = 400, 40


def field_beside(pixels: NDArray[np.uint8], label: Rect, scale: int = 1) -> Rect | None:
    """To its right, else below it. `scale` is pixels per point."""
    grey = pixels[::scale, ::scale, :3].astype(np.int16).sum(axis=2) // 3
    label = Rect(*(number // scale for number in label))
    across = np.abs(np.diff(grey, axis=0, prepend=grey[:1])) > _CONTRAST
    upright = np.abs(np.diff(grey, axis=1, prepend=grey[:, :1])) > _CONTRAST
    starts = [(label.centre.y, label.right, label.right + _REACH_RIGHT)]
    below = range(label.bottom + _LOWEST // 2, label.bottom + _REACH_DOWN, _CORNER)
    starts += [(y, max(label.x - _NARROWEST, 0), label.x + _NARROWEST) for y in below]
    for y, first, last in starts:
        sides = upright[max(y - 3, 0) : y + 4, first:last]
        for x in np.flatnonzero(sides.all(axis=0)) if len(sides) else ():
            box = _box_from(across, upright, first + int(x), y)
            if box and not box.overlap(label):
                return Rect(*(number * scale for number in box))
    return None


def _box_from(across: NDArray[np.bool_], upright: NDArray[np.bool_], left: int, y: int) -> Rect | None:
    """The box whose left side passes through that point."""
    if left + _CORNER + _NARROWEST > across.shape[1]:
        return None
    straight = np.flatnonzero(across[:, left + _CORNER : left + _CORNER + _NARROWEST].all(axis=1))
    above, below = straight[straight <= y], straight[straight > y]
    if not len(above) or not len(below) or not _LOWEST <= below[0] - above[-1] <= _TALLEST:
        return None
    top, bottom = int(above[-1]), int(below[0])
    if not upright[top + _CORNER // 2 : bottom - _CORNER // 2, max(left - 1, 0) : left + 2].any(axis=1).all():
        return None
    edge = across[top, left + _CORNER :]
    return Rect(left, top, _CORNER + int(np.argmin(edge) or len(edge)), bottom - top)
