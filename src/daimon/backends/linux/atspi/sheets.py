"""Tables by row and column, and the cells of a spreadsheet."""

from __future__ import annotations

import asyncio
import re
from typing import NamedTuple

from daimon.backends.linux.atspi import text
from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.children import COLUMNS, ROWS, children_between
from daimon.backends.linux.atspi.node_info import NodeInfo, Placement, read_info, role_name, state_bits
from daimon.backends.linux.atspi.protocol import (
    ACTION_NAME,
    CHILD_COUNT,
    LENGTH,
    NAME,
    PARENT,
    ROLE,
    STATE,
    Is,
    get,
    method,
)
from daimon.backends.linux.atspi.roles import states_of
from daimon.model.cells import TICKED, UNTICKED, address, column_number
from daimon.model.elements import Element, Role
from daimon.model.errors import Unsupported
from daimon.model.geometry import Point, Rect

_ADDRESS = re.compile(r"\b([A-Z]{1,3})(\d+)\b")
_CELL_CHARS = 32_000
_MOST_SHOWING = 250
"""Rows, or columns."""


class Cell(NamedTuple):
    """The handle of a spreadsheet's cell, whose node is a new one each time."""

    sheet: Node
    row: int
    column: int

    @classmethod
    def named(cls, sheet: Node, name: str) -> Cell | None:
        found = _ADDRESS.search(name)
        return cls(sheet, int(found[2]) - 1, column_number(found[1])) if found else None

    @property
    def name(self) -> str:
        return address(self.row, self.column)


async def nodes_at(table: Node, places: list[tuple[int, int]]) -> list[Node | None]:
    answers = await table.ask(*(method("Table.GetAccessibleAt", "ii", *place) for place in places))
    return [table.app.node(answer) for answer in answers]


async def size(table: Node) -> tuple[int, int]:
    if not await table.offers("Table"):
        raise Unsupported("This element has no rows and columns. Read it with touche_tree.")
    rows, columns = await table.ask(ROWS, COLUMNS)
    return max(rows or 0, 0), max(columns or 0, 0)


async def read(table: Node, rows: range, columns: range) -> list[list[str]]:
    height, width = await size(table)
    rows, columns = rows[: max(height - rows.start, 0)], columns[: max(width - columns.start, 0)]
    found: list[list[str]] = []
    step = max(512 // max(len(columns), 1), 1)
    for first in range(0, len(rows), step):
        some = rows[first : first + step]
        nodes = await nodes_at(table, [(row, column) for row in some for column in columns])
        words = iter(await _words_in(table, nodes, _CELL_CHARS))
        found += [[next(words) for _ in columns] for _ in some]
    return found


async def hidden_rows(sheet: NodeInfo, rows: range, columns: range = range(3)) -> set[int]:
    """A cell is invisible in a hidden column too, so several are tried."""
    hidden = set(rows) if sheet.is_sheet else set()
    for column in columns:
        asked = sorted(hidden)
        nodes = await nodes_at(sheet.node, [(row, column) for row in asked])
        cells = [(row, node) for row, node in zip(asked, nodes, strict=True) if node]
        states = await ask_each([node for _, node in cells], STATE)
        hidden = {row for (row, _), (s,) in zip(cells, states, strict=True) if not state_bits(s) & Is.VISIBLE}
    return hidden


async def selection(sheet: NodeInfo) -> str:
    count = await sheet.node.get(get("Selection.NSelectedChildren")) or 0
    if not count:
        await sheet.node.app.catch_up()
        cell = await _announced(sheet)
        return cell.name if cell else ""
    ends = await sheet.node.ask(*(method("Selection.GetSelectedChild", "i", at) for at in (0, count - 1)))
    names = await ask_each(sheet.node.app.nodes(ends), NAME)
    corners = [cell for (name,) in names if (cell := Cell.named(sheet.node, name or ""))]
    if len(corners) == 2:
        first, last = corners
        if (last.row - first.row + 1) * (last.column - first.column + 1) == count:
            return f"{first.name}:{last.name}"
    raise Unsupported("The selection is not one block of cells. Give a range.")


async def _words_in(table: Node, nodes: list[Node | None], chars: int) -> list[str]:
    present = [node for node in nodes if node]
    if (
        table.app.toolkit.cells_named_by_address
        and state_bits(await table.get(STATE)) & Is.MANAGES_DESCENDANTS
    ):
        lengths = await ask_each(present, LENGTH)
        present = [node for node, (length,) in zip(present, lengths, strict=True) if length]
        words = await asyncio.gather(*(text.raw(node, 0, chars) for node in present))
    else:
        words = await asyncio.gather(*(_cell_words(node, chars) for node in present))
    by_node: dict[Node | None, str] = dict(zip(present, words, strict=True))
    return [by_node.get(node, "") for node in nodes]


async def _cell_words(node: Node, chars: int, depth: int = 0) -> str:
    role, name, count, state = await node.ask(ROLE, NAME, CHILD_COUNT, STATE)
    if not name and not count and (state_bits(state) & Is.CHECKED or await node.get(ACTION_NAME) == "toggle"):
        return TICKED if state_bits(state) & Is.CHECKED else UNTICKED
    if role_name(role) == "paragraph" and node.app.toolkit.cells_named_by_address:
        return await text.raw(node, 0, chars)
    # Writer names a cell by its address.
    if not count or depth > 4 or (name and not node.app.toolkit.cells_named_by_address):
        return str(name or "")[:chars]
    parts = [
        await _cell_words(child, chars, depth + 1)
        for child in await children_between(node, 0, min(count, 50))
    ]
    return " ".join(filter(None, parts))[:chars]


async def cell_under(sheet: NodeInfo, placement: Placement, point: Point) -> Cell | None:
    node = await sheet.node.follow(placement.hit_test(point, inset=True))
    return Cell.named(sheet.node, await node.get(NAME) or "") if node else None


async def corners(sheet: NodeInfo, placement: Placement, area: Rect) -> tuple[Cell, Cell] | None:
    first = await cell_under(sheet, placement, Point(area.x + 2, area.y + 2))
    last = await cell_under(sheet, placement, Point(area.right - 3, area.bottom - 3))
    return (first, last) if first and last else None


async def showing_cells(sheet: NodeInfo, placement: Placement, clip: Rect, chars: int) -> list[Element]:
    area = sheet.box and sheet.box.overlap(clip)
    if not area:
        return []
    if not (ends := await corners(sheet, placement, area)):
        return []
    first, last = ends
    top, left = first.row, min(first.column, last.column)
    rows = range(top, last.row + 1)[:_MOST_SHOWING]
    columns = range(left, max(first.column, last.column) + 1)[:_MOST_SHOWING]

    async def boxes(places: list[tuple[int, int]]) -> list[Rect | None]:
        nodes = await nodes_at(sheet.node, places)
        found = {info.node: info.box for info in await read_info([node for node in nodes if node], placement)}
        return [found.get(node) if node else None for node in nodes]

    # One column gives every row's height, and one row every column's width.
    down, across = await asyncio.gather(
        boxes([(row, columns[-1]) for row in rows]), boxes([(rows[-1], column) for column in columns])
    )
    grid = {
        (row, column): Rect(wide.x, tall.y, wide.width, tall.height)
        for row, tall in zip(rows, down, strict=True)
        for column, wide in zip(columns, across, strict=True)
        if tall and wide
    }
    values = await _words_in(sheet.node, await nodes_at(sheet.node, list(grid)), chars)
    current = await _announced(sheet)
    plain = Is.SHOWING | Is.SENSITIVE | Is.EDITABLE
    elements = []
    for (place, box), value in zip(grid.items(), values, strict=True):
        cell = Cell(sheet.node, *place)
        states = states_of(plain | (Is.FOCUSED if cell == current else 0))
        elements.append(Element(cell, Role.CELL, "table cell", cell.name, value, states=states, bounds=box))
    return elements


async def focused_cell(sheet: NodeInfo, placement: Placement, clip: Rect) -> Node | None:
    app = sheet.node.app
    await app.catch_up()
    if cell := await _announced(sheet):
        return (await nodes_at(sheet.node, [(cell.row, cell.column)]))[0]
    showing = [element.handle for element in await showing_cells(sheet, placement, clip, 0)]
    places = [(cell.row, cell.column) for cell in showing if isinstance(cell, Cell)]
    for start in range(0, len(places), 128):
        nodes = [node for node in await nodes_at(sheet.node, places[start : start + 128]) if node]
        for node, (words,) in zip(nodes, await ask_each(nodes, STATE), strict=True):
            if state_bits(words) & Is.FOCUSED:
                app.active_descendant = node
                return node
    return None


async def _announced(sheet: NodeInfo) -> Cell | None:
    """The cell that the cursor last moved to, if it is still there."""
    node = sheet.node.app.active_descendant
    if node is None:
        return None
    name, words, parent = await node.ask(NAME, STATE, PARENT)
    current = state_bits(words) & Is.FOCUSED and node.app.node(parent) == sheet.node
    return Cell.named(sheet.node, name or "") if current else None
