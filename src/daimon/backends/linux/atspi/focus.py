"""Where keys go."""

from __future__ import annotations

from daimon.backends.linux.atspi import sheets
from daimon.backends.linux.atspi.application import Toolkit
from daimon.backends.linux.atspi.children import LISTS, children_of, is_sheet
from daimon.backends.linux.atspi.lineage import clip_for, path_to
from daimon.backends.linux.atspi.popups import EVERYWHERE, open_popups
from daimon.backends.linux.atspi.protocol import Is
from daimon.backends.linux.atspi.search import Search
from daimon.backends.linux.atspi.view import Seen, View

_ITEMS = ("menu", "menu_item", "check_menu_item", "radio_menu_item", "list_item", "table_cell")
_HAND_ON = LISTS | {"document_web", "document_text", "document_spreadsheet", "table_cell", "combo_box"}
"""What may keep the focused state while keys go to something else."""


async def focus_path(view: View) -> list[Seen]:
    if view.popup:
        return await _in_popup(view, view.root)
    app, key = view.app, ("focus", view.root.node)
    if last := app.recall(key):
        path = await path_to(view, last)
        if path and path[-1].has(Is.FOCUSED) and path[-1].has(Is.SHOWING):
            return path
    focused = await Search(view.placement, states=Is.FOCUSED, into_long_lists=False).under(
        view.root, view.window.bounds
    )
    if not focused or focused[-1].role == "combo_box" or app.toolkit is Toolkit.OFFICE:
        for popup in reversed(await open_popups(view.root, view.placement)):
            return await _in_popup(view, popup.holder)
    if not focused:
        return []
    path = await path_to(view, focused[-1].node)
    app.remember(key, None if focused[-1].role in _HAND_ON else focused[-1].node)
    if path and path[-1].role in LISTS:
        row = await _current_row(view, path)
        return await path_to(view, row.node) or path if row else path
    return path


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


async def _current_row(view: View, path: list[Seen]) -> Seen | None:
    table, clip = path[-1], clip_for(view, path)
    if is_sheet(table):
        cell = await sheets.focused_cell(table, view.placement, clip)
        return Seen(cell, "table_cell", 0, None) if cell else None
    rows = await children_of(table, view.placement, clip)
    for state in (Is.FOCUSED, Is.SELECTED):
        for row in rows:
            if row.has(state):
                return row
    return None
