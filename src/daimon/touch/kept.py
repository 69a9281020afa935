"""Spares a step the readings that it, or the wait before it, has only just made."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

from daimon.model import timing
from daimon.model.changes import Changes

Value = TypeVar("Value")


@dataclass(slots=True)
class _Reading(Generic[Value]):
    key: Hashable
    value: Value
    began: float
    expires: float = 0
    dropped: bool = False


class Kept(threading.local, Generic[Value]):
    """A thread's last reading of one kind. It serves again only on request, until an event or an action."""

    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._last: _Reading[Value] | None = None

    def get(self, key: Hashable, read: Callable[[], Value], *, keep: bool = False) -> Value:
        last, began = self._last, time.monotonic()
        if last and last.key == key and began < last.expires and self._changes.last < last.began:
            return last.value
        self._last = None
        self._last = _Reading(key, value := read(), began)
        if keep:
            self.keep()
        return value

    def keep(self, until: float = 0) -> None:
        """For a reading that is to follow at once, or at that moment."""
        if self._last and not self._last.dropped:
            self._last.expires = max(time.monotonic(), until) + timing.QUIET

    def drop(self) -> None:
        if self._last:
            self._last.expires, self._last.dropped = 0, True

    def outdated(self, key: Hashable) -> Value | None:
        """A recent one since which, by the desktop's events, only text and the focus have changed."""
        last = self._last
        if last and last.key == key and time.monotonic() < last.began + timing.RESPONSE:
            return last.value if self._changes.reshaped < last.began else None
        return None
