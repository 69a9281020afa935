"""Splits the time of a step into work, waiting for the application, and waiting for nothing."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from daimon.model.changes import Changes
from daimon.model.diagnostics import log

SPLIT = "%s: %.0f ms of work, %.0f ms waiting for the application, %.0f ms waiting for nothing"


@dataclass(slots=True)
class _Waits:
    changes: Changes
    for_application: float = 0
    for_nothing: float = 0


_running: ContextVar[_Waits | None] = ContextVar("waits", default=None)


@contextmanager
def timed(name: str, changes: Changes) -> Iterator[None]:
    """Writes the split to the verbose log."""
    began, token = time.monotonic(), _running.set(waits := _Waits(changes))
    try:
        yield
    finally:
        _running.reset(token)
        work = time.monotonic() - began - waits.for_application - waits.for_nothing
        log.debug(SPLIT, name, 1000 * work, 1000 * waits.for_application, 1000 * waits.for_nothing)


@contextmanager
def waiting() -> Iterator[None]:
    """A wait is for the application until the desktop's last event in it, and for nothing after that."""
    began, waits, token = time.monotonic(), _running.get(), _running.set(None)
    try:
        yield
    finally:
        _running.reset(token)
        if waits:
            last = max(waits.changes.last, began)
            waits.for_application += last - began
            waits.for_nothing += max(time.monotonic() - last, 0)


def sleep(seconds: float) -> None:
    with waiting():
        time.sleep(seconds)
