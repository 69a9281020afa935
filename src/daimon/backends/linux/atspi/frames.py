"""Which accessible frame a window is, and how its coordinates map to the desktop's."""

from __future__ import annotations

import asyncio
import time
from dataclasses import dataclass, replace

from daimon.backends.linux.atspi.application import Application, Node, ask_each
from daimon.backends.linux.atspi.node_info import NodeInfo, Placement, WindowContext, hull, read_info
from daimon.backends.linux.atspi.protocol import CHILDREN, NAME, WINDOW, Is
from daimon.backends.linux.atspi.roles import POPUP_FRAMES
from daimon.backends.linux.atspi.toolkits.default import Toolkit
from daimon.model.errors import Failed
from daimon.model.geometry import Point, Rect
from daimon.model.windows import Window

_WIDEST_SHADOW = 140
"""Both sides together."""
_DEEPEST_WRAPPER = 4
_WIDEST_BORDER = 8
"""What a toolkit draws around a window in place of a shadow."""


@dataclass(frozen=True, slots=True)
class Frame:
    info: NodeInfo
    """Placed in the application's own coordinates."""
    title: str
    children: list[Node]

    @property
    def may_be_popup(self) -> bool:
        nameless = not self.title and self.info.toolkit.popups_may_be_untitled_frames
        return bool(self.children) and (self.info.role in POPUP_FRAMES or nameless)


async def frames_of(app: Application, wayland: bool) -> list[Frame]:
    """The showing top-level nodes.

    A snapshot asks for all of an application's windows at once. They share a listing that began after they
    asked, or the requests would grow with the square of their number.
    """
    asked = time.monotonic_ns()
    turn: asyncio.Lock = app.recall("listing") or asyncio.Lock()
    app.remember("listing", turn)
    async with turn:
        listed: tuple[int, list[Frame]] | None = app.recall("listed")
        if listed is None or listed[0] <= asked:
            listed = time.monotonic_ns(), await _list_frames(app, wayland)
            app.remember("listed", listed)
        return [*listed[1]]


async def _list_frames(app: Application, wayland: bool) -> list[Frame]:
    placement = Placement(app.toolkit.origin)

    async def read(nodes: list[Node]) -> list[Frame]:
        found, details = await asyncio.gather(read_info(nodes, placement), ask_each(nodes, NAME, CHILDREN))
        by_node = dict(zip(nodes, details, strict=True))
        return [
            Frame(info, by_node[info.node][0] or "", app.nodes(by_node[info.node][1]))
            for info in found
            if info.box and info.has(Is.SHOWING | Is.VISIBLE)
        ]

    # They are nearly always the same as last time, which saves a round trip.
    expected = app.recall("frames") or []
    nodes, frames = await asyncio.gather(app.root.follow_all(CHILDREN), read(expected))
    if nodes == expected:
        return frames
    app.remember("frames", nodes)
    return await read(nodes)


async def context_of(
    window: Window, frames: list[Frame], wayland: bool, strict: bool = False
) -> WindowContext | None:
    """With `strict`, both title and geometry must fit; otherwise either will do."""
    ranked = []
    for frame in frames:
        titled = bool(window.title) and frame.title.startswith(window.title)
        error = _misfit(window, frame.info, wayland)
        fits = error <= _WIDEST_SHADOW
        if (titled and fits) if strict else (titled or fits):
            inactive = frame.info.has(Is.ACTIVE) != window.active
            ranked.append(((not fits, not titled, error, frame.title != window.title, inactive), frame))
    ranked.sort(key=lambda pair: pair[0])
    if not ranked:
        return None
    if len(ranked) > 1 and ranked[0][0] == ranked[1][0]:
        raise Failed("The application has two windows that can't be told apart. Bring one to the front.")
    (misfits, untitled, *_), frame = ranked[0]
    app = frame.info.node.app
    # A window that has just been maximised is no reason to think that it is scaled.
    last: Placement | None = app.recall("placement")
    scale = last.scale if misfits and last else _scale(window, frame.info)
    placement, lasting = await _placement(window, frame, scale, wayland)
    root = replace(frame.info, box=window.bounds, state=frame.info.state | Is.SHOWING)
    if not frame.children:
        return None
    context = WindowContext(window, root, placement)
    if lasting and not misfits and not (untitled and len(frames) > 1):
        app.remember(("context", window), context)
    return context


def is_relative(app: Application, wayland: bool) -> bool:
    return wayland or app.toolkit.origin == WINDOW


def _scale(window: Window, info: NodeInfo) -> float:
    """A toolkit that scales itself on X11 counts in larger units than the desktop."""
    assert info.box
    return info.toolkit.scale(window.content.width / info.box.width, window.content.height / info.box.height)


def _misfit(window: Window, info: NodeInfo, wayland: bool) -> int:
    assert info.box
    scale = _scale(window, info)
    box = Placement(scale=scale).to_global(info.box)
    placed = not is_relative(info.node.app, wayland)

    def error(rect: Rect) -> int:
        size = max(abs(box.width - rect.width), abs(box.height - rect.height))
        # A shadow surrounds its window, so the centres stay close.
        apart = max(abs(box.centre.x - rect.centre.x), abs(box.centre.y - rect.centre.y))
        return round((size + 4 * apart * placed) / scale)

    return min(error(window.content), error(window.bounds))


async def _placement(window: Window, frame: Frame, scale: float, wayland: bool) -> tuple[Placement, bool]:
    """And whether it holds for as long as the window stays as it is."""
    app, content = frame.info.node.app, window.content
    page_scale = await app.toolkit.page_scale(frame, scale, wayland)
    placement = Placement(
        app.toolkit.origin, scale=scale, page_scale=None if page_scale == scale else page_scale
    )
    app.remember("placement", placement)
    lasting = page_scale is not None
    if is_relative(app, wayland):
        assert frame.info.box
        inner = placement.to_global(frame.info.box)
        if inner.width > content.width and app.toolkit.counts_shadow:
            inner = await _within_shadow(frame, placement, inner, content.width)
        lasting &= inner[2:] == content[2:]
        left, top = _margins(app.toolkit, content.width - inner.width, content.height - inner.height, scale)
        placement = replace(placement, shift=Point(content.x + left - inner.x, content.y + top - inner.y))
    if (inset := await app.toolkit.inset(frame)) is not None:
        return replace(placement, inset=inset), False
    return placement, lasting


async def _within_shadow(frame: Frame, placement: Placement, whole: Rect, width: int) -> Rect:
    """GTK 3 and Chromium count their shadow in, and that is deeper below than above."""
    nodes = frame.children
    for _ in range(_DEEPEST_WRAPPER):
        level = await read_info(nodes, placement, exact=True)
        wrappers = [info for info in level if info.box and info.box.width > width]
        drawn = hull([info for info in level if info not in wrappers])
        if drawn and 0 <= width - drawn.width <= 2 * _WIDEST_BORDER * placement.scale:
            return drawn
        nodes = [child for info in wrappers for child in await info.node.follow_all(CHILDREN)]
    return whole


def _margins(toolkit: Toolkit, wider: int, taller: int, scale: float) -> tuple[int, int]:
    """Where the described part begins in a window that is so much larger."""
    left, top = wider // 2, taller // 2
    if left < 0 and toolkit.centres_overhang:
        return left, top
    border = min(left, top)
    if not 0 < border <= _WIDEST_BORDER * scale:
        # A resize that it has yet to lay out, which leaves the corner in place.
        return 0, 0
    return border, taller - border if toolkit.draws_title_bar else border
