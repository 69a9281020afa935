"""Clicks, presses, hovers and scrolls."""

from collections.abc import Callable
from functools import partial

from daimon.hands import aiming, background, copying, menus
from daimon.hands.device import Device
from daimon.hands.locating import Address, Spot
from daimon.hands.runner import Displaced, Result, Runner, Step, done
from daimon.model import timing
from daimon.model.diagnostics import ignoring, log
from daimon.model.elements import Role, State
from daimon.model.errors import DaimonError, Failed, InvalidArguments, NoTree, StaleRef, Unsupported, midway
from daimon.model.roles import is_command, is_control, nearest, to_target
from daimon.policy import aftermath
from daimon.policy.applications import BROWSERS, belongs_to
from daimon.policy.chords import require_native
from daimon.policy.fields import in_page
from daimon.ports import Button
from daimon.touch.target import Target

_TICKS = State.CHECKED | State.MIXED


def click(
    runner: Runner,
    where: Address | Spot,
    button: Button = "left",
    count: int = 1,
    modifiers: frozenset[str] = frozenset(),
) -> Target:
    require_native(modifiers, runner.desktop.platform)
    plain = button == "left" and count == 1 and not modifiers
    aim = partial(aiming.control_at, runner, where, or_hidden=plain)
    target = runner.run(click_step(runner, aim, button, range(1, count + 1), modifiers))
    if count > 1 and _acts_on_each_click(target):
        again = partial(aiming.control_at, runner, Spot(target.point))
        try:
            runner.run(click_step(runner, again, button, range(2, 3), modifiers))
        except DaimonError as error:
            raise midway(error, "The first of the two clicks was sent.") from None
    return target


def click_step(
    runner: Runner,
    aim: Callable[[], Target],
    button: Button = "left",
    clicks: range = range(1, 2),
    modifiers: frozenset[str] = frozenset(),
) -> Step:
    double = clicks[-1] > 1
    words = [*sorted(modifiers), "double" if double else "", "" if button == "left" else button, "click"]
    plain = button == "left" and not double and not modifiers

    def look() -> Target:
        target = _reachable(runner, aim, begins_double=len(clicks) > 1)
        copying.require_safe_click(runner.hands, target, button)
        return target

    def send(device: Device, target: Target) -> None:
        copying.follow_paste(runner.hands, target)
        if runner.sharing.in_background:
            background.press(runner, device, target)
            return
        if target.point is None:  # a hidden check box
            device.press(target.lineage[-1])
            return
        _arrive(runner, device, target)
        device.click(target.aimed, button, clicks[:1] if _acts_on_each_click(target) else clicks, modifiers)
        runner.hands.attention.clicked(target.aimed, target.lineage)

    def verify(target: Target) -> None:
        if runner.sharing.in_background:
            background.require_effect(runner, target)
        if plain:
            _require_ticked(runner, target)

    def lag(target: Target) -> aftermath.Lag | None:
        if len(clicks) > 1 and _acts_on_each_click(target):
            return aftermath.after_first_of_two(target.lineage)
        return (
            None if target.is_terminal else aftermath.after_click(target.lineage, commands=button == "left")
        )

    return Step(
        " ".join(filter(None, words)),
        aim=look,
        judge=lambda target: runner.hands.guard.click(target, button, clicks[-1]),
        send=send,
        verify=verify,
        lag=lag,
        repeatable=True,
        opens_menus=button == "right",
        works_behind=lambda target: plain and background.can_press(runner, target),
    )


def press(runner: Runner, address: Address) -> Result:
    way: Result = {}

    def send(device: Device, target: Target) -> None:
        copying.follow_paste(runner.hands, target)
        if runner.sharing.in_background:
            return background.press(runner, device, target)
        # A menu stays open when its item is pressed through accessibility.
        if target.element and State.PRESSABLE in target.element.states and not target.in_menu:
            with ignoring(Unsupported):
                return device.press(target.element)
        runner.probe.require_in_place(target)
        way["by"] = "click"
        return device.click(target.aimed)

    step = click_step(runner, partial(aiming.control_at, runner, address, or_hidden=True))
    pressing = Step(
        "press",
        step.aim,
        send,
        runner.hands.guard.press,
        step.verify,
        step.lag,
        works_behind=step.works_behind,
    )
    return done("press", runner.run(pressing), **way)


def hover(runner: Runner, address: Address) -> Result:
    aim = partial(aiming.place_at, runner, address)
    step = Step("hover", aim, _move, lag=lambda target: aftermath.AFTER_MOTION, repeatable=True)
    return done("hover", runner.run(step))


def scroll(runner: Runner, address: Address | None, dx: int, dy: int) -> Result:
    point = None if address else runner.desktop.input.pointer()
    if address is None and point is None:
        raise InvalidArguments("This desktop does not tell where the pointer is. Give x and y, or a label.")

    def send(device: Device, target: Target) -> None:
        if address is not None:
            _move(device, target)
        device.scroll(dx, dy)

    aim = partial(aiming.place_at, runner, address or Spot(point))
    step = Step("scroll", aim, send, lag=lambda target: aftermath.AFTER_MOTION, repeatable=True)
    return done("scroll", runner.run(step))


def _move(device: Device, target: Target) -> None:
    device.move(target.aimed)


def _acts_on_each_click(target: Target) -> bool:
    """As a button does. The first of two clicks may then change what the second does."""
    return target.element is not None and is_command(target.element)


def _reachable(runner: Runner, aim: Callable[[], Target], *, begins_double: bool) -> Target:
    """Clears away what would swallow a click that the hit test lets through."""
    target = aim()
    if _would_only_dismiss(target):
        menus.close(runner)
        target = aim()
    attention = runner.hands.attention
    deaf = aftermath.deaf_seconds(target.window, target.lineage, attention.seconds_idle)
    if target.point is None:
        return target
    since, since_here = attention.seconds_since_click(), attention.seconds_since_click(target.aimed)
    merging = aftermath.merging_seconds(target.lineage, since, since_here, begins_double=begins_double)
    fading = aftermath.fading_seconds(target.window, target.lineage, attention.last_clicked, since)
    if seconds := max(deaf, merging, fading):
        log.info("waits %.2f s before a click that would be ignored or doubled", seconds)
        runner.call.pause(seconds)
        target = aim()
    return target


def _arrive(runner: Runner, device: Device, target: Target) -> None:
    """A page may show or move something as the pointer comes, such as a row's Delete button."""
    if in_page(target.hit) and runner.desktop.input.pointer() != target.point:
        device.move(target.aimed)
        runner.call.pause(timing.QUIET / 2)  # a page takes motion at its next frame
        now = runner.probe.under(target.aimed).lineage
        if [each.handle for each in now[-1:]] != [each.handle for each in to_target(target.hit)[-1:]]:
            raise Displaced("Something else came under the pointer, so nothing was clicked. Look again.")


def _would_only_dismiss(target: Target) -> bool:
    """A menu or a list of completions holds the pointer: a click elsewhere closes it, and goes no further."""
    element, window, scene = target.element, target.window, target.scene
    if element is None or window is None or target.in_menu or not is_control(element):
        return False
    opener = nearest(target.lineage, Role.MENUBAR, Role.MENUITEM, Role.COMBOBOX)
    # A browser's pop-ups mostly let the click through, and Escape might reach the page.
    return bool(scene.menus_of(window)) and opener is None and not belongs_to(window, BROWSERS)


def _require_ticked(runner: Runner, target: Target) -> None:
    box, window = target.element, target.window
    if box is None or window is None or target.in_menu or box.role not in (Role.CHECKBOX, Role.RADIO):
        return

    def has_answered() -> bool:
        if any(w.pid == window.pid and not target.scene.by_id(w.id) for w in runner.surveyor.scene().listed):
            return True  # with a dialog
        with ignoring(StaleRef, NoTree):  # it has gone, as a task does once it is ticked
            now = runner.desktop.accessibility.lineage(window, box)[-1].states & _TICKS
            return State.CHECKED in now if box.role is Role.RADIO else now != box.states & _TICKS
        return True

    def holds() -> bool:
        """Firefox reports a tick that the page's script is about to take back."""
        if not has_answered():
            return False
        return not in_page(target.lineage) or not runner.call.poll(lambda: not has_answered(), timing.QUIET)

    if not runner.call.poll(holds, timing.RESPONSE):
        raise Failed(f"The click was sent, but the {box.role} did not change. See touche_tree for why.")
