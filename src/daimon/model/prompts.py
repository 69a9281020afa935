"""What the person is asked, and what they answer."""

import math
import time
from dataclasses import dataclass, field
from enum import StrEnum, auto

DIALOG_TITLE = "Daimon confirmation"
HAND_OVER_TITLE = "Daimon hand-over"
ASKING_TITLES = (DIALOG_TITLE, HAND_OVER_TITLE)
"""A window with such a title is protected by every server, whichever of them opened it."""


@dataclass(frozen=True, slots=True)
class Question:
    facts: tuple[tuple[str, str], ...]
    """What Daimon observed, as headings and values: application, target, action, why it asks."""
    intent: str
    """The assistant's own claim, or its request."""
    seconds: float
    picture: bytes = b""
    """A censored PNG of the window, with the target outlined."""
    lease: str = ""
    """What ten minutes would stop, if they are on offer: the end of a sentence."""
    limit: float = 0
    """Input in the dialog restarts its clock, but it ends after this many seconds in all."""
    hand_over: bool = False
    """The person is to do something else before they answer, so the window stays out of their way."""
    asked_at: float = field(default_factory=time.monotonic)
    """From then on Daimon sends no input, so any is the person's."""
    person_at: float = -math.inf
    """Their last input before that, on the same clock."""
    elsewhere: bool = False
    """The keyboard is in another application than the one that the question is about."""
    left_window: int = 0
    """Or else, the id of the window that they worked in until this action waited for them to pause."""


class Answer(StrEnum):
    ALLOWED = auto()
    LEASED = auto()
    DENIED = auto()
    TIMED_OUT = auto()
