"""What pixels alone tell: that something is drawn at a place, and that typing leaves a trace."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from daimon.model.geometry import Point, Rect

_CONTRAST = 48
_BORDER = 20
"""A straight edge of this length belongs to a frame, not to a glyph."""
_BLOCK, _DENSE = 8, 10
_LINE_HEIGHTS = range(5, 61)
_WIDEST_CARET = 4

_Mask = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Ink:
    """The brightness of an area, one value a point."""

    grey: NDArray[np.uint8]
    area: Rect

    def marks(self) -> list[Point]:
        """Where there are glyphs or icons."""
        level = self.grey.astype(np.int16)
        upright = np.abs(np.diff(level, axis=1))[:-1] > _CONTRAST
        flat = np.abs(np.diff(level, axis=0))[:, :-1] > _CONTRAST
        edges = (upright & ~_long_runs(upright.T).T) | (flat & ~_long_runs(flat))
        rows, columns = (size // _BLOCK for size in edges.shape)
        blocks = edges[: rows * _BLOCK, : columns * _BLOCK].reshape(rows, _BLOCK, columns, _BLOCK)
        left, top = self.area.x + _BLOCK // 2, self.area.y + _BLOCK // 2
        dense = np.argwhere(blocks.sum((1, 3)) >= _DENSE).tolist()
        return [Point(left + x * _BLOCK, top + y * _BLOCK) for y, x in dense]

    def frames(self, label: Rect) -> bool:
        """Whether the label stands in the middle of a box, as a button's does."""
        left, right, above, below = (self._edge(label, *way) for way in ((-1, 0), (1, 0), (0, -1), (0, 1)))
        if left is None or right is None or above is None or below is None:
            return False
        return abs(left - right) <= label.height and max(above, below) <= 2 * label.height

    def is_ruled_above(self, text: Rect) -> bool:
        """Whether a box begins just above that line of text."""
        gap = self._edge(text._replace(width=max(text.width, 10 * _BORDER)), 0, -1)
        return gap is not None and gap <= 2 * text.height

    def _edge(self, box: Rect, dx: int, dy: int) -> int | None:
        """How far away, in that direction, the first straight edge runs along the whole of its side."""
        box = box.moved(-self.area.x, -self.area.y)
        grey = self.grey if dy else self.grey.T
        first, last, start, end = (
            (box.x, box.right, box.y, box.bottom) if dy else (box.y, box.bottom, box.x, box.right)
        )
        strip = grey[:, max(first, 0) : max(last, 0)].astype(np.int16)
        beyond = strip[end + 1 :] if dx + dy > 0 else strip[: max(start - 1, 0)][::-1]
        edges = np.flatnonzero((np.abs(np.diff(beyond, axis=0)) > _CONTRAST // 2).all(1))
        return int(edges[0]) if strip.size and len(edges) else None

    def written_since(self, before: "Ink", characters: int) -> Rect | None:
        """Where about that many characters have appeared. A focus ring is hollow, and a clock was there."""
        for box, changed in self._changes(before):
            old = before.grey[box.y : box.bottom, box.x : box.right]
            # The caret stood at its start.
            was_blank = np.ptp(old[:, _WIDEST_CARET:]) <= _CONTRAST if box.width > _WIDEST_CARET else False
            third = box.height // 3
            filled = changed[third : box.height - third].any(0).mean() > 0.25 and changed.mean() < 0.7
            if was_blank and filled and 2 * characters <= box.width <= (1.2 * characters + 1) * box.height:
                return box.moved(self.area.x, self.area.y)
        return None

    def caret_since(self, before: "Ink") -> Rect | None:
        """A thin upright bar that has come or gone."""
        bars = (
            b for b, changed in self._changes(before) if b.width <= _WIDEST_CARET and changed.any(1).all()
        )
        return next((bar.moved(self.area.x, self.area.y) for bar in bars if bar.height >= 9), None)

    def changed_lines(self, before: "Ink") -> list[Rect]:
        return [box.moved(self.area.x, self.area.y) for box, _ in self._changes(before)]

    def _changes(self, before: "Ink") -> Iterator[tuple[Rect, _Mask]]:
        """Each changed part that is as tall as a line of text."""
        if before.area != self.area:
            return
        changed = np.maximum(self.grey, before.grey) - np.minimum(self.grey, before.grey) > _CONTRAST
        for top, bottom in _spans(changed.any(1), gap=3):
            if bottom - top in _LINE_HEIGHTS:
                for left, right in _spans(changed[top:bottom].any(0), gap=2 * (bottom - top)):
                    yield Rect(left, top, right - left, bottom - top), changed[top:bottom, left:right]


def _spans(flags: _Mask | np.bool_, gap: int) -> list[tuple[int, int]]:
    places = np.flatnonzero(flags)
    parts = np.split(places, np.flatnonzero(np.diff(places) > gap) + 1)
    return [(int(part[0]), int(part[-1]) + 1) for part in parts if len(part)]


def _long_runs(edges: _Mask) -> _Mask:
    """Those that are part of a long run along their row."""
    if edges.shape[1] < _BORDER:
        return np.zeros_like(edges)
    windows = np.lib.stride_tricks.sliding_window_view
    starts = np.pad(windows(edges, _BORDER, axis=1).all(2), ((0, 0), (_BORDER - 1, _BORDER - 1)))
    return np.asarray(windows(starts, _BORDER, axis=1).any(2))
