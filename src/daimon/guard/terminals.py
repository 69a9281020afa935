"""What stands on the command line of a terminal or a run box, and what keys do there."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from daimon.guard.effects import Effects, Unknown
from daimon.model.keys import MODIFIERS, Chord
from daimon.model.text import TextLine

Line = str | None
"""None once history, completion, a paste or editing has made it unknown."""

_LONGEST_LINE = 100_000
_ABANDONS = frozenset(Chord(key, frozenset({"ctrl"})) for key in "cu")
_AFTER_PROMPT = re.compile(r"[$#%>❯➜]\s+(\S.+)$")
_ASKS = re.compile(r"[\[(]\s*[yjos]\w{0,2}\s*/\s*n\w{0,3}\b|\bany key\b", re.IGNORECASE)
_FULL_SCREEN = re.compile(
    r"(?:^|[\s(\[])(?:n?vim?|emacs|mc|ranger|nnn|vifm|yazi|[hb]?top|(?:neo)?mutt|aerc|tig|lazygit|k9s|ncdu)"
    r"(?:$|[\s:)\]])",
    re.IGNORECASE,
)


def enters_line(chord: Chord) -> bool:
    """Ctrl+J and Ctrl+M are line ends, and a shell runs the line on Ctrl+O as well."""
    as_control = "ctrl" in chord.modifiers and (chord.key in ("j", "m", "o") or not chord.key.isascii())
    return chord.key == "return" or as_control


def single_keys(title: str, last_row: str) -> Effects:
    """A program other than the shell may act on a key with no Return."""
    if _FULL_SCREEN.search(title) or _ASKS.search(last_row):
        yield Unknown("a program in the terminal may act on a single key")


def last_row(lines: Sequence[TextLine]) -> str:
    bottom = max((line.bounds.centre.y for line in lines), default=0)
    row = (line for line in lines if line.bounds.bottom > bottom)
    return " ".join(line.text for line in sorted(row, key=lambda line: line.bounds.x))


def shows_other_text(row: str, line: str) -> bool:
    """Whether something that Daimon did not type stands after the prompt. OCR may misread either."""
    found = _AFTER_PROMPT.search(row)
    return found is not None and len(found[1]) > len(line) + 1 and not _is_like(found[1], line)


def _is_like(read: str, line: str) -> bool:
    return SequenceMatcher(None, read, line).ratio() > 0.9


def after_text(line: Line, text: str) -> Line:
    return None if line is None or len(line) + len(text) > _LONGEST_LINE else line + text


def after_key(line: Line, chord: Chord) -> Line:
    if chord.key == "return" or (enters_line(chord) and chord.key in ("j", "m")):
        return ""
    if chord in _ABANDONS:
        # Ctrl+U erases only what is left of the cursor, and the cursor of an unknown line may be anywhere.
        return None if line is None and chord.key == "u" else ""
    if chord == Chord("backspace"):
        return line and line[:-1]
    if chord.key in MODIFIERS:
        return line
    if chord.printable and not chord.key.startswith("kp"):
        return after_text(line, " " if chord.key == "space" else chord.key)
    return None
