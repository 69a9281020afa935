"""The cells of a sheet, or of a table that its application gives by row and column, a page at a time."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from daimon.model.budget import CONTENT_BYTES, Item, clipped, weight
from daimon.model.cells import address
from daimon.model.elements import Element, State
from daimon.model.errors import InvalidArguments
from daimon.model.spans import Span
from daimon.ports import AccessibilityReader

Rows = list[list[str]]

_AT_ONCE = 600
"""Cells."""
_SHEET_COLUMNS = 256
"""A sheet has at least so many, nearly all empty."""
_UNMEASURED_COLUMNS = 26
_PAGE_SECONDS = 4
_NUMBER_BYTES = 8


@dataclass(frozen=True, slots=True)
class Table:
    accessibility: AccessibilityReader
    element: Element
    shown: Callable[[Rows], Rows]
    """Takes out what is protected."""

    def page(self, span: Span, offset: int) -> dict[str, object]:
        height, width = self.accessibility.table_size(self.element)
        is_sheet = width >= _SHEET_COLUMNS and State.EDITABLE in self.element.states
        if span.kind == "cells":
            rows, columns = within(span, height, width)
        elif is_sheet:
            return self._used_part(height, width, offset)
        else:
            rows, columns = range(height), range(width)
        found, hidden = self._read(rows[offset:], columns, is_sheet, trim=False)
        following = offset + len(found)
        return {"rows": found, "next_offset": following if following < len(rows) else None} | hidden

    def _used_part(self, height: int, width: int, offset: int) -> dict[str, object]:
        size = self.accessibility.used_size(self.element)
        last, across = size or (offset + _AT_ONCE // _UNMEASURED_COLUMNS, _UNMEASURED_COLUMNS)
        end, columns = min(last, height), range(min(across, width, _AT_ONCE))
        found, hidden = self._read(range(offset, end), columns, True, trim=True)
        following = offset + len(found)
        if following >= end:
            found = _trimmed(found)
            end = offset + len(found) if size or len(found) < following - offset else height
        elif size:
            end = self._last_used(range(following, end), columns)
        reply: dict[str, object] = {"rows": found, "next_offset": following if following < end else None}
        widest = max(map(len, found), default=0)
        if widest:
            reply["range"] = f"{address(offset, 0)}:{address(offset + len(found) - 1, widest - 1)}"
        if not size or across > len(columns):
            corner = address(following - 1, len(columns) - 1)
            reply["truncated"] = f"Read {address(offset, 0)}:{corner} only. Give a range for other cells."
        elif not offset and end:
            # The width is known only once every row has been read.
            reply["used_range"] = f"1:{end}" if following < end else reply["range"]
        return reply | hidden

    def _last_used(self, rows: range, columns: range) -> int:
        """How many rows reach down to the last of these that is filled, or that there was time to check."""
        deadline = time.monotonic() + _PAGE_SECONDS / 2
        for part in reversed(list(_stretches(rows, columns, _AT_ONCE // 4))):
            if time.monotonic() > deadline:
                return part.stop
            if filled := _trimmed(
                [any(row) for row in self.accessibility.cells(self.element, part, columns)]
            ):
                return part.start + len(filled)
        return rows.start

    def _read(
        self, rows: range, columns: range, is_sheet: bool, trim: bool
    ) -> tuple[Rows, dict[str, object]]:
        """The first rows, as far as room and time go, and which of them are hidden."""
        if len(columns) > _AT_ONCE:
            raise InvalidArguments(f"Read at most {_AT_ONCE} columns at a time, with a range.")
        found: Rows = []
        hidden: list[int] = []
        room, deadline = CONTENT_BYTES, time.monotonic() + _PAGE_SECONDS
        for part in _stretches(rows, columns, _AT_ONCE):
            unseen = self.accessibility.hidden_rows(self.element, part) if is_sheet else set()
            cells = self.shown(self.accessibility.cells(self.element, part, columns))
            for number, row in zip(part, map(_trimmed, cells) if trim else cells, strict=False):
                room -= weight(row) + 1 + _NUMBER_BYTES * (number in unseen)
                if room < 0 and found:
                    break
                found.append(row if room >= 0 else squeezed(row))
                hidden += [number + 1] if number in unseen else []
            if room < 0 or time.monotonic() > deadline:
                break
        notes: dict[str, object] = {"hidden_rows": hidden} if hidden else {}
        if len(found) == 1 and any(cell.endswith(CUT) for cell in found[0]) and room < 0:
            notes["truncated"] = f"Cells that end in {CUT} are cut. Read one by its label or ref."
        return found, notes


CUT = "[…]"


def squeezed(row: list[str]) -> list[str]:
    """A row that is longer than a reply."""
    room = max(CONTENT_BYTES // len(row) - weight(CUT), 2)
    return [cell if weight(cell) <= room else clipped(cell, room) + CUT for cell in row]


def within(span: Span, height: int, width: int) -> tuple[range, range]:
    rows, columns = span.numbers, span.columns
    if rows.start >= height or columns.start >= width:
        raise InvalidArguments(f"The table has only {height} rows and {width} columns.")
    return rows[: height - rows.start], columns[: width - columns.start]


def _stretches(rows: range, columns: range, cells: int) -> Iterator[range]:
    step = max(cells // max(len(columns), 1), 1)
    return (rows[start : start + step] for start in range(0, len(rows), step))


def _trimmed(items: list[Item]) -> list[Item]:
    return items[: max((index + 1 for index, item in enumerate(items) if item), default=0)]
