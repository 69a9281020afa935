"""A first look at nodes: what they are, whether they show, and where."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from daimon.backends.linux.atspi.application import Application, Node, Toolkit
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
from daimon.model.geometry import Point, Rect
from daimon.model.windows import Window

EVERYWHERE = Rect(-100_000, -100_000, 200_000, 200_000)
WRAP = 1 << 16
"""X11 has 16 bits for a position."""
_TALLEST_SCREEN = 8192
_MOST_FILLERS = 10_000
_NOWHERE = 1 << 30
"""Toolkits give positions past this for what has none."""


@dataclass(slots=True)
class Seen:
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
    def is_page(self) -> bool:
        """A page of a GTK 4 stack, which has no position, and does not tell whether it is in front."""
        return self.box is None and self.has(Is.SHOWING) and self.node.app.toolkit is Toolkit.GTK4


@dataclass(frozen=True, slots=True)
class Placement:
    """From an application's coordinates to global points."""

    origin: int = SCREEN
    shift: Point = Point(0, 0)  # noqa: RUF009 - a tuple
    scale: float = 1.0
    inset: Point = Point(0, 0)  # noqa: RUF009
    """LibreOffice's own widgets leave out the height of the GTK menu bar above them."""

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
class View:
    """A window, as its application describes it."""

    window: Window
    root: Seen
    """The frame, or what holds a pop-up's items."""
    placement: Placement
    popup: bool = False

    @property
    def app(self) -> Application:
        return self.root.node.app


async def glance(nodes: Sequence[Node], placement: Placement, exact: bool = False) -> list[Seen]:
    """Those of the nodes that still exist.

    A third of a GTK 3 tree is boxes, and each position costs it a trip to the X server. So unless `exact`,
    a box is not placed.
    """
    if not nodes:
        return []
    app = nodes[0].app
    if any(node.app is not app for node in nodes):
        return [seen for node in nodes for seen in await glance([node], placement, exact)]
    calls = (STATE, ROLE, EXTENTS[placement.origin], ATTRIBUTES)[: 4 if any(placement.inset) else 3]
    sizes = [1 if not exact and node.path in app.fillers else len(calls) for node in nodes]
    requests = [(node.path, call) for node, size in zip(nodes, sizes, strict=True) for call in calls[:size]]
    answers = iter(await app.ask(requests))
    found = []
    for node, size in zip(nodes, sizes, strict=True):
        words, *rest = islice(answers, size)
        state = state_bits(words)
        if words is None or state & Is.DEFUNCT or (rest and not rest[0]):
            continue
        seen = _placed(node, state, placement, *rest) if rest else Seen(node, "filler", state, None)
        if seen.role == "filler" and app.toolkit is Toolkit.GTK3 and not exact:
            if len(app.fillers) > _MOST_FILLERS:
                app.fillers.clear()
            app.fillers.add(node.path)
            seen.box = EVERYWHERE
        found.append(seen)
    return found


def _placed(
    node: Node,
    state: int,
    placement: Placement,
    role: int,
    extents: Sequence[int] | None,
    attributes: dict[str, str] | None = None,
) -> Seen:
    box = None
    if extents and extents[2] > 0 and extents[3] > 0 and abs(extents[0]) < _NOWHERE:
        if node.app.toolkit is Toolkit.GTK3:
            extents = _unwrapped(*extents)
        box = placement.to_global(extents, inset="toolkit" not in (attributes or ()))
    if node.app.toolkit is Toolkit.GTK4:
        # Older releases mark only windows as showing.
        shows = state & Is.VISIBLE and (box or extents is None)
        state = state | Is.SHOWING if shows else state & ~Is.SHOWING
    if box is None and state & Is.VISIBLE and role_name(role) == "viewport":
        # Once scrolled by more than its height, GTK 3 takes a viewport to be out of its own view.
        box, state = EVERYWHERE, state | Is.SHOWING
    elif (
        box is None
        and state & Is.SELECTED
        and role_name(role) == "page_tab"
        and node.app.toolkit is Toolkit.GTK3
    ):
        # A notebook that hides its tabs still keeps its page inside one.
        return Seen(node, "panel", state & ~Is.SELECTED | Is.SHOWING, EVERYWHERE)
    return Seen(node, role_name(role), state, box)


def _unwrapped(x: int, y: int, width: int, height: int) -> tuple[int, int, int, int]:
    """Far down a list, GTK 3 is off by multiples of `WRAP`. It places only what is in view."""
    lowest = -WRAP // 2 if height < WRAP // 2 else _TALLEST_SCREEN - WRAP
    return x, (y - lowest) % WRAP + lowest, width, height


def state_bits(words: Sequence[int] | None) -> int:
    return words[0] | words[1] << 32 if words and len(words) > 1 else 0


def role_name(number: int | None) -> str:
    return ROLE_NAMES[number] if number is not None and number < len(ROLE_NAMES) else "unknown"


def hull(nodes: Sequence[Seen]) -> Rect | None:
    whole = None
    for seen in nodes:
        if seen.box and seen.box is not EVERYWHERE and seen.has(Is.SHOWING):
            whole = whole.hull(seen.box) if whole else seen.box
    return whole
