"""Where an element of a page is drawn, where its box does not tell."""

from __future__ import annotations

import asyncio
import re

from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.lineage import ancestry
from daimon.backends.linux.atspi.node_info import NodeInfo, Placement, read_info, role_name
from daimon.backends.linux.atspi.protocol import (
    EMBEDDED,
    NAME,
    RELATIONS,
    ROLE,
    Is,
    Relation,
    matches,
    method,
)
from daimon.model.geometry import Point, Rect
from daimon.model.labels import fold

SWITCHES = frozenset({"check_box", "radio_button", "toggle_button", "switch"})
_MOST_PARTS = 300
_SAMPLES = 8
_TEXT = method("Text.GetText", "ii", 0, -1)
_LAYOUT_PAUSES = (0.01, 0.02, 0.04, 0.08, 0.16)
"""A browser works out where characters are only once it has been asked."""


async def related(node: Node, relation: Relation, roles: frozenset[str]) -> list[Node]:
    listed = await node.get(RELATIONS) or ()
    nodes = [other for kind, others in listed if kind == relation for other in node.app.nodes(others)]
    answers = await ask_each(nodes, ROLE)
    return [other for other, (role,) in zip(nodes, answers, strict=True) if role_name(role) in roles]


async def labels_of(switch: NodeInfo, placement: Placement) -> list[NodeInfo]:
    """The `label` elements that pass a click on to it. Chromium leaves out one that holds only its name."""
    if switch.role not in SWITCHES:
        return []
    tied = await related(switch.node, Relation.LABELLED_BY, frozenset({"label"}))
    nodes = list(dict.fromkeys([*tied, *await ancestry(switch.node)]))
    return [info for info in await read_info(nodes, placement) if info.role == "label" and info.box]


async def switch_of(label: Node) -> Node | None:
    found = await related(label, Relation.LABEL_FOR, SWITCHES)
    return next(iter(found or await label.follow_all(matches(SWITCHES, limit=1))), None)


async def text_boxes(top: NodeInfo, placement: Placement, words: str) -> list[Rect]:
    """Some characters of its text. With `words`, of those words, or else the part that is named so."""
    nodes = [top.node, *await top.node.follow_all(matches(states=Is.SHOWING, limit=_MOST_PARTS))]
    parts = await read_info(nodes, placement)
    answers = await ask_each([part.node for part in parts], NAME, _TEXT)
    wanted = r"\s+".join(map(re.escape, words.split()))
    pattern = re.compile(rf"(?<!\w){wanted}(?!\w)" if words else ".+", re.IGNORECASE | re.DOTALL)
    for part, (name, _) in zip(parts, answers, strict=True):
        if words and part.box and fold(name or "") == fold(words):
            return await text_boxes(part, placement, "") or [part.box]
    characters = []
    for part, (_, text) in zip(parts, answers, strict=True):
        if part.role != "password_text" and (found := pattern.search(text or "")):
            offsets = range(*found.span())
            characters += [(part, at) for at in offsets if text[at] != EMBEDDED and not text[at].isspace()]
            if words:
                break
    chosen = characters[len(characters) // (2 * _SAMPLES) :: len(characters) // _SAMPLES + 1]
    for pause in _LAYOUT_PAUSES if chosen else ():
        boxes = await _character_boxes(chosen, placement.in_page())
        # Until then, each character is given no box, or that of all its text.
        if len(set(boxes)) >= min(len(chosen), 2):
            return boxes
        await asyncio.sleep(pause)
    return []


async def is_on_text(part: NodeInfo, placement: Placement, point: Point) -> bool:
    """As against the empty corners of its box, if it wraps."""
    placement = placement.in_page()
    offset = await part.node.get(method("Text.GetOffsetAtPoint", "iiu", *placement.hit_test(point).body))
    boxes = await _character_boxes([(part, offset)], placement) if offset not in (None, -1) else []
    return any(box.contains(point) and box != part.box for box in boxes)


async def _character_boxes(characters: list[tuple[NodeInfo, int]], placement: Placement) -> list[Rect]:
    requests = (
        part.node.get(method("Text.GetCharacterExtents", "iu", offset, placement.origin))
        for part, offset in characters
    )
    return [placement.to_global(box) for box in await asyncio.gather(*requests) if box and min(box[2:]) > 0]
