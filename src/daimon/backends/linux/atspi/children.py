"""A node's children, at a cost that follows what shows rather than the length of a list."""

from __future__ import annotations

from daimon.backends.linux.atspi.application import Node
from daimon.backends.linux.atspi.node_info import EVERYWHERE, WRAP, NodeInfo, Placement, read_info
from daimon.backends.linux.atspi.protocol import CHILD_COUNT, CHILDREN, PARENT, Is, common, get, method
from daimon.backends.linux.atspi.roles import LISTS
from daimon.model.geometry import Point, Rect

INDEX = common("Accessible.GetIndexInParent")
COLUMNS, ROWS = get("Table.NColumns"), get("Table.NRows")
SHORT_LIST = 250
_SHORT_MANAGED_LIST = 64
_MOST_SHOWING = 4000
_CLIPPING = frozenset({"scroll_pane", "viewport", "document_web"})


def is_long(info: NodeInfo, count: int) -> bool:
    if not info.toolkit.long_lists:
        return False
    managed = info.has(Is.MANAGES_DESCENDANTS) and info.role in LISTS
    return count < 0 or count > (_SHORT_MANAGED_LIST if managed else SHORT_LIST)


def clip_inside(info: NodeInfo, clip: Rect) -> Rect:
    """Where its children can show."""
    if info.box and (info.role in _CLIPPING or info.has(Is.MANAGES_DESCENDANTS)):
        return info.box.overlap(clip) or Rect(0, 0, 0, 0)
    return clip


def is_closed_menu(info: NodeInfo, parent: NodeInfo) -> bool:
    nested = parent.role in ("menu", "menu_bar") and info.toolkit.menus_are_items
    return info.role == "menu" and nested and not info.has(Is.SELECTED | Is.FOCUSED)


async def children_of(
    info: NodeInfo, placement: Placement, clip: Rect, count: int | None = None
) -> list[NodeInfo]:
    """Without those that the toolkit lists but no longer draws."""
    children = await listed_children(info, placement, clip, count)
    return await info.toolkit.drawn_children(info, children, placement)


async def listed_children(
    info: NodeInfo, placement: Placement, clip: Rect, count: int | None = None
) -> list[NodeInfo]:
    """All of them, or only the showing ones of a long list. None for a spreadsheet."""
    if count is None and info.toolkit.worth_counting(info.role):
        count = await info.node.get(CHILD_COUNT) or 0
    if count == 0 or info.is_sheet:
        return []
    if count is not None and is_long(info, count):
        return await _showing_children(info, placement, clip_inside(info, clip), count)
    nodes = await info.node.follow_all(CHILDREN)
    if is_long(info, len(nodes)):
        return await _showing_children(info, placement, clip, len(nodes))
    return await read_info(nodes, placement)


async def children_between(node: Node, start: int, end: int) -> list[Node]:
    calls = (method("Accessible.GetChildAtIndex", "i", index) for index in range(start, end))
    return node.app.nodes(await node.ask(*calls))


async def _showing_children(info: NodeInfo, placement: Placement, clip: Rect, count: int) -> list[NodeInfo]:
    """Spreads out from one child that shows, until a whole stretch does not."""
    columns = 0
    if info.role in ("table", "tree_table", "tree"):
        columns = min(max(await info.node.get(COLUMNS) or 0, 0), 500)
    stretch = max(16, 2 * columns + 2)

    async def read(start: int, end: int) -> list[NodeInfo]:
        nodes = await children_between(info.node, start, min(end, count))
        return [child for child in await read_info(nodes, placement) if child.shows_in(clip)]

    headers = columns + 1 if columns else 0
    if info.box and info.box is not EVERYWHERE and info.box.height > 2 * clip.height:
        anchor = await _estimated_index(info.node, placement, clip, count, info.box)
    else:
        anchor = await _showing_index(info, placement, clip)
    anchor = max(anchor, headers)
    found: list[NodeInfo] = []
    for start in range(anchor, min(count, anchor + _MOST_SHOWING), stretch):
        if not (more := await read(start, start + stretch)):
            break
        found += more
    for end in range(anchor, max(headers, anchor - _MOST_SHOWING), -stretch):
        if not (more := await read(max(end - stretch, headers), end)):
            break
        found = more + found
    return await read(0, headers) + found


async def _estimated_index(node: Node, placement: Placement, clip: Rect, count: int, whole: Rect) -> int:
    """For a list of real widgets, where a hit test takes GTK 3 the square of the length."""
    guesses = [count * y // whole.height for y in range(clip.centre.y - whole.y, whole.height, WRAP)]
    for stride in (1, 3, 9, 27, 81):
        near = (guess + step * stride for guess in guesses for step in range(-5, 6))
        indices = [index for index in near if 0 <= index < count]
        answers = await node.ask(*(method("Accessible.GetChildAtIndex", "i", index) for index in indices))
        by_node = {node.app.node(answer): index for answer, index in zip(answers, indices, strict=True)}
        for child in await read_info(node.app.nodes(answers), placement, exact=True):
            if child.shows_in(clip):
                return by_node[child.node]
    return 0


async def _showing_index(info: NodeInfo, placement: Placement, clip: Rect) -> int:
    area = info.box and info.box.overlap(clip)
    if not area:
        return 0
    # Several points, as any one may fall on a header or between two icons.
    steps = [(1, 2), (3, 3), (4, 4), (2, 5), (6, 6), (1, 1)]
    points = [Point(area.x + area.width * x // 8, area.y + area.height * y // 8) for x, y in steps]
    hits = info.node.app.nodes(await info.node.ask(*map(placement.hit_test, points)))
    best = 0
    for hit in dict.fromkeys(hits):
        node: Node | None = hit
        for _ in range(12):
            if node is None or node == info.node:
                break
            parent, index = await node.ask(PARENT, INDEX)
            node = node.app.node(parent)
            if node == info.node:
                best = max(best, index or 0)
    return best
