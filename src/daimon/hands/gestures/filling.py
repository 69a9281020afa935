"""Sets a field, a choice, a check box or a slider from a string, and reads it back."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from daimon.guard.verdict import HARMLESS, Verdict, irreversible
from daimon.hands import aiming, menus
from daimon.hands.device import Device
from daimon.hands.gestures import keyboard, pointer
from daimon.hands.gestures.typing import Typist
from daimon.hands.locating import Address, Spot, locate
from daimon.hands.probe import Claim, require_enabled
from daimon.hands.runner import Result, Runner, Step, done
from daimon.model import timing
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.elements import Element, Role, State
from daimon.model.errors import DaimonError, Failed, InvalidArguments, NoTree, Unsupported
from daimon.model.keys import Chord
from daimon.model.labels import fold
from daimon.model.roles import FILLABLE, SWITCHES, nearest, takes_text
from daimon.model.windows import Window
from daimon.policy import aftermath
from daimon.policy.chords import shortcut
from daimon.policy.fields import is_multiline
from daimon.touch.outline import mention, quoted
from daimon.touch.target import Target
from daimon.touch.veil import may_read, veil_last

_MOST_REPLACED = 500
_MOST_PREVIOUS = 1500
_TRUTH = dict.fromkeys(("true", "on", "yes", "1", "checked"), True)
_TRUTH |= dict.fromkeys(("false", "off", "no", "0", "unchecked"), False)


def fill(runner: Runner, address: Address, value: str) -> Result:
    def find() -> tuple[Spot, Target]:
        spot = locate(runner, replace(address, among=FILLABLE))
        if not spot.lineage or spot.window is None:
            raise NoTree("That window has no accessibility tree to fill. Use main_click, then main_type.")
        return spot, _field_at(runner, spot)

    runner.hands.settling.await_page(runner.call)
    spot, target = runner.patiently(find)
    runner.probe.verify(target, address.claim)
    assert spot.window
    return _Filling(runner, spot, runner.probe.scene().by_id(spot.window.id) or spot.window).run(
        target, value
    )


def _field_at(runner: Runner, spot: Spot) -> Target:
    """The field itself, though a click on it would reach a part of it."""
    assert spot.window
    seen = aiming.target_at(runner, spot, or_hidden=True)
    lineage = runner.desktop.accessibility.lineage(seen.window or spot.window, spot.lineage[-1])
    target = runner.probe.named(replace(seen, lineage=lineage))
    require_enabled(target)
    return target


class _Filling:
    def __init__(self, runner: Runner, spot: Spot, window: Window) -> None:
        self._runner = runner
        self._spot = spot
        self._window = window
        self._accessibility = runner.desktop.accessibility
        self._report: Result = {}

    def run(self, target: Target, value: str) -> Result:
        field = target.lineage[-1]
        previous = self._value(field)
        if field.role in SWITCHES:
            self._switch(field, value)
        elif field.role is Role.SLIDER:
            self._number(value)
        elif field.role in (Role.COMBOBOX, Role.LIST):
            self._choice(target, value)
        elif field.role is Role.CELL and State.EDITABLE in field.states:
            self._cell(value)
        elif takes_text(field):
            self._text(field, value)
        else:
            seen = mention(veil_last(target.scene, self._window, target.lineage))
            raise InvalidArguments(f"The {seen} can't be filled. Use main_click on it.")
        if not may_read(target.scene, target.lineage):
            return done("fill", target)
        return done("fill", target, previous=previous, **self._report)

    def _run(self, send: Callable[[Device], object], judge: Callable[[], Verdict] = lambda: HARMLESS) -> None:
        aim = partial(_field_at, self._runner, self._spot)
        self._runner.run(
            Step("fill", aim, lambda device, _: send(device), lambda _: judge(), lag=_choice_lag)
        )

    def _now(self) -> Element:
        return self._accessibility.lineage(self._window, self._spot.lineage[-1])[-1]

    def _value(self, field: Element) -> str:
        if field.role in SWITCHES:
            return "true" if State.CHECKED in field.states else "false"
        if field.role is Role.TEXTBOX:
            with ignoring(Unsupported):
                text = self._accessibility.text(field, 0, _MOST_PREVIOUS + 1)
                if len(text) > _MOST_PREVIOUS:
                    self._report["truncated"] = (
                        "Only the start of the previous value. Undo brings it all back."
                    )
                return text[:_MOST_PREVIOUS]
        return field.value

    def _await(self, taken: Callable[[Element], bool]) -> None:
        if not self._runner.call.poll(lambda: taken(self._now()), timing.RESPONSE):
            raise Failed(
                "The control did not take that value. Read it with touche_find to see what it holds."
            )

    def _switch(self, field: Element, value: str) -> None:
        wanted = _TRUTH.get(value.strip().lower())
        if wanted is None or (field.role is Role.RADIO and not wanted and State.CHECKED in field.states):
            raise InvalidArguments('Give "true" or "false". To switch a radio button off, choose another.')
        if (State.CHECKED in field.states) == wanted and State.MIXED not in field.states:
            return self._run(lambda device: None)
        pointer.click(self._runner, self._spot)
        return self._await(lambda now: (State.CHECKED in now.states) == wanted)

    def _number(self, value: str) -> None:
        number = _as_number(value)
        if not math.isfinite(number):
            raise InvalidArguments("A slider takes a number, such as 40 or 0.5.")
        self._run(lambda device: device.set_number(self._spot.lineage[-1], number))
        self._await(lambda now: math.isclose(_as_number(now.value), number, rel_tol=1e-4, abs_tol=1e-6))

    def _choice(self, target: Target, value: str) -> None:
        field = target.lineage[-1]
        try:
            options = self._accessibility.options(field)
        except Unsupported:
            swallowed()
            options = []
        matches = [o for o in options if o.name == value] or [
            o for o in options if fold(o.name) == fold(value)
        ]
        if not matches and (entry := self._entry_of(field)):
            return self._text(entry, value)
        if options and not matches:
            if not all(may_read(target.scene, (*target.lineage, option)) for option in options):
                raise InvalidArguments("There is no such choice, and the person protects the list.")
            names = ", ".join(quoted(option.name, 40) for option in options[:30])
            raise InvalidArguments(f"There is no such choice. The first choices are: {names}.")
        # In a page, an item of a list may do what its label says.
        item = replace(target, lineage=(*target.lineage, *matches[:1]))

        def judge() -> Verdict:
            return self._runner.hands.guard.click(replace(item, point=None))

        def chosen(now: Element) -> bool:
            selected = (o.name for o in self._accessibility.options(now) if State.SELECTED in o.states)
            return fold(now.value) == fold(value) or fold(value) in map(fold, selected)

        if matches:
            with ignoring(Unsupported):
                self._run(lambda device: device.choose(field, matches[0]), judge)
                return self._await(chosen)
        self._pick_by_hand(value)
        return self._await(chosen)

    def _pick_by_hand(self, value: str) -> None:
        runner = self._runner
        pointer.click(runner, self._spot)
        option = Address(label=value, among=frozenset({Role.LISTITEM, Role.MENUITEM, Role.CELL}))
        aim = partial(runner.patiently, partial(aiming.control_at, runner, option), timing.RESPONSE)
        try:
            runner.run(pointer.click_step(runner, aim))
        except DaimonError:
            menus.close(runner)
            raise

    def _entry_of(self, combo: Element) -> Element | None:
        root = self._runner.surveyor.survey(self._runner.probe.scene(), self._window, combo).root
        return next((element for element in root.walk() if takes_text(element)), None)

    def _cell(self, value: str) -> None:
        _require_one_line(value)
        pointer.click(self._runner, self._spot)
        self._await(lambda now: State.FOCUSED in now.states)
        keyboard.strike(self._runner, Chord("delete"), self._window)
        if value:
            Typist(self._runner, self._window, value + "\n").run(Claim())
        self._await(lambda now: bool(now.value) == bool(value))
        if (shown := self._now().value) != value:
            self._report["field_made_it"] = shown

    def _text(self, field: Element, value: str) -> None:
        runner, accessibility = self._runner, self._accessibility
        if not is_multiline(field):
            _require_one_line(value)
        if State.EDITABLE not in field.states:
            raise Failed("That field is read-only. Look for what unlocks it.")

        def judge() -> Verdict:
            length = accessibility.caret(field).length
            return irreversible(f"it replaces {length} characters") if length > _MOST_REPLACED else HARMLESS

        def empty(device: Device) -> None:
            self._focus(device, field)
            if accessibility.caret(field).length:
                self._select_all(device, field)
                if not value:
                    device.press_keys(Chord("backspace"))
                    self._await(lambda now: not accessibility.caret(field).length)

        self._run(empty, judge)
        typist = Typist(runner, self._window, value, literal=True)
        typist.run(Claim())
        self._report |= typist.report
        if not typist.report and accessibility.caret(field).length != len(value):
            raise Failed("The field kept a part of its old text. Read it, then fill it again.")
        if field.role is Role.SPINBUTTON and not nearest(self._spot.lineage, Role.DOCUMENT):
            # A spin button takes its text as a number only when the focus leaves.
            with ignoring(Unsupported):
                if math.isfinite(number := _as_number(value)):
                    self._run(lambda device: device.set_number(field, number))

    def _select_all(self, device: Device, field: Element) -> None:
        runner = self._runner

        def is_whole() -> bool:
            caret = self._accessibility.caret(field)
            return caret.end - caret.start >= caret.length

        ways = [[shortcut("a", runner.desktop.platform)]]
        if not is_multiline(field):
            # An application may have taken the shortcut for itself.
            ways.append([Chord("end"), Chord("home", frozenset({"shift"}))])
        # Twice, as a file chooser that has just opened selects a part of the name again.
        for chords in ways * 2:
            device.press_keys(*chords)
            if runner.call.poll(is_whole, timing.RESPONSE / 3) and not runner.call.poll(
                lambda: not is_whole(), timing.QUIET
            ):
                return
        raise Failed("The field's text could not be selected. Clear it with keys, then use main_type.")

    def _focus(self, device: Device, field: Element) -> None:
        runner = self._runner

        def has_focus() -> bool:
            return any(e.handle == field.handle for e in runner.probe.focused().lineage)

        if not self._window.active:
            runner.bring_forward(self._window)
        if has_focus():
            return
        with ignoring(Unsupported):
            device.grab_focus(field)
            if runner.call.poll(has_focus, timing.RESPONSE / 3):
                return
        pointer.click(runner, self._spot)
        if not runner.call.poll(has_focus, timing.RESPONSE):
            raise Failed("The field would not take the focus. Click it, then use main_type.")


def _choice_lag(target: Target) -> aftermath.Lag | None:
    """A page may answer a choice with more fields, or with another page. Text is read back."""
    return None if target.takes_text else aftermath.AFTER_MOTION


def _require_one_line(value: str) -> None:
    if "\n" in value or "\t" in value:
        raise InvalidArguments(
            "That field holds one line. Fill it without newline or tab, then use main_key."
        )


def _as_number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        swallowed()
        return math.nan
