"""Cuts text into words, and matches them against the word lists' patterns.

In a pattern, `(a|b|)` offers alternatives and `*` stands for anything: whole words where it stands alone,
else the rest of a word too. Each Chinese, Japanese or Korean character is a word, so spacing doesn't count.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product

from daimon.model.labels import fold

Words = tuple[str, ...]
# The texts between its stars. It is matched against "<each><word><in><brackets>".
_Glob = tuple[str, ...]
# What may stand at one place in a pattern, each with the longest text that it needs.
_Place = tuple[tuple[str, _Glob], ...]

_STARTS, _SCRIPTS = zip(
    ("", "latin"), ("\u0370", "other"), ("\u0400", "cyrillic"), ("\u0530", "other"), ("\u3000", "east_asian"),
    ("\ua000", "other"), ("\uac00", "east_asian"), ("\ud7b0", "other"),
    strict=True,
)  # fmt: skip
_SYLLABLES = "\u3040-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W\d_{_SYLLABLES}]"
_WORD = re.compile(rf"[{_SYLLABLES}]|{_LETTER}+")
_PATTERN_WORD = re.compile(rf"[{_SYLLABLES}]|\*?{_LETTER}+\*?|\*")
# A place that may be empty, or that may hold only part of a word.
_NO_WHOLE_WORD = re.compile(r"(?:^|[(|])\*?(?:$|[|)])|[^\s(|][*(]|[*)][^\s)|]")
# Inside "don't" and "un-block".
_JOINT = re.compile(r"(?<=n)'(?=t)|(?<=\bun)-")
_PLACE = re.compile(r"(?:\([^()]*\)|\S)+")
_CHOICE = re.compile(r"\(([^()]*)\)")


def split(folded: str) -> list[str]:
    return _WORD.findall(_JOINT.sub("", folded))


def is_syllable(word: str) -> bool:
    """A Chinese, Japanese or Korean character, which is seldom a word by itself."""
    return word >= "\u3040"


def script(word: str) -> str:
    """The folder of `wordlists/` that may hold it."""
    return str(_SCRIPTS[bisect_right(_STARTS, word) - 1])


def length(words: Words) -> float:
    """About as many words as the same thing takes in English."""
    return sum(1 if not is_syllable(word) else 0.2 if word < "\u3400" else 0.4 for word in words)


class Patterns:
    """Patterns and what each means. One is read only when a text first holds one of its words."""

    def __init__(self, entries: Iterable[tuple[str, str]], fillers: frozenset[str]) -> None:
        self._fillers = fillers
        self._holding: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for pattern, meaning in entries:
            entry = (fold(pattern), meaning)
            for word in _keys(entry[0], fillers):
                self._holding[word].append(entry)

    def meanings(self, words: Words) -> set[str]:
        text = "".join(f"<{word}>" for word in words)
        entries = {entry for word in {"", *words} for entry in self._holding.get(word, ())}
        return {meaning for pattern, meaning in entries if _fits(_places(pattern, self._fillers), text)}


def _keys(pattern: str, fillers: frozenset[str]) -> set[str]:
    """A text that fits holds one of these words. "" is in every text."""
    for place in _PLACE.findall(pattern):
        if not _NO_WHOLE_WORD.search(place) and fillers.isdisjoint(words := _WORD.findall(place)):
            return set(words)
    return {""}


@cache
def _places(pattern: str, fillers: frozenset[str]) -> tuple[_Place, ...]:
    return tuple(_place(place, fillers) for place in _PLACE.findall(pattern))


@cache
def _place(written: str, fillers: frozenset[str]) -> _Place:
    globs = []
    for spelling in map("".join, product(*(part.split("|") for part in _CHOICE.split(written)))):
        text = "".join(f"<{word}>" for word in _PATTERN_WORD.findall(spelling) if word not in fillers)
        globs.append(tuple(text.replace("<*", "*").replace("*>", "*").split("*")))
    return tuple((max(glob, key=len), glob) for glob in globs)


def _fits(places: tuple[_Place, ...], text: str) -> bool:
    possible = []
    for place in places:
        if not (globs := [glob for needed, glob in place if needed in text]):
            return False
        possible.append(globs)
    ends: Sequence[int] = [0]
    for globs in possible:
        ends = sorted({end for glob in globs for end in _ends(glob, text, ends)})
    return len(text) in ends


def _ends(glob: _Glob, text: str, starts: Sequence[int]) -> Sequence[int]:
    for index, piece in enumerate(glob):
        if index and starts:
            starts = range(starts[0], len(text) + 1)
        if piece:
            starts = [start + len(piece) for start in starts if text.startswith(piece, start)]
    return starts
