"""The menu bar, with its closed menus."""

from __future__ import annotations

import asyncio
import time
from dataclasses import dataclass, replace

from daimon.backends.linux.atspi.application import Node
from daimon.backends.linux.atspi.children import children_of
from daimon.backends.linux.atspi.node_info import EVERYWHERE, NodeInfo, WindowContext, read_info
from daimon.backends.linux.atspi.protocol import Is, matches
from daimon.backends.linux.atspi.search import Search
from daimon.backends.linux.atspi.walk import Walker
from daimon.model.elements import Element, Role, State, Walk
from daimon.model.errors import NotAnswering

_WALK = Walk(seconds=1.3, max_nodes=10_000)
_LAYOUT = ("filler", "panel", "scroll_pane", "viewport", "root_pane", "layered_pane", "split_pane")
_BAR = frozenset({"menu_bar"})
_DEEPEST_BAR = 8
_MOST_WATCHED = 20_000
_KEPT_SECONDS = 30
"""No event tells of a changed accelerator."""


@dataclass(frozen=True, slots=True)
class _Reading:
    items: tuple[Element, ...]
    nodes: list[Node]
    bar: NodeInfo
    made: float


async def menu_items(context: WindowContext) -> tuple[Element, ...]:
    app, key = context.app, ("menus", context.root.node)
    bar = await menu_bar(context)
    if bar is None:
        return ()
    nodes = []
    if app.toolkit.searchable:
        await app.catch_up()
        nodes = await bar.node.follow_all(matches())
        last: _Reading | None = app.recall(key)
        unchanged = last and last.nodes == nodes and last.bar == bar
        fresh = last and time.monotonic() < last.made + _KEPT_SECONDS
        if last and unchanged and fresh and app.watched.issuperset(node.path for node in nodes):
            return last.items
        app.remember(key, None)
        app.watched -= {node.path for node in last.nodes} if last else set()
        if len(app.watched) > _MOST_WATCHED:
            app.watched.clear()
        app.watched.update(node.path for node in nodes)
    walker = Walker(context, _WALK, closed_menus=True)
    tree = await walker.tree(bar, context.root, EVERYWHERE, time.monotonic() + _WALK.seconds)
    if tree is None or tree.cut:
        raise NotAnswering("The application did not list its menus in time. Try again.")
    items = tuple(_closed(item, top=True) for item in tree.root.children if item.role is not Role.SEPARATOR)
    if nodes:
        app.remember(key, _Reading(items, nodes, bar, time.monotonic()))
    return items


def _closed(element: Element, top: bool = False) -> Element:
    """As it is with every menu shut, so that a kept reading stays true."""
    children = tuple(_closed(child) for child in element.children if child.role is not Role.SEPARATOR)
    states = element.states & ~(State.SELECTED | State.FOCUSED)
    if top:
        return replace(element, states=states, children=children)
    return replace(element, states=states | State.OFFSCREEN, bounds=None, children=children)


async def menu_bar(context: WindowContext) -> NodeInfo | None:
    app, key = context.app, ("menu bar", context.root.node)
    last = app.recall(key)
    for info in await read_info([last] if last else [], context.placement):
        return info
    if not app.toolkit.has_menu_bar:
        return None
    if not app.toolkit.searchable:
        await app.catch_up()
        if app.recall(("no menu bar", context.root.node)) == app.layout:
            return None
    elif (
        bars := await Search(context.placement, _BAR, into_long_lists=False).matches(context.root)
    ) is not None:
        for info in await read_info(bars[:1], context.placement):
            app.remember(key, info.node)
            return info
        return None
    layout, level = app.layout, [context.root]
    for _ in range(_DEEPEST_BAR):
        families = await asyncio.gather(*(children_of(info, context.placement, EVERYWHERE) for info in level))
        level = [child for children in families for child in children]
        # A hidden bar's shortcuts still work.
        found = sorted((info for info in level if info.role == "menu_bar"), key=lambda info: not info.box)
        if found and (found[0].box or not found[0].has(Is.SHOWING)):
            app.remember(key, found[0].node)
            return found[0]
        level = [info for info in level if info.role in _LAYOUT and info.has(Is.SHOWING)][:12]
    app.remember(("no menu bar", context.root.node), layout)
    return None
