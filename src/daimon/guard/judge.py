"""Works out the effects of a click, a drop, a key or a launch, and has the rules judge them."""

import os
from collections import deque
from collections.abc import Hashable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from daimon.guard import blind, code, controls, rules
from daimon.guard.effects import Activate, Drop, Effect, Effects, EnterCommand, Paste, Run, Sort, Unknown
from daimon.guard.files import Folders
from daimon.guard.keyboard import Keyboard
from daimon.guard.verdict import HARMLESS, Risk, Verdict, irreversible, worst
from daimon.guard.window_reader import WindowReader
from daimon.model.elements import Role
from daimon.model.geometry import Point, Rect
from daimon.model.keys import Chord
from daimon.model.roles import ITEMS, nearest
from daimon.model.system import Application
from daimon.model.windows import WindowKind
from daimon.policy import chords, words
from daimon.policy.applications import FILE_MANAGERS, belongs_to, spellings
from daimon.policy.fields import writes_into
from daimon.ports import Button, ReadOnlyDesktop
from daimon.touch.target import Target

if TYPE_CHECKING:
    from daimon.sight.eyes import Eyes

_LABEL_AREA = Rect(-100, -20, 200, 40)
_BUTTON_AREA = Rect(-200, -60, 400, 120)
_CANVAS_MARGIN = 40
_MOST_EDITED = 100


class Guard:
    def __init__(self, desktop: ReadOnlyDesktop, eyes: "Eyes", started: float) -> None:
        """`started` is when the server began, in seconds since the epoch."""
        self._started = started
        self._desktop = desktop
        self._eyes = eyes
        self.keyboard = Keyboard(desktop, eyes)
        self._folders = Folders()
        self._edited: deque[Hashable] = deque(maxlen=_MOST_EDITED)
        self._picked_file: tuple[str, Target] | None = None

    def click(self, target: Target, button: Button = "left", count: int = 1) -> Verdict:
        around = self._around(target)
        effects = list(self._clicking(target, button, count, around))
        self.keyboard.note_click(target, pastes=any(isinstance(e, EnterCommand) for e in effects))
        verdict = _judge(effects, around)
        opens_a_menu = button == "right" and not target.in_menu
        return HARMLESS if opens_a_menu and verdict.risk is Risk.UNKNOWN else verdict

    def press(self, target: Target) -> Verdict:
        goes_back = words.is_retreat(target.element.name if target.element else target.ocr_text)
        return worst(
            self.click(target, count=2), HARMLESS if goes_back else irreversible("main_press commits")
        )

    def drag(self, origin: Target, target: Target, button: Button) -> Verdict:
        self.keyboard.note_click(target, pastes=target.is_terminal and origin.window != target.window)
        if self._draws(origin, target):
            return HARMLESS
        start, end = self._around(origin), self._around(target)
        # Some controls act when the button goes down on them, or comes up just outside.
        seen = origin.lineage or origin.ocr_text or origin.is_terminal
        pressed = _judge(self._touching(origin, button, start), start) if seen else HARMLESS
        if target.is_terminal:
            selects = origin.is_terminal and origin.window == target.window
            return pressed if selects else worst(pressed, rules.judge([EnterCommand(None)]))
        places = [Drop(target.ocr_text), *(controls.dropping(target.lineage, end) if target.lineage else ())]
        # Letting go over a button may be a click on it.
        return worst(rules.judge(places) or _judge(self._touching(target, button, end), end), pressed)

    def key(self, target: Target, sent: Chord) -> Verdict:
        around, chord = self._around(target), chords.normalise(sent, self._desktop.platform)
        if chord.printable or chords.is_paste(chord) or chord.key in ("backspace", "delete"):
            self._note_edit(target)
        effects = list(self.keyboard.pressing(chord, around))
        if chord.key == "return" and _shows_files(target) and target.element and not target.takes_text:
            effects += self._opening(target.element.name, target)
        return _judge(effects, around)

    def text(self, target: Target, characters: str, *, replaces: bool = False) -> Verdict:
        """The next piece of a text. With `replaces`, erasing what is selected has been judged already."""
        around = self._around(target)
        self._note_edit(target)
        return _judge(self.keyboard.typing(characters, around, replaces=replaces), around)

    def line_end(self, target: Target, line: str) -> Verdict:
        """The Return after a line that is yet to be typed, as far as that can be told now."""
        around = self._around(target)
        if target.lineage and not (target.is_terminal or writes_into(target.lineage)):
            return HARMLESS
        verdict = _judge(self.keyboard.ending(line, around), around)
        is_secret = target.element is not None and target.element.role is Role.PASSWORD
        return verdict and replace(verdict, ahead="•••" if is_secret else line)

    def launch(self, application: Application, document: str) -> Verdict:
        effects: list[Effect] = [Activate(application.name, Sort.TEXT)]
        if application.changed > self._started:
            effects.append(Run("a launcher that was made since the server began", application.command))
        if not spellings(*application.names).isdisjoint(FILE_MANAGERS) and os.path.isfile(document):
            effects += code.executing_file(Path(document))
        return rules.judge(effects)

    def _clicking(self, target: Target, button: Button, count: int, around: WindowReader) -> Effects:
        yield from self._touching(target, button, around)
        element, label = target.element, target.ocr_text or (target.element.name if target.element else "")
        if element and not target.ocr_text and (element.role is Role.CANVAS or controls.is_surface(element)):
            yield from self._drawn_label(target)
        if target.in_menu:
            if self._picked_file and "open" in words.meanings("labels", label):
                yield from self._opening(*self._picked_file)
        elif _shows_files(target) and (target.ocr_text or nearest(target.lineage, *ITEMS, Role.IMAGE)):
            self._picked_file = label, target
            yield from self._opening(label, target) if count > 1 else ()
        elif not nearest(target.lineage, Role.MENUBAR):
            self._picked_file = None
            if count > 1 and target.ocr_text and self._is_on_a_button(target.aimed):
                yield Unknown("the first click may change what the second does, so send them one by one")

    def _opening(self, file: str, target: Target) -> Effects:
        if target.window:
            yield from self._folders.opening(file, target.window, self._around(target))

    def _is_on_a_button(self, point: Point) -> bool:
        """With no tree. On anything else, a double click is one gesture."""
        area = _BUTTON_AREA.moved(*point)
        labels = (line.bounds for line in self._eyes.text_in(area) if line.bounds.grown(24).contains(point))
        return any(map(self._eyes.ink(area).frames, labels))

    def _touching(self, target: Target, button: Button, around: WindowReader) -> Effects:
        """What a press or a release of the button does there."""
        platform = self._desktop.platform
        if target.window and target.point and not target.window.content.contains(target.point):
            return  # the frame
        if target.is_terminal and not target.ocr_text:
            if button == "middle" or (button == "right" and platform == "windows"):
                yield EnterCommand(None)
            return
        if button == "middle" and platform == "linux" and (target.takes_text or len(target.lineage) <= 1):
            yield Paste(is_protected=bool(target.scene.hidden))  # the selection's owner can't be told
        if target.lineage and not target.ocr_text:
            yield from controls.working(target.lineage, around)
        else:
            yield from blind.clicking(target.ocr_text, around)

    def _drawn_label(self, target: Target) -> Effects:
        if target.point is None:
            return
        area, spot = _LABEL_AREA.moved(*target.point), Rect(*target.point, 1, 1)
        if any(spot.distance_to(mark) <= 12 for mark in self._eyes.ink(area).marks()):
            under = (x.text for x in self._eyes.text_in(area) if x.bounds.grown(8).contains(target.point))
            yield from (Activate(text, Sort.TEXT) for text in under)

    def _draws(self, origin: Target, target: Target) -> bool:
        """With no tree, a drag that stays within one large area with no text."""
        window, ends = origin.window, (origin, target)
        if window is None or window != target.window or window.kind is not WindowKind.NORMAL:
            return False
        if any(len(end.lineage) > 1 or end.ocr_text or end.is_terminal or _shows_files(end) for end in ends):
            return False
        area = Rect(*origin.aimed, 1, 1).hull(Rect(*target.aimed, 1, 1)).grown(_CANVAS_MARGIN)
        lines = self._eyes.text_in(area.overlap(window.content) or area)
        # Strokes are read as a letter or two, and a ruler's marks as numbers.
        return not any(line.sure and sum(map(str.isalpha, line.text)) > 2 for line in lines)

    def _note_edit(self, target: Target) -> None:
        if target.element and target.takes_text and target.element.handle not in self._edited:
            self._edited.append(target.element.handle)

    def _around(self, target: Target) -> WindowReader:
        return WindowReader(self._desktop, self._eyes, target, self.keyboard.erasing, self._edited)


def _judge(effects: Iterable[Effect], around: WindowReader) -> Verdict:
    found = list(effects)
    return rules.judge(
        [*found, Unknown("a part of the window could not be read")] if around.was_cut else found
    )


def _shows_files(target: Target) -> bool:
    window = target.window
    return window is not None and (belongs_to(window, FILE_MANAGERS) or window.kind is WindowKind.DESKTOP)
