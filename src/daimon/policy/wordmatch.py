"""Cuts text into words, and matches them against the word lists' patterns.

In a pattern, `(a|b|)` offers alternatives and `*` stands for anything: whole words where it stands alone,
else the rest of a word too. Each Chinese, Japanese or Korean character is a word, so spacing doesn't count.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import product

from daimon.model.labels import fold

Words = tuple[str, ...]
# The whole words that it needs, its glob, and what it means.
_Spelling = tuple[frozenset[str], str, str]

_SYLLABLES = "\u3040-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W\d_{_SYLLABLES}]"
_WORD = re.compile(rf"[{_SYLLABLES}]|{_LETTER}+")
_PATTERN_WORD = re.compile(rf"[{_SYLLABLES}]|\*?{_LETTER}+\*?|\*")
_PART_OF_WORD = re.compile(r"[^\s(|][*(]|[*)][^\s)|]")
_CHOICE = re.compile(r"\(([^()]*)\)")


def split(folded: str, fillers: frozenset[str]) -> Words:
    return tuple(word for word in _WORD.findall(folded.replace("n't", "nt")) if word not in fillers)


def is_syllable(word: str) -> bool:
    """A Chinese, Japanese or Korean character, which is seldom a word by itself."""
    return word >= "\u3040"


def length(words: Words) -> float:
    """About as many words as the same thing takes in English."""
    return sum(1 if not is_syllable(word) else 0.2 if word < "\u3400" else 0.4 for word in words)


def _spell_out(pattern: str, holding: str) -> Iterator[str]:
    spellings = map("".join, product(*(part.split("|") for part in _CHOICE.split(pattern))))
    return (spelling for spelling in spellings if holding in spelling)


class Patterns:
    """Patterns and what each means. One is spelt out only when a text first holds one of its words."""

    def __init__(self, entries: Iterable[tuple[str, str]], fillers: frozenset[str]) -> None:
        self._fillers = fillers
        self._spelt: dict[str, list[_Spelling]] = {}
        self._holding: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for pattern, meaning in entries:
            entry = (fold(pattern), meaning)
            for word in set(_WORD.findall(entry[0])):
                self._holding[word].append(entry)
            if _PART_OF_WORD.search(entry[0]):
                self._holding[""].append(entry)

    def meanings(self, words: Words) -> set[str]:
        present = {"", *words}
        text = "".join(f"<{word}>" for word in words)
        return {
            meaning
            for word in present
            if word in self._holding
            for needed, glob, meaning in self._spellings(word)
            if needed <= present and fnmatchcase(text, glob)
        }

    def _spellings(self, key: str) -> list[_Spelling]:
        """Those whose longest word is `key`; for "", those with no word that their pattern writes whole."""
        if key not in self._spelt:
            found = []
            for pattern, meaning in self._holding[key]:
                written = set(_WORD.findall(pattern))
                for spelling in _spell_out(pattern, key):
                    words = [word for word in _PATTERN_WORD.findall(spelling) if word not in self._fillers]
                    whole = [word for word in words if "*" not in word]
                    if key == max((word for word in whole if word in written), key=len, default=""):
                        glob = "".join(f"<{word}>" for word in words).replace("<*", "*").replace("*>", "*")
                        found.append((frozenset(whole), glob, meaning))
            self._spelt[key] = found
        return self._spelt[key]
