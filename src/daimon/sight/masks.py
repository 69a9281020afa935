"""Which parts of a frame must be tinted for the sake of protected windows."""

from collections.abc import Iterable, Sequence

from daimon.model.geometry import Rect
from daimon.model.windows import Window, uncovered


def window_masks(stack: Sequence[Window], protected: set[int]) -> list[Rect]:
    return [
        piece
        for depth, window in enumerate(stack)
        if window.id in protected and not window.minimized
        for piece in uncovered(window.bounds, (w for w in stack[:depth] if w.id not in protected))
    ]


def within(rects: Iterable[Rect], area: Rect) -> list[Rect]:
    return list(dict.fromkeys(part for rect in rects if (part := rect.overlap(area))))
