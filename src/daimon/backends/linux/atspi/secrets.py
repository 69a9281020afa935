"""Where the password fields are."""

from __future__ import annotations

import asyncio
import time
from dataclasses import dataclass

from daimon.backends.linux.atspi import text
from daimon.backends.linux.atspi.application import Node, Toolkit, ask_each
from daimon.backends.linux.atspi.lineage import clip_for, path_to, shows
from daimon.backends.linux.atspi.popups import EVERYWHERE
from daimon.backends.linux.atspi.protocol import CHILDREN, ROLE, Is
from daimon.backends.linux.atspi.search import UNSEARCHABLE, Search
from daimon.backends.linux.atspi.view import Placement, View, role_name
from daimon.model.geometry import Rect

_PASSWORD = "password_text"
_ENTRIES = frozenset({_PASSWORD, "text", "entry"})
_WITHOUT_ENTRIES = {
    "label",
    "image",
    "scroll_bar",
    "slider",
    "separator",
    "check_box",
    "menu_item",
    "page_tab",
}
_DEEPEST = 100


@dataclass(frozen=True, slots=True)
class _Survey:
    layout: int
    entries: asyncio.Task[list[Node]]


async def password_boxes(view: View, events_since: float) -> list[Rect]:
    if view.app.toolkit not in UNSEARCHABLE:
        search = Search(view.placement, frozenset({_PASSWORD}), into_long_lists=False)
        found = await search.under(view.root, view.window.bounds)
        return [box for seen in found if seen.box and (box := seen.box.overlap(view.window.bounds))]
    entries = await _entries(view, events_since)
    # No event tells that an entry has become masked.
    roles = [role_name(role) for (role,) in await ask_each(entries, ROLE)]
    boxes = await asyncio.gather(*(_box(view, *entry) for entry in zip(entries, roles, strict=True)))
    return [box for box in boxes if box]


async def _box(view: View, node: Node, role: str) -> Rect | None:
    if role != _PASSWORD and not (view.app.toolkit is Toolkit.GTK4 and await text.is_masked(node)):
        return None
    path = await path_to(view, node)
    if not path or not path[-1].box or not await shows(view, path):
        return None
    return path[-1].box.overlap(clip_for(view, path))


async def _entries(view: View, events_since: float) -> list[Node]:
    """These toolkits can only be walked, so the walk is kept until an event says that something appeared."""
    app, key = view.app, ("entries", view.root.node)
    await app.catch_up()
    survey: _Survey | None = app.recall(key)
    if survey is None or survey.layout != app.layout:
        if survey:
            survey.entries.cancel()
        # It goes on if the snapshot can't wait, and serves the next one.
        walk = _all_entries([view.root.node]) if app.toolkit is Toolkit.GTK4 else _showing_entries(view)
        survey = _Survey(app.layout, asyncio.create_task(walk))
        # Qt takes a moment to learn that its events are wanted.
        heard = app.toolkit is Toolkit.GTK4 or time.monotonic() > events_since + 0.5
        app.remember(key, survey if heard else None)
    await asyncio.wait([survey.entries])
    return await _entries(view, events_since) if survey.entries.cancelled() else survey.entries.result()


async def _showing_entries(view: View) -> list[Node]:
    search = Search(Placement(view.placement.origin), _ENTRIES, Is.SHOWING, into_long_lists=False)
    return [seen.node for seen in await search.under(view.root, EVERYWHERE)]


async def _all_entries(level: list[Node]) -> list[Node]:
    """Those on hidden pages too, as GTK 4 turns a page without an event."""
    found = []
    for _ in range(_DEEPEST):
        if not level:
            break
        answers = await ask_each(level, ROLE, CHILDREN)
        below = []
        for node, (role, children) in zip(level, answers, strict=True):
            if role_name(role) in _ENTRIES:
                found.append(node)
            elif role_name(role) not in _WITHOUT_ENTRIES:
                below += node.app.nodes(children)
        level = below
    return found
