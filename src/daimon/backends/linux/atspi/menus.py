"""The menu bar, with its closed menus."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace

from daimon.backends.linux.atspi.application import Node
from daimon.backends.linux.atspi.children import children_of
from daimon.backends.linux.atspi.popups import EVERYWHERE
from daimon.backends.linux.atspi.protocol import Is, matches
from daimon.backends.linux.atspi.search import UNSEARCHABLE
from daimon.backends.linux.atspi.view import Seen, View, glance
from daimon.backends.linux.atspi.walk import Walker
from daimon.model.elements import Element, Role, State, Walk
from daimon.model.errors import NotAnswering

_WALK = Walk(seconds=1.3, max_nodes=10_000)
_LAYOUT = ("filler", "panel", "scroll_pane", "viewport", "root_pane", "layered_pane", "split_pane")
_DEEPEST_BAR = 8
_KEPT_SECONDS = 30
"""No event tells of a changed accelerator."""


@dataclass(frozen=True, slots=True)
class _Reading:
    items: tuple[Element, ...]
    nodes: list[Node]
    bar: Seen
    made: float


async def menu_items(view: View) -> tuple[Element, ...]:
    app, key = view.app, ("menus", view.root.node)
    bar = await _menu_bar(view)
    if bar is None:
        return ()
    nodes = []
    if app.toolkit not in UNSEARCHABLE:
        await app.catch_up()
        nodes = await bar.node.follow_all(matches())
        last: _Reading | None = app.recall(key)
        unchanged = last and last.nodes == nodes and last.bar == bar
        fresh = last and time.monotonic() < last.made + _KEPT_SECONDS
        if last and unchanged and fresh and app.watched.issuperset(node.path for node in nodes):
            return last.items
        app.remember(key, None)
        app.watched -= {node.path for node in last.nodes} if last else set()
        app.watched.update(node.path for node in nodes)
    walker = Walker(view, _WALK, closed_menus=True)
    tree = await walker.tree(bar, view.root, EVERYWHERE, time.monotonic() + _WALK.seconds)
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


async def _menu_bar(view: View) -> Seen | None:
    app, key = view.app, ("menu bar", view.root.node)
    last = app.recall(key)
    for seen in await glance([last] if last else [], view.placement):
        return seen
    level = [view.root]
    for _ in range(_DEEPEST_BAR):
        level = [child for seen in level for child in await children_of(seen, view.placement, EVERYWHERE)]
        # A hidden bar's shortcuts still work.
        bars = sorted((seen for seen in level if seen.role == "menu_bar"), key=lambda seen: not seen.box)
        if bars and (bars[0].box or not bars[0].has(Is.SHOWING)):
            app.remember(key, bars[0].node)
            return bars[0]
        level = [seen for seen in level if seen.role in _LAYOUT and seen.has(Is.SHOWING)][:12]
    return None
