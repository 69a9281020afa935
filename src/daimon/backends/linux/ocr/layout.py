"""Finds where the lines of text are, without reading them.

Glyphs are found by their edges, so the colours of a theme don't matter. Lengths are in pixels at scale 1.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from daimon.backends.linux.ocr.components import (
    Boxes,
    Mask,
    Numbers,
    Runs,
    components,
    groups,
    hulls,
    runs,
    spread,
    stretches,
    upright_runs,
)
from daimon.model.geometry import Rect

Grey = NDArray[np.uint8]

FAINT_EDGE = 18
"""The step in grey that disabled text still makes."""
_STRONG_EDGE = 64
"""The step that tells text from a picture behind it."""
_RULE = 24
"""A level edge this long is a border or an underline, not part of a glyph."""
_TALLEST = 44
_SHORTEST_BORDER = 12
_SHRINK = 3
_BAND_PIXELS = 520_000


def bands(grey: Grey, scale: float) -> list[range]:
    """The rows to search at a time: that bounds the memory, and gives each thread a share."""
    height, width = grey.shape
    step = max(_BAND_PIXELS // max(width, 1), round(4 * _TALLEST * scale))
    return [range(top, min(top + step, height)) for top in range(0, height, step)]


def surroundings(rows: range, scale: float) -> slice:
    """All the rows that the lines of a band may reach."""
    margin = round(_TALLEST * scale)
    return slice(max(rows.start - margin, 0), rows.stop + margin)


def find_lines(grey: Grey, rows: range, scale: float) -> list[Rect]:
    """The lines whose middle is in `rows`."""
    around = surroundings(rows, scale)
    lines = (line.moved(0, around.start) for line in _search(grey[around], scale))
    return [line for line in lines if line.centre.y in rows]


def find_large_lines(grey: Grey, lines: list[Rect], scale: float) -> list[Rect]:
    """Headings, whose strokes are as long as borders. `lines` are those found at full size."""
    if min(grey.shape) < _TALLEST:
        return []
    shrunk = np.asarray(Image.fromarray(grey).reduce(_SHRINK))
    boxes = (Rect(*(_SHRINK * side for side in box)).grown(_SHRINK) for box in _search(shrunk, scale))
    return [
        box
        for box in boxes
        if 0.8 * _TALLEST * scale <= box.height <= 2.2 * box.width
        and _stands_alone(with_margin(grey, box)[1])
        and not _holds_small_text(grey, box, lines)
    ]


def _holds_small_text(grey: Grey, box: Rect, lines: list[Rect]) -> bool:
    """Shrunk, a paragraph or a keypad is one blot too. But a heading's pieces don't stand alone."""
    small = (line for line in lines if 7 <= line.height < 0.4 * box.height and box.overlap(line))
    small = (line for line in small if box.contains(line.centre))
    widths = (line.width / line.height for line in small if _stands_alone(with_margin(grey, line)[1]))
    return sum(widths) > 2.2


def find_boldest_lines(grey: Grey) -> list[Rect]:
    """Within one illegible line, what is left without fainter marks such as a grid or a focus ring."""
    return _search(grey, 1, max(int(np.ptp(grey)) * 2 // 5, FAINT_EDGE))


def with_margin(grey: Grey, box: Rect) -> tuple[Rect, Grey]:
    """The box grown by a pixel, where there is room, and a copy of what it holds."""
    box = box.grown(1).overlap(Rect(0, 0, grey.shape[1], grey.shape[0])) or box
    return box, grey[box.y : box.bottom, box.x : box.right].copy()


def _stands_alone(grey: Grey) -> bool:
    """Whether strong ink fills most of the height, inside a blank margin."""
    rim = np.concatenate((grey[0], grey[-1], grey[:, 0], grey[:, -1]))
    contrast = int(np.ptp(grey))
    if contrast < 80 or (np.ptp(grey, axis=1) > contrast // 2).mean() <= 0.55:
        return False
    rim.sort()
    spare = round(0.03 * (len(rim) - 1))
    return 4 * int(rim[-1 - spare] - rim[spare]) < contrast


def _search(grey: Grey, scale: float, step: int = FAINT_EDGE) -> list[Rect]:
    if min(grey.shape) < 4:
        return []
    across = np.zeros(grey.shape, np.int16)
    down = np.zeros(grey.shape, np.int16)
    np.subtract(grey[:, 1:], grey[:, :-1], out=across[:, 1:], dtype=np.int16)
    np.subtract(grey[1:], grey[:-1], out=down[1:], dtype=np.int16)
    glyphs, walls, busy = _glyphs(across, down, step, scale)
    if busy.any():
        glyphs = np.hstack((glyphs, _glyphs(across * busy, down * busy, _STRONG_EDGE, scale)[0]))
    boxes = (Rect.between(*box) for box in _lines(glyphs, walls, across, scale).T.tolist())
    lines = (line for box in boxes for line in _terminal_rows(grey, box, scale))
    return [line for line in lines if line.height <= 1.3 * _TALLEST * scale]


def _terminal_rows(grey: Grey, box: Rect, scale: float) -> list[Rect]:
    """Rows in a bitmap font are so close that they join, and a block cursor touches the row above."""
    if box.height < 13 or box.width < max(box.height / 2, 16):
        return [box]
    area = grey[box.y : box.bottom, box.x : box.right]
    dark, light = area == area.min(), area == area.max()
    if not (dark | light).all():
        return [box]
    ink = dark if dark.mean() < 0.5 else light
    stems = upright_runs(ink, 12)
    ink.T[stems.where(np.isin(stems.row + 1, stems.row) | np.isin(stems.row - 1, stems.row)).pixels()] = False
    tops, bottoms = stretches(ink.any(axis=1))
    bodies = np.flatnonzero(bottoms - tops >= 5)
    if not len(bodies) or (bottoms - tops).max() > 14 * scale:
        return [box]
    rows = []
    # A row starts with the dots over its letters.
    for first, last in zip((0, *(bodies[:-1] + 1)), bodies, strict=True):
        top, bottom = int(tops[first]), int(bottoms[last])
        (columns,) = ink[top:bottom].any(axis=0).nonzero()
        rows.append(Rect.between(int(columns[0]), top, int(columns[-1]) + 1, bottom).moved(box.x, box.y))
    return rows


def _glyphs(
    across: NDArray[np.int16], down: NDArray[np.int16], step: int, scale: float
) -> tuple[Boxes, Mask, Mask]:
    """The boxes of glyphs, the upright borders between them, and the edges too tangled to be either."""
    edges = np.abs(across) > step
    level = [_bars(down > step), _bars(down < -step)]
    rules = np.zeros(edges.shape, bool)
    walls = np.zeros(edges.shape, bool)
    for found in level:
        rules[found.where(found.end - found.start >= _RULE * scale).pixels()] = True
    for upright in (across > step, across < -step, edges):
        found = upright_runs(upright, round(_SHORTEST_BORDER * scale))
        sides = np.stack((found.row, found.start, found.row + 1, found.end))
        border = (found.end - found.start > _TALLEST * scale) | _between_rules(sides, rules, 1)
        walls.T[found.where(border).pixels()] = True
    edges &= ~walls
    for found in level:
        # A bar, as in T or =, joins the row in which its ends are, so as not to bridge two lines.
        bars = found.where(found.end - found.start < _RULE * scale)
        # Text that touches a rule breaks it into pieces.
        beside = [x for gap in (2, 6, 11) for x in (bars.start - gap, bars.end + gap)]
        bars = bars.where(~_any_near(rules, beside, [bars.row]))
        under, over = edges[bars.row, bars.start], edges[bars.row - 1, bars.start]
        edges[Runs(bars.row - ~under, bars.start, bars.end).where(under ^ over).pixels()] = True
    found = runs(edges)
    boxes, group = components(found)
    width, height = boxes[2] - boxes[0], boxes[3] - boxes[1]
    tangled = height > _TALLEST * scale
    # The rounded end of a button.
    end = (height >= _SHORTEST_BORDER * scale) & (2 * width < height) & _between_rules(boxes, rules, 3)
    # A divider: one straight stroke, taller than a letter of its thickness and fainter than any.
    solid = np.bincount(group, found.end - found.start, len(width)) >= width * (height - 1)
    strength = np.zeros(len(width), np.int16)
    np.maximum.at(strength, group, np.abs(across[found.row, found.start]))
    end |= (height >= 22 * scale) & (height >= 4 * width) & (strength < 70)
    end |= solid & (height >= 15 * scale) & (height >= 7 * width) & (strength < 50)
    walls[found.where(end[group]).pixels()] = True
    corner = (np.maximum(width, height) <= 8 * scale) & _ends_rule(boxes, rules)
    dropped = tangled | end | corner | _outlines(found, group, boxes, scale)
    edges[found.where(~tangled[group]).pixels()] = False
    return boxes[:, ~dropped], walls, edges


def _bars(edges: Mask) -> Runs:
    """Level runs of three pixels or more."""
    row, start, end = runs(edges[:, :-2] & edges[:, 1:-1] & edges[:, 2:])
    # The lines of a grid have no edge where they cross.
    long = end - start >= _SHORTEST_BORDER
    crossed = long[:-1] & long[1:] & (row[:-1] == row[1:]) & (start[1:] - end[:-1] <= 3)
    first, last = np.ones((2, len(row)), bool)
    first[1:] = last[:-1] = ~crossed
    return Runs(row[first], start[first], end[last] + 2)


def _outlines(found: Runs, group: Numbers, boxes: Boxes, scale: float) -> Mask:
    """Wide shapes with nothing inside: a dotted rule or focus ring, a small button's border."""
    left, top, right, bottom = boxes
    inner_row = (found.row >= top[group] + 3) & (found.row < bottom[group] - 3)
    inside = np.minimum(found.end, right[group] - 3) - np.maximum(found.start, left[group] + 3)
    filled = np.bincount(group, inside.clip(0) * inner_row, len(left))
    width, height = right - left, bottom - top
    shaped = (height <= 4) | (height >= 14) & (width > 1.3 * height)
    outline: Mask = shaped & (width >= _RULE * scale) & (filled <= 0.15 * width)
    return outline


def _any_near(mask: Mask, xs: list[Numbers], ys: list[Numbers]) -> Mask:
    return np.asarray(_sample(mask, xs, ys).any(axis=(0, 1)))


def _sample(values: NDArray[Any], xs: list[Numbers], ys: list[Numbers]) -> NDArray[Any]:
    """For each box, the value at each of its `ys` and `xs`."""
    height, width = values.shape
    return values[np.clip(ys, 0, height - 1)[:, None], np.clip(xs, 0, width - 1)]


def _between_rules(boxes: Boxes, rules: Mask, reach: int) -> Mask:
    left, top, right, bottom = boxes
    beside = [left - 1 - reach, right + reach]
    return _any_near(rules, beside, [top - 1, top, top + 1]) & _any_near(
        rules, beside, [bottom - 1, bottom, bottom + 1]
    )


def _ends_rule(boxes: Boxes, rules: Mask) -> Mask:
    left, top, right, bottom = boxes
    rows = [top, top + 1, bottom - 1, bottom]
    return _any_near(rules, [left - 3], rows) ^ _any_near(rules, [right + 2], rows)


def _stand_out(boxes: Boxes, across: NDArray[np.int16]) -> Mask:
    """Whether the edges inside are much sharper than those just above and below, unlike in a picture."""
    left, top, right, bottom = boxes
    xs = [left + (right - left) * eighth // 8 for eighth in range(-1, 10, 2)]
    around = np.sort(np.abs(_sample(across, xs, [top - 2, bottom + 1])).reshape(12, len(left)), axis=0)[5]
    doubtful = np.flatnonzero(around >= 3)
    box, x = spread(left[doubtful], right[doubtful])
    sharpest = np.zeros(len(doubtful), np.int16)
    np.maximum.at(sharpest, box, np.abs(across[((top + bottom) // 2)[doubtful][box], x]))
    clear = around < 3
    clear[doubtful] = sharpest >= 7 * around[doubtful]
    return np.asarray(clear)


def _lines(glyphs: Boxes, walls: Mask, across: NDArray[np.int16], scale: float) -> Boxes:
    words = _joined(glyphs, walls, scale, 0.3)
    words = words[:, _stand_out(words, across)]
    width, height = words[2] - words[0], words[3] - words[1]
    # Text on either side of a lone upright stroke is in two cells.
    divider = (height >= 15 * scale) & (height >= 7 * width) & (width <= 2 * scale)
    for left, top, right, bottom in words[:, divider].T:
        walls[top:bottom, left:right] = True
    words = words[:, ~divider]
    lines = _with_marks(_joined(_joined(words, walls, scale, 1.1), walls, scale, 1.1), scale)
    # An edge is marked on the pixel after it.
    lines[2] -= lines[2] - lines[0] > 1
    return lines


def _with_marks(lines: Boxes, scale: float) -> Boxes:
    """Joins a lone glyph to the dot or bar that stands off from it, as in ; and x̄."""
    left, top, right, bottom = lines
    width, height = right - left, bottom - top
    one, two = _neighbours(lines, np.ones(len(left), np.intp))
    apart = np.maximum(top[one], top[two]) - np.minimum(bottom[one], bottom[two])
    small, tall = np.minimum(height[one], height[two]), np.maximum(height[one], height[two])
    mark = (
        (small <= 3 * scale) & (tall > 2 * scale) & (tall <= 16 * scale) & (apart >= 0) & (apart <= 4 * scale)
    )
    mark &= np.maximum(width[one], width[two]) <= tall + 2
    return hulls(lines, groups(len(left), one[mark], two[mark]))


def _neighbours(boxes: Boxes, reach: Numbers) -> tuple[Numbers, Numbers]:
    """Pairs that may be near: the second starts in the first, or at most its `reach` to the right."""
    left, top, right, bottom = boxes
    box, band = spread((top - 3) // 16, (bottom + 3) // 16 + 1)
    stride = (right + reach).max(initial=0) + 1
    order = np.argsort(band * stride + left[box], kind="stable")
    box, band = box[order], band[order]
    last = np.searchsorted(band * stride + left[box], band * stride + (right + reach)[box], "right")
    first, second = spread(np.arange(len(box)) + 1, last)
    return box[first], box[second]


def _joined(boxes: Boxes, walls: Mask, scale: float, spacing: float) -> Boxes:
    """Joins boxes on one line that are at most `spacing` heights apart, and dots to their letters."""
    left, top, right, bottom = boxes
    height = bottom - top
    one, two = _neighbours(boxes, (spacing * np.maximum(2 * height, 16 * scale)).astype(np.intp))
    gap = left[two] - right[one]
    upper, lower = np.maximum(top[one], top[two]), np.minimum(bottom[one], bottom[two])
    small, tall = np.minimum(height[one], height[two]), np.maximum(height[one], height[two])
    beside = (2 * (lower - upper) >= small) & (gap <= spacing * np.maximum(tall, 9 * scale))
    # Of unlike heights, the smaller must be a word without capitals, or punctuation: else one is an icon.
    on_baseline = np.maximum(bottom[one], bottom[two]) - lower <= 0.35 * tall
    short_word = (tall <= 2.2 * small) & on_baseline & (upper > np.minimum(top[one], top[two]) + 0.12 * tall)
    mark = (small <= 5 * scale) & (tall <= 22 * scale)
    beside &= (gap <= 0.3 * tall) | (tall <= 1.5 * small) | short_word | mark
    width = right - left
    dot = (gap < 0) & (small <= np.maximum(3 * scale, 0.3 * tall)) & (tall <= 30 * scale)
    dot &= upper - lower <= np.where(tall > 3 * scale, np.maximum(2, 0.2 * tall), 0.4 * width[one])
    # The halves of a large glyph whose level stroke has soft ends.
    dot |= (gap < 0) & (lower - upper >= 2) & (np.maximum(width[one], width[two]) <= 1.5 * tall)
    # The upper and lower parts of a Chinese character, which an icon over its caption is too large to be.
    wide, both = np.maximum(width[one], width[two]), height[one] + height[two]
    stacked = (2 * gap < -wide) & (upper - lower <= 0.15 * wide) & (both <= 1.2 * wide) & (wide <= 1.4 * both)
    dot |= stacked & ((wide <= 30 * scale) | (small <= 6 * scale))
    dot &= spacing < 1
    beside &= tall <= _TALLEST * scale
    pair, x = spread(right[one] * beside, left[two] * beside)
    beside[pair[walls[((upper + lower) // 2)[pair], x]]] = False
    return hulls(boxes, groups(len(left), one[beside | dot], two[beside | dot]))
