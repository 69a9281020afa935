"""Types text: by insertion where that is the same thing, else key by key, and reads it back."""

import contextlib
import re
import time
from collections.abc import Callable
from typing import NamedTuple

from daimon.guard.verdict import HARMLESS, Verdict, worst
from daimon.hands.device import Device
from daimon.hands.gestures import keyboard, readback
from daimon.hands.gestures.inserting import Inserter
from daimon.hands.gestures.readback import Bookmark, Progress, Shortfall
from daimon.hands.probe import Claim
from daimon.hands.runner import Result, Runner, Step, done
from daimon.model import timing
from daimon.model.elements import Role
from daimon.model.errors import DaimonError, Failed, InvalidArguments, Unsupported, midway
from daimon.model.keys import Chord, parse_chord
from daimon.model.roles import nearest
from daimon.model.windows import Window
from daimon.policy import aftermath
from daimon.policy.fields import in_page, is_display, is_in_cell, is_multiline, is_spreadsheet, writes_into
from daimon.touch.scene import WindowQuery
from daimon.touch.target import Target
from daimon.touch.veil import may_read

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_LINE = re.compile(r"[^\n\t]+")
_WORD = re.compile(r"[^\n\t ]+")
_PARAGRAPHS = re.compile(r"[^\t]+")
_REWRITTEN = re.compile(r"\n[^\n]|[(\[{<\"'`]")
"""What an editor would indent, continue or close if it came as keys."""
_TAB_KEY = re.compile(r"[^\s] *\t|\A\t+(?!.*\n)", re.DOTALL)
"""A tab that is no part of a line's indentation."""
_LONG = 64
"""From this length on, text is inserted. Shorter text may be meant for completion, which needs real keys."""
_LONG_ENOUGH_TO_PASTE = 400
_FIRST_CHUNK, _LARGEST_CHUNK = 24, 200
_CHUNK_SECONDS = 0.15
_TWO_LINES = 48


def typeable(text: str) -> str:
    text = text.replace("\r\n", "\n")
    if found := _CONTROL.search(text):
        raise InvalidArguments(
            f"The text has a control character (U+{ord(found[0]):04X}) at position {found.start()}. "
            "Only newline and tab can be typed; send other keys with main_key."
        )
    return text


def type_text(runner: Runner, text: str, claim: Claim, query: WindowQuery, *, ensure_focus: bool) -> Result:
    window = keyboard.aim(runner, query, ensure_focus=ensure_focus)
    typist = Typist(runner, window, text)
    target = typist.run(claim)
    return done("type", target, **typist.report)


class _Line(NamedTuple):
    """Typed key by key, and not read back yet."""

    mark: Bookmark | None
    text: str
    start: int


class Typist:
    def __init__(self, runner: Runner, window: Window | None, text: str, *, literal: bool = False) -> None:
        """With `literal`, a newline or tab is a character of the text rather than a key, if it can be."""
        self._literal = literal and ("\n" in text or "\t" in text)
        self._replaces = literal
        self._sending: set[object] = set()
        self._runner = runner
        self._window = window
        self._text = text
        self._progress = Progress(runner)
        self._inserter = Inserter(runner, self._progress, self._is_still)
        self._line: _Line | None = None
        self._inserted: Target | None = None
        self._chunk = _FIRST_CHUNK
        self._keys: Callable[[str], None] | None = None
        self._session = contextlib.ExitStack()
        self.report = self._progress.report

    def run(self, claim: Claim) -> Target:
        first: list[Target] = []

        def aim() -> Target:
            if first:
                return self._look()
            target = keyboard.text_focus(self._runner, self._window)
            self._runner.probe.verify(target, claim)
            self._literal = self._literal or self._would_be_rewritten(target)
            return target

        def send(device: Device, target: Target) -> None:
            if not first:
                first.append(target)
                self._window = target.scene.active
            self._advance(device, target)

        def lag(target: Target) -> aftermath.Lag | None:
            return aftermath.after_text(target.lineage) if writes_into(target.lineage) else None

        step = Step(f"type {len(self._text)} characters", aim, send, self._judge, lag=lag, looks=False)
        try:
            with self._session:
                while not first or self._progress.sent < len(self._text):
                    if first and not self._literal and self._text[self._progress.sent] in "\n\t":
                        self._strike(self._text[self._progress.sent])
                    else:
                        self._runner.run(step)
                    if self._line and self._progress.sent >= self._line.start + len(self._line.text):
                        self._read_line_back(*self._line)
            if self._text and first[0].element and is_display(first[0].element):
                self._verify_display(first[0])
        except DaimonError as error:
            if not first:
                raise
            raise midway(
                error, f"{self._progress.sent} of {len(self._text)} characters were typed."
            ) from None
        return first[0]

    def _strike(self, key: str) -> None:
        """A word processor corrects the word before the caret when Tab leaves a table's cell."""
        left, self._inserted = self._inserted, None
        if not (key == "\t" and left and _corrects(left) and nearest(left.lineage, Role.CELL)):
            left = None

        def has_moved_on() -> bool:
            now = self._look()
            return left is not None and writes_into(now.lineage) and _handle(now) != _handle(left)

        for chord in [Chord("home")] * bool(left) + [parse_chord(key)]:
            keyboard.strike(self._runner, chord, self._window)
        self._progress.sent += 1
        if left:  # a new row takes a moment to have the focus
            self._runner.call.poll(has_moved_on, timing.RESPONSE)

    def _would_be_rewritten(self, target: Target) -> bool:
        """Then it goes in as one piece, unless its newlines or tabs are meant as keys."""
        field, text = target.element, self._text
        if field is None or target.is_terminal or not is_multiline(field) or _TAB_KEY.search(text):
            return False
        # A calculator's or a console's input is an editor one line high, whose line is entered by Return.
        is_entered = text.find("\n") == len(text) - 1 and field.bounds and field.bounds.height < _TWO_LINES
        if is_entered and not _corrects(target):
            return False
        if is_in_cell(target.lineage) or not (_REWRITTEN.search(text) or _corrects(target)):
            return False
        return "\n" not in text or not self._runner.hands.guard.line_end(target, "")

    def _judge(self, target: Target) -> Verdict:
        """The next piece, and the Return after its line: what is then refused is not left half typed."""
        guard, line = self._runner.hands.guard, self._next(_LINE)
        piece = self._piece(target) or ("\n" if self._literal else "")
        if not piece:
            return HARMLESS
        # Where the focus takes no text, each character may be a command, and move the focus.
        commands = target.lineage and not writes_into(target.lineage)
        verdict = guard.text(target, piece[0] if commands else piece, replaces=self._replaces)
        if self._literal or not self._text.startswith("\n", self._progress.sent + len(line)):
            return verdict
        return worst(guard.line_end(target, line), verdict)

    def _piece(self, target: Target) -> str:
        """With no focus to be seen, a line's first word shows whether text is going in, before any space."""
        begins = self._text[self._progress.sent - 1 : self._progress.sent] in "\n\t"
        unseen = not (target.lineage or target.is_terminal or self._runner.hands.guard.keyboard.in_editor)
        return (begins and unseen and self._next(_WORD)) or self._next(_LINE)

    def _advance(self, device: Device, target: Target) -> None:
        """Sends the next piece: all that is left, a paragraph, a line, or one character that may command."""
        writes, start = not target.lineage or writes_into(target.lineage), self._progress.sent
        self._literal = (
            self._literal and writes and self._inserter.put(device, target, self._text[start:], paste=True)
        )
        if self._literal or not self._next(_LINE):
            return
        if not writes:
            self._send(device, target, self._text[start])
        elif target.lineage and is_spreadsheet(target.lineage):
            self._enter_cell(device, target)
        elif self._insert(device, target):
            self._inserted = target
        else:
            try:
                self._type_line(device, target)
            except Unsupported:
                # An input method is composing, or no key gives the character.
                if self._progress.sent > start or not self._inserter.put(
                    device, target, self._next(_LINE), paste=True
                ):
                    raise

    def _look(self) -> Target:
        """What has the keyboard now, which must be in the window where typing began."""
        self._runner.proceed()
        now = keyboard.text_focus(self._runner, self._window)
        if self._window and self._window.id != _id(now.scene.active):
            raise Failed("The focus moved to another window. Look again before you go on.")
        return now

    def _insert(self, device: Device, target: Target) -> bool:
        """Long text goes in at once where that is the same as typing it. False if it must be typed."""
        field = target.element
        least = 1 if _corrects(target) else _LONG
        if (
            field is None
            or len(self._text) - self._progress.sent < least
            or field.handle in self._inserter.keys_only
        ):
            return False
        breaks_lines = is_multiline(field) and field.handle not in self._sending
        text = self._next(_PARAGRAPHS if breaks_lines else _LINE)
        if "\n" in text and self._runner.hands.guard.line_end(target, ""):
            self._sending.add(field.handle)
            text = self._next(_LINE)
        return len(text) >= least and self._inserter.put(
            device, target, text, paste=len(text) >= _LONG_ENOUGH_TO_PASTE or _corrects(target)
        )

    def _enter_cell(self, device: Device, target: Target) -> None:
        """A sheet completes typed words from their column, and corrects them. It leaves pasted ones alone."""
        text = self._next(_LINE)
        has_words = any(map(str.isalpha, text)) and not text.startswith("=")
        is_whole = self._progress.sent + len(text) < len(self._text) and not text.startswith('"')
        if has_words and is_whole and self._inserter.paste_cell(device, target, text):
            return
        end = self._progress.sent + len(text)
        while self._progress.sent < end:
            self._send(
                device, target, self._text[self._progress.sent : min(self._progress.sent + self._chunk, end)]
            )
        if has_words and self._keys:
            # No word goes on with this character, and none is offered after a deletion.
            self._keys("|")
            device.press_keys(Chord("backspace"))
        self._progress.unverified()

    def _type_line(self, device: Device, target: Target) -> None:
        text, start = self._piece(target), self._progress.sent
        mark = None if target.is_terminal else readback.bookmark(self._runner, target)
        self._line = self._line or _Line(mark, text, start)
        # A short field may pass the focus on when it is full, and a space would then press a button.
        by_word = target.element is not None and mark is not None and not is_multiline(target.element)
        while rest := text[self._progress.sent - start : self._progress.sent - start + self._chunk]:
            if self._progress.sent > start and not self._is_still(target):
                return
            gap = rest.find(" ", 1) if by_word else -1
            self._send(device, target, rest[:gap] if gap > 0 else rest)

    def _read_line_back(self, mark: Bookmark | None, text: str, start: int) -> None:
        """In the field where the line began, though a list of completions may have come and gone since."""
        self._line = None
        if mark is None:
            return self._progress.unverified()
        try:
            if readback.is_completed(self._runner, mark, text):
                keyboard.strike(self._runner, Chord("forwarddelete"), self._window)
                self._runner.call.poll(
                    lambda: not readback.is_completed(self._runner, mark, text), timing.LATE
                )
            return self._progress.verify(mark, text, start)
        except Shortfall:
            # A code typed across a row of small boxes is not lost.
            now = self._look()
            if _handle(now) == mark.field.handle or not writes_into(now.lineage):
                raise
        self._progress.sent = start + len(text)
        return self._progress.unverified()

    def _send(self, device: Device, target: Target, text: str) -> None:
        """In chunks sized to the application's pace, so that a stop or a change of focus is seen soon."""
        self._keys = self._keys or self._session.enter_context(device.typing(target.window))
        began = time.monotonic()
        self._keys(text)
        self._progress.sent += len(text)
        pace = len(text) * _CHUNK_SECONDS / max(time.monotonic() - began, 1e-4)
        self._chunk = max(min(int(pace), _LARGEST_CHUNK), 1)
        self._runner.hands.guard.keyboard.note(target, text)

    def _is_still(self, target: Target) -> bool:
        """False if the focus has moved within the window. Raises if it has left it."""
        now = self._look()
        return now.in_menu == target.in_menu and _handle(now) == _handle(target)

    def _verify_display(self, before: Target) -> None:
        def changed() -> Target | None:
            now = self._look()
            return now if now.element != before.element else None

        after = self._runner.call.poll(changed, readback.QUIET_SECONDS)
        if after is None:
            self._progress.sent = 0
            raise Shortfall(0)
        if after.element and _handle(after) == _handle(before) and may_read(after.scene, after.lineage):
            self.report["field_made_it"] = after.element.value

    def _next(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._text, self._progress.sent)
        return found[0] if found else ""


def _corrects(target: Target) -> bool:
    """A word processor changes words, quotes and dashes as they are typed."""
    in_document = nearest(target.lineage, Role.DOCUMENT) is not None and not in_page(target.lineage)
    return in_document and not is_in_cell(target.lineage)


def _id(window: Window | None) -> int | None:
    return window.id if window else None


def _handle(target: Target) -> object:
    return target.element and target.element.handle
