"""What a click or a key would do where no tree tells, from the text that OCR reads."""

import re
from collections.abc import Sequence
from functools import cache

from daimon.guard import code, shortcuts
from daimon.guard.controls import by_label
from daimon.guard.effects import Activate, Effects, Run, Sort, Submit, Unknown
from daimon.guard.forms import Field, Form
from daimon.guard.keystrokes import SENDING
from daimon.guard.screen_text import is_legible
from daimon.guard.surroundings import Surroundings
from daimon.guard.text_entry import TextEntry
from daimon.model.geometry import Rect
from daimon.model.keys import Chord
from daimon.model.text import TextLine
from daimon.policy import chords, words

UNSEEN = Unknown("nothing shows what has the focus, or what the key does there")
_LONGEST_BUTTON = 3
_BUTTON_REACH = 70
"""How far below its text a chat box has its Send button."""
_PROMPT = re.compile(r"^(?:\S+@\S+[:\s].*?[$#%]|[$❯➜]|>>>|In \[\d+\]:|PS \S.*>|[A-Z]:\\.*>)(?:\s|$)")


def clicking(label: str, around: Surroundings) -> Effects:
    if not label:
        yield Unknown("there is no tree, and no text that can be read at that point")
        return
    yield _activating(label, around)
    yield from by_label(label, around)
    if not around.is_menu:
        yield from _going_on(label, around)


def pressing_in_popup(chord: Chord, around: Surroundings) -> Effects:
    """In a menu or a dialog, the key may work any of its items or buttons."""
    activates = chord.key in ("return", "space") or (len(chord.key) == 1 and "alt" in chord.modifiers)
    if not (activates or chord.printable):
        return
    lines = around.lines()
    if around.is_dialog:
        yield _activating("OK", around)
    if around.is_menu or activates:
        yield from (_activating(line.text, around) for line in lines)
        legible = [line for line in lines if is_legible(line)]
        if 3 * len(legible) <= len(lines):
            yield Unknown("the text of the menu or dialog can't be read")
    if around.is_menu:
        yield from (effect for line in lines for effect in by_label(line.text, around))
    elif chord.key == "return":
        yield from _going_on("OK", around)


def pressing(chord: Chord, around: Surroundings, entry: TextEntry, typed: str) -> Effects:
    """In a main window. `typed` is what went in so far."""
    if len(chord.key) == 1 and chord.modifiers == {"alt"}:
        if any(chord.key in line.text.lower() for line in _risky_buttons(around.lines(), typed)):
            yield Unknown("the letter may be the mnemonic of a risky button")
    elif chord.key in ("return", "space", "delete"):
        if (place := entry.place()) is None:
            yield UNSEEN
        elif chord.key == "return":
            yield from _ending_a_line(place, around, typed)
            yield from [UNSEEN] if entry.is_in_a_box_at_the_foot() else ()
    elif chords.is_often_taken(chord):
        yield from shortcuts.advertised(chord, (line.text for line in around.lines()))


def may_be_a_shortcut(letter: str, around: Surroundings) -> bool:
    """A risky command on the screen names it, as in "Delete (x)" or "x: delete"."""
    key = re.escape(letter)
    named = re.compile(rf"[(\[<]{key}[)\]>]|^{key} ?[:=–-]|[:=–-] ?{key}$", re.IGNORECASE)
    return any(named.search(line.text) for line in _risky_buttons(around.lines(), ""))


def _ending_a_line(place: Rect, around: Surroundings, typed: str) -> Effects:
    """Text goes into a chat box, a form and a shell too."""
    lines = around.lines()
    row = sorted((line for line in lines if abs(line.bounds.centre.y - place.centre.y) < 8), key=_left)
    start = " ".join(line.text for line in row)
    if code.is_console(around.title) or (_PROMPT.match(start) and not _PROMPT.match(typed)):
        yield Run("a line at a prompt", typed.rpartition("\n")[2])
    beside = [line for line in lines if -_BUTTON_REACH // 2 <= line.bounds.y - place.y <= _BUTTON_REACH]
    if any(words.command_risk(line.text) in SENDING for line in _risky_buttons(beside, typed)):
        yield UNSEEN
    if any("card" in words.meanings("fields", line.text) and line.text not in typed for line in lines):
        yield from _going_on("OK", around)


def _risky_buttons(lines: Sequence[TextLine], typed: str) -> list[TextLine]:
    short = (line for line in lines if words.count(line.text) <= _LONGEST_BUTTON and line.text not in typed)
    return [line for line in short if words.listed_risk(line.text)]


def _activating(label: str, around: Surroundings) -> Activate:
    return Activate(
        label,
        Sort.MENU_ITEM if around.is_menu else Sort.BUTTON,
        in_dialog=around.is_dialog,
        window_title=around.title,
        question=cache(lambda: "\n".join([around.title, *(line.text for line in around.lines())])),
    )


def _going_on(label: str, around: Surroundings) -> Effects:
    """Any short line may be a field's caption, and the tallest is the heading."""
    said = words.meanings("buttons", label)
    if "stays" in said or not (said or words.is_assent(label)):
        return
    lines = around.lines()
    texts = tuple(line.text for line in lines)
    captions = (text for text in texts if words.count(text) <= 4 and words.meanings("fields", text))
    fields = tuple(Field(text, "new_secret" in words.meanings("fields", text)) for text in captions)
    tallest = sorted(lines, key=lambda line: -line.bounds.height)[:1]
    yield Submit(Form(label, True, fields, headings=(around.title, *(x.text for x in tallest)), text=texts))


def _left(line: TextLine) -> int:
    return line.bounds.x
