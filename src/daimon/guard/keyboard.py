"""What keys would do, which also depends on those that came before them."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from daimon.guard import blind, code, keystrokes, shortcuts, terminals
from daimon.guard.effects import Destroy, Effects, EnterCommand, Unit, Unknown
from daimon.guard.selections import Selections, edited_in
from daimon.guard.text_entry import TextEntry
from daimon.guard.window_reader import WindowReader
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.elements import Role
from daimon.model.errors import NoTree, StaleRef
from daimon.model.keys import MODIFIERS, Chord
from daimon.model.roles import nearest
from daimon.policy import chords
from daimon.policy.applications import BROWSERS, CHATS, FILE_MANAGERS, belongs_to
from daimon.policy.fields import writes_into
from daimon.ports import ReadOnlyDesktop
from daimon.touch.target import Target

if TYPE_CHECKING:
    from daimon.sight.eyes import Eyes

_RETURN = Chord("return")
_MOST_REMEMBERED = 20_000


@dataclass(slots=True)
class _Unseen:
    """What is known of a window whose focus nothing reports, since the focus may last have moved."""

    window: int | None
    entry: TextEntry
    typed: str = ""
    in_address_bar: bool = False
    all_selected: bool = False
    breaks_lines: bool = False
    """A Return has been found harmless here."""


class Keyboard:
    def __init__(self, desktop: ReadOnlyDesktop, eyes: "Eyes") -> None:
        self._desktop = desktop
        self._eyes = eyes
        self._selections = Selections(desktop.accessibility)
        self._lines: dict[Hashable, terminals.Line] = {}
        """By terminal, what Daimon has put on the command line since the last Return."""
        self._pasted_into: set[int | None] = set()
        self._at_prompt: set[Hashable] = set()
        self._checked: set[Hashable] = set()
        """Terminals in which nobody else can have typed since Daimon last looked."""
        self._unseen: _Unseen | None = None

    @property
    def in_editor(self) -> bool:
        """With no focus to be seen, text has been going in, and Return has been found harmless."""
        return self._unseen is not None and self._unseen.breaks_lines

    def pressing(self, chord: Chord, around: WindowReader) -> Effects:
        """`chord` is normalised."""
        target = around.target
        if chord.key in MODIFIERS:
            return
        if target.is_terminal and terminals.enters_line(chord):
            yield EnterCommand(self._command_line(around))
            return
        yield from (known := list(shortcuts.meaning(chord, self._desktop.platform)))
        if chords.is_paste(chord):
            # Shift+Insert may paste the selection, which can't be read, and not the clipboard.
            readable = target.is_terminal and chord.key != "insert"
            yield from around.paste(self._command_line(around) if readable else None)
        if target.is_terminal:
            yield from self._in_terminal(chord, around)
        elif chords.only_moves(chord):
            yield from keystrokes.moving(chord, target.lineage, around)
        elif shortcuts.is_foreign_shortcut(chord):
            yield Unknown("which shortcut that letter stands for depends on the layout")
        elif not known:
            if _erases(chord) or chord.printable or chord.key == "return":
                yield from self.erasing(around, by_typing=not _erases(chord))
            yield from self._in_window(chord, around)

    def typing(self, characters: str, around: WindowReader, *, replaces: bool) -> Effects:
        target = around.target
        if target.is_terminal:
            yield from self._in_terminal(Chord(characters[0]), around)
            return
        if not replaces:
            yield from self.erasing(around, by_typing=True)
        if not writes_into(target.lineage):
            for character in dict.fromkeys(characters):
                effects = list(self._in_window(Chord("space" if character == " " else character), around))
                yield from effects
                if blind.UNSEEN in effects:
                    return  # each look for a caret takes a while

    def ending(self, line: str, around: WindowReader) -> Effects:
        """Of the Return after `line`. Where only typing it can bring evidence, none yet."""
        target = around.target
        if target.is_terminal:
            yield EnterCommand(terminals.after_text(self._command_line(around), line))
        elif _sees_focus(target):
            yield from keystrokes.pressing(_RETURN, target.lineage, around, line)
        elif _may_send(target) and not (around.is_dialog or around.is_menu):
            yield from self._blindly(_RETURN, around, line)

    def erasing(self, around: WindowReader, *, by_typing: bool = False) -> Effects:
        target = around.target
        window, focus = target.window, target.lineage
        if target.point or target.in_menu:  # Cut or Paste serves the main window
            window, focus = target.scene.active, ()
            around = WindowReader(self._desktop, self._eyes, Target(target.scene, window), self.erasing)
            with ignoring(NoTree, StaleRef):
                focus = edited_in(around.subtree())
        elif not _sees_focus(target) or (focus[-1].role is Role.GROUP and not nearest(focus, Role.DOCUMENT)):
            with ignoring(NoTree):  # with its caret out of view, a word processor reports no more than this
                focus = edited_in(around.subtree(focus[-1] if focus else None), focus[:-1]) or focus
        if window and len(focus) > 1:
            yield from self._selections.erasing(focus, around, by_typing=by_typing)
        elif (
            not around.is_dialog
            and (unseen := self._state(around)).all_selected
            and not unseen.in_address_bar
        ):
            showing = sum(len(line.text) for line in around.lines())
            yield Destroy(Unit.CHARACTERS, showing, showing)

    def note(self, target: Target, sent: str | Chord) -> None:
        """Text or a normalised chord has been sent."""
        self._selections.note(len(sent) if isinstance(sent, str) else int(sent.printable))
        if target.is_terminal:
            line = self._line_in(target)
            after = (
                terminals.after_text(line, sent) if isinstance(sent, str) else terminals.after_key(line, sent)
            )
            self._lines[_terminal(target)] = after
        elif not _sees_focus(target):
            self._note_unseen(target, sent)

    def note_click(self, target: Target, *, pastes: bool) -> None:
        """`pastes` is for a terminal, whose line is then unknown."""
        if not target.in_menu:
            self._unseen = None
        if pastes and (window := target.scene.active if target.in_menu else target.window):
            self._pasted_into.add(window.id)

    def note_person(self) -> None:
        """They may have moved the focus, or typed."""
        self._checked.clear()
        if self._unseen and not self._unseen.all_selected:
            self._unseen = None

    def _in_terminal(self, chord: Chord, around: WindowReader) -> Effects:
        terminal = _terminal(around.target)
        if chord.printable or not (chord.modifiers or chord.key == "backspace" or chords.only_moves(chord)):
            # A line that began at a prompt may wrap, and leave it behind.
            begins = not self._lines.get(terminal) or terminal not in self._at_prompt
            may_answer = begins and chord.key.lower() in "yjos"
            effects = list(
                terminals.single_keys(around, around.target.window if begins else None, may_answer)
            )
            (self._at_prompt.discard if effects else self._at_prompt.add)(terminal)
            yield from effects
        if not (chord.printable or chords.only_moves(chord)):
            with ignoring(NoTree):
                yield from keystrokes.by_menu(chord, around)

    def _in_window(self, chord: Chord, around: WindowReader) -> Effects:
        target = around.target
        on_files = target.window is not None and belongs_to(target.window, FILE_MANAGERS)
        # Windows' file dialogs have Explorer's keys.
        meant = (
            shortcuts.among_files(chord, self._desktop.platform) if on_files or around.is_dialog else chord
        )
        yield from keystrokes.deleting(meant, target.lineage, on_files=on_files and not around.is_dialog)
        if shortcuts.is_reload(chord) and target.window and (on_files or belongs_to(target.window, BROWSERS)):
            return
        try:
            if not _sees_focus(target):
                around.subtree()
            yield from keystrokes.pressing(chord, target.lineage, around)
        except NoTree:
            swallowed()
            if around.is_menu or around.is_dialog:
                yield from blind.pressing_in_popup(chord, around)
                return
            if shortcuts.is_unusual(chord):
                yield Unknown("no menu tells what that shortcut does here")
        if not (_sees_focus(target) or around.is_menu or around.is_dialog):
            yield from self._blindly(chord, around)

    def _blindly(self, chord: Chord, around: WindowReader, line: str = "") -> Effects:
        unseen, target = self._state(around), around.target
        if unseen.in_address_bar:
            yield from code.opening(unseen.typed + line) if chord.key == "return" else ()
        elif _may_send(target) and chord.key == "return":
            yield blind.UNSEEN
        elif chord.printable and chord.key != "space":
            if not unseen.entry.is_known and _may_command(chord, around) and not unseen.entry.place():
                yield blind.UNSEEN
            unseen.entry.expect()
        elif not (chord == _RETURN and unseen.breaks_lines):
            effects = list(blind.pressing(chord, around, unseen.entry, unseen.typed))
            unseen.breaks_lines |= chord == _RETURN and not effects
            yield from effects

    def _note_unseen(self, target: Target, sent: str | Chord) -> None:
        unseen = self._unseen if self._unseen and self._unseen.window == _id(target) else None
        if isinstance(sent, Chord) and (
            sent.printable or (sent == _RETURN and unseen and unseen.breaks_lines)
        ):
            sent = {"space": " ", "return": "\n"}.get(sent.key, sent.key)
        if isinstance(sent, str):
            if unseen:
                unseen.entry.note(sent)
                unseen.typed, unseen.all_selected = (unseen.typed + sent)[:_MOST_REMEMBERED], False
        elif shortcuts.selects_all(sent) or shortcuts.opens_address_bar(sent):
            self._unseen = unseen = unseen or self._fresh(target)
            is_browser = target.window is not None and belongs_to(target.window, BROWSERS)
            unseen.all_selected, unseen.typed = shortcuts.selects_all(sent), ""
            if not unseen.all_selected:
                self._unseen = replace(self._fresh(target), in_address_bar=is_browser)
        elif unseen and shortcuts.keeps_focus(sent) and not unseen.in_address_bar:
            unseen.all_selected &= not (_erases(sent) or chords.only_moves(sent))
        elif sent.key not in MODIFIERS:
            self._unseen = None

    def _state(self, around: WindowReader) -> _Unseen:
        if self._unseen is None or self._unseen.window != _id(around.target):
            self._unseen = self._fresh(around.target)
        return self._unseen

    def _fresh(self, target: Target) -> _Unseen:
        area = target.window.content if target.window else self._eyes.displays()[0].bounds
        return _Unseen(_id(target), TextEntry(self._eyes, area))

    def _line_in(self, target: Target) -> terminals.Line:
        if _id(target) in self._pasted_into:
            self._pasted_into.remove(_id(target))
            self._lines[_terminal(target)] = None
        return self._lines.get(_terminal(target), "")

    def _command_line(self, around: WindowReader) -> terminals.Line:
        terminal = _terminal(around.target)
        line = self._line_in(around.target)
        if line is not None and terminal not in self._checked:
            if terminals.shows_other_text(terminals.last_row(around.lines()), line):
                self._lines[terminal] = line = None
            self._checked.add(terminal)
        return line


def _erases(chord: Chord) -> bool:
    return chord.key in ("backspace", "delete") or shortcuts.is_cut(chord) or chords.is_paste(chord)


def _sees_focus(target: Target) -> bool:
    return target.element is not None and target.element.role is not Role.WINDOW


def _may_send(target: Target) -> bool:
    """That text goes in says nothing of Return in a page, a chat, or a window that may be a terminal."""
    return target.window is None or belongs_to(target.window, BROWSERS | CHATS)


def _may_command(chord: Chord, around: WindowReader) -> bool:
    """A character, where nothing has shown yet that text is going in."""
    window = around.target.window
    if (window and belongs_to(window, BROWSERS)) or (chord.key == "#" and _may_send(around.target)):
        return True
    return blind.may_be_a_shortcut(chord.key, around)


def _id(target: Target) -> int | None:
    return target.window.id if target.window else None


def _terminal(target: Target) -> Hashable:
    return _id(target), target.element and target.element.handle
