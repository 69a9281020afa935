"""Waiting for what sends no event."""

import time
from collections.abc import Callable


def poll(ready: Callable[[], object], seconds: float) -> bool:
    """Whether `ready()` came to hold in time. It is asked at least once."""
    deadline = time.monotonic() + seconds
    pause = 0.0005
    while not ready():
        if time.monotonic() > deadline:
            return False
        time.sleep(pause)
        pause = min(pause * 1.5, 0.02)
    return True
