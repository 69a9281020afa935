"""Chooses the point for an element, and checks by a hit test that input there would reach it."""

from dataclasses import replace

from daimon.hands.locating import Address, Spot, locate
from daimon.hands.probe import Blocked, require_enabled, require_unblocked
from daimon.hands.runner import Runner
from daimon.model import timing
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Lineage, Role, State
from daimon.model.errors import StaleRef, Unsupported
from daimon.model.geometry import Point, Rect
from daimon.model.roles import COLLECTIONS, SURFACES, is_command, is_control, nearest, to_target
from daimon.model.windows import Window, WindowKind
from daimon.policy.fields import in_page
from daimon.touch.scene import Scene
from daimon.touch.target import Target

_VIEWPORTS = COLLECTIONS | SURFACES | {Role.SCROLLAREA}
_NOT_SHOWING = "The element is not showing, and can't be scrolled to. Open or scroll what holds it."


def control_at(runner: Runner, where: Address | Spot) -> Target:
    """One look, for a gesture that works a control. Raises `Blocked` for what may yet change."""
    target = target_at(runner, where)
    if isinstance(where, Address):
        runner.probe.verify(target, where.claim)
    require_enabled(target)
    return target


def target_at(runner: Runner, where: Address | Spot) -> Target:
    """What input would reach there, whether it is enabled or not."""
    try:
        return _hit(runner, *_point(runner, where))
    except StaleRef:
        if isinstance(where, Spot) or where.ref:
            raise
        raise Blocked("The element was replaced while it was looked at. Try again.") from None


def place_at(runner: Runner, where: Address | Spot) -> Target:
    """For a gesture that works no control, and so needs only the right window."""
    spot, point = _point(runner, where)
    place = runner.probe.passed_over(point)
    _require_showing(place.scene, spot, point)
    return replace(place, lineage=spot.lineage)


def _point(runner: Runner, where: Address | Spot) -> tuple[Spot, Point]:
    spot = where if isinstance(where, Spot) else locate(runner, where)
    if spot.point is not None:
        return spot, spot.point
    assert spot.window
    scene = runner.probe.scene()
    window, lineage = scene.by_id(spot.window.id) or spot.window, spot.lineage
    require_unblocked(scene, window)
    if spot is where:  # it was found some time ago
        lineage = runner.desktop.accessibility.lineage(window, lineage[-1])
    point = _centre(window, lineage)
    hidden = window.minimized or not (window.active or (point and scene.shows(window, point)))
    if spot.ensure_focus and hidden and window.kind is not WindowKind.MENU:
        runner.bring_forward(window)
        window = runner.probe.scene().by_id(window.id) or window
        lineage = runner.desktop.accessibility.lineage(window, lineage[-1])
        point = _centre(window, lineage)
    if point is None:
        lineage, point = _scrolled_in(runner, window, lineage)
    return replace(spot, window=window, lineage=lineage), point


def _hit(runner: Runner, spot: Spot, point: Point) -> Target:
    """What is at the point now. Raises if something else has come between."""
    target = runner.probe.under(point)
    _require_showing(target.scene, spot, point)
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
        cover = runner.probe.mention(target)
        raise Blocked(f"The element is covered by {cover}. Close what lies over it first.")
    if spot.window and found.id != spot.window.id and found.kind in (WindowKind.NORMAL, WindowKind.DIALOG):
        raise Blocked("The element is covered by a dialog of its window. Close or move that first.")
    # The toolkit's hit test stops short of it, or it is a part of the control that a click there works.
    return Target(target.scene, found, to_target(runner.desktop.accessibility.lineage(found, asked)), point)


def _require_showing(scene: Scene, spot: Spot, point: Point) -> None:
    if spot.window is not None and not scene.shows(spot.window, point):
        raise Blocked(
            "That point is not in the window, or another covers it. Look again, or main_activate it."
        )


def _scrolled_in(runner: Runner, window: Window, found_at: Lineage) -> tuple[Lineage, Point]:
    in_popup = window.kind is not WindowKind.MENU and nearest(found_at, Role.MENU) and not in_page(found_at)
    element = found_at[-1]
    if in_popup and element.bounds is None:
        raise Blocked(_NOT_SHOWING)  # its menu is closed or still opening, and will be a window of its own
    seen: list[Point | None] = []

    def at_rest() -> tuple[Lineage, Point] | None:
        lineage = runner.desktop.accessibility.lineage(window, element)
        seen.append(point := _centre(window, lineage))
        return (lineage, point) if point and seen[-6:] == [point] * 6 else None

    with ignoring(Unsupported, StaleRef):
        runner.prepare(window, "scroll into view").scroll_into_view(element)
        if found := runner.call.poll(at_rest, timing.RESPONSE):
            return found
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
