"""Which points of an element are worth a hit test, and what the answer means."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from daimon.model.elements import Element, Lineage, Role, State
from daimon.model.geometry import Point, Rect
from daimon.model.labels import fold
from daimon.model.moments import is_moment
from daimon.model.roles import (
    COLLECTIONS,
    SURFACES,
    SWITCHES,
    TEXT_FIELDS,
    WHOLES,
    is_control,
    nearest,
    to_target,
)

_VIEWPORTS = COLLECTIONS | SURFACES | {Role.SCROLLAREA}
_OVERLAYS = (Role.DIALOG, Role.NOTIFICATION, Role.MENU, Role.TOOLTIP)
_THINNEST = 4
"""A thinner piece may be no more than an error in rounding."""
_BACKDROP = 0.9
_FAR_LEFT = -900
_MOST_POINTS = 12


class FreeArea:
    """What is left of a box as its parts are ruled out. Iterating gives the middle of the roomiest piece."""

    def __init__(self, box: Rect | None, *, off_centre: bool = False) -> None:
        """A page often has an edge in the very middle, where rounding decides: hence `off_centre`."""
        self._off_centre = off_centre
        self._covers: list[Rect] = []
        self._pieces = [box] if box and box.area else []
        self._thinnest = min(_THINNEST, box.width, box.height) if box else 0

    def __iter__(self) -> Iterator[Point]:
        for _ in range(_MOST_POINTS):
            if not self._pieces:
                return
            piece = max(self._pieces, key=lambda each: (min(each.width, each.height), each.area))
            shift = min(_THINNEST, piece.width // 5, piece.height // 5) if self._off_centre else 0
            yield (point := Point(piece.centre.x - shift, piece.centre.y - shift))
            if piece in self._pieces:
                # Nothing is known of what is there, as between the lines of a wrapped link.
                self._cut(Rect(*point, 1, 1).grown(min(piece.width, piece.height) // 4))

    def remove(self, cover: Rect) -> None:
        self._covers.append(cover)
        self._cut(cover)

    def is_covered(self, point: Point) -> bool:
        return any(cover.contains(point) for cover in self._covers)

    def _cut(self, cover: Rect) -> None:
        left = (part for piece in self._pieces for part in piece.without(cover))
        self._pieces = [part for part in left if min(part.width, part.height) >= self._thinnest]


class Hit(Enum):
    """What a hit test gave, as against the element that was asked for."""

    ELEMENT = auto()
    """It, or a part of it that works nothing else."""
    INNER = auto()
    """Another control, inside it."""
    OUTER = auto()
    """What holds it: it is not drawn at that point, or lets clicks through."""
    COVER = auto()


def classify(asked: Lineage, hit: Lineage) -> Hit:
    if not hit:
        return Hit.OUTER
    element, worked = asked[-1], to_target(hit)[-1]
    if _holds(hit, element):
        return Hit.INNER if not _holds(asked, worked) and _is_rival(worked, element) else Hit.ELEMENT
    if worked.role in WHOLES and worked.handle == to_target(asked)[-1].handle:
        return Hit.ELEMENT  # anywhere on a button will do for its icon
    if is_web(asked):
        if is_moment(hit[-1]) and _holds(asked, hit[-1]):
            return Hit.ELEMENT  # Chromium's hit test stops short of a date's parts
        # The boxes of a link and of the words around it overlap where they wrap.
        is_beside = element.role is Role.LINK and hit[-1].role is Role.TEXT and _holds(hit[-2:-1], asked[-2])
        return Hit.OUTER if is_beside or _holds(asked, hit[-1]) else Hit.COVER
    # Without a renderer to ask, a hit test may stop short, or end in a bare layer that draws nothing.
    over = [each for each in hit if not _holds(asked, each)]
    if is_control(worked) and worked.name == element.name and not _holds(asked, worked):
        return Hit.ELEMENT  # a toolkit may list one control twice
    return Hit.COVER if any(is_control(each) or each.role in _OVERLAYS for each in over) else Hit.OUTER


def box_at(hit: Lineage, point: Point) -> Rect | None:
    """Of the control that was hit, or of the label that stands for it."""
    boxes = (each.bounds for each in reversed(to_target(hit)))
    return next((box for box in boxes if box and box.contains(point)), None)


def cover_in(asked: Lineage, hit: Lineage) -> Lineage:
    """The part of a hit that best says what is in the way: a dialog, a control, or anything with a name."""
    over = [depth for depth, each in enumerate(hit, 1) if not _holds(asked, each)]
    overlays = [depth for depth in over if hit[depth - 1].role in _OVERLAYS]
    named = [depth for depth in over if hit[depth - 1].name and depth <= len(to_target(hit))]
    return hit[: (overlays or named or [len(hit)])[-1]]


def can_scroll_clear(asked: Lineage, hit: Lineage, point: Point) -> bool:
    """From under a part of its page, such as a banner. The browser's own prompts are to be answered."""
    page = next((each for each in asked if each.role is Role.DOCUMENT), None)
    if not (is_web(asked) and page and page.bounds):
        return False
    if not _holds(hit, page):
        return not page.bounds.contains(point)  # a frame's content is placed as if it went on under the bars
    # A backdrop leaves nowhere to scroll to.
    return not hit[-1].bounds or hit[-1].bounds.area < _BACKDROP * page.bounds.area


def showing_part(lineage: Lineage, window: Rect) -> Rect | None:
    """In a page, a list need not clip what it holds, so there only the hit test can tell."""
    element = lineage[-1]
    part = None if State.OFFSCREEN in element.states else element.bounds
    in_menu = any(State.SUBMENU in above.states or above.role is Role.MENU for above in lineage[:-1])
    frames = [above.bounds for above in lineage[:-1] if above.role in _VIEWPORTS and not is_web(lineage)]
    for frame in [] if in_menu or nearest(lineage, Role.MENUBAR) else [window, *frames]:
        part = part.overlap(frame) if part and frame and frame.area else part
    return part if part and part.area else None


def is_hidden(element: Element) -> bool:
    """As a page hides what is meant for screen readers alone: in a speck, or far to the left."""
    box = element.bounds
    return box is None or max(box.width, box.height) < _THINNEST or box.right < _FAR_LEFT


def is_in_closed_menu(lineage: Lineage) -> bool:
    """Or in one that is still opening, and will be a window of its own."""
    return lineage[-1].bounds is None and nearest(lineage, Role.MENU) is not None and not is_web(lineage)


def is_web(lineage: Lineage) -> bool:
    return any(each.role is Role.DOCUMENT and "web" in each.native_role.lower() for each in lineage)


def _holds(lineage: Sequence[Element], element: Element) -> bool:
    return any(each.handle == element.handle for each in lineage)


def _is_rival(inner: Element, element: Element) -> bool:
    """Whether a click on `inner` would do something else than one on the element around it."""
    if not is_control(inner) or element.role in _VIEWPORTS:
        return False
    if is_moment(element) and inner.role in TEXT_FIELDS:
        return False
    if inner.role is element.role:
        return inner.role is not Role.CELL  # GTK draws a cell's icon and its text as cells inside it
    if element.role is Role.CELL and inner.role is Role.LINK:
        return True  # the cell takes its name from the link, but leads nowhere
    is_plain_item = inner.role in (Role.CELL, Role.LISTITEM) and State.PRESSABLE not in inner.states
    is_labelled = inner.role in SWITCHES and not is_control(element)
    return not (is_plain_item or is_labelled or (inner.name and fold(inner.name) == fold(element.name)))
