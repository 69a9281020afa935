"""Text read from pixels."""

import re
from dataclasses import dataclass

from daimon.model.geometry import Rect

EXACT = 100
_DOUBTFUL = 70
_CODE = re.compile(r"(?=.*\d)(?=.*[A-Za-z]).{5}")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    bounds: Rect
    confidence: float = 90
    """From 0 to `EXACT`. The default stands for an engine that does not tell."""


@dataclass(frozen=True, slots=True)
class TextLine:
    """Words that belong together, such as one label."""

    text: str
    bounds: Rect
    words: tuple[Word, ...]
    sure: bool = True
    """False if the engine doubts its reading, as it does with a script that it has no data for."""

    @property
    def may_be_misread(self) -> bool:
        """In a code or a hash, an engine takes a 5 for an S with full confidence."""
        return not self.sure or any(
            word.confidence < (EXACT if _CODE.match(word.text) else _DOUBTFUL) for word in self.words
        )
