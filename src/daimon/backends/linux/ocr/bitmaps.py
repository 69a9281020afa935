"""Reads xterm's default font exactly, by its pixels. Tesseract takes its 5 for an S, and its 8 for a 6.

`fixed_6x13.hex` has the printable ASCII of the X server's "fixed", which is in the public domain.
"""

import re
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from daimon.backends.linux.ocr.layout import Grey
from daimon.model.geometry import Rect
from daimon.model.text import EXACT, TextLine, Word

_WIDTH, _HEIGHT = 6, 13
_MOST_COLOURS = 5


def read_exactly(grey: Grey) -> list[TextLine]:
    """Empty unless every pixel inside the margin belongs to a glyph of that font."""
    area = grey[1:-1, 1:-1]
    if not 5 <= len(area) <= _HEIGHT + 1 or area.shape[1] <= _WIDTH:
        return []
    counts = np.bincount(area.ravel())
    if not 2 <= np.count_nonzero(counts) <= _MOST_COLOURS:
        return []
    ink = area != counts.argmax()
    rows = np.flatnonzero(ink.any(axis=1))
    ink = ink[rows[0] : rows[-1] + 1]
    for above, before in product(range(_HEIGHT - len(ink) + 1), range(_WIDTH)):
        after = -(before + ink.shape[1]) % _WIDTH
        cells = np.pad(ink, ((above, _HEIGHT - len(ink) - above), (before, after)))
        packed = np.packbits(cells.reshape(_HEIGHT, -1, _WIDTH), axis=2)[..., 0].T
        text = "".join(_glyphs().get(cell.tobytes(), "\0") for cell in packed)
        # Without a letter or a digit, nothing tells a dash from an underscore.
        if "\0" not in text and any(map(str.isalnum, text)):
            first = Rect(1 - before, int(rows[0]) + 1, _WIDTH, len(ink))
            return [_line(label, first) for label in re.finditer(r"\S+( \S+)*", text)]
    return []


def _line(label: re.Match[str], cell: Rect) -> TextLine:
    words = []
    for word in re.finditer(r"\S+", label[0]):
        x = cell.x + _WIDTH * (label.start() + word.start())
        words.append(Word(word[0], Rect(x, cell.y, _WIDTH * len(word[0]), cell.height), EXACT))
    return TextLine(label[0], words[0].bounds.hull(words[-1].bounds), tuple(words))


@cache
def _glyphs() -> dict[bytes, str]:
    """Also in bold, which is each glyph struck twice. A block cursor is a space."""
    known = {bytes(_HEIGHT): " ", b"\xfc" * _HEIGHT: " ", b"\xfc" + b"\x84" * (_HEIGHT - 2) + b"\xfc": " "}
    for line in Path(__file__).with_name("fixed_6x13.hex").read_text("ascii").split():
        code, rows = line.split(":")
        plain = bytes.fromhex(rows)
        known[plain] = chr(int(code, 16))
        known.setdefault(bytes((row | row >> 1) & 0xFC for row in plain), known[plain])
    return known
