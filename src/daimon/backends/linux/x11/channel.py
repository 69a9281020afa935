"""A connection that jobs take turns on, within a deadline, and the thread that wakes it for events."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

import xcffib

from daimon.backends.linux.x11.connection import Connection
from daimon.backends.worker import Worker
from daimon.model.diagnostics import swallowed
from daimon.model.errors import DaimonError, Failed, NoDesktop, NotAnswering

_WATCH_SECONDS = 0.2


class Linked(Protocol):
    link: Connection


State = TypeVar("State", bound=Linked)
Result = TypeVar("Result")


class Channel(Generic[State]):
    """Runs jobs on what `build` makes of a connection, and connects again once that is lost.

    A job runs on its caller's thread, as handing it over would cost more than most jobs do. One that
    overruns is ended by cutting the socket. Only connecting can't be cut short, and has its own thread.
    """

    def __init__(self, display: str, build: Callable[[Connection], State]) -> None:
        self._display = display
        self._connector = Worker("The X server", lambda: build(Connection(display)), lambda s: s.link.sever())
        self._state: State | None = None
        self._turn = threading.Lock()
        self._due = math.inf
        self.closed = False

    def call(self, job: Callable[[State], Result], seconds: float = 2.0) -> Result:
        """Tries a second time if the connection is gone, as the server may have restarted."""
        try:
            return self.call_once(job, seconds)
        except NoDesktop:
            swallowed()
            return self.call_once(job, seconds)

    def call_once(self, job: Callable[[State], Result], seconds: float = 2.0) -> Result:
        if self.closed:
            raise NoDesktop("Daimon is shutting down. Start it again.")
        if not self._turn.acquire(timeout=seconds):
            raise _late(seconds)
        due = time.monotonic() + seconds
        try:
            state = self._connected(seconds)
            self._due = due = time.monotonic() + seconds
            return job(state)
        except xcffib.ConnectionException:
            self._disconnect()
            if time.monotonic() > due:
                raise _late(seconds) from None
            raise NoDesktop(f"The X server at DISPLAY={self._display} has gone. Log in again.") from None
        except xcffib.Error as error:
            raise Failed(f"The X server refused a request ({type(error).__name__}). Try again.") from None
        finally:
            self._due = math.inf
            self._turn.release()

    def follow(
        self, link: Connection, step: Callable[[], None], patience: Callable[[], float | None]
    ) -> None:
        """Takes a step whenever the server sends something or `patience` ends, while `link` lasts."""

        def run() -> None:
            while True:
                link.wait(patience())
                if link.severed:
                    return
                try:
                    step()
                except NoDesktop:
                    swallowed()
                    return
                except DaimonError:
                    swallowed()
                    time.sleep(0.1)

        threading.Thread(target=run, daemon=True).start()

    def close(self) -> None:
        self.closed = True
        self._disconnect()

    def _connected(self, seconds: float) -> State:
        if self._state is not None and self._state.link.severed:
            self._disconnect()
        if (state := self._state) is None:
            state = self._state = self._connector.call(lambda built: built, seconds)
            threading.Thread(target=self._watch, args=(state.link,), daemon=True).start()
            if self.closed:  # while this job was waiting its turn, or connecting
                self._disconnect()
        return state

    def _disconnect(self) -> None:
        self._state = None
        self._connector.reset()

    def _watch(self, link: Connection) -> None:
        while not link.severed:
            time.sleep(_WATCH_SECONDS)
            if time.monotonic() > self._due:
                link.sever()


def _late(seconds: float) -> NotAnswering:
    return NotAnswering(f"The X server did not answer within {seconds:g} s. Try again.")
