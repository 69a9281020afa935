"""Which accessible frame a window is, and how its coordinates map to the desktop's."""

from __future__ import annotations

import asyncio
import time
from dataclasses import dataclass, replace

from daimon.backends.linux.atspi.application import Application, Node, Toolkit, ask_each
from daimon.backends.linux.atspi.protocol import CHILDREN, EXTENTS, NAME, ROLE, SCREEN, WINDOW, Is
from daimon.backends.linux.atspi.view import Placement, Seen, View, glance, hull, role_name
from daimon.model.errors import Failed
from daimon.model.geometry import Point, Rect
from daimon.model.windows import Window

POPUP_FRAMES = ("window", "tool_tip", "popup_menu", "menu")
_WIDEST_SHADOW = 140
"""Both sides together."""
_DEEPEST_WRAPPER = 4
_WIDEST_BORDER = 8
"""What a toolkit draws around a window in place of a shadow."""


@dataclass(frozen=True, slots=True)
class Frame:
    seen: Seen
    """Placed in the application's own coordinates."""
    title: str
    children: list[Node]

    @property
    def may_be_popup(self) -> bool:
        nameless = not self.title and self.seen.node.app.toolkit is not Toolkit.GTK3
        return bool(self.children) and (self.seen.role in POPUP_FRAMES or nameless)


def origin_for(app: Application) -> int:
    """The others answer SCREEN on Wayland too, from a corner of their own. Qt 5 miscounts WINDOW."""
    return WINDOW if app.toolkit is Toolkit.GTK4 else SCREEN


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
    placement = Placement(origin_for(app))

    async def read(nodes: list[Node]) -> list[Frame]:
        found, details = await asyncio.gather(glance(nodes, placement), ask_each(nodes, NAME, CHILDREN))
        by_node = dict(zip(nodes, details, strict=True))
        return [
            Frame(seen, by_node[seen.node][0] or "", app.nodes(by_node[seen.node][1]))
            for seen in found
            if seen.box and seen.has(Is.SHOWING | Is.VISIBLE)
        ]

    # They are nearly always the same as last time, which saves a round trip.
    expected = app.recall("frames") or []
    nodes, frames = await asyncio.gather(app.root.follow_all(CHILDREN), read(expected))
    if nodes == expected:
        return frames
    app.remember("frames", nodes)
    return await read(nodes)


async def view_of(window: Window, frames: list[Frame], wayland: bool, strict: bool = False) -> View | None:
    """With `strict`, both title and geometry must fit; otherwise either will do."""
    ranked = []
    for frame in frames:
        titled = bool(window.title) and frame.title.startswith(window.title)
        error = _misfit(window, frame.seen, wayland)
        fits = error <= _WIDEST_SHADOW
        if (titled and fits) if strict else (titled or fits):
            inactive = frame.seen.has(Is.ACTIVE) != window.active
            ranked.append(((not fits, not titled, error, frame.title != window.title, inactive), frame))
    ranked.sort(key=lambda pair: pair[0])
    if not ranked:
        return None
    if len(ranked) > 1 and ranked[0][0] == ranked[1][0]:
        raise Failed("The application has two windows that can't be told apart. Bring one to the front.")
    (misfits, untitled, *_), frame = ranked[0]
    app = frame.seen.node.app
    # A window that has just been maximised is no reason to think that it is scaled.
    scale = (misfits and app.recall("scale")) or _scale(window, frame.seen)
    app.remember("scale", scale)
    placement, lasting = await _placement(window, frame, scale, wayland)
    root = replace(frame.seen, box=window.bounds, state=frame.seen.state | Is.SHOWING)
    if not frame.children:
        return None
    view = View(window, root, placement)
    if lasting and not misfits and not (untitled and len(frames) > 1):
        app.remember(("view", window), view)
    return view


def is_relative(app: Application, wayland: bool) -> bool:
    return wayland or app.toolkit is Toolkit.GTK4


def _scale(window: Window, seen: Seen) -> float:
    """A toolkit that scales itself on X11 counts in larger units than the desktop."""
    assert seen.box
    ratio = window.content.width / seen.box.width
    if ratio < 1.2 or window.content.height / seen.box.height < 1.2:
        return 1
    if seen.node.app.toolkit in (Toolkit.QT, Toolkit.CHROMIUM):
        return round(ratio * 20) / 20
    return max(round(ratio), 2)


def _misfit(window: Window, seen: Seen, wayland: bool) -> int:
    assert seen.box
    scale = _scale(window, seen)
    box = Placement(scale=scale).to_global(seen.box)
    placed = not is_relative(seen.node.app, wayland)

    def error(rect: Rect) -> int:
        size = max(abs(box.width - rect.width), abs(box.height - rect.height))
        # A shadow surrounds its window, so the centres stay close.
        apart = max(abs(box.centre.x - rect.centre.x), abs(box.centre.y - rect.centre.y))
        return round((size + 4 * apart * placed) / scale)

    return min(error(window.content), error(window.bounds))


async def _placement(window: Window, frame: Frame, scale: float, wayland: bool) -> tuple[Placement, bool]:
    """And whether it holds for as long as the window stays as it is."""
    app, content = frame.seen.node.app, window.content
    placement = Placement(origin_for(app), scale=scale)
    lasting = True
    if is_relative(app, wayland):
        assert frame.seen.box
        inner = placement.to_global(frame.seen.box)
        if inner.width > content.width and app.toolkit not in (Toolkit.GTK4, Toolkit.QT):
            inner = await _within_shadow(frame, placement, inner, content.width)
        lasting = inner[2:] == content[2:]
        left, top = _margins(app.toolkit, content.width - inner.width, content.height - inner.height, scale)
        placement = replace(placement, shift=Point(content.x + left - inner.x, content.y + top - inner.y))
    if app.toolkit is Toolkit.OFFICE:
        return replace(placement, inset=await _office_inset(frame)), False
    return placement, lasting


async def _within_shadow(frame: Frame, placement: Placement, whole: Rect, width: int) -> Rect:
    """GTK 3 and Chromium count their shadow in, and that is deeper below than above."""
    nodes = frame.children
    for _ in range(_DEEPEST_WRAPPER):
        level = await glance(nodes, placement, exact=True)
        wrappers = [seen for seen in level if seen.box and seen.box.width > width]
        drawn = hull([seen for seen in level if seen not in wrappers])
        if drawn and 0 <= width - drawn.width <= 2 * _WIDEST_BORDER * placement.scale:
            return drawn
        nodes = [child for seen in wrappers for child in await seen.node.follow_all(CHILDREN)]
    return whole


def _margins(toolkit: Toolkit, wider: int, taller: int, scale: float) -> tuple[int, int]:
    """Where the described part begins in a window that is so much larger."""
    left, top = wider // 2, taller // 2
    is_gtk = toolkit in (Toolkit.GTK3, Toolkit.GTK4)
    if left < 0 and not is_gtk and toolkit is not Toolkit.QT:
        return left, top
    border = min(left, top)
    if not 0 < border <= _WIDEST_BORDER * scale:
        # A resize that it has yet to lay out, which leaves the corner in place.
        return 0, 0
    # Qt draws a title bar too, and doesn't describe it.
    return border, border if is_gtk else taller - border


async def _office_inset(frame: Frame) -> Point:
    """How far LibreOffice's own root is from the GTK panel that it fills."""
    app = frame.seen.node.app
    pair = app.recall(("inset", frame.seen.node))
    level = [(frame.seen.node, child) for child in frame.children]
    for _ in range(3):
        if pair:
            break
        roles = [role_name(role) for (role,) in await ask_each([node for _, node in level], ROLE)]
        pair = next((found for found, role in zip(level, roles, strict=True) if role == "root_pane"), None)
        panels = [node for (_, node), role in zip(level, roles, strict=True) if role == "panel"]
        level = [(panel, child) for panel in panels for child in await panel.follow_all(CHILDREN)]
    if pair:
        (host,), (root,) = await ask_each(pair, EXTENTS[SCREEN])
        app.remember(("inset", frame.seen.node), pair if host and root else None)
        if host and root:
            return Point(host[0] - root[0], host[1] - root[1])
    return Point(0, 0)
