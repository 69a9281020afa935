"""What lies under a point.

A toolkit's own hit test misses title bars, tabs and pop-overs in GTK 3, so there the boxes decide.
"""

from __future__ import annotations

import asyncio

from daimon.backends.linux.atspi.application import Toolkit, ask_each
from daimon.backends.linux.atspi.children import BROWSERS, children_of, is_closed_menu, is_long, is_sheet
from daimon.backends.linux.atspi.describe import GTK3_LEAVES
from daimon.backends.linux.atspi.lineage import ancestry, path_to
from daimon.backends.linux.atspi.protocol import CHILD_COUNT, EXTENTS, Is, matches
from daimon.backends.linux.atspi.roles import ROLES
from daimon.backends.linux.atspi.view import EVERYWHERE, Seen, View, glance
from daimon.model.elements import Role
from daimon.model.geometry import Point, Rect

_DEEPEST = 100
_BACKDROPS = (Role.GROUP, Role.UNKNOWN, Role.SCROLLAREA, Role.WINDOW, Role.NOTIFICATION)
_RENDERER_SECONDS = 0.03


async def path_at(view: View, point: Point) -> list[Seen]:
    root = view.root
    above = (await path_to(view, root.node))[:-1] if view.popup else []
    if view.app.toolkit is Toolkit.GTK4 and (path := await _picked(view, point)):
        return path
    return [*above, root, *await _below(view, root, point, 0)]


async def _picked(view: View, point: Point) -> list[Seen]:
    """GTK 4 leaves a control's padding out of its box, but not out of its hit test."""
    node = await view.root.node.follow(view.placement.hit_test(point))
    path = await path_to(view, node) if node else []
    # That test passes over disabled controls.
    return [*path, *await _below(view, path[-1], point, 0)] if path else []


async def _below(view: View, top: Seen, point: Point, depth: int) -> list[Seen]:
    if depth > _DEEPEST or (top.node.app.toolkit is Toolkit.GTK3 and top.role in GTK3_LEAVES):
        return []
    if is_sheet(top):
        cell = await top.node.follow(view.placement.hit_test(point, inset=True))
        return await glance([cell] if cell else [], view.placement)
    if top.role == "document_web" and top.node.app.toolkit in BROWSERS:
        return await _in_page(view, top, point)
    if top.box is EVERYWHERE and (path := await _in_box(view, top, point, depth)):
        return path
    count = None
    if top.has(Is.MANAGES_DESCENDANTS) and top.role != "list_box":
        count = await top.node.get(CHILD_COUNT) or 0
        if is_long(top, count) and (child := await _checked_hit(view, top, point)):
            return [child, *await _below(view, child, point, depth + 1)]
    near = Rect(*point, 1, 1).grown(50)
    children = await children_of(top, view.placement, view.window.bounds if count else near, count)
    backdrop: list[Seen] = []
    # Later children are drawn on top.
    for child in reversed(children):
        inside = child.has(Is.SHOWING) and child.box is not None and child.box.contains(point)
        # A tab's box is its label; its page lies elsewhere.
        if not inside and not (child.is_page or (child.role == "page_tab" and child.has(Is.SELECTED))):
            continue
        if child.role == "menu" and (top.role == "combo_box" or is_closed_menu(child, top)):
            if top.role == "combo_box":
                continue
            return [child]
        path = [child, *await _below(view, child, point, depth + 1)]
        if len(path) == 1 and child.box is EVERYWHERE:
            path = await glance([child.node], view.placement, exact=True)
            inside = any(seen.box and seen.box.contains(point) for seen in path)
        if not inside and len(path) <= 1:
            continue
        # An empty overlay lets clicks through; a pop-over does not.
        if child.has(Is.MODAL) or any(ROLES.get(seen.role, Role.UNKNOWN) not in _BACKDROPS for seen in path):
            return path
        backdrop = backdrop or path
    return backdrop


async def _in_box(view: View, box: Seen, point: Point, depth: int) -> list[Seen]:
    """The children of a GTK 3 box never overlap, so its own hit test is right."""
    node = await box.node.follow(view.placement.hit_test(point))
    if node is None:
        return []
    known = [Seen(node, "filler", box.state, EVERYWHERE)] if node.path in node.app.fillers else []
    for child in known or await glance([node], view.placement):
        if child.has(Is.SHOWING):
            return [child, *await _below(view, child, point, depth + 1)]
    return []


async def _checked_hit(view: View, top: Seen, point: Point) -> Seen | None:
    node = await top.node.follow(view.placement.hit_test(point))
    for seen in await glance([node] if node and node != top.node else [], view.placement):
        if seen.box and seen.box.contains(point):
            return seen
    return None


async def _in_page(view: View, document: Seen, point: Point) -> list[Seen]:
    """Chromium answers with a guess by boxes, and has the truth only once its renderer has replied."""
    top, hit_test = document.node, view.placement.hit_test(point)
    hit = await top.follow(hit_test)
    if top.app.toolkit is Toolkit.CHROMIUM:
        showing = await top.follow_all(matches(states=Is.SHOWING))
        boxes = await ask_each(showing, EXTENTS[view.placement.origin])
        under = {
            node
            for node, (extents,) in zip(showing, boxes, strict=True)
            if extents and Rect(*view.placement.to_global(extents)).contains(point)
        }
        hit = await top.follow(hit_test)
        if not hit or not under <= set(await ancestry(hit)):
            for _ in range(3):
                await asyncio.sleep(_RENDERER_SECONDS)
                hit = await top.follow(hit_test)
    for _ in range(_DEEPEST if top.app.toolkit is Toolkit.GECKO else 0):
        deeper = await hit.follow(hit_test) if hit else None
        if deeper in (None, hit):
            break
        hit = deeper
    line = await ancestry(hit) if hit else []
    return await glance(line[line.index(top) + 1 :], view.placement) if top in line else []
