"""Checks that typed text arrived in its field."""

from dataclasses import dataclass

from daimon.hands.runner import Result, Runner
from daimon.model import timing
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.elements import Caret, Element, Role, State
from daimon.model.errors import Failed, StaleRef, Unsupported
from daimon.model.roles import takes_text
from daimon.policy.fields import in_page
from daimon.touch.target import Target
from daimon.touch.veil import may_read

QUIET_SECONDS = timing.RESPONSE / 2
_MARGIN = 200


class Shortfall(Failed):
    def __init__(self, arrived: int) -> None:
        super().__init__("The field did not take all of the text: it may be read-only, full or filtered.")
        self.arrived = arrived


@dataclass(frozen=True, slots=True)
class Bookmark:
    """A field, and where its caret stood before typing."""

    field: Element
    before: Caret
    readable: bool
    in_page: bool

    @property
    def kept(self) -> int:
        """The length of the text that typing does not replace."""
        return self.before.length - (self.before.end - self.before.start)


class Progress:
    """How much of a text has arrived, and what the reply is to say of it."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self.sent = 0
        self.report: Result = {}

    def verify(self, mark: Bookmark, text: str, start: int) -> None:
        """`text` is the piece that begins at `start`."""
        try:
            shown = verify(self._runner, mark, text)
        except Shortfall as shortfall:
            self.sent = start + shortfall.arrived
            raise
        self.sent = start + len(text)
        if shown is None:
            self.unverified()
        elif shown:
            self.became(shown)

    def became(self, shown: str) -> None:
        self.report["field_made_it"] = shown[:300]

    def unverified(self) -> None:
        self.report["read_back"] = "not possible here"


def bookmark(runner: Runner, target: Target) -> Bookmark | None:
    field = target.element
    if field is None or not takes_text(field) or field.role in (Role.TERMINAL, Role.CELL, Role.TABLE):
        return None
    if field.role is Role.SPINBUTTON and State.EDITABLE not in field.states:
        return None  # a part of a date, which passes the keys on to the next when it is full
    try:
        return Bookmark(
            field,
            runner.desktop.accessibility.caret(field),
            may_read(target.scene, target.lineage),
            in_page(target.lineage),
        )
    except (Unsupported, StaleRef):
        swallowed()
        return None


def verify(runner: Runner, mark: Bookmark, text: str) -> str | None:
    """Empty if it arrived exactly, else what the field made of it. None if that can't be read."""
    accessibility, start = runner.desktop.accessibility, mark.before.start

    def added() -> str:
        caret = accessibility.caret(mark.field)
        # What is still selected is the old text.
        count = 0 if caret == mark.before else max(caret.length - mark.kept, 0)
        if not mark.readable:
            return "\0" * count
        # A browser reports late, so the bookmark may predate a click or a newline. The caret does not.
        moved = caret != mark.before and caret.start == caret.end >= len(text)
        if moved and accessibility.text(mark.field, caret.end - len(text), caret.end) == text:
            return text
        if "\n" in text and _ends_elsewhere(runner, mark, text):
            return text
        return accessibility.text(mark.field, start, start + count)

    expected = text if mark.readable else "\0" * len(text)
    try:
        seen = added()
        if not seen and mark.in_page:  # a busy page takes the keys long after its browser has
            runner.call.poll(added, timing.RESPONSE)
            seen = added()
        # Wait for as long as the field is still filling.
        while not seen.startswith(expected) and runner.call.poll(lambda: added() != seen, QUIET_SECONDS):  # noqa: B023
            seen = added()
        if seen.startswith(expected):
            return seen if len(seen) > len(text) and mark.readable else ""
        if not mark.readable:
            raise Shortfall(len(seen))
        around = accessibility.text(mark.field, max(start - _MARGIN, 0), start + 2 * len(text) + _MARGIN)
    except (Unsupported, StaleRef):
        swallowed()
        return None
    changed = bool(seen) or accessibility.caret(mark.field) != mark.before
    if changed and (is_formatting(text, seen, around) or not _is_part(seen, text)):
        return around
    raise Shortfall(len(seen))


def _ends_elsewhere(runner: Runner, mark: Bookmark, text: str) -> bool:
    """In a word processor each paragraph is a field, so the first line stays and the last is in another."""
    accessibility, focus = runner.desktop.accessibility, runner.probe.focused().element
    if focus is None or focus.handle == mark.field.handle or not takes_text(focus):
        return False
    lines, first = text.split("\n"), accessibility.caret(mark.field).length
    begins = accessibility.text(mark.field, max(first - len(lines[0]), 0), first) == lines[0]
    return begins and accessibility.text(focus, 0, accessibility.caret(focus).end) == lines[-1]


def is_completed(runner: Runner, mark: Bookmark, text: str) -> bool:
    """Whether the field has added a suggestion after the text, which is selected so that typing goes on."""
    end = mark.before.start + len(text)
    with ignoring(Unsupported, StaleRef):
        caret = runner.desktop.accessibility.caret(mark.field)
        return caret != mark.before and caret.start == end < caret.end == caret.length
    return False


def verify_cell(runner: Runner, target: Target, text: str) -> str:
    """What the cell shows once a paste has changed it."""
    assert target.window
    window, cell = target.window, target.lineage[-1]

    def shown() -> str:
        return runner.desktop.accessibility.lineage(window, cell)[-1].value

    if cell.value == text:
        runner.probe.settled(window)  # nothing else tells that the paste has been taken
    if not runner.call.poll(lambda: shown() != cell.value or cell.value == text, 2 * timing.RESPONSE):
        raise Shortfall(0)
    now = shown()
    return text if len(now) >= _MARGIN and text.startswith(now) else now


def _is_part(seen: str, text: str) -> bool:
    """What is left when a field cuts the text off or filters it, as against one that rewrites it."""
    rest = iter(text)
    return all(character in rest for character in seen)


def is_formatting(text: str, seen: str, around: str) -> bool:
    """Every letter and digit is there, in order, and only case, spaces or punctuation differ."""
    wanted = _letters(text)
    # A field that is full cuts the end off, and leaves the rest as it was typed.
    return bool(wanted) and not text.startswith(seen or "\0") and wanted in _letters(around)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
