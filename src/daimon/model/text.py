"""Text read from pixels."""

from dataclasses import dataclass

from daimon.model.geometry import Rect


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    bounds: Rect


@dataclass(frozen=True, slots=True)
class TextLine:
    """Words that belong together, such as one label."""

    text: str
    bounds: Rect
    words: tuple[Word, ...]
    sure: bool = True
    """False if the engine doubts its reading, as it does with a script that it has no data for."""
