"""Follows a path through menus, one guarded click at a time."""

from collections.abc import Sequence
from functools import partial

from daimon.hands import aiming, menus
from daimon.hands.gestures.pointer import click_step
from daimon.hands.locating import Address, locate, named_window
from daimon.hands.probe import require_unblocked
from daimon.hands.runner import Result, Runner, done
from daimon.model import timing
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Element, Lineage, Role, State
from daimon.model.errors import DaimonError, InputNeeded, NoTree
from daimon.model.labels import fold
from daimon.model.roles import nearest
from daimon.model.windows import Window
from daimon.touch.finder import Missing
from daimon.touch.scene import WindowQuery
from daimon.touch.target import Target
from daimon.touch.veil import require_unveiled

_OPENERS = frozenset({Role.MENUITEM, Role.BUTTON, Role.TOGGLE})
_ITEMS = _OPENERS | {Role.CHECKBOX, Role.RADIO, Role.LISTITEM}


def follow(runner: Runner, path: Sequence[str], query: WindowQuery) -> Result:
    window = runner.patiently(lambda: named_window(runner, query, ensure_focus=True, by_label=True))
    if runner.sharing.in_background:
        return done("menu", runner.run(click_step(runner, partial(_closed_item, runner, path, window))))
    try:
        target = runner.run(click_step(runner, partial(_start, runner, path[0])))
        for label in path[1:]:
            item = partial(_item, runner, label, target)
            target = runner.run(click_step(runner, partial(runner.patiently, item, timing.RESPONSE)))
    except DaimonError:
        with ignoring(DaimonError):
            menus.close(runner)
        raise
    runner.hands.attention.turn_to(window)
    return done("menu", target)


def _closed_item(runner: Runner, path: Sequence[str], named: Window | None) -> Target:
    """An open menu would take the person's keys, but a menu bar's item can be pressed with its menu closed.

    Whatever is in doubt waits: an application may fill a menu, or enable its items, only as it opens.
    """
    runner.bring_forward(window := named or runner.probe.scene().window(WindowQuery()))
    scene = runner.probe.scene()
    window = scene.by_id(window.id) or window
    require_unblocked(scene, window)
    runner.probe.settled(window)
    items: tuple[Element, ...] = ()
    with ignoring(NoTree):
        items = runner.desktop.accessibility.menus(window)
    lineage: Lineage = (Element(None, Role.MENUBAR, children=items),)
    for label in path:
        inside = (part for each in lineage[-1].children for part in _unwrapped(each))
        found = [item for item in inside if fold(item.name) == fold(label)]
        if len(found) != 1 or State.DISABLED in found[0].states:
            raise InputNeeded
        lineage = (*lineage, found[0])
    require_unveiled(scene, window, lineage)
    return Target(scene, window, lineage)


def _unwrapped(element: Element) -> tuple[Element, ...]:
    return element.children if element.role is Role.MENU else (element,)


def _start(runner: Runner, label: str) -> Target:
    """A path may begin in an open menu, such as a context menu. Otherwise open menus are in its way."""
    address = Address(label=label, among=_OPENERS)
    scene = runner.probe.scene()
    if scene.menus:
        with ignoring(Missing):
            spot = locate(runner, address)
            if (scene.at(spot.point) if spot.point else spot.window) in scene.menus:
                return aiming.control_at(runner, spot)
        menus.close(runner)
    with ignoring(Missing):
        return aiming.control_at(runner, Address(label=label, role=Role.MENUITEM))
    return aiming.control_at(runner, address)


def _item(runner: Runner, label: str, parent: Target) -> Target:
    target = aiming.control_at(runner, Address(label=label, among=_ITEMS))
    # Until the menu has opened, a button of the same name in the window is not the item.
    in_menu = target.in_menu or nearest(target.lineage, Role.MENU, Role.MENUITEM)
    expected_popup = parent.element is None or parent.element.role is Role.MENUITEM
    if target.point == parent.point or (expected_popup and not in_menu):
        raise Missing("The open menu has no item with that label. Click the menu, then see touche_tree.")
    return target
