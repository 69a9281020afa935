"""The part of a text or a table that a reading asks for."""

import re
from dataclasses import dataclass
from typing import Literal

from daimon.model.cells import parse_range
from daimon.model.errors import InvalidArguments

_NUMBERED = re.compile(r"(line|page|slide)s?\s*([0-9]{1,9})(?:\s*(?:[-:\u2013]|to)\s*([0-9]{1,9}))?")
_SPELLING = 'A range is cells ("A1:C20"), "lines 10-20", "pages 2-3", "selection" or "all".'


@dataclass(frozen=True, slots=True)
class Span:
    kind: Literal["", "all", "selection", "cells", "lines", "pages"] = ""
    numbers: range = range(0)
    """Rows, lines or pages, counted from 0."""
    columns: range = range(0)


def parse_span(text: str) -> Span:
    words = text.strip().lower()
    if words == "all":
        return Span("all")
    if words == "selection":
        return Span("selection")
    if found := _NUMBERED.fullmatch(words):
        first, last = int(found[2]), int(found[3] or found[2])
        if not 0 < first <= last:
            raise InvalidArguments("Lines and pages count from 1, and the lower number comes first.")
        return Span("lines" if found[1] == "line" else "pages", range(first - 1, last))
    try:
        return Span("cells", *parse_range(text)) if words else Span()
    except InvalidArguments:
        raise InvalidArguments(_SPELLING) from None
