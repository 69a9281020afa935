"""One line's pixels as ink on a blank ground, whatever the theme, and what its shape alone tells."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from daimon.backends.linux.ocr.components import Mask, Numbers, components, runs, stretches
from daimon.backends.linux.ocr.glyphs import distances
from daimon.backends.linux.ocr.layout import FAINT_EDGE, Grey
from daimon.model.geometry import Rect

_INKED = 0.3


@dataclass(frozen=True, slots=True)
class Crop:
    ink: NDArray[np.float32]
    """From 0 to 1, with a margin of one pixel."""
    bounds: Rect
    """Of the ink without its margin, in the pixels that it was cut from."""
    starts: Numbers
    ends: Numbers
    """The stretches of columns that hold ink."""
    plain: float
    """The share of the margin that is blank: less on a picture than on a widget."""

    @classmethod
    def cut(cls, grey: Grey, left: int = 0) -> Crop | None:
        """`grey` is a line with a margin. None if nothing stands out in it."""
        rim = np.concatenate((grey[0], grey[-1], grey[:, 0], grey[:, -1]))
        ground = np.partition(rim, len(rim) // 2)[len(rim) // 2].astype(np.float32)
        change = grey[1:-1, 1:-1] - ground
        if not change.size:
            return None
        darker, lighter = np.minimum(change, 0), np.maximum(change, 0)
        unrest = np.partition(np.abs(rim - ground), len(rim) // 2)[len(rim) // 2]
        # On a picture, a label is white, and its shadow may outweigh it.
        white = unrest >= 3 and grey.max() >= 245 and lighter.max() > 60
        peak = darker.min() if (darker**2).sum() > (lighter**2).sum() and not white else lighter.max()
        if abs(peak) <= FAINT_EDGE:
            return None
        floor = min(3 * unrest / abs(peak), 0.5)
        ink = ((change / peak - floor) / (1 - floor)).clip(0, 1)
        # A faint frame may have made the line taller than its ink.
        (rows,) = (ink > 0.5).any(axis=1).nonzero()
        _erase_mnemonic(
            ink[max(rows[0] - 1, 0) : rows[-1] + 3] if len(rows) and len(ink) - rows[-1] > 4 else ink
        )
        framed = np.zeros(grey.shape, np.float32)
        framed[1:-1, 1:-1] = ink
        return cls._around(framed, left + 1, 1, float((np.abs(rim - ground) < 0.2 * abs(peak)).mean()))

    @classmethod
    def _around(cls, framed: NDArray[np.float32], x: int, y: int, plain: float) -> Crop | None:
        """`x` and `y` are those of the first pixel inside the margin."""
        inked = framed[1:-1, 1:-1] > _INKED
        if not inked.any():
            return None
        starts, ends = stretches(np.any(inked, axis=0))
        rows = np.flatnonzero(inked.any(axis=1))
        box = Rect.between(int(starts[0]), int(rows[0]), int(ends[-1]), int(rows[-1]) + 1)
        framed = framed[box.y : box.bottom + 2, box.x : box.right + 2]
        return cls(framed, box.moved(x, y), starts - box.x, ends - box.x, plain)

    @property
    def gaps(self) -> Numbers:
        return self.starts[1:] - self.ends[:-1]

    @property
    def pieces(self) -> int:
        return int(components(runs(self.ink > 0.2))[0].shape[1])

    def between_icons(self) -> list[Crop]:
        """Its parts but for filled shapes and a drop-down's arrow, which would be read as letters."""
        height, last = self.bounds.height, len(self.starts) - 1
        core = _eroded(self.ink > 0.5, max(round(0.13 * height), 2)).any(axis=0)
        thick = np.unique(np.searchsorted(self.starts, np.flatnonzero(core) - 1, "right") - 1).tolist()
        icons = [at for at in thick if last and _is_filled(self._stretch(at)) and not self._is_letter(at)]
        icons += [last] * _is_arrow(self._stretch(last))
        if not icons:
            return [self]
        texts = np.ones(last + 1, bool)
        texts[icons] = False
        spans = (
            (int(self.starts[first]), int(self.ends[end - 1]))
            for first, end in zip(*stretches(texts), strict=True)
        )
        x, y, _, _ = self.bounds
        parts = (self._around(self.columns(left, right), x + left, y, self.plain) for left, right in spans)
        return [part for part in parts if part]

    def columns(self, left: int, right: int) -> NDArray[np.float32]:
        """That stretch of the ink, with a blank margin."""
        return np.pad(self.ink[:, left + 1 : right + 1], ((0, 0), (1, 1)))

    def _is_letter(self, at: int) -> bool:
        ink = self.columns(self.starts[at], self.ends[at])
        return any(char.isalnum() and apart < 0.07 for char, apart in distances(ink).items())

    def _stretch(self, at: int) -> Mask:
        inked = self.ink[1:-1, self.starts[at] + 1 : self.ends[at] + 1] > _INKED
        return inked[inked.any(axis=1)]

    @property
    def solid(self) -> bool:
        """Its ink is thicker than any glyph's stroke, as that of a filled icon is."""
        inked = _eroded(self.ink > 0.5, max(round(0.2 * self.bounds.height), 2))
        # Strokes of a bold glyph are as thick only where they meet.
        return bool(inked.sum() > 0.4 * self.bounds.height)

    def symbol(self) -> str | None:
        """A lone mark that Tesseract can't read without a line around it; "" for one that is no text."""
        _, _, width, height = self.bounds
        inked = self.ink[1:-1, 1:-1] > 0.45
        across, down = inked.mean(axis=1) >= 0.8, inked.mean(axis=0) >= 0.8
        bars = len(stretches(across)[0])
        if inked.mean() > 0.85 or (min(width, height) <= 2 and len(self.starts) == 1):
            if max(width, height) <= 4 and abs(width - height) <= 1 and height <= max(width, 2):
                return "."
            if width < height <= 4 or (height > 6 and not inked.any(axis=1).all()):
                return None
            return "-" if 1.5 * height <= width <= 7 * height + 4 and height <= 7 else ""
        if len(self.starts) == 1 and not inked[~across][:, ~down].any():
            if bars == 2 and across[0] and not down.any() and 1.2 * height < width <= 3.5 * height:
                return "="
            centred = across[height // 2] and down[width // 2] and not (across[0] or down[0])
            if centred and abs(width - height) <= 2:
                return "+"
            if bars > 2 and not down.any():
                return ""
        return None


def _eroded(mask: Mask, times: int) -> Mask:
    for _ in range(times):
        inner = np.zeros(mask.shape, bool)
        inner[1:-1, 1:-1] = (
            mask[1:-1, 1:-1] & mask[2:, 1:-1] & mask[:-2, 1:-1] & mask[1:-1, 2:] & mask[1:-1, :-2]
        )
        mask = inner
    return mask


def _is_filled(shape: Mask) -> bool:
    """A triangle, a disc or a padlock: in one piece across, and thick for its size, as no letter is."""
    height, width = shape.shape
    whole_rows = np.bincount(runs(shape).row) == 1
    core = _eroded(np.pad(shape, 1), max(round(0.28 * min(height, width)), 2))
    return bool(
        whole_rows.mean() >= 0.65
        and core.sum() >= max(3, 0.04 * shape.sum())
        and shape.mean() >= 0.5
        and 0.5 * height <= width <= 2.6 * height
    )


def _is_arrow(shape: Mask) -> bool:
    """A triangle or a chevron that points down."""
    height, width = shape.shape
    tip = np.flatnonzero(shape[-1])
    pointed = (
        tip[0] >= 0.25 * width and tip[-1] < 0.75 * width and np.ptp(np.flatnonzero(shape[0])) > 0.6 * width
    )
    symmetric = (shape & shape[:, ::-1]).sum() >= 0.65 * shape.sum()
    return bool(pointed and symmetric and height >= 3 and 1.35 * height <= width <= 2.6 * height)


def _erase_mnemonic(ink: NDArray[np.float32]) -> None:
    """Takes out a short underline, which would turn an O into a Q."""
    inked = ink > _INKED
    height = len(ink)
    for row in range(max(height - 4, 8), height):
        # Blurred over two rows, it is fainter than any stroke.
        for start, end in zip(*stretches((ink[row] > 0.12) & (ink[row] < 0.45)), strict=True):
            if end - start >= 6:
                ink[row, start:end] = 0
        for start, end in zip(*stretches(inked[row]), strict=True):
            if (
                end - start < 4
                or inked[row - 1, max(start - 1, 0) : end + 1].any()
                or inked[row + 2 :, start:end].any()
            ):
                continue
            letter = inked[:row, start:end].any(axis=1).sum() >= 0.45 * height
            # The other letters stand on a line above it, but for a tail or two.
            others = inked.sum(axis=1) - inked[:, start:end].sum(axis=1)
            if letter and others[row - 1] < 0.3 * others.max():
                ink[row:, max(start - 1, 0) : end + 1] = 0
                return


def icon_width(grey: Grey) -> int:
    """How many columns are a square that stands proud of the text after it, as a check box does; or 0."""
    marked = np.abs(grey[1:-1, 1:-1].astype(np.int16) - grey[0, -1]) > FAINT_EDGE
    starts, ends = stretches(marked.any(axis=0))
    apart = np.flatnonzero(starts[1:] - ends[:-1] >= 3)
    if not len(apart):
        return 0
    end = int(ends[apart[0]])
    rows = np.flatnonzero(marked[:, :end].any(axis=1))
    height = rows[-1] + 1 - rows[0]
    text = marked[:, end:]
    weight = text.sum(axis=1)
    top, baseline = np.flatnonzero(weight)[0], np.flatnonzero(weight >= 0.4 * weight.max())[-1]
    square = (
        11 <= height <= ends[-1] - starts[apart[0] + 1] + 2
        and 0.7 * height <= end - starts[0] <= 1.5 * height
    )
    second = np.flatnonzero(marked[:, starts[apart[0] + 1] : ends[apart[0] + 1]].any(axis=1))
    capital = (second[0], second[-1]) == (rows[0], rows[-1])
    return end + 2 if square and not capital and rows[0] <= top + 1 and rows[-1] >= baseline + 2 else 0


def possible_labels(grey: Grey) -> tuple[tuple[int, float], ...]:
    """The line, and each stretch between wide gaps: its first column, and its width in line heights."""
    height = max(grey.shape[0] - 2, 1)
    starts, ends = (each.tolist() for each in stretches(grey.max(axis=0) - grey.min(axis=0) > FAINT_EDGE))
    wide = [at for at in range(1, len(starts)) if starts[at] - ends[at - 1] >= 0.55 * height]
    if len(wide) >= 3 and _typewritten(grey):
        wide = [at for at in wide if starts[at] - ends[at - 1] >= height]
    lefts, rights = [0, *(starts[at] - 1 for at in wide)], [*(ends[at - 1] for at in wide), grey.shape[1] - 1]
    spans = ((left, right) for at, left in enumerate(lefts) for right in {*rights[at : at + 4], rights[-1]})
    return tuple((left, (right - left - 1) / height) for left, right in spans)


def _typewritten(grey: Grey) -> bool:
    """Whether the letters come at a steady beat, in which case an ordinary space is wide."""
    inked = np.ptp(grey, axis=0) > np.ptp(grey) // 2
    size, height = 4 * len(inked), max(len(grey) - 2, 1)
    beats = np.abs(np.fft.rfft(inked - inked.mean(), size))
    return bool(
        beats[int(size / (0.85 * height)) : int(size / (0.45 * height))].max(initial=0) > 0.155 * len(inked)
    )
