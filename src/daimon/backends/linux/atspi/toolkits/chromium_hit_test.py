"""Chromium's hit test in a page.

Each request goes on to the renderer, but is answered at once: with the renderer's last reply if that node's
box holds the point, and else with a guess by boxes, which knows nothing of stacking. Nothing announces a
reply. But a point outside the page hits the document, whose box holds every point. So once the answer is the
document, the next different answer is the renderer's.

No reply comes at all over some of a control's text, such as an inline block in a tab. That is told from a hit
on the document by first getting the control itself as the last reply, and seeing whether it stays.
"""

from __future__ import annotations

import asyncio
import contextlib
import math
import time
from collections.abc import AsyncIterator, Iterator

from daimon.backends.linux.atspi.application import Node
from daimon.backends.linux.atspi.node_info import Placement, read_info
from daimon.backends.linux.atspi.protocol import SCREEN, Call, Is, common, matches
from daimon.model.geometry import Point

_OUTSIDE = common("Component.GetAccessibleAtPoint", "iiu", -1_000_000, -1_000_000, SCREEN)
_BLANK_SECONDS, _BUSY_SECONDS = 0.2, 0.6
"""Where the document itself is hit, the answer never changes, and only time tells."""
_PROMPT_SECONDS = 0.1
_FIRST_PAUSE, _LONGEST_PAUSE = 0.0005, 0.06
_FOLLOW_UPS = 0.02, 0.05, 0.12, 0.3, 0.7
_INSET = 2


async def node_at(document: Node, placement: Placement, point: Point, controls: frozenset[str]) -> Node:
    with _followed_up(document):
        return await _node_at(document, placement, point, controls)


async def _node_at(document: Node, placement: Placement, point: Point, controls: frozenset[str]) -> Node:
    app, hit_test, began = document.app, placement.in_page().hit_test(point), time.monotonic()
    # By the boxes, something may be there.
    patience = _BUSY_SECONDS if await _forget(document, hit_test) else _BLANK_SECONDS
    hit = await _other_than(document, document, hit_test, _PROMPT_SECONDS)
    if hit := hit or await _unreported(document, placement, point, controls):
        app.remember("last hit", hit_test if hit != document else None)
        return hit
    await _forget(document, hit_test)
    left = max(began + patience - time.monotonic(), _PROMPT_SECONDS)
    if hit := await _other_than(document, document, hit_test, left):
        return hit
    if elsewhere := app.recall("last hit"):
        await document.get(elsewhere)  # so that the next test begins with a guess, not with this reply
    return document


async def repeat(document: Node) -> None:
    """A renderer sends the changes to its tree every 0.15 s, but at once if it is asked for a hit test."""
    with _followed_up(document):
        await document.get(_last_test(document))


def _last_test(document: Node) -> Call:
    return document.app.recall("last hit") or _OUTSIDE


@contextlib.contextmanager
def _followed_up(document: Node) -> Iterator[None]:
    """Changes that a hit test meets while earlier ones are on their way stay unsent until the next test."""
    app, loop = document.app, asyncio.get_running_loop()

    def again() -> None:
        if app.silence < _PROMPT_SECONDS:
            app.ask([(document.path, _last_test(document))])

    for timer in app.recall("follow-ups") or ():
        timer.cancel()
    try:
        yield
    finally:
        app.remember("follow-ups", [loop.call_later(delay, again) for delay in _FOLLOW_UPS])


async def _forget(document: Node, hit_test: Call) -> bool:
    """Makes the document the last reply. Whether the answer was anything else before."""
    tries = 0
    async for _ in _attempts(math.inf):  # a page that is stuck runs into the port's own deadline
        if tries and tries % 2 == 0:
            # The reply from a frame takes a longer way, and would always be the last.
            await document.get(_OUTSIDE)
        elif document.app.node((await document.ask(hit_test, _OUTSIDE))[0]) in (document, None):
            break
        tries += 1
    return tries > 0


async def _other_than(known: Node, document: Node, hit_test: Call, seconds: float) -> Node | None:
    async for _ in _attempts(seconds):
        if (hit := await document.follow(hit_test)) and hit != known:
            return hit
    return None


async def _unreported(
    document: Node, placement: Placement, point: Point, roles: frozenset[str]
) -> Node | None:
    """None unless the point is in the box of a control that can be hit at its edge."""
    controls = await read_info(await document.follow_all(matches(roles, Is.SHOWING)), placement)
    control = next((each for each in reversed(controls) if each.box and each.box.contains(point)), None)
    if control is None or (box := control.box) is None:
        return None
    test = placement.in_page().hit_test
    for edge in (Point(point.x, box.y + _INSET), Point(box.x + _INSET, point.y)):
        await _forget(document, test(edge))
        if await _other_than(document, document, test(edge), _PROMPT_SECONDS) == control.node:
            return await _other_than(control.node, document, test(point), _BLANK_SECONDS) or control.node
    return None


async def _attempts(seconds: float) -> AsyncIterator[None]:
    """The last begins after the time is up, however long this process was kept waiting."""
    deadline, pause = time.monotonic() + seconds, _FIRST_PAUSE
    while time.monotonic() < deadline:
        yield
        await asyncio.sleep(pause)
        pause = min(pause * 1.5, _LONGEST_PAUSE)
    yield
