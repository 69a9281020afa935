"""Where keys go."""

from __future__ import annotations

import asyncio
from dataclasses import replace

from daimon.backends.linux.atspi import sheets
from daimon.backends.linux.atspi.application import Node, Toolkit
from daimon.backends.linux.atspi.children import LISTS, children_of, is_sheet
from daimon.backends.linux.atspi.describe import describe, name_root
from daimon.backends.linux.atspi.frames import frames_of
from daimon.backends.linux.atspi.lineage import TEXT_CHARS, clip_for, lineage_of, path_to
from daimon.backends.linux.atspi.menus import menu_bar
from daimon.backends.linux.atspi.popups import open_popups, qt_menus
from daimon.backends.linux.atspi.protocol import Is, get
from daimon.backends.linux.atspi.search import Search
from daimon.backends.linux.atspi.view import EVERYWHERE, Seen, View, glance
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


async def focus(view: View, wayland: bool) -> Lineage:
    app, key = view.app, ("focus", view.window)
    if not view.popup and (path := await _despite_states(view, wayland)):
        return await lineage_of(view, path)
    last: tuple[list[Seen], Lineage] | None = app.recall(key)
    if last and app.toolkit is Toolkit.CHROMIUM and app.last_focused != last[0][-1].node:
        last = None  # a page's control keeps its state when the address bar takes the keys
    if last and (lineage := await _if_still_focused(view, *last)):
        return lineage
    path = await (_in_popup(view, view.root) if view.popup else _in_frame(view, wayland))
    lineage = await lineage_of(view, path) if path else ()
    steady = (
        path
        and not view.popup
        and app.toolkit is not Toolkit.OFFICE
        and path[-1].has(Is.FOCUSED)
        and path[-1].role not in _HAND_ON
    )
    app.remember(key, (path, lineage) if steady else None)
    return lineage


async def _despite_states(view: View, wayland: bool) -> list[Seen]:
    """GTK takes the focused state away while a menu is open. The others leave it where it was."""
    app = view.app
    if app.toolkit is Toolkit.QT:
        menus = await qt_menus(app, view.placement)
        return await _in_popup(view, menus[-1]) if menus else []
    if app.toolkit is Toolkit.CHROMIUM:
        return await _in_menu_window(view, wayland)
    if app.toolkit is not Toolkit.OFFICE:
        return []
    menu, bar, _ = await asyncio.gather(_in_menu_window(view, wayland), menu_bar(view), app.catch_up())
    if menu:
        return menu
    if bar and await bar.node.get(get("Selection.NSelectedChildren")):
        return await _in_popup(view, bar)
    # Several of its nodes may claim the focus at once, so the last to announce it counts.
    path = await path_to(view, app.last_focused) if app.last_focused and view.window.active else []
    if len(path) > 1 and is_sheet(path[-2]):
        path.pop()
    return await _into_list(view, path) if path and path[-1].has(Is.FOCUSED) else []


async def _if_still_focused(view: View, path: list[Seen], lineage: Lineage) -> Lineage:
    """What has neither moved nor lost the focus has the same layout around it. All else is read anew."""
    telling = [
        index for index, element in enumerate(lineage[:-1]) if element.role not in _LAYOUT or element.name
    ]
    indices = [*telling, len(path) - 1]
    now = await glance([path[index].node for index in indices], view.placement)
    if len(now) < len(indices) or now[-1] != path[-1]:
        return ()
    parents = [path[index - 1] if index else None for index in indices]
    drafts = await asyncio.gather(*map(describe, now, parents, [TEXT_CHARS] * len(now)))
    fresh = list(lineage)
    for index, draft in zip(indices, drafts, strict=True):
        if draft.seen.node == view.root.node:
            name_root(view, draft)
        if lineage[index].name and not draft.name:
            # It was named after its content.
            return ()
        fresh[index] = replace(draft.element(), bounds=lineage[index].bounds)
    return tuple(fresh)


async def _in_frame(view: View, wayland: bool) -> list[Seen]:
    app = view.app
    search = Search(view.placement, states=Is.FOCUSED, into_long_lists=False)
    focused = await search.under(view.root, view.window.bounds)
    if app.toolkit is Toolkit.QT:
        # The current tab claims the focus too, and so does the viewport inside an editor.
        focused = [seen for seen in focused if seen.role != "page_tab"]
        focused = [seen for seen in focused if seen.role != "filler"] or focused
    if not focused or focused[-1].role == "combo_box":
        if menu := await _in_menu_window(view, wayland):
            return menu
        for popup in reversed(await open_popups(view.root, view.placement)):
            return await _in_popup(view, popup.holder)
    # Chromium's list of suggestions is a page, which claims the focus along with the address bar.
    # And LibreOffice's formula bar keeps it after the sheet has taken it back.
    focused.sort(key=lambda seen: (seen.role != "document_web", is_sheet(seen)))
    if app.toolkit is Toolkit.CHROMIUM and len(focused) > 1 and (own := await _browsers_field(view, focused)):
        return own
    path = await path_to(view, focused[-1].node) if focused else []
    if path and app.toolkit is Toolkit.OFFICE:
        app.last_focused = path[-1].node
    return await _into_list(view, path)


async def _browsers_field(view: View, focused: list[Seen]) -> list[Seen]:
    """The address bar or the find bar, which claims the focus only when it has the keys."""
    for seen in focused:
        path = await path_to(view, seen.node) if seen.role == "entry" else []
        if path and all(above.role != "document_web" for above in path):
            return path
    return []


async def _into_list(view: View, path: list[Seen]) -> list[Seen]:
    if path and path[-1].role in (*LISTS, "page_tab_list") and (row := await _current_row(view, path)):
        return await path_to(view, row) or path
    return path


async def _in_menu_window(view: View, wayland: bool) -> list[Seen]:
    for frame in reversed(await frames_of(view.app, wayland)):
        if frame.may_be_popup and frame.seen.node != view.root.node:
            for popup in reversed(await open_popups(frame.seen, view.placement)):
                return await _in_popup(view, popup.holder)
    return []


async def _in_popup(view: View, holder: Seen) -> list[Seen]:
    """The highlighted item, or the menu itself if there is none."""
    current = holder
    if view.app.toolkit is not Toolkit.GTK4:
        found = await Search(view.placement, frozenset(_ITEMS)).under(holder, EVERYWHERE)
        lit = [seen for seen in found if seen.has(Is.FOCUSED)] or [
            seen
            for seen in found
            if seen.has(Is.SELECTED) and (seen.has(Is.SELECTABLE) or seen.role != "menu")
        ]
        current = lit[-1] if lit else holder
    if current is holder:
        focused = await Search(view.placement, states=Is.FOCUSED).under(holder, EVERYWHERE)
        current = focused[-1] if focused else holder
    return await path_to(view, current.node)


async def _current_row(view: View, path: list[Seen]) -> Node | None:
    table, clip = path[-1], clip_for(view, path)
    if is_sheet(table):
        return await sheets.focused_cell(table, view.placement, clip)
    rows = await children_of(table, view.placement, clip)
    for state in (Is.FOCUSED, Is.SELECTED):
        for row in rows:
            if row.has(state):
                return row.node
    return None
