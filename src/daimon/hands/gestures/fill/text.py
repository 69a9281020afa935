"""Replaces the text of a field or a cell. If the new text does not arrive, the old is put back."""

from dataclasses import replace
from functools import partial

from daimon.guard.verdict import HARMLESS, Verdict, irreversible
from daimon.hands.device import Device
from daimon.hands.gestures import keyboard
from daimon.hands.gestures.fill.field import Field
from daimon.hands.gestures.readback import is_formatting
from daimon.hands.gestures.typing import Typist
from daimon.hands.probe import Claim
from daimon.model import timing
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Element, Lineage, Role, State
from daimon.model.errors import DaimonError, Failed, InvalidArguments
from daimon.model.keys import Chord
from daimon.policy.chords import shortcut
from daimon.policy.fields import is_multiline
from daimon.touch.prose import is_paragraph
from daimon.touch.veil import may_read

_MOST_REPLACED = 500
_LONGEST_HINT = 100


def fill_text(field: Field, entry: Element, value: str) -> None:
    accessibility = field.accessibility
    if not has_lines(entry):
        require_one_line(value)
    if State.EDITABLE not in entry.states:
        raise Failed("That field is read-only. Look for what unlocks it.")
    old: list[str] = []

    def judge() -> Verdict:
        return replacing(accessibility.caret(entry).length)

    def select(device: Device) -> None:
        field.focus(device, entry)
        length = accessibility.caret(entry).length
        if length <= _MOST_REPLACED and may_read(field.runner.probe.scene(), (*field.spot.lineage, entry)):
            old.append(accessibility.text(entry, 0, length) if length else "")
        select_all(field, entry, device)

    field.run(select, judge)
    try:
        _replace_selection(field, entry, value)
        if old and field.report.get("field_made_it") == old[0] and not is_formatting(value, old[0], old[0]):
            raise Failed("The field did not keep that text.")
    except Failed as error:
        is_split = "\n" in value and _is_block(field, entry)
        raise Failed(f"{error} {_put_back(field, entry, old[0] if old and not is_split else None)}") from None


def fill_shape(field: Field, first: Element, value: str) -> None:
    """All the paragraphs of a text box on a slide."""

    def select(device: Device) -> None:
        field.focus(device, first)
        device.press_keys(shortcut("a", field.runner.desktop.platform))

    field.run(select, lambda: replacing(len(field.words())))
    if value:
        Typist(field.runner, field.window, value, literal=True).run(Claim())
    else:
        keyboard.strike(field.runner, Chord("backspace"), field.window)
    if not field.runner.call.poll(lambda: field.words().split() == value.split(), timing.RESPONSE):
        raise Failed(
            "The text box does not hold that text. Read it before you go on; Undo brings the old back."
        )


def replacing(length: int) -> Verdict:
    return irreversible(f"it replaces {length} characters") if length > _MOST_REPLACED else HARMLESS


def fill_cell(field: Field, value: str) -> None:
    require_one_line(value)
    runner = field.runner
    if State.FOCUSED not in field.now().states:
        field.click()
        field.require(lambda now: State.FOCUSED in now.states)
    elif not field.window.active:
        runner.bring_forward(field.window)
    # It may be open for editing, where keys would add to the old text.
    keyboard.strike(runner, Chord("escape"), field.window)
    if value:
        Typist(runner, field.window, value + "\n").run(Claim())
    else:
        keyboard.strike(runner, Chord("delete"), field.window)
    field.require(lambda now: bool(now.value) == bool(value))
    if not field.comes_to(lambda now: now.value == value, timing.LATE):
        field.report["field_made_it"] = field.now().value


def fill_grid_cell(field: Field, value: str) -> None:
    """A grid opens a cell's editor on F2, and takes its text on Return."""
    require_one_line(value)
    runner, cell = field.runner, field.now()

    def editor() -> Lineage:
        focus = keyboard.text_focus(runner, None).lineage
        inside = any(above.handle == cell.handle for above in focus[:-1])
        if focus and not field.in_page and cell.bounds and (box := focus[-1].bounds):
            inside = focus[-1].role is not Role.CELL and cell.bounds.contains(box.centre)  # it lies on top
        return focus if inside and State.EDITABLE in focus[-1].states else ()

    words = field.words

    before = words()
    if field.in_page:
        field.run(lambda device: field.focus(device, cell))
    else:
        field.click()
    if not editor():
        keyboard.strike(runner, Chord("f2"), field.window)
    if not (opened := runner.call.poll(editor, timing.RESPONSE)):
        front = runner.probe.scene().active
        if front and (front.id != field.window.id or runner.probe.scene().menus_of(front)):
            raise Failed("The cell is unchanged: F2 opened a window for it instead. Go on in that one.")
        if not runner.probe.focused().lineage:  # an editor that can't be seen must not stay open
            keyboard.strike(runner, Chord("escape"), field.window)
        raise InvalidArguments("That cell opens no editor. Use main_click on it, or on the control in it.")
    try:
        # Outside a page, a hit test knows only the cell.
        holder = Field(runner, replace(field.spot, lineage=opened)) if field.in_page else field
        fill_text(holder, opened[-1], value)
        keyboard.strike(runner, Chord("return"), field.window)
    except DaimonError:
        keyboard.strike(runner, Chord("escape"), field.window)
        raise
    if not runner.call.poll(lambda: not editor() and words() == value, timing.RESPONSE):
        if editor() or words() == before:
            raise Failed("The grid did not take that value. Read the cell before you go on.")
        field.report["field_made_it"] = words()


def _replace_selection(field: Field, entry: Element, value: str) -> None:
    def length() -> int:
        return field.accessibility.caret(entry).length

    before = field.accessibility.caret(entry)
    if not value and before.end > before.start:
        keyboard.strike(field.runner, Chord("backspace"), field.window)
        # An editor that is empty may show a hint.
        field.require(lambda now: not length() or (has_lines(entry) and length() != before.length))
    typist = Typist(field.runner, field.window, value, literal=True)
    try:
        typist.run(Claim())
    except Failed:
        # A hint that vanishes upsets the count of what was added. The whole text settles it.
        if (
            entry.role is Role.PASSWORD
            or field.accessibility.text(entry, 0, len(value) + 2).rstrip("\n") != value
        ):
            raise
    field.report |= typist.report
    if "\n" in value and _is_block(field, entry):
        # It has become several, and what is left of the old text would end the last.
        entry, value = field.runner.probe.focused().element or entry, value.rpartition("\n")[2]
    # An editor may end its last paragraph with a break of its own.
    has_break = has_lines(entry) and not _is_block(field, entry)
    if value and not typist.report and length() - len(value) not in range(1 + has_break):
        raise Failed("The field kept a part of its old text.")


def _put_back(field: Field, entry: Element, old: str | None) -> str:
    """What is left, in words."""
    with ignoring(DaimonError):
        if old is not None:
            if field.accessibility.text(entry, 0, len(old) + 1) != old:
                field.run(partial(select_all, field, entry))
                _replace_selection(field, entry, old)
            elif old:
                field.run(lambda device: device.press_keys(Chord("end")))
            return "The field has its old text again."
    return "What did arrive is still in the field: read it before you go on."


def select_all(field: Field, entry: Element, device: Device) -> None:
    call = field.runner.call

    def is_whole() -> bool:
        caret = field.accessibility.caret(entry)
        return caret.end - caret.start >= caret.length - has_lines(entry) and caret.end > caret.start

    if not field.accessibility.caret(entry).length:
        return
    if _is_block(field, entry):  # the shortcut would select the whole document
        words = field.accessibility.text(entry, 0, field.accessibility.caret(entry).length)
        device.select_words(entry, words, 0)
        if call.poll(is_whole, timing.RESPONSE):
            return
        raise Failed(
            "The paragraph could not be selected, so it is unchanged. Use main_select and main_type."
        )
    ways = [[shortcut("a", field.runner.desktop.platform)]]
    if not has_lines(entry):
        # An application may have taken the shortcut for itself.
        ways.append([Chord("end"), Chord("home", frozenset({"shift"}))])
    # Twice, as a file chooser that has just opened selects a part of the name again.
    for chords in ways * 2:
        device.press_keys(*chords)
        if call.poll(is_whole, timing.RESPONSE / 3) and (
            field.in_page or not call.poll(lambda: not is_whole(), timing.QUIET)
        ):
            return
    if field.in_page and has_lines(entry) and field.accessibility.caret(entry).length <= _LONGEST_HINT:
        return  # an empty editor gives its hint as its text, which nothing selects
    field.click()  # the shortcut may have selected something else
    raise Failed(
        "The field's text could not be selected, so it is unchanged. Click in it, and use main_type."
    )


def has_lines(entry: Element) -> bool:
    return is_multiline(entry) or entry.role is Role.DOCUMENT


def _is_block(field: Field, entry: Element) -> bool:
    return is_paragraph(entry) and not field.in_page


def require_one_line(value: str) -> None:
    if "\n" in value or "\t" in value:
        raise InvalidArguments(
            "That field holds one line. Fill it without newline or tab, then use main_key."
        )
