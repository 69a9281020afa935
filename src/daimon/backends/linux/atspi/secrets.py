"""Where the password fields are."""

from __future__ import annotations

import asyncio
import time
from dataclasses import dataclass, replace

from daimon.backends.linux.atspi import text
from daimon.backends.linux.atspi.application import Node, Toolkit, ask_each
from daimon.backends.linux.atspi.lineage import clip_for, lineage_of, path_to, shows
from daimon.backends.linux.atspi.protocol import CHILDREN, ROLE, Is
from daimon.backends.linux.atspi.search import UNSEARCHABLE, Search
from daimon.backends.linux.atspi.view import EVERYWHERE, Placement, Seen, View, role_name
from daimon.model.elements import Wanted
from daimon.model.geometry import Rect

_PASSWORD, _TAB = "password_text", "page_tab"
_ENTRIES = frozenset({_PASSWORD, _TAB, "text", "entry"})
_WITHOUT_ENTRIES = {
    "label",
    "image",
    "scroll_bar",
    "slider",
    "separator",
    "check_box",
    "menu_item",
}
_DEEPEST = 100


@dataclass(frozen=True, slots=True)
class _Survey:
    layout: int
    entries: asyncio.Task[list[Node]]


async def secret_boxes(view: View, tabs: Wanted | None, events_since: float) -> list[Rect]:
    """Of the password fields, and of the tabs that are wanted."""
    if view.app.toolkit in UNSEARCHABLE:
        nodes = await _entries(view, events_since)
        # No event tells that an entry has become masked.
        roles = [role_name(role) for (role,) in await ask_each(nodes, ROLE)]
        looks = (
            _if_showing(view, node, role)
            for node, role in zip(nodes, roles, strict=True)
            if role != _TAB or tabs
        )
        found = [seen for seen in await asyncio.gather(*looks) if seen]
    else:
        wanted = frozenset({_PASSWORD, _TAB} if tabs else {_PASSWORD})
        found = await Search(view.placement, wanted, into_long_lists=False).under(
            view.root, view.window.bounds
        )
    secret = [seen for seen in found if seen.role != _TAB]
    if tabs:
        showing = [seen for seen in found if seen.role == _TAB]
        lineages = await asyncio.gather(*(lineage_of(view, [seen]) for seen in showing))
        secret += [seen for seen, (tab,) in zip(showing, lineages, strict=True) if tabs(tab)]
    return [box for seen in secret if seen.box and (box := seen.box.overlap(view.window.bounds))]


async def _if_showing(view: View, node: Node, role: str) -> Seen | None:
    if role not in (_PASSWORD, _TAB) and not (
        view.app.toolkit is Toolkit.GTK4 and await text.is_masked(node)
    ):
        return None
    path = await path_to(view, node)
    if not path or not path[-1].box or not await shows(view, path):
        return None
    return replace(path[-1], box=path[-1].box.overlap(clip_for(view, path)))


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
