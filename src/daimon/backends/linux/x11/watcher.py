"""Keeps a view of the desktop up to date, and runs jobs on it."""

from __future__ import annotations

import time
from collections.abc import Callable

from daimon.backends.linux.x11.channel import Channel, Result
from daimon.backends.linux.x11.connection import Connection
from daimon.backends.linux.x11.pings import Pongs
from daimon.backends.linux.x11.tracker import Tracker
from daimon.model.changes import Changes

_PACE_SECONDS = 0.005
"""Lets the events of a window in motion gather."""
_TICK_SECONDS = 0.05


class Watcher:
    """Reads events as they come, since they carry no time and a closed window can't be asked its name."""

    def __init__(self, display: str, changes: Changes | None = None) -> None:
        self._changes = changes or Changes()
        self.pongs = Pongs()
        self._channel = Channel(display, self._connect)

    def call(self, job: Callable[[Tracker], Result]) -> Result:
        return self._channel.call(lambda view: _run(job, view))

    def close(self) -> None:
        self._channel.close()

    def _connect(self, link: Connection) -> Tracker:
        view = Tracker(link, self.pongs, self._changes)
        self._channel.follow(link, self._catch_up, lambda: _TICK_SECONDS if view.busy else 1)
        return view

    def _catch_up(self) -> None:
        if self._channel.call_once(_refresh_if_due):
            time.sleep(_PACE_SECONDS)


def _refresh_if_due(view: Tracker) -> bool:
    due = view.read_events() or view.busy
    if due:
        _run(Tracker.refresh, view)
    return due


def _run(job: Callable[[Tracker], Result], view: Tracker) -> Result:
    result = job(view)
    view.link.x.flush()
    # What libxcb has read along with a reply would wake no one.
    view.read_events()
    return result
