"""Picks the rule of the policy that judges a click, a drop or a key."""

from typing import TYPE_CHECKING

from daimon.guard.surroundings import WindowReader
from daimon.model.diagnostics import swallowed
from daimon.model.errors import NoTree
from daimon.model.keys import MODIFIERS, Chord
from daimon.policy import chords, controls, keystrokes, screen_text, terminals, words
from daimon.policy.applications import FILE_MANAGERS, belongs_to
from daimon.policy.verdict import HARMLESS, Risk, Verdict, cannot_tell, irreversible, worst
from daimon.ports import Button, ReadOnlyDesktop
from daimon.touch.target import Target

if TYPE_CHECKING:
    from daimon.sight.eyes import Eyes


class Guard:
    def __init__(self, desktop: ReadOnlyDesktop, eyes: "Eyes") -> None:
        self._desktop = desktop
        self._eyes = eyes
        self._command_lines: dict[int, terminals.Line] = {}
        """By window, what Daimon has put on a terminal's line since the last Return."""

    def click(self, target: Target, button: Button = "left") -> Verdict:
        if target.window and target.point and not target.window.content.contains(target.point):
            return HARMLESS  # the frame
        if target.is_terminal and not target.ocr_text:
            pastes = button == "middle" or (button == "right" and self._desktop.platform == "windows")
            return terminals.judge_line(None) if pastes else HARMLESS
        may_take_text = target.takes_text or len(target.lineage) <= 1
        if button == "middle" and self._desktop.platform == "linux" and may_take_text and target.scene.hidden:
            return irreversible("it pastes the selection, which may be a protected application's")
        around = self._around(target)
        if target.lineage and not target.ocr_text:
            verdict = around.conclude(controls.judge_control(target.lineage, around))
        else:
            verdict = screen_text.judge_text(target.ocr_text, around)
            verdict = worst(verdict, around.paste()) if words.is_paste(target.ocr_text) else verdict
        opens_a_menu = button == "right" and not target.in_menu
        return HARMLESS if opens_a_menu and verdict.risk is Risk.UNKNOWN else verdict

    def press(self, target: Target) -> Verdict:
        goes_back = words.is_retreat(target.element.name if target.element else target.ocr_text)
        return worst(self.click(target), HARMLESS if goes_back else irreversible("main_press commits"))

    def drag(self, origin: Target, target: Target, button: Button) -> Verdict:
        # Some controls act when the button goes down on them, or comes up just outside.
        seen = origin.lineage or origin.ocr_text or origin.is_terminal
        pressed = self.click(origin, button) if seen else HARMLESS
        if target.is_terminal:
            selects = origin.is_terminal and origin.window == target.window
            return pressed if selects else worst(pressed, terminals.judge_line(None))
        labels = [target.ocr_text]
        if target.lineage:
            labels += controls.drop_labels(target.lineage, self._around(target))
        # Letting go over a button may be a click on it.
        return worst(controls.judge_drop(labels) or self.click(target), pressed)

    def key(self, target: Target, sent: Chord) -> Verdict:
        return self._key(target, sent, self._around(target))

    def characters(self, target: Target, text: str) -> Verdict:
        """Typed while the focus takes no text, where any of them may be a command."""
        around = self._around(target)
        keys = (Chord("space" if character == " " else character) for character in dict.fromkeys(text))
        return worst(*(self._key(target, key, around) for key in keys))

    def note_typed(self, target: Target, typed: str | Chord) -> None:
        """In a terminal, where Return is judged by what came before it."""
        if target.window is not None:
            line = self._command_line(target)
            self._command_lines[target.window.id] = (
                terminals.after_text(line, typed)
                if isinstance(typed, str)
                else terminals.after_key(line, typed)
            )

    def _command_line(self, target: Target) -> terminals.Line:
        return self._command_lines.get(target.window.id, "") if target.window else ""

    def _key(self, target: Target, sent: Chord, around: WindowReader) -> Verdict:
        platform, line = self._desktop.platform, self._command_line(target)
        chord = chords.normalise(sent, platform)
        verdict = chords.judge_chord(chord, platform)
        if target.is_terminal and terminals.enters_line(chord):
            return terminals.judge_line(line)
        if chords.is_paste(chord):
            # Shift+Insert may paste the selection, which can't be read, and not the clipboard.
            verdict = worst(verdict, around.paste(None if chord.key == "insert" else line))
        if verdict or target.window is None or chord.key in MODIFIERS or chords.only_moves(chord):
            return verdict
        if chords.is_foreign_shortcut(chord):
            return cannot_tell("which shortcut that letter stands for depends on the layout")
        on_files = belongs_to(target.window, FILE_MANAGERS) and not around.is_dialog
        if not target.is_terminal:
            verdict = keystrokes.judge_delete(chord, target.lineage, on_files=on_files)
        try:
            return verdict or around.conclude(keystrokes.judge_key(chord, target.lineage, around))
        except NoTree:
            swallowed()
            return screen_text.judge_key(chord, around)

    def _around(self, target: Target) -> WindowReader:
        return WindowReader(self._desktop, self._eyes, target)
