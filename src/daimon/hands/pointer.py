"""Clicks, presses, drags, hovers and scrolls."""

import contextlib
import itertools
import time
from collections.abc import Callable, Iterator, Sequence

from daimon.hands import menus
from daimon.hands.held import cancel_drag
from daimon.hands.locating import Address, Spot, locate, observe, observe_place
from daimon.hands.probe import Blocked, require_enabled
from daimon.hands.target import Finding, Target, done
from daimon.hands.turn import Result, Turn
from daimon.model.diagnostics import ignoring
from daimon.model.elements import State
from daimon.model.errors import DaimonError, Failed, InvalidArguments, Unsupported, midway
from daimon.model.geometry import Point
from daimon.model.roles import is_command
from daimon.policy import aftermath
from daimon.policy.chords import require_native
from daimon.policy.fields import in_page
from daimon.ports import Button, Input

_DRAG_STEPS = 12
_STEP_SECONDS = 0.012
_HOVER_BEFORE_DROP = 0.12


def click(
    turn: Turn,
    address: Address,
    button: Button = "left",
    count: int = 1,
    modifiers: frozenset[str] = frozenset(),
) -> Result:
    require_native(modifiers, turn.kit.desktop.platform)
    return done("click", click_spot(turn, locate(turn, address), address, button, count, modifiers))


def click_spot(
    turn: Turn,
    spot: Spot,
    address: Address,
    button: Button = "left",
    count: int = 1,
    modifiers: frozenset[str] = frozenset(),
) -> Target:
    words = [*sorted(modifiers), "double" * (count > 1), button * (button != "left"), "click"]
    action, clicks = " ".join(filter(None, words)), range(1, count + 1)
    found: list[Target] = []

    def commit(spot: Spot, address: Address, numbers: Callable[[], range]) -> Target:
        def examine() -> Finding:
            found[:] = [target := _checked(turn, spot, address)]
            return Finding(target, lambda: turn.kit.guard.click(target, button))

        def send(device: Input) -> None:
            device.move(spot.point)
            with _holding(turn, device, modifiers):
                for number in numbers():
                    device.button(button, True, number)
                    device.button(button, False, number)

        return turn.commit(action, examine, send, opens_menus=button == "right")

    def one_by_one() -> bool:
        """A button acts on each click of the two, and the first may change what the second does."""
        return count > 1 and found[0].element is not None and is_command(found[0].element)

    target = commit(spot, address, lambda: clicks[:1] if one_by_one() else clicks)
    _expect(turn, target)
    if one_by_one():
        try:
            commit(Spot(spot.point), Address(), lambda: clicks[1:])
        except DaimonError as error:
            raise midway(error, "The first of the two clicks was sent.") from None
        _expect(turn, target)
    return target


def press(turn: Turn, address: Address) -> Result:
    spot = locate(turn, address)

    def examine() -> Finding:
        target = _checked(turn, spot, address)
        return Finding(target, lambda: turn.kit.guard.press(target))

    target = turn.clear("press", examine)
    device = turn.input
    device.check(target.window)
    turn.kit.attention.turn_to(target.window)
    _expect(turn, target)
    # A menu stays open when its item is pressed through accessibility.
    if target.element and State.PRESSABLE in target.element.states and not target.in_menu:
        with ignoring(Unsupported):
            turn.kit.surveyor.accessibility.press(target.element)
            return done("press", target)
    turn.kit.probe.require_in_place(target)
    menus.click(device, spot.point)
    return done("press", target, by="click")


def hover(turn: Turn, address: Address) -> Result:
    target = _move_to(turn, "hover", locate(turn, address))
    return done("hover", target)


def scroll(turn: Turn, address: Address | None, dx: int, dy: int) -> Result:
    if address is not None:
        target = _move_to(turn, "scroll", locate(turn, address))
    else:
        point = turn.kit.desktop.input.pointer()
        if point is None:
            raise InvalidArguments(
                "This desktop does not tell where the pointer is. Give x and y, or a label."
            )
        target = turn.clear("scroll", lambda: Finding(turn.kit.probe.place(point)))
    turn.input.check(target.window)
    turn.input.scroll(dx, dy)
    return done("scroll", target)


def drag(
    turn: Turn, start: Address, end: Address, via: Sequence[Point], button: Button, modifiers: frozenset[str]
) -> Result:
    kit = turn.kit
    require_native(modifiers, kit.desktop.platform)
    source, destination = locate(turn, start), locate(turn, end)
    for point in via:
        kit.probe.place(point)
    origins: list[Target] = []

    def examine() -> Finding:
        origin = observe(turn, source)
        require_enabled(origin)
        if origins and origin.identity != origins[0].identity:
            raise Blocked("What was to be dragged has changed. Look again, then retry.")
        # The window that was named is the one that the drag starts in.
        target = observe(turn, Spot(destination.point) if end.point else destination)
        origins[:] = [kit.probe.named(origin)]
        return Finding(target, lambda: kit.guard.drag(origin, target, button))

    target = turn.clear("drag and drop", examine)
    kit.probe.require_in_place(origins[0])
    device = turn.input
    device.check(origins[0].window)
    device.move(source.point)
    with _holding(turn, device, modifiers):
        device.button(button, True)
        try:
            _travel(turn, [source.point, *via, destination.point])
            _require_same_place(turn, target, origins[0])
        except Exception:
            cancel_drag(device, button, origins[0])
            raise
        device.button(button, False)
    kit.attention.turn_to(origins[0].window)
    return done("drag", target, source=origins[0].summary())


def hold_button(turn: Turn, address: Address) -> Result:
    if turn.kit.held.holds(None):
        raise Failed("The button is already down. Let go with main_mouse_up first.")
    spot = locate(turn, address)
    target = turn.clear("mouse down", lambda: Finding(_checked(turn, spot, address)))
    turn.input.check(target.window)
    turn.input.move(spot.point)
    turn.kit.held.press_button(target)
    turn.kit.attention.turn_to(target.window)
    return done("mouse_down", target)


def release_button(turn: Turn, address: Address) -> Result:
    held = turn.kit.held
    if held.holds(None):
        spot = locate(turn, address)
        target = turn.clear("mouse up", lambda: Finding(turn.kit.probe.place(spot.point)))
        start = turn.input.pointer()
        if start is not None and start != spot.point:
            _travel(turn, [start, spot.point])
        if held.drop(spot.point):
            return done("mouse_up", target)
    raise Failed("The button is not down: it is let go after 10 s. Start again with main_mouse_down.")


def _expect(turn: Turn, target: Target) -> None:
    if not target.is_terminal:
        turn.kit.attention.expect(
            aftermath.after_click(target.lineage),
            target.window if not target.in_menu else target.scene.active,
        )


def _checked(turn: Turn, spot: Spot, address: Address) -> Target:
    target = observe(turn, spot)
    if in_page(target.lineage) and turn.kit.attention.lag()[2] > 0:
        turn.catch_up()  # the page may already show something else there
        target = observe(turn, spot)
    if seconds := aftermath.deaf_seconds(target.window, target.lineage, turn.kit.attention.seconds_idle):
        turn.call.cancelled.wait(seconds)
        target = observe(turn, spot)
    turn.kit.probe.verify(target, address.claim)
    require_enabled(target)
    return target


def _move_to(turn: Turn, action: str, spot: Spot) -> Target:
    def examine() -> Finding:
        return Finding(observe_place(turn, spot))

    target = turn.clear(action, examine)
    turn.input.move(spot.point)
    if target.in_menu:  # it highlights an item, and may open a submenu
        turn.remember(menus.Opener(target, examine, lambda device: device.move(spot.point), False))
    return target


def _travel(turn: Turn, stops: Sequence[Point]) -> None:
    """Toolkits start a drag only after real motion, and find the drop target from later motion."""
    if len(set(stops)) == 1:
        return
    steps = max(_DRAG_STEPS // (len(stops) - 1), 2)
    for start, end in itertools.pairwise(stops):
        for step in range(1, steps + 1):
            x, y = (a + round((b - a) * step / steps) for a, b in zip(start, end, strict=True))
            turn.input.move(Point(x, y))
            time.sleep(_STEP_SECONDS)
    time.sleep(_HOVER_BEFORE_DROP)
    turn.input.move(stops[-1])


def _require_same_place(turn: Turn, judged: Target, origin: Target) -> None:
    """Pressing may have opened a menu, or raised a window, over the place that was judged."""
    assert judged.point
    if origin.window is not None:
        turn.kit.probe.settled(origin.window)
    now = turn.kit.probe.place(judged.point).window
    if (now and now.id) != (judged.window and judged.window.id):
        raise Failed("Another window came over the drop point, so the drag was cancelled. Look again.")


@contextlib.contextmanager
def _holding(turn: Turn, device: Input, modifiers: frozenset[str]) -> Iterator[None]:
    keys = [key for key in sorted(modifiers) if not turn.kit.held.holds(key)]
    if keys:
        device.keys([(key, True) for key in keys])
    try:
        yield
    finally:
        if keys:
            device.keys([(key, False) for key in reversed(keys)])
