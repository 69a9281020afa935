"""Waiting for what sends no event."""

import time
from collections.abc import Callable

BRISK = 0.0001
"""A first pause for a cheap question that an action is waiting on."""


def poll(ready: Callable[[], object], seconds: float, pause: float = 0.0005) -> bool:
    """Whether `ready()` came to hold in time. It is asked at least once, then less and less often."""
    deadline, longest = time.monotonic() + seconds, 40 * pause
    while not ready():
        if time.monotonic() >= deadline:
            return False
        time.sleep(pause)
        pause = min(pause * 1.5, longest)
    return True
