"""Keys and chords, each judged by what it would activate."""

from daimon.hands.guard import is_terminal
from daimon.hands.locating import named_window
from daimon.hands.pointer import done
from daimon.hands.target import Finding, Target
from daimon.hands.turn import Result, Turn
from daimon.model.elements import Role
from daimon.model.errors import DaimonError, Failed
from daimon.model.keys import Chord
from daimon.model.roles import nearest
from daimon.model.windows import Window
from daimon.policy.chords import require_native
from daimon.ports import Input
from daimon.touch.scene import WindowQuery

_FOCUS_SECONDS = 0.4


def aim(turn: Turn, query: WindowQuery, *, ensure_focus: bool) -> Window | None:
    """The window that the keys are for."""
    named = named_window(turn, query, ensure_focus=ensure_focus)
    active = turn.kit.probe.scene().active
    if named is None:
        turn.kit.attention.require_undisturbed(active)
    elif active is None or named.id not in (active.id, active.owner):
        raise Failed("That window does not have the keyboard. Leave ensure_focus on, or use main_activate.")
    return active


def focused(turn: Turn, window: Window | None) -> Target:
    """What has the keyboard, which must still be the application that the call began in."""
    target = turn.kit.probe.focused()
    if window and target.window and target.window.pid not in (0, window.pid):
        raise Failed("The focus moved to another application. Look again before you go on.")
    return target


def press(turn: Turn, chord: Chord, count: int, query: WindowQuery, *, ensure_focus: bool) -> Result:
    require_native(set(chord.keys), turn.kit.desktop.platform)
    window = aim(turn, query, ensure_focus=ensure_focus)
    target = strike(turn, chord, window)
    for sent in range(1, count):
        try:
            target = strike(turn, chord, window)
        except DaimonError as error:
            raise type(error)(f"{error} The key was sent {sent} of {count} times.") from None
    return done("key", target)


def strike(turn: Turn, chord: Chord, window: Window | None) -> Target:
    kit = turn.kit

    def examine() -> Finding:
        target = focused(turn, window)
        return Finding(
            target, lambda: kit.guard.key(target, chord, kit.attention.command_line(target.window))
        )

    def send(device: Input) -> None:
        device.keys(Chord(chord.key, frozenset(m for m in chord.modifiers if not kit.held.holds(m))).strokes)

    opens_menus = chord.key in ("menu", "f10") or chord.modifiers == {"alt"}
    target = turn.commit(f"key {_spoken(chord)}", examine, send, opens_menus=opens_menus)
    if is_terminal(target):
        character = {"space": " ", "return": None}.get(chord.key, chord.key if chord.printable else "")
        kit.attention.typed_command(target.window, character)
    if chord.key == "tab" and target.window and nearest(target.lineage, Role.DOCUMENT):
        _await_focus_change(turn, target.window, target)
    return target


def hold(turn: Turn, chord: Chord) -> Result:
    require_native(set(chord.keys), turn.kit.desktop.platform)
    window = aim(turn, WindowQuery(), ensure_focus=False)
    target = turn.clear(f"hold {_spoken(chord)}", lambda: Finding(focused(turn, window)))
    turn.input.check(target.window)
    turn.kit.held.press_keys(chord)
    return done("key_down", target)


def _spoken(chord: Chord) -> str:
    return "(a character)" if chord.printable else str(chord)


def _await_focus_change(turn: Turn, window: Window, before: Target) -> None:
    """A browser reports its focus late, and the next key would be judged by the old one."""
    old = before.lineage[-1].handle
    turn.call.poll(
        lambda: not (now := turn.kit.probe.focus_in(window)) or now[-1].handle != old, _FOCUS_SECONDS
    )
