"""Characters as the installed interface fonts draw them."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from daimon.backends.linux.ocr import fontconfig
from daimon.backends.linux.ocr.components import Numbers
from daimon.model.diagnostics import ignoring

_FAMILIES = (
    *("DejaVu Sans", "Adwaita Sans", "Cantarell", "Ubuntu Sans", "Ubuntu", "Noto Sans", "Liberation Sans"),
    *("Inter", "Open Sans", "Roboto"),
)
_MOST_FAMILIES = 4
_TEXT_FAMILIES = (
    ("DejaVu Sans Mono", "Noto Sans Mono", "Liberation Mono"),
    ("DejaVu Serif", "Noto Serif", "Liberation Serif"),
)
"""One of each, so that a dotted 0 or a 1 with serifs is known."""
_UPRIGHT = ("80 0", "200 0")
"""Regular and bold, as fontconfig's weight and slant."""
_SLANTED = ("80 100", "80 110")
_VARIABLES = "abcefijknxyz()"
"""All that a key is likely to show in italics."""
_SIZES = (9, 12, 14, 20)
"""Hinting bends the shapes in another way at each small size."""
_CELL = 32
_NO_SUCH_CHARACTER = "\U0010ffff"


def specimens(characters: Sequence[str]) -> Iterator[tuple[Numbers, NDArray[np.float32]]]:
    """For each font and size, which of the characters it has, and their ink from 0 to 1."""
    for font, slanted in _fonts():
        wanted = [at for at, each in enumerate(characters) if not slanted or each in _VARIABLES]
        sheet = Image.new("L", (_CELL, _CELL * (len(wanted) + 1)))
        draw = ImageDraw.Draw(sheet)
        for row, each in enumerate([_NO_SUCH_CHARACTER, *(characters[at] for at in wanted)]):
            draw.text((4, _CELL * row + 24), each, 255, font, "ls")
        missing, cells = np.split(np.asarray(sheet).reshape(-1, _CELL, _CELL), [1])
        drawn = (cells != missing).any(axis=(1, 2)) & cells.any(axis=(1, 2))
        # A character with a combining mark is half drawn by a font that lacks the mark.
        drawn &= [len(characters[at]) == 1 or font.getlength(characters[at][1:]) == 0 for at in wanted]
        if drawn.any():
            yield np.array(wanted)[drawn], cells[drawn] / np.float32(255)


def _fonts() -> Iterator[tuple[ImageFont.FreeTypeFont | ImageFont.ImageFont, bool]]:
    files = fontconfig.installed()
    regular = [family for family, style in files if style == _UPRIGHT[0]]
    families = [family for family in _FAMILIES if family in regular][:_MOST_FAMILIES]
    faces = list(product(families, (*_UPRIGHT, *_SLANTED)))
    for choices in _TEXT_FAMILIES:
        faces += [(family, _UPRIGHT[0]) for family in choices if family in regular][:1]
    for size in _SIZES:
        yield ImageFont.load_default(size), False
        for family, style in faces:
            with ignoring(KeyError, OSError):
                path, index = files[family, style]
                yield ImageFont.truetype(path, size, index, "", ImageFont.Layout.BASIC), style in _SLANTED
