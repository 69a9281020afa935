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
