"""Keeps a view of the desktop up to date, and runs jobs on it."""

from __future__ import annotations

import contextlib
import threading
import time
from collections.abc import Callable

from daimon.backends.linux.x11.connection import Channel, Link, Result
from daimon.backends.linux.x11.pings import Pongs
from daimon.backends.linux.x11.view import View
from daimon.model.errors import DaimonError

_PACE_SECONDS = 0.005


class Watcher:
    """Reads events as they come, since they carry no time and a closed window can't be asked its name."""

    def __init__(self, display: str) -> None:
        self.pongs = Pongs()
        self._channel = Channel(display, self._connect)
        self._view: View | None = None

    def call(self, job: Callable[[View], Result]) -> Result:
        return self._channel.call(lambda view: _run(job, view))

    def close(self) -> None:
        self._view = None
        self._channel.close()

    def _connect(self, link: Link) -> View:
        view = self._view = View(link, self.pongs)
        threading.Thread(target=self._follow, args=(view,), daemon=True).start()
        return view

    def _follow(self, view: View) -> None:
        def catch_up(view: View) -> bool:
            due = view.read_events() or view.busy
            if due:
                _run(View.refresh, view)
            return due

        # After a failure the next call connects again, and starts another of these.
        with contextlib.suppress(DaimonError):
            while True:
                view.link.wait(0.05 if view.busy or view.scene.changed else 1)
                if self._view is not view:
                    return
                if self._channel.call_once(catch_up):
                    time.sleep(_PACE_SECONDS)
        if self._view is view:
            self.close()


def _run(job: Callable[[View], Result], view: View) -> Result:
    result = job(view)
    view.link.x.flush()
    # What libxcb has read along with a reply would wake no one.
    view.read_events()
    return result
