"""Raises, minimises, hides, places and closes windows, and checks that it happened."""

from collections.abc import Callable

from daimon.hands.device import Device
from daimon.hands.probe import require_unblocked
from daimon.hands.runner import Result, Runner, Step, done
from daimon.model import timing
from daimon.model.errors import Failed, InvalidArguments
from daimon.model.framing import display_under
from daimon.model.windows import Window
from daimon.touch.reader import name_window
from daimon.touch.scene import WindowQuery
from daimon.touch.target import Target

_SECONDS = 2


def activate(runner: Runner, query: WindowQuery) -> Result:
    return done("activate", _run(runner, "activate", query, lambda _, window: _raise(runner, window)))


def minimize(runner: Runner, query: WindowQuery) -> Result:
    def send(device: Device, window: Window) -> None:
        device.minimize(window)
        _await(runner, window, "be minimised", _is_away)

    return done("minimize", _run(runner, "minimize", query, send))


def hide(runner: Runner, query: WindowQuery) -> Result:
    def send(device: Device, window: Window) -> None:
        family = _family(runner, window)
        device.hide(family)
        for member in family:
            _await(runner, member, "hide", _is_away)

    return done("hide", _run(runner, "hide", query, send))


def show(runner: Runner, query: WindowQuery) -> Result:
    def send(device: Device, window: Window) -> None:
        for member in reversed(_family(runner, window)):
            if member.minimized and member.id != window.id:
                _raise(runner, member)
        _raise(runner, window)

    return done("show", _run(runner, "show", query, send))


def place(runner: Runner, query: WindowQuery, wanted: dict[str, int], *, maximize: bool) -> Result:
    before = runner.patiently(lambda: runner.probe.scene().window(query)).bounds
    bounds, report = before._replace(**wanted), Result()
    display = display_under(runner.hands.eyes.displays(), bounds)
    if display is None:
        raise InvalidArguments("The window would be on no display. See vue_displays for where they are.")

    def send(device: Device, window: Window) -> None:
        if wanted or not maximize:
            device.place(window, bounds)
            runner.call.poll(lambda: (now := _now(runner, window)) and now.bounds == bounds, 2 * timing.LATE)
        if maximize:
            device.maximize(window)
            most = 0.7 * display.bounds.area
            _await(runner, window, "be maximised", lambda now: now is not None and now.bounds.area > most)
        after = _now(runner, window)
        if after is None or (after.bounds == before != bounds and not maximize):
            raise Failed("The window would not move or resize. It may have a fixed size, or be tiled.")
        report["bounds"] = after.bounds._asdict()

    return done("place", _run(runner, "place", query, send), **report)


def close(runner: Runner, query: WindowQuery) -> Result:
    report: Result = {}

    def send(device: Device, window: Window) -> None:
        before = runner.surveyor.scene()
        require_unblocked(before, window)
        runner.probe.settled(window)

        def outcome() -> Result:
            scene = runner.surveyor.scene()
            if scene.by_id(window.id) is None:
                return {"closed": True}
            asking = next((w for w in scene.listed if not before.by_id(w.id) and w.pid == window.pid), None)
            return {"closed": False, "dialog": name_window(scene, asking)} if asking else {}

        device.close(window)
        report.update(runner.call.poll(outcome, _SECONDS))
        if not report:
            raise Failed(
                "The window was asked to close, and is still open. See touche_tree for what it shows."
            )

    return done("close", _run(runner, "close", query, send), **report)


def _run(runner: Runner, action: str, query: WindowQuery, send: Callable[[Device, Window], object]) -> Target:
    def aim() -> Target:
        scene = runner.probe.scene()
        return Target(scene, scene.window(query))

    return runner.run(
        Step(action, aim, lambda device, at: at.window and send(device, at.window), is_input=False)
    )


def _raise(runner: Runner, window: Window) -> None:
    if runner.sharing.in_background and window.active:
        runner.hands.attention.turn_to(window)
    else:
        runner.sharing.require_input()
        runner.bring_forward(window)


def _family(runner: Runner, window: Window) -> list[Window]:
    listed = runner.surveyor.scene().listed
    return [other for other in listed if other.id == window.id or other.pid == window.pid != 0]


def _now(runner: Runner, window: Window) -> Window | None:
    return runner.surveyor.scene().by_id(window.id)


def _is_away(window: Window | None) -> bool:
    return window is None or window.minimized


def _await(runner: Runner, window: Window, verb: str, happened: Callable[[Window | None], bool]) -> None:
    if not runner.call.poll(lambda: happened(_now(runner, window)), _SECONDS):
        raise Failed(f"The window would not {verb}. See its state with touche_windows.")
