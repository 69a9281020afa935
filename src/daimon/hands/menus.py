"""Closes an open menu for the dialog, which it would keep from the keyboard, and opens it again."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from daimon.hands.probe import Blocked
from daimon.model import timing
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Element, Role, State, lineages
from daimon.model.errors import Failed, Refused, StaleRef
from daimon.model.geometry import Point
from daimon.model.keys import Chord
from daimon.touch.finder import Missing
from daimon.touch.scene import WindowQuery
from daimon.touch.target import Target

if TYPE_CHECKING:
    from daimon.hands.runner import Runner, Step

_DEEPEST = 6
_MOST_OPENERS = 40
_NEAR = 60
_EDGE = 6
_CHANGED = "The menu was not the same after the person answered. Look again, then retry."


class _Opener(NamedTuple):
    step: "Step"
    target: Target


class Menus:
    def __init__(self) -> None:
        self._openers: list[_Opener] = []
        """The steps since no menu was open."""

    def remember(self, step: "Step", target: Target, *, harmless: bool) -> None:
        """What needed the person's leave is never done again to reopen a menu."""
        first, repeatable = not target.scene.menus, harmless and step.repeatable
        if first or not repeatable or len(self._openers) > _MOST_OPENERS:
            self._openers.clear()
        if repeatable and (first or self._openers):
            self._openers.append(_Opener(step, target))

    def way_back(self, runner: "Runner", target: Target) -> Callable[[], None]:
        """How to get to this menu item again. Raises before anything is closed, if there is no way."""
        path, openers = _path_from_bar(runner, target), list(self._openers)
        if not path and not (
            openers and not runner.hands.attention.person_came() and _led_to(openers, target)
        ):
            raise Refused(
                "The person must be asked, and this menu could not be opened again. Open it yourself."
            )
        # With no tree, only its pixels tell which item a key would pick.
        picture = _picture(runner) if target.point is None and not target.lineage else None

        def reopen() -> None:
            device = runner.prepare(target.window, "open the menu again")
            for depth, title in enumerate(path, 1):
                device.click(_submenu_item(runner, title))
                _await(runner, lambda: len(runner.surveyor.scene().menus) >= depth)  # noqa: B023
            following = [*(opener.target for opener in openers[1:]), target]
            for (step, before), after in [] if path else zip(openers, following, strict=True):
                _await(runner, lambda: _identity_now(step, runner) == before.identity)  # noqa: B023
                step.send(device, before)
                _await(runner, lambda: len(runner.surveyor.scene().menus) >= len(after.scene.menus))  # noqa: B023
                if not after.lineage:
                    runner.call.pause(timing.LATE / 2)  # nothing tells when such a menu takes keys
            if picture:
                _await(runner, lambda: _picture(runner) == picture)
            if target.point is None and target.element and target.element.bounds:
                centre = target.element.bounds.centre
                device.move(Point(centre.x - 1, centre.y))
                device.move(centre)
                runner.call.poll(lambda: runner.probe.focused().identity == target.identity, timing.RESPONSE)

        return reopen


def close(runner: "Runner") -> None:
    for _ in range(_DEEPEST):
        scene = runner.surveyor.scene()
        if not (menus := scene.menus):
            return
        scene.require_open(menus[0])
        runner.prepare(menus[0], "close the open menu").press_keys(Chord("escape"))
        if not runner.call.poll(lambda: len(runner.surveyor.scene().menus) < len(menus), timing.RESPONSE):
            break  # another Escape might cancel the dialog beneath
    raise Failed("An open menu would not close. Close it, then retry.")


def _path_from_bar(runner: "Runner", target: Target) -> list[str]:
    """The titles of the menus above the item. Empty for a context menu, or without a tree."""
    window, item = target.scene.active, target.element
    if window is None or item is None:
        return []
    found = (path for top in runner.desktop.accessibility.menus(window) for path in lineages(top))
    path = next((path for path in found if path[-1].handle == item.handle), ())
    return [above.name for above in path[:-1] if above.role is Role.MENUITEM]


def _submenu_item(runner: "Runner", title: str) -> Point:
    def fits(element: Element | None) -> bool:
        return element is not None and element.name == title and State.SUBMENU in element.states

    scene = runner.probe.scene()
    front = runner.surveyor.survey(scene, scene.menus[0] if scene.menus else scene.window(WindowQuery()))
    place = next((item.bounds for top in front.root.children for item in top.walk() if fits(item)), None)
    if place is None or not fits(runner.probe.under(place.centre).element):
        raise Refused(_CHANGED)
    return place.centre


def _picture(runner: "Runner") -> list[bytes]:
    """Of the open menus, without the edges, where a shadow may show what is beneath."""
    menus = runner.surveyor.scene().menus
    return [runner.hands.eyes.portrait(menu.content.grown(-_EDGE), None) for menu in menus]


def _identity_now(step: "Step", runner: "Runner") -> object:
    with ignoring(Missing, Blocked, StaleRef):
        return step.aim().identity
    return None


def _led_to(openers: list[_Opener], target: Target) -> bool:
    """Repeating a step that did something else would do that twice."""
    (step, first), menu = openers[0], target.scene.menus[-1]
    return step.opens_menus or (first.point is not None and menu.bounds.distance_to(first.point) <= _NEAR)


def _await(runner: "Runner", holds: Callable[[], bool]) -> None:
    if not runner.call.poll(holds, timing.RESPONSE):
        raise Refused(_CHANGED)
