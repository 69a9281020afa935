"""Where keys go."""

from __future__ import annotations

import asyncio
from dataclasses import replace

from daimon.backends.linux.atspi import sheets
from daimon.backends.linux.atspi.application import Node
from daimon.backends.linux.atspi.children import children_of
from daimon.backends.linux.atspi.describe import describe, name_root
from daimon.backends.linux.atspi.frames import frames_of
from daimon.backends.linux.atspi.lineage import TEXT_CHARS, clip_for, lineage_of, path_to
from daimon.backends.linux.atspi.node_info import EVERYWHERE, NodeInfo, WindowContext, read_info
from daimon.backends.linux.atspi.popups import open_popups
from daimon.backends.linux.atspi.protocol import Is
from daimon.backends.linux.atspi.roles import LISTS
from daimon.backends.linux.atspi.search import Search
from daimon.model.elements import Lineage, Role

_ITEMS = ("menu", "menu_item", "check_menu_item", "radio_menu_item", "list_item", "table_cell")
_LAYOUT = (Role.GROUP, Role.SCROLLAREA)
_HAND_ON = LISTS | {
    *_ITEMS,
    "page_tab",
    "tree_item",
    "document_web",
    "document_text",
    "document_spreadsheet",
    "combo_box",
}
"""What may keep the focused state while keys go to something else."""


async def focus(context: WindowContext, wayland: bool) -> Lineage:
    app, key = context.app, ("focus", context.window)
    if not context.popup and (path := await app.toolkit.focus_despite_states(context, wayland)):
        return await lineage_of(context, path)
    last: tuple[list[NodeInfo], Lineage] | None = app.recall(key)
    if (
        last
        and app.toolkit.trusts_focus(last[0][-1].node)
        and (lineage := await _if_still_focused(context, *last))
    ):
        return lineage
    path = await (in_popup(context, context.root) if context.popup else _in_frame(context, wayland))
    lineage = await lineage_of(context, path) if path else ()
    steady = path and not context.popup and path[-1].has(Is.FOCUSED) and path[-1].role not in _HAND_ON
    app.remember(key, (path, lineage) if steady else None)
    return lineage


async def _if_still_focused(context: WindowContext, path: list[NodeInfo], lineage: Lineage) -> Lineage:
    """What has neither moved nor lost the focus has the same layout around it. All else is read anew."""
    telling = [
        index for index, element in enumerate(lineage[:-1]) if element.role not in _LAYOUT or element.name
    ]
    indices = [*telling, len(path) - 1]
    now = await read_info([path[index].node for index in indices], context.placement)
    if len(now) < len(indices) or now[-1] != path[-1]:
        return ()
    parents = [path[index - 1] if index else None for index in indices]
    drafts = await asyncio.gather(*map(describe, now, parents, [TEXT_CHARS] * len(now)))
    fresh = list(lineage)
    for index, draft in zip(indices, drafts, strict=True):
        if draft.info.node == context.root.node:
            name_root(context, draft)
        if lineage[index].name and not draft.name:
            # It was named after its content.
            return ()
        fresh[index] = replace(draft.element(), bounds=lineage[index].bounds)
    return tuple(fresh)


async def _in_frame(context: WindowContext, wayland: bool) -> list[NodeInfo]:
    app = context.app
    search = Search(context.placement, states=Is.FOCUSED, into_long_lists=False)
    focused = app.toolkit.true_claims(await search.under(context.root, context.window.bounds))
    if not focused or focused[-1].role == "combo_box":
        if menu := await in_menu_window(context, wayland):
            return menu
        for popup in reversed(await open_popups(context.root, context.placement)):
            return await in_popup(context, popup.holder)
    # A browser's list of suggestions may be a page, which claims the focus along with the address bar.
    focused.sort(key=lambda info: info.role != "document_web")
    if (path := await app.toolkit.focus_among(context, focused)) is not None:
        return path
    return await into_list(context, await path_to(context, focused[-1].node) if focused else [])


async def into_list(context: WindowContext, path: list[NodeInfo]) -> list[NodeInfo]:
    if path and path[-1].role in (*LISTS, "page_tab_list") and (row := await _current_row(context, path)):
        return await path_to(context, row) or path
    return path


async def in_menu_window(context: WindowContext, wayland: bool) -> list[NodeInfo]:
    for frame in reversed(await frames_of(context.app, wayland)):
        if frame.may_be_popup and frame.info.node != context.root.node:
            for popup in reversed(await open_popups(frame.info, context.placement)):
                return await in_popup(context, popup.holder)
    return []


async def in_popup(context: WindowContext, holder: NodeInfo) -> list[NodeInfo]:
    """The highlighted item, or the menu itself if there is none."""
    current = holder
    if context.app.toolkit.highlights_menu_items:
        found = await Search(context.placement, frozenset(_ITEMS)).under(holder, EVERYWHERE)
        lit = [info for info in found if info.has(Is.FOCUSED)] or [
            info
            for info in found
            if info.has(Is.SELECTED) and (info.has(Is.SELECTABLE) or info.role != "menu")
        ]
        current = lit[-1] if lit else holder
    if current is holder:
        focused = await Search(context.placement, states=Is.FOCUSED).under(holder, EVERYWHERE)
        current = focused[-1] if focused else holder
    return await path_to(context, current.node)


async def _current_row(context: WindowContext, path: list[NodeInfo]) -> Node | None:
    table, clip = path[-1], clip_for(context, path)
    if table.is_sheet:
        return await sheets.focused_cell(table, context.placement, clip)
    rows = await children_of(table, context.placement, clip)
    for state in (Is.FOCUSED, Is.SELECTED):
        for row in rows:
            if row.has(state):
                return row.node
    return None
