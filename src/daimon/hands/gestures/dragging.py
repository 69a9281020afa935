"""Drags, in one call or with the button held between calls."""

import itertools
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from daimon.guard.verdict import Verdict
from daimon.hands import aiming, copying
from daimon.hands.device import Device
from daimon.hands.locating import Address, Spot
from daimon.hands.probe import Blocked
from daimon.hands.runner import Result, Runner, Step, done
from daimon.model import timing
from daimon.model.elements import Role
from daimon.model.errors import Failed, InvalidArguments
from daimon.model.geometry import Point
from daimon.model.roles import ITEMS, nearest
from daimon.policy.aftermath import AFTER_MOTION
from daimon.policy.chords import require_native
from daimon.ports import Button
from daimon.touch.target import Target

_STEPS = 12
_EDGE = 4
_STEP_SECONDS = 0.012
_NOT_DOWN = "The button is not down: it is let go after 10 s. Start again with main_mouse_down."


def drag(
    runner: Runner,
    start: Address,
    end: Address,
    via: Sequence[Point],
    button: Button,
    keys: frozenset[str],
    drop: str,
) -> Result:
    require_native(keys, runner.desktop.platform)
    origins: list[Target] = []

    def has_moved(one: Target) -> bool:
        now = aiming.target_at(runner, Spot(one.point))
        # A label that OCR found lies in a part of which the tree says nothing.
        return replace(now, ocr_text=one.ocr_text or now.ocr_text).identity != one.identity

    def aim() -> Target:
        origin, target = aiming.control_at(runner, start), aiming.target_at(runner, end)
        # Reaching one end may have scrolled the other away.
        if end.point is None and has_moved(origin):
            origin = aiming.control_at(runner, start)
            if has_moved(target):
                raise Blocked("The two ends do not show at once. Drag in stages, or make the window larger.")
        if drop != "on":
            target = aiming.target_at(runner, Spot(_beside(origin, target, drop), target.window))
        for point in via:
            runner.probe.place(point)
        if origins and origin.identity != origins[0].identity:
            raise Blocked("What was to be dragged has changed. Look again, then retry.")
        copying.require_safe_drag(runner.hands, origin, target)
        origins[:] = [runner.probe.named(origin)]
        return target

    def send(device: Device, target: Target) -> None:
        origin = origins[0]
        runner.probe.require_in_place(origin)
        runner.desktop.input.check(origin.window)

        def catch_up() -> None:
            if origin.window is not None:
                runner.probe.settled(origin.window)

        with device.dragging(origin, button, keys):
            _travel(device, [origin.aimed, *via, target.aimed], catch_up)
            # Pressing may have opened a menu, or raised a window, over the place that was judged.
            catch_up()
            now = runner.probe.place(target.aimed).window
            if (now and now.id) != (target.window and target.window.id):
                raise Failed(
                    "Another window came over the drop point, so the drag was cancelled. Look again."
                )
        runner.hands.attention.turn_to(origin.window)

    def judge(target: Target) -> Verdict:
        return runner.hands.guard.drag(origins[0], target, button)

    target = runner.run(Step("drag and drop", aim, send, judge, lag=lambda target: AFTER_MOTION))
    return done("drag", target, source=origins[0].summary())


def hold_button(runner: Runner, address: Address) -> Result:
    if runner.hands.held.holds(None):
        raise Failed("The button is already down. Let go with main_mouse_up first.")

    def aim() -> Target:
        origin = aiming.control_at(runner, address)
        copying.require_safe_drag(runner.hands, origin, None)
        return origin

    step = Step("mouse down", aim, Device.hold_button)
    return done("mouse_down", runner.run(step))


def release_button(runner: Runner, address: Address) -> Result:
    if not runner.hands.held.holds(None):
        raise Failed(_NOT_DOWN)

    def send(device: Device, target: Target) -> None:
        _travel(device, [runner.desktop.input.pointer() or target.aimed, target.aimed])
        if not device.drop(target.aimed):
            raise Failed(_NOT_DOWN)

    step = Step("mouse up", partial(aiming.place_at, runner, address), send, lag=lambda target: AFTER_MOTION)
    return done("mouse_up", runner.run(step))


def _beside(origin: Target, target: Target, drop: str) -> Point:
    """At the item's first or last edge, along the way that the list runs."""
    item = nearest(target.lineage, *ITEMS, Role.TAB) or target.element
    if item is None or item.bounds is None:
        raise InvalidArguments("Dropping before or after needs a target that is in the tree. Give a point.")
    box, point = item.bounds, target.aimed
    across = box.y <= origin.aimed.y < box.bottom
    low, high, start = (box.x, box.right, origin.aimed.x) if across else (box.y, box.bottom, origin.aimed.y)
    edge, inward = (low, 1) if drop == "before" else (high, -1)
    # Some lists swap as soon as the pointer enters an item, so an edge that faces it is not crossed.
    place = edge + inward * _EDGE * (1 if (start - edge) * inward > 0 else -1)
    return Point(place, point.y) if across else Point(point.x, place)


def _travel(device: Device, stops: Sequence[Point], catch_up: Callable[[], None] = lambda: None) -> None:
    """Toolkits start a drag only after real motion, and find the drop target from later motion."""
    if len(set(stops)) == 1:
        return
    steps = max(_STEPS // (len(stops) - 1), 2)
    for leg, (start, end) in enumerate(itertools.pairwise(stops)):
        if leg:
            catch_up()  # an application that lags merges motions, and would cut the corner
        for step in range(1, steps + 1):
            device.move(Point(*(a + round((b - a) * step / steps) for a, b in zip(start, end, strict=True))))
            time.sleep(_STEP_SECONDS)
    time.sleep(2 * timing.QUIET)
    device.move(stops[-1])
