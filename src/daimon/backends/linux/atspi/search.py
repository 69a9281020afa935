"""Finding nodes by role or state, without reading a whole tree."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from daimon.backends.linux.atspi.application import Node
from daimon.backends.linux.atspi.children import (
    SHORT_LIST,
    children_of,
    clip_inside,
    is_closed_menu,
)
from daimon.backends.linux.atspi.node_info import NodeInfo, Placement, read_info
from daimon.backends.linux.atspi.protocol import CHILD_COUNT, Is, matches
from daimon.model.geometry import Rect

_LEAVES = frozenset(
    """label scroll_bar separator slider progress_bar image table_cell check_box radio_button password_text
    terminal""".split()  # noqa: SIM905
)
_MOST_LISTS = 24
_DEEPEST = 100


@dataclass(frozen=True, slots=True)
class Search:
    placement: Placement
    roles: frozenset[str] = frozenset()
    states: int = 0
    into_long_lists: bool = True
    sift: Callable[[list[Node]], Awaitable[list[Node]]] | None = None
    """Drops matches more cheaply than looking at each would."""

    def accepts(self, info: NodeInfo) -> bool:
        return (not self.roles or info.role in self.roles) and info.state & self.states == self.states

    def _may_hold_one(self, info: NodeInfo, parent: NodeInfo) -> bool:
        if info.role == "menu_bar" and self.roles:
            return "menu" in self.roles
        return info.role not in _LEAVES and not is_closed_menu(info, parent)

    async def under(self, top: NodeInfo, clip: Rect, depth: int = 0) -> list[NodeInfo]:
        """The showing descendants that match, in reading order."""
        nodes = await self.matches(top)
        if nodes is not None:
            found = await read_info(await self.sift(nodes) if self.sift else nodes, self.placement)
            return [info for info in found if info.has(Is.SHOWING) and self.accepts(info)]
        if depth > _DEEPEST or (top.has(Is.MANAGES_DESCENDANTS) and not self.into_long_lists):
            return []
        children = [child for child in await children_of(top, self.placement, clip) if child.has(Is.SHOWING)]
        inner = clip_inside(top, clip)
        branches = [child for child in children if self._may_hold_one(child, top)]
        below = await asyncio.gather(*(self.under(child, inner, depth + 1) for child in branches))
        by_node = {child.node: more for child, more in zip(branches, below, strict=True)}
        found = []
        for child in children:
            found += [child] * self.accepts(child) + by_node.get(child.node, [])
        return found

    async def matches(self, top: NodeInfo) -> list[Node] | None:
        """By the application's own search, or None where that is not safe.

        It visits every row of every list, which on a spreadsheet never ends. But it stops at a given number
        of matches, so the lists are met one at a time, and each is measured before it is passed.
        """
        node, app = top.node, top.node.app
        if not app.toolkit.long_lists:
            return await node.follow_all(matches(self.roles, self.states))
        obstacles = app.toolkit.search_obstacles
        if not app.toolkit.searchable or top.role in obstacles or app.recall(("heavy", node)):
            return None
        # Most windows have neither a list nor a match, which one request shows.
        has_lists = app.recall(("has lists", node))
        if self.roles and not has_lists and await node.get(matches(obstacles | self.roles, limit=1)) == []:
            return []
        passed = 0
        while passed < _MOST_LISTS:
            met = await node.get(matches(obstacles, limit=passed + 1))
            if met is None:
                return None
            if len(met) <= passed:
                app.remember(("has lists", node), bool(met))
                return await node.follow_all(matches(self.roles, self.states))
            count = await app.nodes(met)[-1].get(CHILD_COUNT) or 0
            if not app.toolkit.searches_short_lists or not 0 <= count <= SHORT_LIST:
                break
            passed += 1
        app.remember(("heavy", node), True)
        return None
