"""Polling, in place of sleeping."""

import time


def wait_for(condition, what="", seconds=15):
    """Returns the first true value of `condition()`. `what` names it in a failure, and may be a function."""
    deadline = time.monotonic() + seconds
    pause = 0.002
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited {seconds} s for {what() if callable(what) else what or condition}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.05)
    return value


def wait_equal(read, expected, seconds=15):
    wait_for(lambda: read() == expected, lambda: f"{expected!r:.500}, but have {read()!r:.500}", seconds)
