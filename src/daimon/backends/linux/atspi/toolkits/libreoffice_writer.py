"""A whole text document. Writer lists only what is in view, but each paragraph points to its neighbours.

It keeps the lines of about 250 paragraphs. Any other that is reached out of view gives no text, and goes on
giving none until it has come into view and left it again. One that is first met in view gives its text.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple

from daimon.backends.linux.atspi import text
from daimon.backends.linux.atspi.actions import set_value
from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.describe import Draft
from daimon.backends.linux.atspi.node_info import NodeInfo, Placement, read_info, role_name, state_bits
from daimon.backends.linux.atspi.protocol import (
    CHILDREN,
    EMBEDDED,
    NAME,
    NUMBER,
    PARENT,
    RELATIONS,
    ROLE,
    SCREEN,
    STATE,
    Is,
    Relation,
    common,
    method,
)
from daimon.backends.linux.atspi.roles import states_of
from daimon.model.elements import Element, Role, State

_WORDS = method("Text.GetText", "ii", 0, -1)
_PARAGRAPHS = ("paragraph", "heading")
_LAID_OUT = 200
_MOST_BLANK_LINES = 5
_SEEK_SECONDS = 1
_LINE_UP, _LINE_DOWN, _SCREEN_UP, _SCREEN_DOWN = (common("Action.DoAction", "i", n) for n in range(4))


class _Paragraph(NamedTuple):
    node: Node
    cell: Node | None
    words: str


async def body(draft: Draft, placement: Placement, alive: Callable[[], None], whole: bool) -> list[Element]:
    """Its paragraphs and tables: all that can be had, or else those in view. Marks the draft if some lack."""
    node, is_table = draft.info.node, draft.role is Role.TABLE
    document = (await node.follow(PARENT) if is_table else None) or node
    in_view = await _in_view(node, document)
    read = in_view
    if whole and in_view:
        read, doubted = await _along(document, in_view, alive, is_table)
        met = {each.node for each in read}
        read += [each for each in in_view if each.node not in met]
        document.app.remember("mute", _mute(document) | doubted)
        draft.states |= State.MORE if doubted else State.NONE
    infos = {info.node: info for info in await read_info([each.node for each in in_view], placement)}
    made = await asyncio.gather(*(_element(each, infos.get(each.node)) for each in read))
    blocks = await _in_tables([(each.cell, element) for each, element in zip(read, made, strict=True)])
    # A table has a node for each page that it is on.
    return [row for block in blocks for row in block.children] if is_table else blocks


async def focused(document: Node) -> Node | None:
    """By the caret, as one that had the focus may go on claiming it."""
    nodes = [each.node for each in await _in_view(document, document)]
    offsets = await ask_each(nodes, text.CARET)
    found = [node for node, (at,) in zip(nodes, offsets, strict=True) if at is not None and at >= 0]
    return found[0] if len(found) == 1 else None


async def selection(document: Node) -> str:
    in_view = await _in_view(document, document)
    touched = await _selected([each.node for each in in_view])
    met = set(touched)
    # It may go on out of view at either end.
    for relation in (Relation.FLOWS_TO, Relation.FLOWS_FROM) if touched else ():
        while (
            node := _neighbour(touched[-1], await touched[-1].get(RELATIONS), relation)
        ) and node not in met:
            if not await _selected([node]):
                break
            met.add(node)
            touched.append(node)
        touched.reverse()
    return "\n".join(await asyncio.gather(*map(text.selected, touched)))


async def _selected(paragraphs: list[Node]) -> list[Node]:
    """An empty one has the state, but no selection."""
    answers = await ask_each(paragraphs, common("Text.GetNSelections"), STATE)
    pairs = zip(paragraphs, answers, strict=True)
    return [node for node, (count, state) in pairs if count or state_bits(state) & Is.SELECTED]


async def scroll(bar: Node, position: int | None) -> tuple[int, int]:
    before = now = int(await bar.get(NUMBER) or 0)
    if position is None:
        return before, int((await bar.ask(_SCREEN_DOWN, NUMBER))[1] or 0)
    if position < now:
        # In version 7.4, any value takes it to the top.
        now = int((await bar.ask(set_value(position), NUMBER))[1] or 0)
    deadline = time.monotonic() + _SEEK_SECONDS
    for down, up in ((_SCREEN_DOWN, _SCREEN_UP), (_LINE_DOWN, _LINE_UP)):
        while now < position and time.monotonic() < deadline:
            last, now = now, int((await bar.ask(down, NUMBER))[1] or 0)
            if now > position:
                now = int((await bar.ask(up, NUMBER))[1] or 0)
            if now <= last:
                break
    return before, now


def _mute(node: Node) -> set[Node]:
    """The paragraphs that may have been reached before they were laid out."""
    return node.app.recall("mute") or set()


def _neighbour(node: Node, relations: list[Any] | None, relation: Relation) -> Node | None:
    return next(
        (each for kind, to in relations or () if kind == relation for each in node.app.nodes(to)), None
    )


async def _in_view(holder: Node, document: Node) -> list[_Paragraph]:
    children = await holder.follow_all(CHILDREN)
    found = []
    for child, (role, words) in zip(children, await ask_each(children, ROLE, _WORDS), strict=True):
        if role_name(role) in _PARAGRAPHS:
            found.append(_Paragraph(child, None if holder == document else holder, words or ""))
        elif role_name(role) in ("table", "table_cell"):
            found += await _in_view(child, document)
    return found


async def _along(
    document: Node, in_view: list[_Paragraph], alive: Callable[[], None], in_table: bool
) -> tuple[list[_Paragraph], set[Node]]:
    """The body in order, up to a run of blanks at either end; and the blanks that may not be empty."""
    showing, met = {each.node for each in in_view}, {in_view[0].node}
    line, doubted = [in_view[0]], set[Node]()
    for relation in (Relation.FLOWS_TO, Relation.FLOWS_FROM):
        blanks: list[Node] = []
        relations = await line[-1].node.get(RELATIONS)
        while (node := _neighbour(line[-1].node, relations, relation)) and node not in met:
            alive()
            met.add(node)
            relations, reference, words = await node.ask(RELATIONS, PARENT, _WORDS)
            cell = None if node.app.node(reference) == document else node.app.node(reference)
            if in_table and cell is None:
                break
            line.append(_Paragraph(node, cell, words or ""))
            blanks = [] if words or node in showing else [*blanks, node] if cell is None else blanks
            if len(blanks) > _MOST_BLANK_LINES:
                doubted.update(blanks)
                break
        line.reverse()
    if len(line) > _LAID_OUT or doubted or in_table:
        doubted.update(each.node for each in line if not each.words and each.node not in showing)
    return line, doubted


async def _element(paragraph: _Paragraph, info: NodeInfo | None) -> Element:
    node, _, words = paragraph
    states = states_of(info.state) if info else State.EDITABLE | State.OFFSCREEN
    states |= State.MULTILINE | await _flow(node, words)
    if not words and node in _mute(node):
        states |= State.MORE
    value = words.replace(EMBEDDED, "")
    return Element(
        node, Role.TEXTBOX, "paragraph", value=value, states=states, bounds=info.box if info else None
    )


async def _in_tables(found: list[tuple[Node | None, Element]]) -> list[Element]:
    cells = list({cell for cell, _ in found if cell})
    places = {}
    for cell, (name, table) in zip(cells, await ask_each(cells, NAME, PARENT), strict=True):
        # A cell's name is its address, and a part of a split one is numbered after a dot.
        places[cell] = cell.app.node(table), "".join(filter(str.isdigit, (name or "").partition(".")[0]))
    blocks: list[Element] = []
    for table, inside in groupby(found, lambda pair: places[pair[0]][0] if pair[0] else None):
        if table is None:
            blocks += [paragraph for _, paragraph in inside]
            continue
        rows = groupby(inside, lambda pair: places[pair[0]][1] if pair[0] else "")
        made = tuple(_row((table, number), list(row)) for number, row in rows)
        blocks.append(Element(table, Role.TABLE, "table", children=made))
    return blocks


async def _flow(node: Node, words: str) -> State:
    """A page break cuts a paragraph in two nodes. Nothing marks the first but its full last line."""
    if not words.endswith((" ", "-")):
        return State.NONE
    length = len(words.encode("utf-16-le")) // 2
    whole, last = await node.ask(
        method("Text.GetRangeExtents", "iiu", 0, length, SCREEN),
        method("Text.GetCharacterExtents", "iu", length - 1, SCREEN),
    )
    full = whole and last and whole[3] > 1.5 * last[3] and last[0] - whole[0] > 0.85 * whole[2]
    return State.INLINE if full else State.NONE


def _row(handle: tuple[Node, str], inside: list[tuple[Node | None, Element]]) -> Element:
    cells = (
        Element(cell, Role.CELL, "table cell", children=tuple(paragraph for _, paragraph in held))
        for cell, held in groupby(inside, lambda pair: pair[0])
    )
    return Element(handle, Role.ROW, "table row", children=tuple(cells))
