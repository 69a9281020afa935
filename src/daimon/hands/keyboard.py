"""Keys and chords, each judged by what it would activate."""

from daimon.hands.locating import named_window
from daimon.hands.target import Finding, Target, done
from daimon.hands.turn import Result, Turn
from daimon.model.elements import Role, State
from daimon.model.errors import DaimonError, Failed, midway
from daimon.model.keys import Chord
from daimon.model.roles import nearest, takes_text
from daimon.model.windows import Window
from daimon.policy import aftermath
from daimon.policy.chords import normalise, require_native
from daimon.policy.fields import is_multiline
from daimon.ports import Input
from daimon.touch.scene import WindowQuery

_ENABLING_SECONDS = 1.0


def aim(turn: Turn, query: WindowQuery, *, ensure_focus: bool) -> Window | None:
    """The window that the keys are for."""
    named = named_window(turn, query, ensure_focus=ensure_focus)
    active = turn.kit.probe.scene().active
    if named is None:
        turn.kit.attention.require_undisturbed(active)
    elif active is None or named.id not in (active.id, active.owner):
        raise Failed("That window does not have the keyboard. Leave ensure_focus on, or use main_activate.")
    return active


def focused(turn: Turn, window: Window | None, *, catch_up: bool = True) -> Target:
    """What has the keyboard, which must still be the application that the call began in."""
    if catch_up:
        turn.catch_up()
    target = turn.kit.probe.focused()
    if window and target.window and target.window.pid not in (0, window.pid):
        raise Failed("The focus moved to another application. Look again before you go on.")
    return target


def press(turn: Turn, chord: Chord, count: int, query: WindowQuery, *, ensure_focus: bool) -> Result:
    require_native(set(chord.keys), turn.kit.desktop.platform)
    window = aim(turn, query, ensure_focus=ensure_focus)
    target = strike(turn, chord, window, typed=False)
    for sent in range(1, count):
        try:
            target = strike(turn, chord, window, typed=False)
        except DaimonError as error:
            raise midway(error, f"The key was sent {sent} of {count} times.") from None
    return done("key", target)


def strike(turn: Turn, chord: Chord, window: Window | None, *, typed: bool = True) -> Target:
    kit = turn.kit
    meant = normalise(chord, kit.desktop.platform)

    def examine() -> Finding:
        target = focused(turn, window, catch_up=aftermath.depends_on_focus(meant, kit.attention.lag()[0]))
        if meant.key == "return" and _awaited_default(turn, target):
            target = focused(turn, window)
        return Finding(target, lambda: kit.guard.key(target, chord))

    def send(device: Input) -> None:
        device.keys(Chord(chord.key, frozenset(m for m in chord.modifiers if not kit.held.holds(m))).strokes)

    opens_menus = chord.key in ("menu", "f10") or chord.modifiers == {"alt"}
    target = turn.commit(f"key {_spoken(chord)}", examine, send, opens_menus=opens_menus)
    if target.is_terminal:
        kit.guard.note_typed(target, meant)
    elif target.lineage or not typed:  # with no tree, a wait at each line would stall a long text
        kit.attention.expect(aftermath.after_key(meant, target.lineage), target.scene.active)
    return target


def hold(turn: Turn, chord: Chord) -> Result:
    require_native(set(chord.keys), turn.kit.desktop.platform)
    window = aim(turn, WindowQuery(), ensure_focus=False)
    target = turn.clear(f"hold {_spoken(chord)}", lambda: Finding(focused(turn, window)))
    turn.input.check(target.window)
    turn.kit.held.press_keys(chord)
    return done("key_down", target)


def _awaited_default(turn: Turn, target: Target) -> bool:
    """A dialog may enable Save a moment after the name is typed, and drop a Return until then."""
    field, window, surveyor = target.element, target.window, turn.kit.surveyor
    dialog = nearest(target.lineage, Role.DIALOG)
    if not (field and window and dialog and takes_text(field)) or is_multiline(field):
        return False

    def is_ready() -> bool:
        parts = surveyor.survey(target.scene, window, dialog).root.walk()
        return not any(State.DEFAULT | State.DISABLED in part.states for part in parts)

    if is_ready():
        return False
    turn.call.poll(is_ready, _ENABLING_SECONDS)
    return True


def _spoken(chord: Chord) -> str:
    return "(a character)" if chord.printable else str(chord)
