"""Sets untrusted text in the system's fonts, so that it stays inside the lines it is given."""

import os
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

Font = ImageFont.FreeTypeFont

_FOLDERS = (
    "/usr/share/fonts", "/usr/local/share/fonts", "/run/current-system/sw/share/X11/fonts",
    "~/.local/share/fonts", "/System/Library/Fonts", "/Library/Fonts", "$WINDIR/Fonts",
)  # fmt: skip
# Regular and bold, by file name: Windows, macOS, then Linux.
_FAMILIES = (
    ("segoeui", "seguisb"), ("arial", "arial bold"), ("notosans-regular", "notosans-bold"),
    ("liberationsans-regular", "liberationsans-bold"), ("dejavusans", "dejavusans-bold"),
    ("tahoma", "tahomabd"),
)  # fmt: skip
_OTHER_SCRIPTS = (
    "msyh", "yugothr", "msgothic", "malgun", "nirmala", "leelawui", "ebrima", "seguisym", "seguiemj",
    "hiragino sans gb", "applesdgothicneo", "arial unicode", "apple symbols",
    "notosanscjk-regular", "notosanscjk-vf", "sourcehansans-regular", "wqy-microhei", "wqy-zenhei",
    "droidsansfallbackfull", "nanumgothic", "notosanssymbols2-regular", "symbola", "freesans", "unifont",
)  # fmt: skip
_PROBE_SIZE = 16
_NO_SUCH_CHARACTER = "\U0010ffff"
_LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x85\u2028\u2029]")
_LONGEST_LINE = 200
"""In characters, since some have no width."""


def plain(text: str) -> str:
    """One line that reads in the order it was written, with its line breaks made visible."""
    spaced = " ".join(_LINE_BREAK.sub(" ¶ ", text).split())
    visible = (each for each in spaced if unicodedata.category(each) != "Cf")
    return "".join(each if unicodedata.category(each) not in ("Cc", "Cs") else "\ufffd" for each in visible)


class Pen:
    """One size and weight."""

    def __init__(self, size: float, bold: bool = False) -> None:
        self._size = max(1, round(size))
        self._bold = bold
        self.line_height = round(self._size * 1.45)

    def width(self, text: str) -> float:
        return sum(font.getlength(run) for font, run in self._runs(text))

    def wrap(self, text: str, width: int, most: int) -> list[str]:
        """At most `most` lines. If that isn't all, the last one says how much is left out."""
        rest = plain(text)
        lines: list[str] = []
        while rest and len(lines) < most:
            cut = self._fitting(rest, width)
            if cut < len(rest) and len(lines) == most - 1:
                cut = self._fitting(rest, width - self.width(_left_out(len(rest))))
                return [*lines, rest[:cut] + _left_out(len(rest) - cut)]
            if cut < len(rest) and (space := rest.rfind(" ", cut // 2, cut + 1)) > 0:
                cut = space
            lines.append(rest[:cut])
            rest = rest[cut:].lstrip()
        return lines

    def write(self, image: Image.Image, left: float, top: float, text: str, colour: str) -> None:
        # Through a stencil one line high, which stacked accents can't climb out of.
        stencil = Image.new("L", (round(self.width(text)) + self._size, self.line_height))
        draw, x = ImageDraw.Draw(stencil), 0.0
        for font, run in self._runs(text):
            draw.text((x, round(self._size * 1.08)), run, fill=255, font=font, anchor="ls")
            x += font.getlength(run)
        image.paste(colour, (round(left), round(top)), stencil)

    def _fitting(self, text: str, width: float) -> int:
        used = 0.0
        for count, character in enumerate(text[:_LONGEST_LINE]):
            used += _advance(character, self._size, self._bold)
            if used > width:
                return max(1, count)
        return min(len(text), _LONGEST_LINE)

    def _runs(self, text: str) -> Iterator[tuple[Font, str]]:
        for path, run in groupby(text, lambda character: _file_with(character, self._bold)):
            yield _font(path, self._size), "".join(run)


def _left_out(count: int) -> str:
    return f"… [{count:,} more characters]"


@cache
def _advance(character: str, size: int, bold: bool) -> float:
    return _font(_file_with(character, bold), size).getlength(character)


@cache
def _file_with(character: str, bold: bool) -> str | None:
    """The first font that has the character, else the first font, which draws a box."""
    script = unicodedata.name(character, "").partition(" ")[0].lower()
    names = [*(family[bold] for family in _FAMILIES), f"notosans{script}-regular", *_OTHER_SCRIPTS]
    paths = [_installed()[name] for name in names if name in _installed()]
    having = (path for path in paths if character == " " or _glyph(path, character) != _missing_glyph(path))
    return next(having, paths[0] if paths else None)


def _glyph(path: str, character: str) -> bytes:
    stencil = Image.new("L", (2 * _PROBE_SIZE, 2 * _PROBE_SIZE))
    font = _font(path, _PROBE_SIZE, ImageFont.Layout.BASIC)
    ImageDraw.Draw(stencil).text((_PROBE_SIZE // 2, 0), character, fill=255, font=font)
    return stencil.tobytes()


@cache
def _missing_glyph(path: str) -> bytes:
    return _glyph(path, _NO_SUCH_CHARACTER)


@cache
def _font(path: str | None, size: int, layout: ImageFont.Layout | None = None) -> Font:
    font = Font(path, size, layout_engine=layout) if path else ImageFont.load_default(size)
    assert isinstance(font, Font)
    return font


@cache
def _installed() -> dict[str, str]:
    return {
        Path(name).stem.lower(): os.path.join(folder, name)
        for root in _FOLDERS
        for folder, _, names in os.walk(os.path.expanduser(os.path.expandvars(root)))
        for name in names
        if name.lower().endswith((".ttf", ".ttc", ".otf"))
    }
