"""The thread that owns a connection, and the one that wakes it for events."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

import xcffib

from daimon.backends.linux.x11.connection import Link
from daimon.backends.worker import Worker
from daimon.model.errors import DaimonError, Failed, NoDesktop


class Linked(Protocol):
    link: Link


State = TypeVar("State", bound=Linked)
Result = TypeVar("Result")


class Channel(Generic[State]):
    """Runs jobs on what `build` makes of a connection, and connects again once that is lost."""

    def __init__(self, display: str, build: Callable[[Link], State]) -> None:
        self._display = display
        self._worker = Worker("The X server", lambda: build(Link(display)), lambda state: state.link.sever())
        self.closed = False

    def call(self, job: Callable[[State], Result], seconds: float = 2.0) -> Result:
        """Tries a second time if the connection is gone, as the server may have restarted."""
        try:
            return self.call_once(job, seconds)
        except NoDesktop:
            return self.call_once(job, seconds)

    def call_once(self, job: Callable[[State], Result], seconds: float = 2.0) -> Result:
        if self.closed:
            raise NoDesktop("Daimon is shutting down. Start it again.")
        try:
            return self._worker.call(job, seconds)
        except xcffib.ConnectionException:
            self._worker.reset()
            raise NoDesktop(f"The X server at DISPLAY={self._display} has gone. Log in again.") from None
        except xcffib.Error as error:
            raise Failed(f"The X server refused a request ({type(error).__name__}). Try again.") from None

    def follow(self, link: Link, step: Callable[[], None], patience: Callable[[], float | None]) -> None:
        """Takes a step whenever the server sends something or `patience` ends, while `link` lasts."""

        def run() -> None:
            while True:
                link.wait(patience())
                if link.severed:
                    return
                try:
                    step()
                except NoDesktop:
                    return
                except DaimonError:
                    time.sleep(0.1)

        threading.Thread(target=run, daemon=True).start()

    def close(self) -> None:
        self.closed = True
        self._worker.reset()
