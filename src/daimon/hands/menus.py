"""Closes an open menu for the dialog, which it would keep from the keyboard, and opens it again."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from daimon.hands.target import Finding, Target
from daimon.model.call import Call
from daimon.model.elements import Role, State
from daimon.model.errors import Failed, Refused
from daimon.model.geometry import Point
from daimon.model.keys import Chord
from daimon.model.roles import nearest
from daimon.ports import Input

if TYPE_CHECKING:
    from daimon.hands.kit import Kit

_MENU_SECONDS = 1.5
_DEEPEST = 6
_NEAR = 60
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
        call.poll(lambda: len(kit.surveyor.scene().menus) < count, 0.5)  # noqa: B023 - called at once
    raise Failed("An open menu would not close. Close it, then retry.")


def way_back(kit: "Kit", call: Call, target: Target) -> Callable[[], None]:
    """How to get to this menu item again. Raises before anything is closed, if there is no way."""
    path = [element for element in target.lineage[:-1] if State.SUBMENU in element.states]
    openers = list(kit.openers)

    def by_path() -> None:
        for depth, item in enumerate(path, 1):
            assert item.bounds
            there = kit.probe.under(item.bounds.centre).element
            if there is None or (there.name, State.SUBMENU in there.states) != (item.name, True):
                raise Refused(_CHANGED)
            click(kit.desktop.input, item.bounds.centre)
            _await_menus(kit, call, depth)

    def by_gestures() -> None:
        following = [*(opener.target for opener in openers[1:]), target]
        for opener, next_target in zip(openers, following, strict=True):
            if opener.examine().target.identity != opener.target.identity:
                raise Refused(_CHANGED)
            opener.send(kit.desktop.input)
            _await_menus(kit, call, len(next_target.scene.menus))

    if nearest(target.lineage, Role.MENUBAR) and path and all(item.bounds for item in path):
        reopen = by_path
    elif openers and not kit.attention.person_came() and _opened(openers[0], target):
        reopen = by_gestures
    else:
        raise Refused("The person must be asked, and this menu could not be opened again. Open it yourself.")

    def reopen_and_highlight() -> None:
        reopen()
        if target.point is None and target.element and target.element.bounds:
            centre = target.element.bounds.centre
            kit.desktop.input.move(Point(centre.x - 1, centre.y))
            kit.desktop.input.move(centre)
            call.poll(lambda: kit.probe.focused().identity == target.identity, _MENU_SECONDS)

    return reopen_and_highlight


def _opened(opener: Opener, target: Target) -> bool:
    """Repeating a gesture that did something else would do that twice."""
    point, first_menu = opener.target.point, target.scene.menus[-1]
    return opener.opens_menus or (point is not None and first_menu.bounds.distance_to(point) <= _NEAR)


def _await_menus(kit: "Kit", call: Call, count: int) -> None:
    if not call.poll(lambda: len(kit.surveyor.scene().menus) >= count, _MENU_SECONDS):
        raise Refused(_CHANGED)
