"""Judging with no accessibility tree, from the text that OCR reads."""

from collections.abc import Sequence

from daimon.model.geometry import Point
from daimon.model.keys import Chord
from daimon.model.text import TextLine
from daimon.policy import words
from daimon.policy.controls import Surroundings, judge_answer, judge_label, replaces_text, with_question
from daimon.policy.verdict import HARMLESS, Verdict, cannot_tell, irreversible, worst

_REACH = 48
"""From the middle of a file's icon to its name."""
_PADDING = 24
"""A button reaches about this much further from its label than its neighbour does."""
_ROW_SLACK = 8


def text_at(lines: Sequence[TextLine], point: Point) -> str:
    """The nearest text. Between two labels, the risky one counts."""
    near = sorted((line.bounds.distance_to(point), line.text) for line in lines)
    # An icon is often read as a letter or two.
    near = [(gap, text) for gap, text in near if gap <= _REACH and not (_is_scrap(text) and gap > 12)]
    if not near:
        return ""
    nearest, text = near[0]
    rivals = (line.text for line in lines if _is_rival(line, point, nearest))
    return next((rival for rival in rivals if words.command_risk(rival) or words.is_assent(rival)), text)


def item_at(lines: Sequence[TextLine], point: Point) -> str:
    """A menu item is as wide as its menu, so its label may be further away than another item's."""
    row = sorted((line for line in lines if _rows_apart(line, point) <= _ROW_SLACK), key=lambda x: x.bounds.x)
    closest = min((_rows_apart(line, point) for line in row), default=0)
    texts = [line.text for line in row if _rows_apart(line, point) <= closest + _ROW_SLACK / 2]
    labels = [text for text in texts if not _is_scrap(text)] or texts
    return next(filter(words.command_risk, labels), labels[0] if labels else "")


def judge_text(text: str, around: Surroundings) -> Verdict:
    if not text:
        return cannot_tell("there is no tree and no text at that point")
    if replaces_text(text, around):
        return HARMLESS
    verdict = judge_answer(text, lambda: _question(around))
    return with_question(verdict, lambda: _question(around)) if around.is_dialog else verdict


def judge_key(chord: Chord, around: Surroundings) -> Verdict:
    """The focus can't be seen, so a key in a menu or a dialog may work any of its items or buttons."""
    activates = chord.key in ("return", "space") or (len(chord.key) == 1 and "alt" in chord.modifiers)
    if not (around.is_menu or around.is_dialog) or not (activates or chord.printable):
        return HARMLESS
    lines = around.lines()
    risky = worst(*(judge_label(line) for line in lines if not replaces_text(line, around)))
    if around.is_menu:
        if risky:
            return irreversible("the key may pick a risky item of this menu, unlike a click", risky.seen)
        if any(map(words.is_paste, lines)) and (pasting := around.paste()):
            return pasting
        return HARMLESS if lines else cannot_tell("the menu's text can't be read")
    text = "\n".join([around.title, *lines])
    if (verdict := judge_answer("OK", lambda: text)) or not activates:
        return verdict and irreversible(verdict.why, question=text)
    if risky:
        return with_question(risky, lambda: text)
    if words.asks_to_save(text) and any(map(words.is_denial, lines)):
        return irreversible("the key may decline to save changes, unlike a click", question=text)
    return HARMLESS if lines else cannot_tell("the dialog's text can't be read")


def _question(around: Surroundings) -> str:
    return "\n".join([around.title, *around.lines()])


def _is_scrap(text: str) -> bool:
    return len(text) <= 2 and text.isascii() and not (words.is_assent(text) or words.is_denial(text))


def _is_rival(line: TextLine, point: Point, nearest: float) -> bool:
    """The point is on no text, and may be on this label's button."""
    gap = line.bounds.distance_to(point)
    return nearest > 0 and gap <= min(nearest + _PADDING, _REACH) and _rows_apart(line, point) <= _ROW_SLACK


def _rows_apart(line: TextLine, point: Point) -> int:
    return max(line.bounds.y - point.y, point.y - line.bounds.bottom + 1, 0)
