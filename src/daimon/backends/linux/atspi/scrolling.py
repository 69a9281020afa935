"""What is scrolled out of view, and bringing it in."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable

from daimon.backends.linux.atspi.actions import perform, set_value
from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.children import INDEX, children_between
from daimon.backends.linux.atspi.describe import describe
from daimon.backends.linux.atspi.lineage import ancestry
from daimon.backends.linux.atspi.node_info import NodeInfo, Placement, WindowContext, read_info
from daimon.backends.linux.atspi.protocol import CHILD_COUNT, CHILDREN, NAME, NUMBER, Is, common, get
from daimon.backends.linux.atspi.walk import Walker
from daimon.model.elements import Element, State, Walk
from daimon.model.errors import Unsupported
from daimon.model.geometry import Alignment

_FEW = 8
_STRETCH = 400
_SCROLL_TYPES = {"top": 2, "bottom": 3, "nearest": 6, "middle": 6}
_MOST_STEPS = 400


async def out_of_view(
    context: WindowContext, accept: Callable[[str], bool], deadline: float
) -> list[Element]:
    if (found := await context.app.toolkit.out_of_view(context, accept)) is not None:
        return found
    walker = Walker(context, Walk(0, 50_000, offscreen=True))
    tree = await walker.tree(context.root, None, context.window.bounds, deadline)
    elements = tree.root.walk() if tree else ()
    found = [each for each in elements if State.OFFSCREEN in each.states and each.name and accept(each.name)]
    for rows, count in walker.long_lists:
        for start in range(0, count, _STRETCH):
            if found or time.monotonic() > deadline:
                break
            nodes = await children_between(rows.node, start, min(start + _STRETCH, count))
            names = await ask_each(nodes, NAME)
            named = [node for node, (name,) in zip(nodes, names, strict=True) if name and accept(name)]
            for info in await read_info(named[:_FEW], context.placement):
                if not info.shows_in(rows.box or context.window.bounds):
                    draft = await describe(info, rows, 200)
                    draft.states |= State.OFFSCREEN
                    found.append(draft.element())
    return found[:_FEW]


async def request_scroll(node: Node, align: Alignment) -> bool:
    return bool(await perform(node, common("Component.ScrollTo", "u", _SCROLL_TYPES[align])))


async def scroll_into_view(info: NodeInfo, align: Alignment) -> None:
    node, placement = info.node, Placement(info.toolkit.origin)
    if await info.toolkit.scroll_to(info, align):
        return
    # GTK and Qt know no such request, but their scroll bars can be set.
    path = await read_info(await ancestry(node), placement)
    moved = False
    for index in range(len(path) - 2, -1, -1):
        if bar := await _vertical_bar(path[index], placement):
            await _scroll(path[index:], bar, placement)
            moved = True
    if not moved and not (path and path[-1].box and path[-1].has(Is.SHOWING)):
        raise Unsupported("This element can't be scrolled to directly. Scroll with main_navigate.")


async def _vertical_bar(pane: NodeInfo, placement: Placement) -> Node | None:
    if pane.role not in ("scroll_pane", "filler", "panel") or (await pane.node.get(CHILD_COUNT) or 0) > 5:
        return None
    for child in await read_info(await pane.node.follow_all(CHILDREN), placement):
        # Qt wraps a bar in a container, and GTK 4 keeps its number in a child.
        inner = await read_info(await children_between(child.node, 0, 1), placement)
        for bar in (child, *inner) if pane.toolkit.wraps_scroll_bars else (child,):
            if bar.role == "scroll_bar" and (
                bar.has(Is.VERTICAL) or (bar.box and bar.box.height > bar.box.width)
            ):
                return inner[0].node if inner and bar is child else bar.node
    return None


async def _scroll(path: list[NodeInfo], bar: Node, placement: Placement) -> None:
    pane, target = path[0].box, path[-1].node
    now, low, high = await bar.ask(NUMBER, get("Value.MinimumValue"), get("Value.MaximumValue"))
    if not pane or None in (now, low, high):
        return
    start = low
    if path[-2].has(Is.MANAGES_DESCENDANTS):
        index, count = await target.get(INDEX) or 0, await path[-2].node.get(CHILD_COUNT) or 1
        start = max(low, low + (high - low + pane.height) * index / count - 2 * pane.height)
    for step in range(_MOST_STEPS):
        box = next((info.box for info in await read_info([target], placement)), None)
        if box:
            if box.y < pane.y or box.bottom > pane.bottom:
                await _move(bar, min(max(now + box.centre.y - pane.centre.y, low), high))
            return
        # GTK 3 gives no position for what is out of view, so look page by page.
        if step and now >= high:
            break
        now = min(start + step * pane.height * 0.8, high)
        await _move(bar, now, settle=False)
    raise Unsupported("The element did not come into view. Scroll with main_navigate.")


async def _move(bar: Node, number: float, settle: bool = True) -> None:
    await perform(bar, set_value(number))
    if settle:
        # Positions follow at the next frame.
        await asyncio.sleep(0.04)
