"""Actions with the keyboard, and others that enter text."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from daimon.hands.gestures import clipboard, fill, keyboard, selecting, typing
from daimon.hands.gestures.fill.secret import fill_secret
from daimon.hands.locating import Address
from daimon.hands.probe import Claim
from daimon.hands.runner import Result, Runner
from daimon.model.call import Call
from daimon.model.cells import parse_range
from daimon.model.errors import Failed, InvalidArguments
from daimon.model.keys import Chord, parse_chord
from daimon.model.settings import Level
from daimon.model.spans import Span
from daimon.store.keystore import checked_name
from daimon.tools.base import Action, Commitment, Host, Name, Text
from daimon.tools.blocks import InWindow, TargetWindow
from daimon.tools.pointer import Modifiers


class Type(TargetWindow, Commitment):
    """Type text where the focus is, in any script, and read it back. \\n is Return and \\t is Tab, so one
    call can fill a column of cells. It does not choose the field: main_fill does. Text arrives as given, past
    completion and auto-indent; if the field changed it all the same, field_made_it is what it shows."""

    name_ = "main_type"
    level = Level.L2

    text: Text
    role: Name = ""
    label: Name = ""

    @property
    def secrets(self) -> tuple[str, ...]:
        return (self.text,)

    def prepare(self, host: Host) -> None:
        typing.typeable(self.text)

    def act(self, runner: Runner) -> Result:
        text, claim = typing.typeable(self.text), Claim(self.role, self.label)
        return typing.type_text(runner, text, claim, self.query, ensure_focus=self.ensure_focus)


class _WithKey(Action):
    key: Name

    @property
    def chord(self) -> Chord:
        return parse_chord(self.key)

    @property
    def secrets(self) -> tuple[str, ...]:
        return (self.key, self.chord.key) if self.chord.printable else ()

    def prepare(self, host: Host) -> None:
        _ = self.chord


class _WithChord(_WithKey):
    modifiers: Modifiers = Field([])

    @property
    def chord(self) -> Chord:
        return parse_chord(self.key, self.modifiers)


class Key(TargetWindow, _WithChord, Commitment):
    """Press a key or shortcut, such as Return, Escape, f5 or ctrl+shift+s."""

    name_ = "main_key"
    level = Level.L2

    count: Annotated[int, Field(ge=1, le=100)] = 1

    def act(self, runner: Runner) -> Result:
        return keyboard.press(runner, self.chord, self.count, self.query, ensure_focus=self.ensure_focus)


class KeyDown(_WithChord):
    """Hold a key down. It is let go after 10 s."""

    name_ = "main_key_down"
    level = Level.L4

    def act(self, runner: Runner) -> Result:
        return keyboard.hold(runner, self.chord)


class KeyUp(_WithKey):
    """Let go of a held key."""

    name_ = "main_key_up"
    level = Level.L4

    def run(self, host: Host, call: Call) -> Result:
        if host.services.hands.held.release_key(self.chord.key):
            return {"status": "done", "result": {"action": "key_up", "target": {}}}
        return super().run(host, call)

    def act(self, runner: Runner) -> Result:
        raise Failed("That key is not down: it is let go after 10 s. There is nothing to release.")


class Fill(InWindow, Action):
    """Set a field by label or ref, replacing its value, and read it back: text, an editor, a drop-down or
    searchable select, a radio group, a check box ("true"/"false"), a slider, a date or time (ISO 8601), a
    file input (a path), or a cell ("B2")."""

    name_ = "main_fill"
    level = Level.L2

    value: Text | None = None
    secret: Name = Field(
        "",
        description="In place of value: a stored password's name. A wrong one lists the names.",
    )
    label: Name = ""
    ref: Name = ""
    role: Name = ""

    @property
    def secrets(self) -> tuple[str, ...]:
        return (self.value or "",)

    def prepare(self, host: Host) -> None:
        if (self.value is None and not self.secret) or (self.value and self.secret):
            raise InvalidArguments("Give value, or else secret: the name of one that the person has stored.")
        if self.secret:
            checked_name(self.secret)
            return
        typing.typeable(self.value or "")
        if not (self.ref or self.label.strip() or self.role):
            raise InvalidArguments("Say which field: give its label or ref.")

    def act(self, runner: Runner) -> Result:
        address = Address(None, self.ref, self.label, self.role, self.query)
        if not self.secret:
            return fill.fill(runner, address, typing.typeable(self.value or ""))
        if not (self.ref or self.label.strip() or self.role):
            address = replace(address, role="password")
        return fill_secret(runner, address, checked_name(self.secret))


class Select(InWindow, Action):
    """Select `text` in a field or document, or from it to the end of `to`; or a `range` of cells such as
    "A1:C20". It need not be in view. Default: the window's main document or sheet."""

    name_ = "main_select"
    level = Level.L2

    text: Name = ""
    to: Name = ""
    occurrence: Annotated[int, Field(ge=0, description="From 1, if the text stands more than once")] = 0
    range: Name = ""
    ref: Name = ""
    label: Name = ""

    @property
    def secrets(self) -> tuple[str, ...]:
        return (self.text, self.to)

    def prepare(self, host: Host) -> None:
        if bool(self.text.strip()) == bool(self.range) or (self.range and (self.to or self.occurrence)):
            raise InvalidArguments(
                "Give text, with `to` and occurrence if need be, or else a range of cells."
            )
        if self.range:
            parse_range(self.range)

    def act(self, runner: Runner) -> Result:
        where = Address(None, self.ref, self.label, window=self.query)
        if self.range:
            return selecting.select_cells(runner, where, Span("cells", *parse_range(self.range)))
        return selecting.select_words(runner, where, self.text, self.to.strip(), self.occurrence)


class Clipboard(Action):
    """Write `text` to the clipboard, or read it when `text` is absent."""

    name_ = "main_clipboard"
    level = Level.L2

    text: Text | None = None

    @property
    def secrets(self) -> tuple[str, ...]:
        return (self.text or "",)

    def act(self, runner: Runner) -> Result:
        return clipboard.read(runner) if self.text is None else clipboard.write(runner, self.text)
