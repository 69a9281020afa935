"""Chromium's hit test in a page.

Each request goes on to the renderer, but is answered at once: with the renderer's last reply if that node's
box holds the point, and else with a guess by boxes, which knows nothing of stacking. Nothing announces a
reply. But a point outside the page hits the document, whose box holds every point. So once the answer is the
document, the next different answer is the renderer's.
"""

from __future__ import annotations

import asyncio
import math
import time
from collections.abc import AsyncIterator

from daimon.backends.linux.atspi.application import Node
from daimon.backends.linux.atspi.protocol import SCREEN, Call, common

_OUTSIDE = common("Component.GetAccessibleAtPoint", "iiu", -1_000_000, -1_000_000, SCREEN)
_BLANK_SECONDS, _BUSY_SECONDS = 0.2, 0.6
"""Where the document itself is hit, the answer never changes, and only time tells."""
_FIRST_PAUSE, _LONGEST_PAUSE = 0.0005, 0.06


async def node_at(document: Node, hit_test: Call) -> Node:
    app, patience = document.app, _BLANK_SECONDS
    async for _ in _attempts(math.inf):  # a page that is stuck runs into the port's own deadline
        answer, _outside = await document.ask(hit_test, _OUTSIDE)
        if app.node(answer) in (document, None):
            break
        patience = _BUSY_SECONDS  # by the boxes, something is there
    async for _ in _attempts(patience):
        if (hit := await document.follow(hit_test)) and hit != document:
            app.remember("last hit", hit_test)
            return hit
    if elsewhere := app.recall("last hit"):
        await document.get(elsewhere)  # so that the next test begins with a guess, not with this reply
    return document


async def _attempts(seconds: float) -> AsyncIterator[None]:
    """The last begins after the time is up, however long this process was kept waiting."""
    deadline, pause = time.monotonic() + seconds, _FIRST_PAUSE
    while time.monotonic() < deadline:
        yield
        await asyncio.sleep(pause)
        pause = min(pause * 1.5, _LONGEST_PAUSE)
    yield
