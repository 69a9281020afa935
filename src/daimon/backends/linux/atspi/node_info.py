"""What nodes are, whether they show and where, and the window that they lie in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from daimon.backends.linux.atspi.application import Application, Node
from daimon.backends.linux.atspi.protocol import (
    ATTRIBUTES,
    EXTENTS,
    ROLE,
    ROLE_NAMES,
    SCREEN,
    STATE,
    Call,
    Is,
    method,
)
from daimon.backends.linux.atspi.toolkits.default import Toolkit
from daimon.model.geometry import Point, Rect
from daimon.model.windows import Window

EVERYWHERE = Rect(-100_000, -100_000, 200_000, 200_000)
WRAP = 1 << 16
"""X11 has 16 bits for a position."""
_MOST_FILLERS = 10_000
_NOWHERE = 1 << 30
"""Toolkits give positions past this for what has none."""


@dataclass(slots=True)
class NodeInfo:
    """A node's role, state and position at one moment."""

    node: Node
    role: str
    state: int
    box: Rect | None
    """Global points, before any clipping. `EVERYWHERE` if it was not asked for."""

    def has(self, bits: int) -> bool:
        return bool(self.state & bits)

    def shows_in(self, clip: Rect) -> bool:
        return bool(self.state & Is.SHOWING and self.box and self.box.overlap(clip))

    @property
    def toolkit(self) -> Toolkit:
        return self.node.app.toolkit

    @property
    def is_page(self) -> bool:
        """A page of a stack, which has no position, and does not tell whether it is in front."""
        return self.box is None and self.toolkit.is_page(self)

    @property
    def is_sheet(self) -> bool:
        """A spreadsheet has billions of children, which it makes up on request."""
        return self.role == "table" and self.toolkit.is_sheet(self)


@dataclass(frozen=True, slots=True)
class Placement:
    """From an application's coordinates to global points."""

    origin: int = SCREEN
    shift: Point = Point(0, 0)  # noqa: RUF009 - a tuple
    scale: float = 1.0
    inset: Point = Point(0, 0)  # noqa: RUF009
    """What the positions of the application's own widgets leave out. See `Toolkit.inset`."""
    page_scale: float | None = None
    """The scale of web content, where that counts in other units than the widgets around it."""

    def in_page(self) -> Placement:
        return replace(self, scale=self.page_scale, page_scale=None) if self.page_scale else self

    def to_global(self, extents: Sequence[int], inset: bool = False) -> Rect:
        x, y, width, height = extents
        if inset:
            x, y = x + self.inset.x, y + self.inset.y
        if self.scale != 1:
            x, y, width, height = (round(number * self.scale) for number in (x, y, width, height))
        return Rect(x + self.shift.x, y + self.shift.y, width, height)

    def hit_test(self, point: Point, inset: bool = False) -> Call:
        x, y = (int((at - shift) / self.scale) for at, shift in zip(point, self.shift, strict=True))
        if inset:
            x, y = x - self.inset.x, y - self.inset.y
        return method("Component.GetAccessibleAtPoint", "iiu", x, y, self.origin)


@dataclass(frozen=True, slots=True)
class WindowContext:
    """A window, as its application describes it."""

    window: Window
    root: NodeInfo
    """The frame, or what holds a pop-up's items."""
    placement: Placement
    popup: bool = False

    @property
    def app(self) -> Application:
        return self.root.node.app


async def read_info(nodes: Sequence[Node], placement: Placement, exact: bool = False) -> list[NodeInfo]:
    """Those of the nodes that still exist. Unless `exact`, the toolkit's `unplaced_role` is not placed."""
    if not nodes:
        return []
    app = nodes[0].app
    if any(node.app is not app for node in nodes):
        return [info for node in nodes for info in await read_info([node], placement, exact)]
    calls = (STATE, ROLE, EXTENTS[placement.origin], ATTRIBUTES)[: 4 if any(placement.inset) else 3]
    sizes = [1 if not exact and node.path in app.fillers else len(calls) for node in nodes]
    requests = [(node.path, call) for node, size in zip(nodes, sizes, strict=True) for call in calls[:size]]
    answers = iter(await app.ask(requests))
    paged = await app.toolkit.in_pages(nodes) if placement.page_scale else ()
    found = []
    for node, size in zip(nodes, sizes, strict=True):
        words, *rest = islice(answers, size)
        state = state_bits(words)
        if words is None or state & Is.DEFUNCT or (rest and not rest[0]):
            continue
        info = (
            _placed(node, state, placement.in_page() if node in paged else placement, *rest)
            if rest
            else NodeInfo(node, app.toolkit.unplaced_role, state, None)
        )
        if info.role == app.toolkit.unplaced_role and not exact:
            if len(app.fillers) > _MOST_FILLERS:
                app.fillers.clear()
            app.fillers.add(node.path)
            info.box = EVERYWHERE
        found.append(info)
    return found


def _placed(
    node: Node,
    state: int,
    placement: Placement,
    role: int,
    extents: Sequence[int] | None,
    attributes: dict[str, str] | None = None,
) -> NodeInfo:
    toolkit, box = node.app.toolkit, None
    if extents and extents[2] > 0 and extents[3] > 0 and abs(extents[0]) < _NOWHERE:
        box = placement.to_global(toolkit.true_extents(extents), inset="toolkit" not in (attributes or ()))
    info = NodeInfo(node, role_name(role), state, box)
    toolkit.correct(info, has_extents=extents is not None)
    if box is None and info.role == "viewport" and state & Is.VISIBLE:
        # Once scrolled by more than its height, a viewport may be taken to be out of its own view.
        info.box, info.state = EVERYWHERE, info.state | Is.SHOWING
    return info


def state_bits(words: Sequence[int] | None) -> int:
    return words[0] | words[1] << 32 if words and len(words) > 1 else 0


def role_name(number: int | None) -> str:
    return ROLE_NAMES[number] if number is not None and number < len(ROLE_NAMES) else "unknown"


def hull(nodes: Sequence[NodeInfo]) -> Rect | None:
    whole = None
    for info in nodes:
        if info.box and info.box is not EVERYWHERE and info.has(Is.SHOWING):
            whole = whole.hull(info.box) if whole else info.box
    return whole
