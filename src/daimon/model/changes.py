"""The desktop's events, as one signal to wait on."""

import math
import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass


def event_time() -> float:
    """Later than any reading of the clock so far, which on Windows may tick only 64 times a second."""
    return math.nextafter(time.monotonic(), math.inf)


class Changes:
    """A back end announces each event of a window or an element. It says when to look, not what to find."""

    def __init__(self) -> None:
        self.last = 0.0
        """When the latest was announced, by the monotonic clock."""
        self.reshaped = 0.0
        """The same, without those known to concern only the focus, or the focused field's text."""
        self._heard = threading.Condition()

    def announce(self, *, reshapes: bool = True) -> None:
        with self._heard:
            self.last = event_time()
            self.reshaped = self.last if reshapes else self.reshaped
            self._heard.notify_all()

    def wait(self, since: float, seconds: float) -> bool:
        """Whether one was announced after `since`. Returns as soon as one is."""
        with self._heard:
            return self._heard.wait_for(lambda: self.last > since, seconds)


@dataclass(frozen=True, slots=True)
class PageActivity:
    """What a browser's page has done since a given moment. Times are by the monotonic clock."""

    page: Hashable
    """Differs once another document has taken its place."""
    came: float
    """When this document was first seen."""
    loading: bool
    """This document, or the next, is being fetched."""
    changed: float
    """When its content last did; when it came, if that is later."""
    focused: Hashable = None
    """The handle of the last element to take the focus, if any has."""
    working: bool = False
    """It shows nothing yet, or has put up a sign of work in progress."""
    computed: float = 0
    """Until when a script may have held it up. Meanwhile, the tree is the old one."""
