"""Reads a few characters one by one, by their outlines: Tesseract needs a word, and knows no maths."""

from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from daimon.backends.linux.ocr.components import components, runs
from daimon.backends.linux.ocr.engine import Reading
from daimon.backends.linux.ocr.glyphs import Floats, distances
from daimon.model.geometry import Rect

CLOSE = 0.05
"""An outline no further than this from a specimen is that character."""
_RIVAL = 0.015
_MOST_BLOTS = 7
_MOST_IN_GLYPH = 3
_ONE_SHAPE = "cosuvwxz"
"""Letters whose capitals are only larger."""
_TWINS = ("lI|", "oO0", "*∗", "-—_", *(each + each.upper() for each in _ONE_SHAPE))
_RAISED = str.maketrans("0123456789+-zZ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻²²")
"""So small, a 2 has the outline of a z."""


class Glyph(NamedTuple):
    box: Rect
    """In a crop's ink, margin included."""
    distances: dict[str, float]
    """The likest character first."""

    @classmethod
    def of(cls, ink: Floats) -> "Glyph":
        box = _box(ink)
        # A dash, a dot or a comma has too few pixels for an outline.
        if (
            box.height <= 3
            and box.width > 2 * box.height
            and ink[box.y : box.bottom, box.x : box.right].min() > 0.3
        ):
            return cls(box, {"-": _RIVAL})
        if box.width <= 3 and box.height <= 4:
            return cls(box, {"," if _has_tail(ink) else ".": _RIVAL})
        return cls(box, distances(ink))

    @property
    def likest(self) -> str:
        return next(iter(self.distances))

    @property
    def distance(self) -> float:
        return self.distances[self.likest]

    @property
    def ambiguous(self) -> bool:
        """Between two characters that Tesseract knows, such as S and $."""
        near = [char for char, apart in self.distances.items() if apart <= self.distance + _RIVAL / 2]
        return len({char.lower() for char in near}) > 1 and "".join(near).isascii()

    def may_be(self, char: str, slack: float = _RIVAL) -> bool:
        twins = next((twins for twins in _TWINS if char in twins), [char])
        return min(self.distances.get(each, 1) for each in twins) <= self.distance + slack


class _Blot(NamedTuple):
    box: Rect
    ink: Floats


def glyphs_of(ink: Floats) -> list[Glyph]:
    """The ink parted into the glyphs that fit it best. Empty if there is too much of it."""
    firm = _blots(ink, 0.4)
    glyphs = _parted(firm)
    # A hairline falls to pieces at the level that keeps neighbours apart.
    if _worst(glyphs) > CLOSE and len(faint := _blots(ink, 0.2)) < len(firm):
        return min(glyphs, _parted(faint), key=_worst)
    return glyphs


def spelt(glyphs: list[Glyph], hint: str = "", within: float = CLOSE) -> list[Reading]:
    """Nothing unless every glyph is plain. `hint` is Tesseract's reading, which settles l and I, O and 0."""
    if _worst(glyphs) > within:
        return []
    first, tallest = glyphs[0].box, max(glyph.box.height for glyph in glyphs)
    baseline = min(glyph.box.bottom for glyph in glyphs if glyph.box.height >= 0.7 * tallest)
    number = all(glyph.likest.isdigit() for glyph in glyphs)
    words: list[Reading] = []
    for at, glyph in enumerate(glyphs):
        box = glyph.box
        hinted = "" if number else hint[at] if len(hint) == len(glyphs) else hint
        char = next(filter(glyph.may_be, hinted), glyph.likest)
        if char in ".," and box.bottom < baseline - 0.25 * tallest:
            if box.width <= box.height:
                return []
            char = "-"
        if char.lower() in _ONE_SHAPE and box.height < 0.85 * tallest:
            char = char.lower()
        if box.bottom <= (first.y + 1 if char in "+-" else first.bottom - 0.3 * first.height):
            char = char.translate(_RAISED)
        # A 1 takes up as much room as any digit.
        space = 0.7 * tallest if words and words[-1].text[-1] + char == "11" else max(0.4 * tallest, 4)
        if words and box.x - 1 - words[-1].right < space:
            words[-1] = words[-1]._replace(text=words[-1].text + char, right=box.right - 1)
        else:
            words.append(Reading(char, box.x - 1, box.right - 1, 90))
    return words


def _worst(glyphs: list[Glyph]) -> float:
    return max((glyph.distance for glyph in glyphs), default=1)


def _blots(ink: Floats, level: float) -> list[_Blot]:
    """Each connected piece of the ink with its soft edge, from the left."""
    found = runs(ink > level)
    boxes, group = components(found)
    if boxes.shape[1] > _MOST_BLOTS:
        return []
    owner = np.zeros(ink.shape, np.intp)
    owner[found.pixels()] = np.repeat(group + 1, found.end - found.start)
    near = owner.copy()
    inner = near[1:-1, 1:-1]
    for beside in (owner[1:-1, :-2], owner[1:-1, 2:], owner[:-2, 1:-1], owner[2:, 1:-1]):
        np.copyto(inner, beside, where=inner == 0)
    inks = (ink * (near == at + 1) for at in np.argsort(boxes[0] + boxes[2], kind="stable"))
    return [_Blot(_box(each), each) for each in inks if each.max() > 0.4]


def _parted(blots: list[_Blot]) -> list[Glyph]:
    """Of all the ways to group the blots, that whose glyphs are the nearest to specimens."""
    best: list[tuple[float, list[Glyph]]] = [(0, [])]
    for end in range(1, len(blots) + 1):
        choices = []
        for start in range(max(end - _MOST_IN_GLYPH, 0), end):
            group = blots[start:end]
            if any(two.box.x >= one.box.right for one, two in pairwise(group)):
                continue
            cost, before = best[start]
            cost += bool(start) and _stacked(blots[start - 1].box, group[0].box)
            ink = reduce(np.maximum, (blot.ink for blot in group))
            whole = Glyph.of(ink)
            for glyphs in [[whole], *(_halves(ink, whole) if len(group) == 1 and len(blots) <= 3 else [])]:
                choices.append((cost + sum(glyph.distance + 0.01 for glyph in glyphs), [*before, *glyphs]))
        best.append(min(choices, key=lambda choice: choice[0]))
    return best[-1][1]


def _stacked(one: Rect, two: Rect) -> bool:
    """As a dot is over its letter."""
    shared = min(one.right, two.right) - max(one.x, two.x)
    return 2 * shared > min(one.width, two.width) and not one.overlap(two)


def _halves(ink: Floats, whole: Glyph) -> list[list[Glyph]]:
    """What fits no character may be two that touch."""
    box = whole.box
    if whole.distance <= CLOSE or not max(0.8 * box.height, 7) <= box.width <= 2.4 * box.height:
        return []
    inner, weight = np.arange(box.x + 3, box.right - 1), ink.sum(axis=0)
    cuts = inner[np.argsort(np.minimum(weight[inner], weight[inner - 1]))[:3]]
    lefts = np.arange(ink.shape[1]) < cuts[:, None]
    pairs = ([Glyph.of(ink * left), Glyph.of(ink * ~left)] for left in lefts)
    return [pair for pair in pairs if all(half.likest.isalnum() and half.box.width > 2 for half in pair)]


def _has_tail(ink: Floats) -> bool:
    """A comma is taller than a dot, and leans."""
    (down, lean), (_, across) = np.cov(np.nonzero(ink), aweights=ink[ink > 0], bias=True) + np.eye(2) / 12
    return bool(down > (1.5 if lean < -0.1 * np.sqrt(down * across) else 2.6) * across)


def _box(ink: Floats) -> Rect:
    inked = ink > 0.4 * ink.max()
    (rows,), (columns,) = inked.any(axis=1).nonzero(), inked.any(axis=0).nonzero()
    return Rect.between(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)
