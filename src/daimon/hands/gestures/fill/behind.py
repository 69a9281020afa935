"""Enters text in a window that stays behind the person's."""

import contextlib
import re
from collections.abc import Iterator

from daimon.guard.verdict import Verdict, worst
from daimon.hands import background
from daimon.hands.device import Device
from daimon.hands.gestures import readback
from daimon.hands.gestures.fill.field import Field
from daimon.hands.gestures.fill.text import fill_text, has_lines, replacing, require_one_line
from daimon.hands.gestures.readback import Bookmark, Progress
from daimon.model import timing
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Caret, Element, Role, State
from daimon.model.errors import DaimonError, Failed, Unsupported
from daimon.touch.target import Target
from daimon.touch.veil import may_read

_NEEDS_A_PASTE = re.compile(r"[\n\t(\[{<\"'`]")
"""What an editor would indent or close if it came as keys."""
_MOST_KEYS = 400
_MOST_KEPT = 100_000


@contextlib.contextmanager
def keys_to_its_window(field: Field, element: Element, value: str) -> Iterator[None]:
    """A page's field and a sheet's cell take text only from keys. In the block, they go to its window."""
    runner = field.runner
    is_typed = element.role is Role.CELL or (field.in_page and State.EDITABLE in element.states)
    is_stepped = field.in_page and element.role in (Role.SLIDER, Role.SPINBUTTON)
    is_plain = len(value) <= _MOST_KEYS and not (has_lines(element) and _NEEDS_A_PASTE.search(value))
    with contextlib.ExitStack() as stack:
        if runner.sharing.in_background and (is_typed or is_stepped) and is_plain:
            runner.bring_forward(field.window)
            with ignoring(Unsupported):  # the first key then has the action wait
                device = runner.prepare(field.window, "send keys to a window behind")
                stack.enter_context(device.addressing(field.window, value + "|"))
                if element.role is Role.CELL and not field.in_page:
                    field.run(lambda device: background.focus(runner, device, field.window, element))
                    field.comes_to(lambda now: State.FOCUSED in now.states)
        yield


def fill_plain(field: Field, entry: Element, value: str) -> None:
    """A field that needs nothing but its text, in front or behind."""
    sharing = field.runner.sharing
    if sharing.in_background and not sharing.is_addressing:
        _set_text(field, field.aim(), value)
    else:
        fill_text(field, entry, value)


def _set_text(field: Field, target: Target, value: str) -> None:
    runner, entry, accessibility = field.runner, target.lineage[-1], field.accessibility
    if not has_lines(entry):
        require_one_line(value)
    if State.EDITABLE not in entry.states:
        raise Failed("That field is read-only. Look for what unlocks it.")
    if field.in_page or target.is_terminal:
        runner.sharing.require_input()
    readable = may_read(target.scene, target.lineage)
    old = accessibility.text(entry, 0, _MOST_KEPT) if readable else None

    def judge() -> Verdict:
        typed = runner.hands.guard.text(target, value, replaces=True)
        return worst(replacing(accessibility.caret(entry).length), typed)

    def send(device: Device) -> None:
        with ignoring(Unsupported):
            return device.set_text(entry, value)
        return runner.sharing.require_input()

    field.run(send, judge)
    runner.hands.attention.owed_focus[field.window.id] = entry
    progress = Progress(runner)
    try:
        if value:
            progress.verify(Bookmark(entry, Caret(0, 0, 0), readable, in_page=False), value, 0)
        elif not runner.call.poll(lambda: not accessibility.caret(entry).length, timing.RESPONSE):
            raise readback.Shortfall(0)
    except Failed as error:
        with ignoring(DaimonError):
            if old is not None and len(old) < _MOST_KEPT:
                field.run(lambda device: device.set_text(entry, old))
        restored = old is not None and accessibility.text(entry, 0, len(old) + 1) == old
        left = "The field has its old text again." if restored else "Read the field before you go on."
        raise Failed(f"{error} {left}") from None
    field.report |= progress.report
