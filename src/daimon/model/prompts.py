"""What the person is asked, and what they answer."""

from dataclasses import dataclass
from enum import StrEnum, auto

DIALOG_TITLE = "Daimon confirmation"
"""A window with this title is protected by every server, whichever of them opened it."""


@dataclass(frozen=True, slots=True)
class Question:
    facts: tuple[tuple[str, str], ...]
    """What Daimon observed, as headings and values: application, target, action, why it asks."""
    intent: str
    """The assistant's own claim."""
    seconds: float
    picture: bytes = b""
    """A censored PNG of the window, with the target outlined."""
    lease: str = ""
    """What ten minutes would stop, if they are on offer: the end of a sentence."""


class Answer(StrEnum):
    ALLOWED = auto()
    LEASED = auto()
    DENIED = auto()
    TIMED_OUT = auto()
