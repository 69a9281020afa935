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

_SYLLABLES = "\u3040-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W\d_{_SYLLABLES}]"
_WORD = re.compile(rf"[{_SYLLABLES}]|{_LETTER}+")
_PATTERN_WORD = re.compile(rf"[{_SYLLABLES}]|\*?{_LETTER}+\*?|\*")
_CHOICE = re.compile(r"\(([^()]*)\)")


def split(folded: str, fillers: frozenset[str]) -> Words:
    return tuple(word for word in _WORD.findall(folded.replace("n't", "nt")) if word not in fillers)


def length(words: Words) -> float:
    """About as many words as the same thing takes in English."""
    return sum(0.4 if word >= "\u3040" else 1 for word in words)


def spell_out(pattern: str) -> Iterator[str]:
    for parts in product(*(part.split("|") for part in _CHOICE.split(fold(pattern)))):
        yield "".join(parts)


class Patterns:
    """Patterns and what each means. A match costs a look-up a word, however many patterns there are."""

    def __init__(self, entries: Iterable[tuple[str, str]], fillers: frozenset[str]) -> None:
        self._by_word: dict[str, list[tuple[frozenset[str], str, str]]] = defaultdict(list)
        for pattern, meaning in entries:
            for spelling in spell_out(pattern):
                words = [word for word in _PATTERN_WORD.findall(spelling) if word not in fillers]
                whole = [word for word in words if "*" not in word]
                glob = "".join(f"<{word}>" for word in words).replace("<*", "*").replace("*>", "*")
                rarest = min(whole, key=lambda word: len(self._by_word[word]), default="")
                self._by_word[rarest].append((frozenset(whole), glob, meaning))

    def meanings(self, words: Words) -> set[str]:
        present = {"", *words}
        text = "".join(f"<{word}>" for word in words)
        return {
            meaning
            for word in present
            for needed, glob, meaning in self._by_word.get(word, ())
            if needed <= present and fnmatchcase(text, glob)
        }
