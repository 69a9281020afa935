"""A node's children, at a cost that follows what shows rather than the length of a list."""

from __future__ import annotations

from daimon.backends.linux.atspi.application import MENUS_ARE_ITEMS, Node, Toolkit
from daimon.backends.linux.atspi.protocol import CHILD_COUNT, CHILDREN, PARENT, Is, common, get, method
from daimon.backends.linux.atspi.view import EVERYWHERE, WRAP, Placement, Seen, glance
from daimon.model.geometry import Point, Rect

LISTS = frozenset({"table", "tree_table", "tree", "list", "list_box", "layered_pane"})
"""What may have any number of children."""
BROWSERS = (Toolkit.CHROMIUM, Toolkit.GECKO)
INDEX = common("Accessible.GetIndexInParent")
COLUMNS, ROWS = get("Table.NColumns"), get("Table.NRows")
SHORT_LIST = 250
_SHORT_MANAGED_LIST = 64
_MOST_SHOWING = 4000
_CLIPPING = frozenset({"scroll_pane", "viewport", "document_web"})


def is_sheet(seen: Seen) -> bool:
    """A spreadsheet has billions of children, which it makes up on request."""
    return (
        seen.role == "table"
        and seen.has(Is.MANAGES_DESCENDANTS)
        and (seen.node.app.toolkit is Toolkit.OFFICE and seen.has(Is.EDITABLE))
    )


def worth_counting(toolkit: Toolkit, role: str) -> bool:
    """Whether to count its children before asking for them all."""
    return role in LISTS if toolkit is Toolkit.GTK4 else role not in ("filler", "viewport", "scroll_pane")


def is_long(seen: Seen, count: int) -> bool:
    if seen.node.app.toolkit in BROWSERS:
        return False
    managed = seen.has(Is.MANAGES_DESCENDANTS) and seen.role in LISTS
    return count < 0 or count > (_SHORT_MANAGED_LIST if managed else SHORT_LIST)


def clip_inside(seen: Seen, clip: Rect) -> Rect:
    """Where its children can show."""
    if seen.box and (seen.role in _CLIPPING or seen.has(Is.MANAGES_DESCENDANTS)):
        return seen.box.overlap(clip) or Rect(0, 0, 0, 0)
    return clip


def is_closed_menu(seen: Seen, parent: Seen) -> bool:
    nested = parent.role in ("menu", "menu_bar") and seen.node.app.toolkit in MENUS_ARE_ITEMS
    return seen.role == "menu" and nested and not seen.has(Is.SELECTED | Is.FOCUSED)


async def children_of(seen: Seen, placement: Placement, clip: Rect, count: int | None = None) -> list[Seen]:
    """Without the pages and layers that GTK 4 lists but no longer draws."""
    children = await _listed(seen, placement, clip, count)
    if seen.is_page:
        return [child for child in children if await is_drawn(child, placement)]
    if seen.node.app.toolkit is Toolkit.GTK4 and seen.role == "panel" and len(children) < _SHORT_MANAGED_LIST:
        return [child for child in children if not await _is_behind(child, children, seen, placement)]
    return children


async def _listed(seen: Seen, placement: Placement, clip: Rect, count: int | None = None) -> list[Seen]:
    """All of them, or only the showing ones of a long list. None for a spreadsheet."""
    if count is None and worth_counting(seen.node.app.toolkit, seen.role):
        count = await seen.node.get(CHILD_COUNT) or 0
    if count == 0 or is_sheet(seen):
        return []
    if count is not None and is_long(seen, count):
        return await _showing_children(seen, placement, clip_inside(seen, clip), count)
    nodes = await seen.node.follow_all(CHILDREN)
    if is_long(seen, len(nodes)):
        return await _showing_children(seen, placement, clip, len(nodes))
    return await glance(nodes, placement)


async def _is_behind(child: Seen, siblings: list[Seen], parent: Seen, placement: Placement) -> bool:
    """A GTK 4 stack may list what is on its pages as its own children, one on top of the other."""
    boxes = [other.box for other in siblings if other is not child and other.box]
    if not child.box or not any(
        box.contains(child.box.centre) or child.box.contains(box.centre) for box in boxes
    ):
        return False
    # libadwaita's stack has no pages in between, but gives each child all of its own room.
    is_layer = child.box == parent.box and child.box in boxes
    return (is_layer or await child.node.follow(PARENT) != parent.node) and not await is_drawn(
        child, placement
    )


async def is_drawn(seen: Seen, placement: Placement) -> bool:
    """GTK 4 keeps the position of a page that it no longer draws, but hits nothing in it."""
    if not seen.box:
        return False
    box, level = seen.box, [seen]
    # Nor does it hit a widget that it has never listed, and some are in no list. So, several points.
    points = (box.centre, Point(box.x + 1, box.y + 1), Point(box.right - 2, box.bottom - 2))
    tests = [placement.hit_test(point) for point in points]
    while seen.has(Is.SENSITIVE) and not seen.node.app.nodes(await seen.node.ask(*tests)):
        if not level:
            return False
        below = [child for each in level for child in await _listed(each, placement, box)]
        level = [
            child for child in below if child.is_page or (child.box and any(map(child.box.contains, points)))
        ]
    return True


async def children_between(node: Node, start: int, end: int) -> list[Node]:
    calls = (method("Accessible.GetChildAtIndex", "i", index) for index in range(start, end))
    return node.app.nodes(await node.ask(*calls))


async def _showing_children(seen: Seen, placement: Placement, clip: Rect, count: int) -> list[Seen]:
    """Spreads out from one child that shows, until a whole stretch does not."""
    columns = 0
    if seen.role in ("table", "tree_table", "tree"):
        columns = min(max(await seen.node.get(COLUMNS) or 0, 0), 500)
    stretch = max(16, 2 * columns + 2)

    async def read(start: int, end: int) -> list[Seen]:
        nodes = await children_between(seen.node, start, min(end, count))
        return [child for child in await glance(nodes, placement) if child.shows_in(clip)]

    headers = columns + 1 if columns else 0
    if seen.box and seen.box is not EVERYWHERE and seen.box.height > 2 * clip.height:
        anchor = await _estimated_index(seen.node, placement, clip, count, seen.box)
    else:
        anchor = await _showing_index(seen, placement, clip)
    anchor = max(anchor, headers)
    found: list[Seen] = []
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
        for child in await glance(node.app.nodes(answers), placement, exact=True):
            if child.shows_in(clip):
                return by_node[child.node]
    return 0


async def _showing_index(seen: Seen, placement: Placement, clip: Rect) -> int:
    area = seen.box and seen.box.overlap(clip)
    if not area:
        return 0
    # Several points, as any one may fall on a header or between two icons.
    steps = [(1, 2), (3, 3), (4, 4), (2, 5), (6, 6), (1, 1)]
    points = [Point(area.x + area.width * x // 8, area.y + area.height * y // 8) for x, y in steps]
    hits = seen.node.app.nodes(await seen.node.ask(*map(placement.hit_test, points)))
    best = 0
    for hit in dict.fromkeys(hits):
        node: Node | None = hit
        for _ in range(12):
            if node is None or node == seen.node:
                break
            parent, index = await node.ask(PARENT, INDEX)
            node = node.app.node(parent)
            if node == seen.node:
                best = max(best, index or 0)
    return best
