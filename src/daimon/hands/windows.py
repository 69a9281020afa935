"""Raises, minimises, hides, places and closes windows, and checks that it happened."""

from collections.abc import Callable

from daimon.hands.probe import require_unblocked
from daimon.hands.target import Finding, Target, done
from daimon.hands.turn import Result, Turn
from daimon.model.errors import Failed, InvalidArguments
from daimon.model.framing import display_under
from daimon.model.windows import Window
from daimon.touch.reader import name_window
from daimon.touch.scene import WindowQuery

_SECONDS = 2


def activate(turn: Turn, query: WindowQuery) -> Result:
    target, window = _clear(turn, "activate", query)
    turn.bring_forward(window)
    return done("activate", target)


def minimize(turn: Turn, query: WindowQuery) -> Result:
    target, window = _clear(turn, "minimize", query)
    turn.kit.desktop.windows.minimize(window)
    _await(turn, window, "be minimised", lambda now: now is None or now.minimized)
    return done("minimize", target)


def hide(turn: Turn, query: WindowQuery) -> Result:
    target, window = _clear(turn, "hide", query)
    family = _family(target, window)
    turn.kit.desktop.windows.hide(family)
    for member in family:
        _await(turn, member, "hide", lambda now: now is None or now.minimized)
    return done("hide", target)


def show(turn: Turn, query: WindowQuery) -> Result:
    target, window = _clear(turn, "show", query)
    for member in reversed(_family(target, window)):
        if member.minimized and member.id != window.id:
            turn.bring_forward(member)
    turn.bring_forward(window)
    return done("show", target)


def place(turn: Turn, query: WindowQuery, wanted: dict[str, int], *, maximize: bool) -> Result:
    kit = turn.kit
    before = turn.patiently(lambda: kit.probe.scene().window(query)).bounds
    bounds = before._replace(**wanted)
    display = display_under(kit.eyes.displays(), bounds)
    if display is None:
        raise InvalidArguments("The window would be on no display. See vue_displays for where they are.")
    target, window = _clear(turn, "place", query)
    if wanted or not maximize:
        kit.desktop.windows.place(window, bounds)
        turn.call.poll(lambda: (now := _now(turn, window)) and now.bounds == bounds, 0.6)
    if maximize:
        kit.desktop.windows.maximize(window)
        most = 0.7 * display.bounds.area
        _await(turn, window, "be maximised", lambda now: now is not None and now.bounds.area > most)
    after = _now(turn, window)
    if after is None or (after.bounds == before != bounds and not maximize):
        raise Failed("The window would not move or resize. It may have a fixed size, or be tiled.")
    return done("place", target, bounds=after.bounds._asdict())


def close(turn: Turn, query: WindowQuery) -> Result:
    kit = turn.kit
    target, window = _clear(turn, "close", query)
    require_unblocked(target.scene, window)
    kit.probe.settled(window)
    known = {other.id for other in target.scene.stack}

    def outcome() -> Result:
        scene = kit.surveyor.scene()
        if scene.by_id(window.id) is None:
            return {"closed": True}
        asking = next((w for w in scene.listed if w.id not in known and w.pid == window.pid), None)
        return {"closed": False, "dialog": name_window(scene, asking)} if asking else {}

    kit.desktop.windows.close(window)
    result = turn.call.poll(outcome, _SECONDS)
    if not result:
        raise Failed("The window was asked to close, and is still open. See what it shows with touche_tree.")
    return done("close", target, **result)


def _clear(turn: Turn, action: str, query: WindowQuery) -> tuple[Target, Window]:
    def examine() -> Finding:
        scene = turn.kit.probe.scene()
        return Finding(Target(scene, scene.window(query)))

    target = turn.clear(action, examine)
    assert target.window
    return target, target.window


def _family(target: Target, window: Window) -> list[Window]:
    return [other for other in target.scene.listed if other.id == window.id or other.pid == window.pid != 0]


def _now(turn: Turn, window: Window) -> Window | None:
    return turn.kit.surveyor.scene().by_id(window.id)


def _await(turn: Turn, window: Window, verb: str, happened: Callable[[Window | None], bool]) -> None:
    if not turn.call.poll(lambda: happened(_now(turn, window)), _SECONDS):
        raise Failed(f"The window would not {verb}. See its state with touche_windows.")
