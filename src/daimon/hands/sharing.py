"""Whether one action may use the pointer and the focus, or must leave them to the person."""

from daimon.hands.presence import Presence
from daimon.model.errors import Failed, InputNeeded
from daimon.model.windows import Window

_INTERRUPTED = (
    "The person began to use the keyboard or mouse, so the action stopped. What was sent before stands, "
    "and a menu or a selection may be left: look before you go on."
)
_PART_DONE = (
    "The person is at work. A part was done in the background, and the rest needs the keyboard or the "
    "pointer. Read the window before you go on."
)


class Sharing:
    def __init__(self, presence: Presence) -> None:
        self.presence = presence
        self.in_background = False
        """The person was at work when this attempt began."""
        self.persons_window: Window | None = None
        """The one that had the keyboard then."""
        self.is_addressing = False
        """Keys go to one window, which has no real focus."""
        self.committed = False
        """Something was done that a new attempt would do twice."""

    def require_input(self) -> None:
        """Raises unless real input may be sent now."""
        if not self.committed:
            if self.in_background or self.presence.is_at_work:
                raise InputNeeded
        elif self.in_background:
            raise Failed(_PART_DONE)
        elif self.presence.is_surely_at_work:
            raise Failed(_INTERRUPTED)

    def require_apart(self, window: Window | None) -> None:
        """Whatever is done in the application that the person is using may spoil their work."""
        theirs = self.persons_window
        if window is None or (theirs and (window.id == theirs.id or window.pid == theirs.pid != 0)):
            self.require_input()
