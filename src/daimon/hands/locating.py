"""Turns a point, a ref or a label into a place on the screen, with its window in front."""

from dataclasses import dataclass, field, replace

from daimon.hands.probe import Blocked, Claim, require_unblocked
from daimon.hands.target import Target
from daimon.hands.turn import Turn
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.elements import Lineage, Role, State
from daimon.model.errors import InvalidArguments, NoTree, OcrUnavailable, StaleRef, Unsupported
from daimon.model.geometry import Point, Rect
from daimon.model.labels import fold
from daimon.model.roles import COLLECTIONS, SURFACES, is_command, is_control, nearest, parse_role, to_target
from daimon.model.windows import Window, WindowKind
from daimon.policy.fields import in_page
from daimon.touch.blanks import blanks
from daimon.touch.finder import Missing, find
from daimon.touch.outline import quoted
from daimon.touch.scene import Scene, WindowQuery
from daimon.touch.veil import require_unveiled

Roles = frozenset[Role] | None

_VIEWPORTS = COLLECTIONS | SURFACES | {Role.SCROLLAREA}
_SCROLL_SECONDS = 1.5
_NOT_SHOWING = "The element is not showing, and can't be scrolled to. Open or scroll what holds it."


@dataclass(frozen=True, slots=True)
class Address:
    """A point, else a ref, else a label. Beside a point or a ref, label and role are claims to check."""

    point: Point | None = None
    ref: str = ""
    label: str = ""
    role: str = ""
    window: WindowQuery = field(default_factory=WindowQuery)
    ensure_focus: bool = True
    among: Roles = None
    """The roles that the label may belong to, unless `role` says."""

    @property
    def claim(self) -> Claim:
        return Claim(self.role, self.label) if self.point or self.ref else Claim()


@dataclass(frozen=True, slots=True)
class Spot:
    point: Point
    window: Window | None = None
    """The window that it must be in, if one was named or searched."""
    lineage: Lineage = ()
    """The element that was asked for, if one was."""
    ocr_text: str = ""
    """The label, if OCR found it in a part that the tree leaves blank."""


class _NotInTree(Missing):
    def __init__(self, message: str, window: Window, areas: list[Rect]) -> None:
        super().__init__(message)
        self.window, self.areas = window, areas


def locate(turn: Turn, address: Address) -> Spot:
    return turn.patiently(lambda: locate_once(turn, address))


def named_window(turn: Turn, query: WindowQuery, *, ensure_focus: bool) -> Window | None:
    if not query:
        return None
    window = turn.patiently(lambda: turn.kit.probe.scene().window(query))
    if ensure_focus and not window.active:
        turn.bring_forward(window)
    return turn.kit.probe.scene().by_id(window.id) or window


def observe_place(turn: Turn, spot: Spot) -> Target:
    """For a gesture that works no control, and so needs only the right window."""
    place = turn.kit.probe.passed_over(spot.point)
    _require_showing(place.scene, spot)
    return replace(place, lineage=spot.lineage)


def observe(turn: Turn, spot: Spot) -> Target:
    """What is at the spot now. Raises if something else has come between."""
    target = turn.kit.probe.under(spot.point)
    _require_showing(target.scene, spot)
    found = target.window
    if spot.ocr_text and not (target.element and is_command(target.element)):
        return replace(target, ocr_text=spot.ocr_text)
    if not spot.lineage or found is None:
        return target
    asked, there = spot.lineage[-1], target.element
    if any(element.handle == asked.handle for element in target.lineage):
        return target
    is_ancestor = there is not None and any(element.handle == there.handle for element in spot.lineage)
    if there is not None and not is_ancestor and is_control(there):
        if there.name == asked.name:
            return target
        cover = turn.kit.probe.mention(target)
        raise Blocked(f"The element is covered by {cover}. Close what lies over it first.")
    if spot.window and found.id != spot.window.id and found.kind in (WindowKind.NORMAL, WindowKind.DIALOG):
        raise Blocked("The element is covered by a dialog of its window. Close or move that first.")
    # The toolkit's hit test stops short of it, or it is a part of the control that a click there works.
    lineage = to_target(turn.kit.surveyor.accessibility.lineage(found, asked))
    return Target(target.scene, found, lineage, spot.point)


def locate_once(turn: Turn, address: Address) -> Spot:
    named = named_window(turn, address.window, ensure_focus=address.ensure_focus)
    if address.point is not None:
        return Spot(address.point, named)
    scene = turn.kit.probe.scene()
    if address.ref:
        window, lineage = turn.kit.surveyor.recall(scene, address.ref)
    elif scene.unplaced:
        return _read(turn, scene, None, address.label)
    else:
        window = named or scene.window(WindowQuery())
        try:
            window, lineage = _search(turn, scene, window, address)
        except NoTree:
            swallowed()
            return _read(turn, scene, window, address.label)
        except _NotInTree as missing:
            return _read_blanks(turn, scene, missing, address.label)
    require_unblocked(scene, window)
    point = _centre(window, lineage)
    hidden = window.minimized or not (window.active or (point and scene.shows(window, point)))
    if address.ensure_focus and hidden and window.kind is not WindowKind.MENU:
        turn.bring_forward(window)
        window = turn.kit.probe.scene().by_id(window.id) or window
        lineage = turn.kit.surveyor.accessibility.lineage(window, lineage[-1])
        point = _centre(window, lineage)
    if point is None:
        lineage, point = _scrolled_in(turn, window, lineage)
    return Spot(point, window, lineage)


def _require_showing(scene: Scene, spot: Spot) -> None:
    if spot.window is not None and not scene.shows(spot.window, spot.point):
        raise Blocked(
            "That point is not in the window, or another covers it. Look again, or main_activate it."
        )


def _search(turn: Turn, scene: Scene, window: Window, address: Address) -> tuple[Window, Lineage]:
    kit = turn.kit
    roles = parse_role(address.role) if address.role else address.among
    kit.probe.settled(window)
    scene = kit.probe.scene()
    if not address.window:
        window = scene.window(WindowQuery())
    surveys = kit.surveyor.survey_with_menus(scene, window)
    try:
        match = kit.reader.choose(surveys, address.label, roles)
    except Missing as missing:
        if len(surveys) <= len(scene.menus_of(window)):
            raise NoTree from None  # it may be in the menu that has no tree
        wanted = fold(address.label)
        further = kit.surveyor.accessibility.out_of_view(window, lambda name: fold(name) == wanted, 1.2)
        further = [element for element in further if not roles or element.role in roles]
        further = [element for element in further if is_control(element)] or further
        if len(further) > 1:
            raise InvalidArguments("Several elements out of view have that label. Scroll to one.") from None
        if not further:
            _explain_modal(turn, scene, window, address.label, roles, missing)
            raise _NotInTree(str(missing), window, [] if roles else blanks(surveys[-1].root)) from None
        lineage = kit.surveyor.accessibility.lineage(window, further[0])
        require_unveiled(scene, window, lineage)
        return window, lineage
    return match.window, match.lineage


def _explain_modal(
    turn: Turn, scene: Scene, dialog: Window, label: str, roles: Roles, missing: Missing
) -> None:
    """A label that is only in the window behind a dialog is blocked, not missing."""
    owner = scene.by_id(dialog.owner)
    if not dialog.modal or owner is None or owner.id in scene.protected:
        return
    if any(match.whole for match in find([turn.kit.surveyor.survey(scene, owner)], label, roles)):
        try:
            require_unblocked(scene, owner)
        except Blocked as blocked:
            raise Blocked(f"{blocked} In the dialog: {missing}") from None


def _read_blanks(turn: Turn, scene: Scene, missing: _NotInTree, label: str) -> Spot:
    for area in missing.areas:
        with ignoring(Missing, OcrUnavailable):
            return replace(_read(turn, scene, missing.window, label, area), ocr_text=label)
    raise missing


def _read(turn: Turn, scene: Scene, window: Window | None, label: str, area: Rect | None = None) -> Spot:
    """With no tree, OCR finds the label: in an open menu first."""
    eyes = turn.kit.eyes
    places = [*scene.menus_of(window), window] if window and not area else [window]
    others: list[str] = []
    for place in places:
        if place is not None:
            require_unblocked(scene, place)
        framing = eyes.framing_of(area or (place.content if place else eyes.displays()[0].bounds))
        found = eyes.read(framing, label).find(label)
        hits = [hit for hit in found.hits if place is None or scene.at(hit.bounds.centre) == place]
        if len(hits) == 1:
            return Spot(hits[0].bounds.centre, place)
        if hits:
            points = ", ".join("{},{}".format(*hit.bounds.centre) for hit in hits[:8])
            raise InvalidArguments(f"That text is in {len(hits)} places. Give x and y of one: {points}.")
        others += found.nearest
    advice = f"Nearest: {', '.join(map(quoted, others[:5]))}." if others else "See vue_read."
    raise Missing(f"No text reads {quoted(label)}. {advice}")


def _scrolled_in(turn: Turn, window: Window, found_at: Lineage) -> tuple[Lineage, Point]:
    in_popup = window.kind is not WindowKind.MENU and nearest(found_at, Role.MENU) and not in_page(found_at)
    element = found_at[-1]
    if in_popup and element.bounds is None:
        raise Blocked(_NOT_SHOWING)  # its menu is closed or still opening, and will be a window of its own
    accessibility = turn.kit.surveyor.accessibility
    seen: list[Point | None] = []

    def at_rest() -> tuple[Lineage, Point] | None:
        lineage = accessibility.lineage(window, element)
        seen.append(point := _centre(window, lineage))
        return (lineage, point) if point and seen[-6:] == [point] * 6 else None

    turn.note(window, "scroll into view")
    try:
        accessibility.scroll_into_view(element)
        if found := turn.call.poll(at_rest, _SCROLL_SECONDS):
            return found
    except (Unsupported, StaleRef):
        swallowed()
    raise Blocked(_NOT_SHOWING)


def _centre(window: Window, lineage: Lineage) -> Point | None:
    """Of the part of it that shows."""
    element = lineage[-1]
    part: Rect | None = None if State.OFFSCREEN in element.states else element.bounds
    in_menu = any(State.SUBMENU in above.states or above.role is Role.MENU for above in lineage[:-1])
    frames = [above.bounds for above in lineage[:-1] if above.role in _VIEWPORTS]
    for frame in [] if in_menu or nearest(lineage, Role.MENUBAR) else [window.bounds, *frames]:
        part = part.overlap(frame) if part and frame and frame.area else part
    return part.centre if part and part.area else None
