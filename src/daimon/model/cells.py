"""A spreadsheet's addresses."""

import re

from daimon.model.errors import InvalidArguments

TICKED, UNTICKED = "[x]", "[ ]"
"""A check box, as text."""
_CORNER = re.compile(r"\$?([A-Z]{1,3})\$?([1-9][0-9]{0,6})")


def parse_range(text: str) -> tuple[range, range]:
    """The rows and columns of `A1:C20` or `B4`, counted from 0."""
    corners = [_CORNER.fullmatch(corner.strip()) for corner in text.upper().split(":")]
    places = [(int(corner[2]) - 1, column_number(corner[1])) for corner in corners if corner]
    if len(places) != len(corners) or len(places) > 2:
        raise InvalidArguments('A range is written "A1:C20", or "B4" for one cell.')
    rows, columns = zip(*places, strict=True)
    return range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1)


def column_number(letters: str) -> int:
    """From 0."""
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1])) - 1


def column_letters(column: int) -> str:
    letters, left = "", column + 1
    while left:
        left, letter = divmod(left - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return letters


def address(row: int, column: int) -> str:
    """Both count from 0."""
    return f"{column_letters(column)}{row + 1}"
