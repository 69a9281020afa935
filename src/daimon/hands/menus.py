"""Closes an open menu for the dialog, which it would keep from the keyboard, and opens it again."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from daimon.hands.probe import Blocked
from daimon.hands.target import Finding, Target
from daimon.model.call import Call
from daimon.model.diagnostics import swallowed
from daimon.model.elements import Element, Role, State, lineages
from daimon.model.errors import Failed, Refused, StaleRef
from daimon.model.geometry import Point
from daimon.model.keys import Chord
from daimon.ports import Input
from daimon.touch.scene import WindowQuery

if TYPE_CHECKING:
    from daimon.hands.kit import Kit

_MENU_SECONDS = 1.5
_GRAB_SECONDS = 0.15
_DEEPEST = 6
_NEAR = 60
_EDGE = 6
_CHANGED = "The menu was not the same after the person answered. Look again, then retry."


@dataclass(frozen=True, slots=True)
class Opener:
    target: Target
    examine: Callable[[], Finding]
    send: Callable[[Input], None]
    opens_menus: bool
    """It is a gesture that does nothing else, such as a right click."""


def click(device: Input, point: Point) -> None:
    device.move(point)
    device.button("left", True)
    device.button("left", False)


def close(kit: "Kit", call: Call) -> None:
    for _ in range(_DEEPEST):
        count = len(kit.surveyor.scene().menus)
        if not count:
            return
        kit.desktop.input.keys(Chord("escape").strokes)
        if not call.poll(lambda: len(kit.surveyor.scene().menus) < count, _MENU_SECONDS):  # noqa: B023
            break  # another Escape might cancel the dialog beneath
    raise Failed("An open menu would not close. Close it, then retry.")


def way_back(kit: "Kit", call: Call, target: Target) -> Callable[[], None]:
    """How to get to this menu item again. Raises before anything is closed, if there is no way."""
    path, openers = _path_from_bar(kit, target), list(kit.openers)

    def by_path() -> None:
        for depth, title in enumerate(path, 1):
            scene = kit.probe.scene()
            front = kit.surveyor.survey(scene, scene.menus[0] if scene.menus else scene.window(WindowQuery()))
            items = (item for child in front.root.children for item in child.walk())
            place = next((item.bounds for item in items if _is_submenu(item, title)), None)
            if place is None or not _is_submenu(kit.probe.under(place.centre).element, title):
                raise Refused(_CHANGED)
            click(kit.desktop.input, place.centre)
            _await_menus(kit, call, depth)

    def by_gestures() -> None:
        following = [*(opener.target for opener in openers[1:]), target]
        for opener, next_target in zip(openers, following, strict=True):
            if not call.poll(lambda: _is_as_before(opener), _MENU_SECONDS):  # noqa: B023 - called at once
                raise Refused(_CHANGED)
            opener.send(kit.desktop.input)
            _await_menus(kit, call, len(next_target.scene.menus))
            if not next_target.lineage:
                call.cancelled.wait(_GRAB_SECONDS)  # nothing tells when such a menu takes keys

    if path:
        reopen = by_path
    elif openers and not kit.attention.person_came() and _opened(openers[0], target):
        reopen = by_gestures
    else:
        raise Refused("The person must be asked, and this menu could not be opened again. Open it yourself.")

    # With no tree, only its pixels tell which item a key would pick.
    picture = _picture(kit) if target.point is None and not target.lineage else None

    def reopen_and_highlight() -> None:
        reopen()
        if picture and not call.poll(lambda: _picture(kit) == picture, _MENU_SECONDS):
            raise Refused(_CHANGED)
        if target.point is None and target.element and target.element.bounds:
            centre = target.element.bounds.centre
            kit.desktop.input.move(Point(centre.x - 1, centre.y))
            kit.desktop.input.move(centre)
            call.poll(lambda: kit.probe.focused().identity == target.identity, _MENU_SECONDS)

    return reopen_and_highlight


def _path_from_bar(kit: "Kit", target: Target) -> list[str]:
    """The titles of the menus above the item. Empty for a context menu, or without a tree."""
    window, item = target.scene.active, target.element
    if window is None or item is None:
        return []
    found = (path for top in kit.surveyor.accessibility.menus(window) for path in lineages(top))
    path = next((path for path in found if path[-1].handle == item.handle), ())
    return [above.name for above in path[:-1] if above.role is Role.MENUITEM]


def _picture(kit: "Kit") -> list[bytes]:
    """Of the open menus, without the edges, where a shadow may show what is beneath."""
    return [kit.eyes.portrait(menu.content.grown(-_EDGE), None) for menu in kit.surveyor.scene().menus]


def _is_as_before(opener: Opener) -> bool:
    try:
        return opener.examine().target.identity == opener.target.identity
    except (Blocked, StaleRef):
        swallowed()
        return False


def _is_submenu(element: Element | None, title: str) -> bool:
    return element is not None and element.name == title and State.SUBMENU in element.states


def _opened(opener: Opener, target: Target) -> bool:
    """Repeating a gesture that did something else would do that twice."""
    point, first_menu = opener.target.point, target.scene.menus[-1]
    return opener.opens_menus or (point is not None and first_menu.bounds.distance_to(point) <= _NEAR)


def _await_menus(kit: "Kit", call: Call, count: int) -> None:
    if not call.poll(lambda: len(kit.surveyor.scene().menus) >= count, _MENU_SECONDS):
        raise Refused(_CHANGED)
