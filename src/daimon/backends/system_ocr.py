"""What the OCR engines of Windows and macOS both need: languages by script, and lines cut into labels."""

import unicodedata
from collections.abc import Callable, Iterator
from functools import reduce
from typing import TypeVar

from daimon.model.errors import OcrUnavailable
from daimon.model.geometry import Rect
from daimon.model.text import TextLine, Word

Language = TypeVar("Language")

_LABEL_GAP = 0.8
"""In line heights. An engine makes one line of a whole menu bar."""
_SCRIPTS = {
    "LATIN": {"Latn", "Hans", "Hant", "Jpan", "Kore"},
    "CYRILLIC": {"Cyrl"},
    "GREEK": {"Grek"},
    "ARABIC": {"Arab"},
    "THAI": {"Thai"},
    "DEVANAGARI": {"Deva"},
    "CJK": {"Hans", "Hant", "Jpan"},
    "HIRAGANA": {"Jpan"},
    "KATAKANA": {"Jpan"},
    "HANGUL": {"Kore"},
}
"""By the first word of a letter's Unicode name, the scripts of the languages that read it."""


def scripts_needed(text: str) -> list[str]:
    """As in `_SCRIPTS`. In mixed text, Latin is left to the other script's languages."""
    plain = unicodedata.normalize("NFKC", text)
    letters = (letter for letter in plain if unicodedata.category(letter) in ("Lu", "Ll", "Lo"))
    needed = {unicodedata.name(letter, "UNKNOWN").split()[0] for letter in letters}
    return sorted(needed - {"LATIN"} or needed)


def able_to_read(
    languages: list[Language], script_of: Callable[[Language], str], needed: list[str], remedy: str
) -> list[Language]:
    for script in needed:
        languages = [language for language in languages if script_of(language) in _SCRIPTS.get(script, ())]
        if not languages:
            raise OcrUnavailable(f"No installed OCR language reads {script.title()} text. {remedy}")
    return languages


def labels(words: list[Word]) -> Iterator[TextLine]:
    """Splits a line at its wide gaps."""
    gap = _LABEL_GAP * max((word.bounds.height for word in words), default=0)
    runs: list[list[Word]] = []
    for word in words:
        last = runs[-1][-1].bounds if runs else None
        # In either direction, as Arabic runs to the left.
        if last is None or max(word.bounds.x - last.right, last.x - word.bounds.right) > gap:
            runs.append([])
        runs[-1].append(word)
    for run in runs:
        text = reduce(_joined, (word.text for word in run))
        yield TextLine(text, reduce(Rect.hull, (word.bounds for word in run)), tuple(run))


def _joined(left: str, right: str) -> str:
    """Chinese and Japanese have no spaces."""
    unspaced = all("\u2e80" <= ch <= "\u9fff" or "\uff00" <= ch <= "\uff9f" for ch in left[-1:] + right[:1])
    return left + right if unspaced else f"{left} {right}"
