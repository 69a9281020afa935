"""Where the password fields are."""

from __future__ import annotations

import asyncio
import time
from dataclasses import dataclass, replace
from functools import partial

from daimon.backends.linux.atspi import skeleton, text
from daimon.backends.linux.atspi.application import Node, Toolkit, ask_each
from daimon.backends.linux.atspi.lineage import clip_for, lineage_of, path_to, shows
from daimon.backends.linux.atspi.protocol import NAME, ROLE, Is
from daimon.backends.linux.atspi.roles import ROLES
from daimon.backends.linux.atspi.search import UNSEARCHABLE, Search
from daimon.backends.linux.atspi.view import EVERYWHERE, Placement, Seen, View, role_name
from daimon.model.elements import Element, Role, Wanted
from daimon.model.geometry import Rect

SOUGHT_ROLES = frozenset({Role.TAB, Role.DOCUMENT})
"""What can be wanted without reading the whole tree."""
_PASSWORD = "password_text"
_TITLED = frozenset(native for native, role in ROLES.items() if role in SOUGHT_ROLES)
_ENTRIES = frozenset({_PASSWORD, *_TITLED, "text", "entry"})


@dataclass(frozen=True, slots=True)
class _Survey:
    layout: int
    entries: asyncio.Task[list[Node]]


async def secret_boxes(view: View, wanted: Wanted | None, events_since: float) -> list[Rect]:
    """Of the password fields, and of the tabs and documents that are wanted."""
    # Firefox suggests pages in a list, where Chromium has a document.
    titled = _TITLED | {"list_box"} if view.app.toolkit is Toolkit.GECKO else _TITLED
    if view.app.toolkit in UNSEARCHABLE:
        roles = await (
            _qt_entries(view, events_since) if view.app.toolkit is Toolkit.QT else _gtk4_entries(view)
        )
        looks = (
            _if_showing(view, node, role) for node, role in roles.items() if role not in _TITLED or wanted
        )
        found = [seen for seen in await asyncio.gather(*looks) if seen]
    else:
        sought = frozenset({_PASSWORD, *(titled if wanted else ())})
        sift = partial(_suspects, wanted) if wanted else None
        search = Search(view.placement, sought, into_long_lists=False, sift=sift)
        found = await search.under(view.root, view.window.bounds)
    secret = [seen for seen in found if seen.role not in titled]
    if wanted:
        showing = [seen for seen in found if seen.role in titled]
        lineages = await asyncio.gather(*(lineage_of(view, [seen]) for seen in showing))
        secret += [seen for seen, (element,) in zip(showing, lineages, strict=True) if wanted(element)]
    return [box for seen in secret if seen.box and (box := seen.box.overlap(view.window.bounds))]


async def _suspects(wanted: Wanted, nodes: list[Node]) -> list[Node]:
    """Without the tabs and documents that their own name clears."""

    def is_suspect(node: Node, native: str, name: str | None) -> bool:
        return native not in _TITLED or not name or wanted(Element(node, ROLES[native], native, name))

    answers = zip(nodes, await ask_each(nodes, ROLE, NAME), strict=True)
    return [node for node, (role, name) in answers if is_suspect(node, role_name(role), name)]


async def _if_showing(view: View, node: Node, role: str) -> Seen | None:
    if role not in (_PASSWORD, *_TITLED) and not (
        view.app.toolkit is Toolkit.GTK4 and await text.is_masked(node)
    ):
        return None
    path = await path_to(view, node)
    if not path or not path[-1].box or not await shows(view, path):
        return None
    return replace(path[-1], box=path[-1].box.overlap(clip_for(view, path)))


async def _gtk4_entries(view: View) -> dict[Node, str]:
    return {node: kind for node, kind in (await skeleton.survey(view.root.node)).items() if kind in _ENTRIES}


async def _qt_entries(view: View, events_since: float) -> dict[Node, str]:
    """Qt can only be walked, so the walk is kept until an event says that something appeared."""
    app, key = view.app, ("entries", view.root.node)
    await app.catch_up()
    survey: _Survey | None = app.recall(key)
    if survey is None or survey.layout != app.layout:
        # It goes on if the snapshot can't wait, and serves the next one.
        survey = _Survey(app.layout, asyncio.create_task(_showing_entries(view)))
        # Qt takes a moment to learn that its events are wanted.
        app.remember(key, survey if time.monotonic() > events_since + 0.5 else None)
    nodes = await asyncio.shield(survey.entries)
    # No event tells that an entry has become masked.
    return {node: role_name(role) for node, (role,) in zip(nodes, await ask_each(nodes, ROLE), strict=True)}


async def _showing_entries(view: View) -> list[Node]:
    search = Search(Placement(view.placement.origin), _ENTRIES, Is.SHOWING, into_long_lists=False)
    return [seen.node for seen in await search.under(view.root, EVERYWHERE)]
