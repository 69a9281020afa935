"""Whether a browser's page is being left, and whether it has answered the last input."""

from __future__ import annotations

import asyncio
import math
import time

from daimon.backends.linux.atspi import text
from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.lineage import ancestry
from daimon.backends.linux.atspi.node_info import WindowContext, role_name, state_bits
from daimon.backends.linux.atspi.protocol import CHILD_COUNT, LENGTH, RELATIONS, ROLE, STATE, Is, Relation
from daimon.model.changes import PageActivity

_LATEST = 12
_NOTICES = frozenset({"static", "label", "section", "paragraph", "status_bar", "notification"})
_LONGEST_NOTICE = 40


async def page_activity(context: WindowContext, since: float) -> PageActivity | None:
    app, frame = context.app, context.root.node
    if not app.toolkit.shows_pages:
        return None
    relations, _ = await asyncio.gather(frame.get(RELATIONS), app.catch_up())
    pages = [page for kind, found in relations or () if kind == Relation.EMBEDS for page in app.nodes(found)]
    if not pages:
        return None
    page = pages[0]
    known, came = app.recall(("page", frame)) or (None, 0.0)
    came = came if known == page else time.monotonic()
    app.remember(("page", frame), (page, came))
    (words, children), _ = await asyncio.gather(page.ask(STATE, CHILD_COUNT), app.toolkit.hurry(page))
    busy, is_drawn = bool(state_bits(words) & Is.BUSY), bool(state_bits(words) & Is.SHOWING and children)
    recent = {node: when for node, when in app.recent.changed.items() if when > since}
    own = await _on_page(page, list(recent))
    focused, when = app.recent.focused or (None, 0.0)
    return PageActivity(
        page,
        came,
        loading=busy or await app.toolkit.is_fetching(frame),
        changed=max(came, *(recent[node] for node in own), 0),
        focused=focused if when > since else None,
        working=not is_drawn or await _shows_work([node for node in own if node != page]),
        computed=await _computed(page) if since < math.inf else 0,
    )


async def _computed(page: Node) -> float:
    """A script that ran at the last look may have ended only just before this one."""
    was_computing, until = page.app.recall(("computed", page)) or (False, 0.0)
    is_computing = await page.app.toolkit.is_computing(page)
    until = time.monotonic() if is_computing or was_computing else until
    page.app.remember(("computed", page), (is_computing, until))
    return until


async def _on_page(page: Node, nodes: list[Node]) -> list[Node]:
    """Some of the latest. The browser's own bars change at every click."""
    for end in range(len(nodes), 0, -_LATEST):
        some = nodes[max(end - _LATEST, 0) : end]
        lines = await asyncio.gather(*(_ancestry_in(page, node) for node in some))
        if own := [node for node, line in zip(some, lines, strict=True) if page in line]:
            return own
    return []


async def _ancestry_in(page: Node, node: Node) -> list[Node]:
    """One that was found on the page before is not asked again: it has changed the page, even by going."""
    known: list[Node] = node.app.recall(("ancestry", node)) or []
    return known if page in known else await ancestry(node)


async def _shows_work(nodes: list[Node]) -> bool:
    """A busy region, a progress bar, or a few words that trail off, as "Loading…" does in any language."""
    for node, (words, number, length) in zip(nodes, await ask_each(nodes, STATE, ROLE, LENGTH), strict=True):
        state, role = state_bits(words), role_name(number)
        if state & Is.SHOWING and (state & Is.BUSY or role == "progress_bar"):
            return True
        is_notice = state & Is.SHOWING and role in _NOTICES and 0 < (length or 0) <= _LONGEST_NOTICE
        if is_notice and (await text.raw(node, 0, length, length)).rstrip().endswith(("…", "...")):
            return True
    return False
