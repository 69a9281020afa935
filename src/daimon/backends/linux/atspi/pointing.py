"""What lies under a point. The boxes decide, unless the toolkit has a hit test that can be trusted."""

from __future__ import annotations

from daimon.backends.linux.atspi.children import children_of, is_closed_menu, is_long
from daimon.backends.linux.atspi.lineage import path_to
from daimon.backends.linux.atspi.node_info import EVERYWHERE, NodeInfo, WindowContext, read_info
from daimon.backends.linux.atspi.protocol import CHILD_COUNT, Is
from daimon.backends.linux.atspi.roles import ROLES
from daimon.model.elements import Role
from daimon.model.geometry import Point, Rect

_DEEPEST = 100
_BACKDROPS = (Role.GROUP, Role.UNKNOWN, Role.SCROLLAREA, Role.WINDOW, Role.NOTIFICATION)


async def path_at(context: WindowContext, point: Point) -> list[NodeInfo]:
    root = context.root
    above = (await path_to(context, root.node))[:-1] if context.popup else []
    if path := await context.app.toolkit.path_at(context, point):
        return path
    return [*above, root, *await path_below(context, root, point)]


async def path_below(context: WindowContext, top: NodeInfo, point: Point, depth: int = 0) -> list[NodeInfo]:
    if depth > _DEEPEST:
        return []
    if (path := await top.toolkit.path_below(context, top, point)) is not None:
        return path
    if top.box is EVERYWHERE and (path := await _in_box(context, top, point, depth)):
        return path
    count = None
    if top.has(Is.MANAGES_DESCENDANTS) and top.role != "list_box":
        count = await top.node.get(CHILD_COUNT) or 0
        if is_long(top, count) and (child := await _checked_hit(context, top, point)):
            return [child, *await path_below(context, child, point, depth + 1)]
    near = Rect(*point, 1, 1).grown(50)
    children = await children_of(top, context.placement, context.window.bounds if count else near, count)
    backdrop: list[NodeInfo] = []
    # Later children are drawn on top.
    for child in reversed(children):
        inside = child.has(Is.SHOWING) and child.box is not None and child.box.contains(point)
        # A tab's box is its label; its page lies elsewhere.
        if not inside and not (child.is_page or (child.role == "page_tab" and child.has(Is.SELECTED))):
            continue
        if await child.toolkit.lets_clicks_through(child):
            continue
        if child.role == "menu" and (top.role == "combo_box" or is_closed_menu(child, top)):
            if top.role == "combo_box":
                continue
            return [child]
        path = [child, *await path_below(context, child, point, depth + 1)]
        if len(path) == 1 and child.box is EVERYWHERE:
            path = await read_info([child.node], context.placement, exact=True)
            inside = any(info.box and info.box.contains(point) for info in path)
        if not inside and len(path) <= 1:
            continue
        # An empty overlay lets clicks through; a pop-over does not.
        if child.has(Is.MODAL) or any(ROLES.get(info.role, Role.UNKNOWN) not in _BACKDROPS for info in path):
            return path
        backdrop = backdrop or path
    return backdrop


async def _in_box(context: WindowContext, box: NodeInfo, point: Point, depth: int) -> list[NodeInfo]:
    """The children of a GTK 3 box never overlap, so its own hit test is right."""
    node = await box.node.follow(context.placement.hit_test(point))
    if node is None:
        return []
    known = [NodeInfo(node, "filler", box.state, EVERYWHERE)] if node.path in node.app.fillers else []
    for child in known or await read_info([node], context.placement):
        if child.has(Is.SHOWING):
            return [child, *await path_below(context, child, point, depth + 1)]
    return []


async def _checked_hit(context: WindowContext, top: NodeInfo, point: Point) -> NodeInfo | None:
    node = await top.node.follow(context.placement.hit_test(point))
    for info in await read_info([node] if node and node != top.node else [], context.placement):
        if info.box and info.box.contains(point):
            return info
    return None
