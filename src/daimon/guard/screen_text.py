"""The label at a point, where only OCR can read it."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from daimon.model.geometry import Point, Rect
from daimon.model.text import TextLine
from daimon.model.windows import Window, WindowKind
from daimon.policy import words
from daimon.policy.applications import FILE_MANAGERS, belongs_to

if TYPE_CHECKING:
    from daimon.sight.eyes import Eyes

_AREA = Rect(-200, -60, 400, 120)
_REACH = 48
"""From the middle of a file's icon to its name."""
_PADDING = 24
"""A button reaches about this much further from its label than its neighbour does."""
_ROW_SLACK = 8
_OWN_ICON = 12
# What Latin OCR makes of Cyrillic, at times with confidence: "C6poc", "CTepeTb", "Kynutb".
_MISREAD = re.compile(r"\b[A-Za-z]+[36][a-z]{2,}\b|[aeuTt][Tt]b\b")
_FILE_NAME = re.compile(r"\w\.[a-z0-9]{1,7}$")


def label_at(eyes: "Eyes", window: Window | None, point: Point) -> str:
    """Empty if there is none, or it can't be read with confidence."""
    area = _AREA.moved(*point)
    if window is not None and window.kind is WindowKind.MENU:
        rows = area._replace(x=window.content.x, width=window.content.width)
        return item_at(eyes.text_in(rows.overlap(window.content) or rows), point)
    area = (window and area.overlap(window.content)) or area
    lines = eyes.text_in(area)
    shows_files = window is not None and belongs_to(window, FILE_MANAGERS)
    off_text = lines and not any(line.bounds.contains(point) for line in lines)
    return text_at(lines, point, eyes.ink(area).marks() if off_text and not shows_files else ())


def text_at(lines: Sequence[TextLine], point: Point, marks: Sequence[Point] = ()) -> str:
    """The nearest text. Between two labels, the risky one counts. `marks` are glyphs and icons."""
    gaps = ((line.bounds.distance_to(point), line) for line in lines)
    # An icon is often read as a letter or two.
    near = [(gap, line) for gap, line in gaps if gap <= _REACH and not (_is_scrap(line.text) and gap > 12)]
    if not near:
        return ""
    gap, nearest = min(near, key=lambda pair: pair[0])
    if _is_on_something_else(point, nearest, [m for m in marks if not _is_read(m, lines)]):
        return ""
    rivals = (line.text for line in lines if _is_rival(line, point, gap))
    risky = (rival for rival in rivals if words.command_risk(rival) or words.is_assent(rival))
    return next(risky, _if_legible(nearest))


def item_at(lines: Sequence[TextLine], point: Point) -> str:
    """A menu item is as wide as its menu, so its label may be further away than another item's."""
    row = sorted((line for line in lines if _rows_apart(line, point) <= _ROW_SLACK), key=lambda x: x.bounds.x)
    closest = min((_rows_apart(line, point) for line in row), default=0)
    row = [line for line in row if _rows_apart(line, point) <= closest + _ROW_SLACK / 2]
    labels = [line for line in row if not _is_scrap(line.text)] or row
    risky = (line.text for line in labels if words.listed_risk(line.text))
    return next(risky, _if_legible(labels[0]) if labels else "")


def is_legible(line: TextLine) -> bool:
    return bool(_FILE_NAME.search(line.text)) or (line.sure and not _MISREAD.search(line.text))


def _if_legible(line: TextLine) -> str:
    return line.text if is_legible(line) or words.listed_risk(line.text) or words.runs_code(line.text) else ""


def _is_read(mark: Point, lines: Sequence[TextLine]) -> bool:
    return any(line.bounds.grown(4).contains(mark) for line in lines)


def _is_on_something_else(point: Point, text: TextLine, unread: Sequence[Point]) -> bool:
    """An icon or a label in another script lies nearer than the text, and is not that text's own icon."""
    gap, spot = text.bounds.distance_to(point), Rect(*point, 1, 1)
    if not any(spot.distance_to(mark) < gap for mark in unread):
        return False
    between = spot.hull(text.bounds).grown(4)
    return not any(between.contains(mark) and text.bounds.distance_to(mark) <= _OWN_ICON for mark in unread)


def _is_scrap(text: str) -> bool:
    return len(text) <= 2 and text.isascii() and not (words.is_assent(text) or words.is_denial(text))


def _is_rival(line: TextLine, point: Point, nearest: float) -> bool:
    """The point is on no text, and may be on this label's button."""
    gap = line.bounds.distance_to(point)
    return nearest > 0 and gap <= min(nearest + _PADDING, _REACH) and _rows_apart(line, point) <= _ROW_SLACK


def _rows_apart(line: TextLine, point: Point) -> int:
    return max(line.bounds.y - point.y, point.y - line.bounds.bottom + 1, 0)
