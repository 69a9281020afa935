"""Which parts of a frame must be tinted for the sake of protected windows."""

from collections.abc import Iterable, Sequence

from daimon.model.geometry import Rect
from daimon.model.windows import Window

_MOST_PIECES = 64


def uncovered(rect: Rect, covers: Iterable[Window]) -> list[Rect]:
    """What may show of a rectangle beneath these windows. Too much, rather than too many pieces."""
    pieces = [rect]
    for cover in covers:
        if cover.opaque and not cover.minimized and len(pieces) < _MOST_PIECES:
            solid = cover.bounds.grown(-cover.rim)
            pieces = [piece for whole in pieces for piece in whole.without(solid)]
    return pieces


def window_masks(stack: Sequence[Window], protected: set[int]) -> list[Rect]:
    return [
        piece
        for depth, window in enumerate(stack)
        if window.id in protected and not window.minimized
        for piece in uncovered(window.bounds, (w for w in stack[:depth] if w.id not in protected))
    ]


def within(rects: Iterable[Rect], area: Rect) -> list[Rect]:
    return list(dict.fromkeys(part for rect in rects if (part := rect.overlap(area))))
