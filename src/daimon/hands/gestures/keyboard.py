"""Keys and chords, each judged by what it would activate."""

from dataclasses import replace

from daimon.hands import copying
from daimon.hands.device import Device
from daimon.hands.locating import named_window
from daimon.hands.runner import Result, Runner, Step, done
from daimon.model import timing
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Role, State, lineages
from daimon.model.errors import DaimonError, Failed, StaleRef, Unsupported, midway
from daimon.model.keys import Chord
from daimon.model.roles import ITEMS, nearest, takes_text
from daimon.model.settings import Level
from daimon.model.windows import Window
from daimon.policy import aftermath
from daimon.policy.chords import normalise, require_native
from daimon.policy.fields import in_page, is_multiline
from daimon.touch.scene import WindowQuery
from daimon.touch.target import Target


def aim(runner: Runner, query: WindowQuery, *, ensure_focus: bool) -> Window | None:
    """The window that the keys are for."""
    named = runner.patiently(lambda: named_window(runner, query, ensure_focus=ensure_focus))
    active = runner.probe.scene().active
    if named is None:
        runner.hands.attention.require_undisturbed(active)
    elif active is None or named.id not in (active.id, active.owner):
        raise Failed("That window does not have the keyboard. Leave ensure_focus on, or use main_activate.")
    if active and not runner.sharing.in_background and active.id in runner.hands.attention.owed_focus:
        _focus_last_field(runner, active)
    return active


def _focus_last_field(runner: Runner, window: Window) -> None:
    """Keys are meant for the field that was filled last, though a fill in the background moved no focus."""
    field, device = runner.hands.attention.owed_focus[window.id], runner.prepare(window, "focus a field")

    def has_focus() -> bool:
        return any(element.handle == field.handle for element in runner.probe.focused().lineage)

    with ignoring(StaleRef):
        if not has_focus():
            with ignoring(Unsupported):
                device.grab_focus(field)
            if not runner.call.poll(has_focus, timing.RESPONSE):
                del runner.hands.attention.owed_focus[window.id]
                raise Failed(
                    "The field that you filled would not take the keyboard. Click where keys should go."
                )
        device.press_keys(Chord("end", frozenset({"ctrl"} if is_multiline(field) else ())))
    del runner.hands.attention.owed_focus[window.id]


def focused(runner: Runner, window: Window | None, *, catch_up: bool = True) -> Target:
    """What has the keyboard, which must still be the application that the call began in."""
    if catch_up:
        runner.hands.settling.await_focus(runner.call, blindly=runner.hands.gate.ceiling is not Level.L4)
    target = runner.probe.focused()
    if window and target.window and target.window.pid not in (0, window.pid):
        raise Failed("The focus moved to another application. Look again before you go on.")
    return target


def text_focus(runner: Runner, window: Window | None) -> Target:
    """A page gives the highlighted option of an open list as its focus, while text goes to the field."""
    target = focused(runner, window)
    if target.window and target.element and target.element.role in ITEMS and in_page(target.lineage):
        showing = lineages(runner.surveyor.survey(target.scene, target.window).root)
        fields = [path for path in showing if State.EXPANDED | State.EDITABLE in path[-1].states]
        if len(fields) == 1:
            return replace(target, lineage=runner.desktop.accessibility.lineage(target.window, fields[0][-1]))
    return target


def press(runner: Runner, chord: Chord, count: int, query: WindowQuery, *, ensure_focus: bool) -> Result:
    require_native(set(chord.keys), runner.desktop.platform)
    window = aim(runner, query, ensure_focus=ensure_focus)
    target = strike(runner, chord, window, typed=False)
    for sent in range(1, count):
        try:
            target = strike(runner, chord, window, typed=False)
        except DaimonError as error:
            raise midway(error, f"The key was sent {sent} of {count} times.") from None
    return done("key", target)


def strike(runner: Runner, chord: Chord, window: Window | None, *, typed: bool = True) -> Target:
    meant = normalise(chord, runner.desktop.platform)

    def find_focus() -> Target:
        target = focused(
            runner, window, catch_up=aftermath.depends_on_focus(meant, runner.hands.settling.focus_lag)
        )
        if meant.key == "return" and _awaited_default(runner, target):
            target = focused(runner, window)
        copying.require_safe_key(runner.hands, target, meant)
        return target

    def send(device: Device, target: Target) -> None:
        copying.follow_paste(runner.hands, target, meant)
        device.press_keys(chord)

    def lag(target: Target) -> aftermath.Lag | None:
        # With no tree, a wait at each line would stall a long text.
        unseen = target.is_terminal or (typed and not target.lineage)
        return None if unseen else aftermath.after_key(meant, target.lineage)

    step = Step(
        f"key {_spoken(chord)}",
        aim=find_focus,
        judge=lambda target: runner.hands.guard.key(target, chord),
        send=send,
        lag=lag,
        looks=False,
        repeatable=True,
        opens_menus=chord.key in ("menu", "f10") or chord.modifiers == {"alt"},
    )
    target = runner.run(step)
    runner.hands.guard.keyboard.note(target, meant)
    return target


def hold(runner: Runner, chord: Chord) -> Result:
    require_native(set(chord.keys), runner.desktop.platform)
    window = aim(runner, WindowQuery(), ensure_focus=False)

    def find_focus() -> Target:
        target = focused(runner, window)
        copying.require_safe_key(runner.hands, target, chord)
        return target

    def send(device: Device, target: Target) -> None:
        copying.follow_paste(runner.hands, target, chord)
        device.hold_keys(chord)

    step = Step(f"hold {_spoken(chord)}", find_focus, send, looks=False)
    return done("key_down", runner.run(step))


def _awaited_default(runner: Runner, target: Target) -> bool:
    """A dialog may enable Save a moment after the name is typed, and drop a Return until then."""
    field, window, surveyor = target.element, target.window, runner.surveyor
    dialog = nearest(target.lineage, Role.DIALOG)
    if not (field and window and dialog and takes_text(field)) or is_multiline(field):
        return False

    def is_ready() -> bool:
        parts = surveyor.survey(target.scene, window, dialog).root.walk()
        return not any(State.DEFAULT | State.DISABLED in part.states for part in parts)

    if is_ready():
        return False
    runner.call.poll(is_ready, timing.RESPONSE)
    return True


def _spoken(chord: Chord) -> str:
    return "(a character)" if chord.printable else str(chord)
