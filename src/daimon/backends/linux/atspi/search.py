"""Finding nodes by role or state, without reading a whole tree."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass

from daimon.backends.linux.atspi.application import Node, Toolkit
from daimon.backends.linux.atspi.children import (
    BROWSERS,
    LISTS,
    SHORT_LIST,
    children_of,
    clip_inside,
    is_closed_menu,
)
from daimon.backends.linux.atspi.protocol import CHILD_COUNT, Is, matches
from daimon.backends.linux.atspi.view import Placement, Seen, glance
from daimon.model.geometry import Rect

UNSEARCHABLE = (Toolkit.GTK4, Toolkit.QT)
_LEAVES = frozenset({"label", "scroll_bar", "separator", "slider", "progress_bar", "image", "table_cell"})
_MOST_LISTS = 24
_DEEPEST = 100


@dataclass(frozen=True, slots=True)
class Search:
    placement: Placement
    roles: frozenset[str] = frozenset()
    states: int = 0
    into_long_lists: bool = True

    def accepts(self, seen: Seen) -> bool:
        return (not self.roles or seen.role in self.roles) and seen.state & self.states == self.states

    async def under(self, top: Seen, clip: Rect, depth: int = 0) -> list[Seen]:
        """The showing descendants that match, in reading order."""
        node = top.node
        if await is_searchable(top):
            found = await glance(await node.follow_all(matches(self.roles, self.states)), self.placement)
            return [seen for seen in found if seen.has(Is.SHOWING)]
        if depth > _DEEPEST or (top.has(Is.MANAGES_DESCENDANTS) and not self.into_long_lists):
            return []
        children = [child for child in await children_of(top, self.placement, clip) if child.has(Is.SHOWING)]
        inner = clip_inside(top, clip)
        branches = [
            child for child in children if child.role not in _LEAVES and not is_closed_menu(child, top)
        ]
        below = await asyncio.gather(*(self.under(child, inner, depth + 1) for child in branches))
        by_node = {child.node: more for child, more in zip(branches, below, strict=True)}
        found = []
        for child in children:
            found += [child] * self.accepts(child) + by_node.get(child.node, [])
        return found


async def is_searchable(top: Seen) -> bool:
    """Whether the application can search below `top` by itself.

    Its search visits every row of every list, which on a spreadsheet never ends. But it stops at a given
    number of matches, so the lists are met one at a time, and each is measured before it is passed.
    """
    node, app = top.node, top.node.app
    if app.toolkit in BROWSERS:
        return True
    if app.toolkit in UNSEARCHABLE or top.role in LISTS or app.recall(("heavy", node)):
        return False
    # LibreOffice has thousands of menu items.
    obstacles = LISTS | {"menu_bar"} if app.toolkit is Toolkit.OFFICE else LISTS
    if top.role in obstacles:
        return False
    passed: list[Node] = []
    while len(passed) < _MOST_LISTS:
        answer = await node.get(matches(obstacles, limit=len(passed) + 1))
        if answer is None:
            return False
        met = app.nodes(answer)
        if len(met) <= len(passed):
            return True
        count = await met[-1].get(CHILD_COUNT) or 0
        if app.toolkit is Toolkit.OFFICE or not 0 <= count <= SHORT_LIST:
            break
        passed = met
    app.remember(("heavy", node), True)
    return False
