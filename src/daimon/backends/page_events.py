"""Follows a browser's page from its application's events, where a tree is asked one element at a time."""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

from daimon.model.changes import Changes, PageActivity, event_time
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Walk
from daimon.model.errors import StaleRef
from daimon.model.windows import Window

Source = TypeVar("Source")
"""What an event names as its origin."""

SEARCH = Walk(seconds=0.5, max_nodes=600, value_chars=0)
"""For the page, among a browser's bars and tabs."""
_LATEST = 24


class Page(Hashable, Protocol):
    def is_loading(self) -> bool:
        """As it is now. `StaleRef` once it is gone, or no longer shows."""


class _Event(NamedTuple, Generic[Source]):
    time: float
    pid: int
    source: Source


@dataclass(slots=True)
class _Seen:
    window: tuple[int, str]
    page: Page
    came: float


class PageEvents(Generic[Source]):
    def __init__(self, is_on_page: Callable[[Source], bool]) -> None:
        self.changes = Changes()
        self._is_on_page = is_on_page
        self._content: deque[_Event[Source]] = deque(maxlen=_LATEST)
        self._focus = (0.0, 0)
        self._seen: _Seen | None = None
        self._lock = threading.Lock()

    def content_changed(self, pid: int, source: Source) -> None:
        with self._lock:
            self._content.append(_Event(event_time(), pid, source))
        self.changes.announce()

    def focus_moved(self, pid: int) -> None:
        self._focus = (event_time(), pid)
        self.changes.announce()

    def activity(
        self, window: Window, since: float, find: Callable[[], Page | None], focused: Callable[[], Hashable]
    ) -> PageActivity | None:
        seen, loading = self._seen, None
        # Another tab or document nearly always brings another title.
        if seen and seen.window == (window.id, window.title):
            with ignoring(StaleRef):
                loading = seen.page.is_loading()
        if seen is None or loading is None:
            if (page := find()) is None:
                return None
            came = seen.came if seen and seen.page == page else time.monotonic()
            self._seen = seen = _Seen((window.id, window.title), page, came)
            loading = page.is_loading()
        with self._lock:
            recent = [event for event in self._content if event.time > since and event.pid == window.pid]
        # The browser's own bars change at every click.
        changed = next((event.time for event in reversed(recent) if self._is_on_page(event.source)), 0)
        when, pid = self._focus
        has_moved = when > since and pid == window.pid
        return PageActivity(
            seen.page, seen.came, loading, max(changed, seen.came), focused() if has_moved else None
        )
