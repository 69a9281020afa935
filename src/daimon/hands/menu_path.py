"""Follows a path through menus, one guarded click at a time."""

from collections.abc import Sequence

from daimon.hands import menus, pointer
from daimon.hands.locating import Address, Spot, locate, locate_once, named_window
from daimon.hands.target import done
from daimon.hands.turn import Result, Turn
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Role
from daimon.model.errors import DaimonError
from daimon.touch.finder import Missing
from daimon.touch.scene import WindowQuery

_OPENERS = frozenset({Role.MENUITEM, Role.BUTTON, Role.TOGGLE})
_ITEMS = _OPENERS | {Role.CHECKBOX, Role.RADIO, Role.LISTITEM}
_SECONDS = 1.5


def follow(turn: Turn, path: Sequence[str], query: WindowQuery) -> Result:
    window = named_window(turn, query, ensure_focus=True)
    spot = _start(turn, path[0])
    try:
        for label in path[1:]:
            pointer.click_spot(turn, spot, Address())
            spot = turn.patiently(lambda: _item(turn, label, spot), _SECONDS)  # noqa: B023 - called at once
        target = pointer.click_spot(turn, spot, Address())
    except DaimonError:
        with ignoring(DaimonError):
            menus.close(turn.kit, turn.call)
        raise
    turn.kit.attention.turn_to(window)
    return done("menu", target)


def _start(turn: Turn, label: str) -> Spot:
    """A path may begin in an open menu, such as a context menu. Otherwise open menus are in its way."""
    address = Address(label=label, among=_OPENERS)
    scene = turn.kit.probe.scene()
    if scene.menus:
        with ignoring(Missing):
            spot = locate(turn, address)
            if scene.at(spot.point) in scene.menus:
                return spot
        for menu in scene.menus:
            scene.require_open(menu)
        turn.note(scene.menus[0], "close the open menu")
        menus.close(turn.kit, turn.call)
    with ignoring(Missing):
        return locate_once(turn, Address(label=label, role=Role.MENUITEM))
    return locate(turn, address)


def _item(turn: Turn, label: str, parent: Spot) -> Spot:
    spot = locate_once(turn, Address(label=label, among=_ITEMS))
    scene = turn.kit.probe.scene()
    # Until the menu has opened, a button of the same name in the window is not the item.
    in_popover = any(element.role in (Role.MENU, Role.MENUITEM) for element in spot.lineage)
    expected_popup = not parent.lineage or parent.lineage[-1].role is Role.MENUITEM
    if spot.point == parent.point or (
        expected_popup and scene.at(spot.point) not in scene.menus and not in_popover
    ):
        raise Missing("The open menu has no item with that label. Click the menu, then see touche_tree.")
    return spot
