"""A thread that owns a blocking connection, so that no caller waits on it past a deadline."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from daimon.model.errors import NotAnswering

Link = TypeVar("Link")
Result = TypeVar("Result")


class _Shift(Generic[Link]):
    """One thread, its queue and its connection."""

    def __init__(self, connect: Callable[[], Link]) -> None:
        self.jobs: SimpleQueue[tuple[Callable[[Link], Any], Future[Any]] | None] = SimpleQueue()
        self.link: Link | None = None
        self.over = False
        threading.Thread(target=self._work, args=(connect,), daemon=True).start()

    def _work(self, connect: Callable[[], Link]) -> None:
        while item := self.jobs.get():
            job, future = item
            if not future.set_running_or_notify_cancel():
                continue
            try:
                if self.link is None and not self.over:
                    self.link = connect()
                # Checked after connecting, which may itself have outlasted the caller.
                if self.over or self.link is None:
                    raise NotAnswering("The connection to the desktop was reset. Try again.")
                future.set_result(job(self.link))
            except Exception as error:  # noqa: BLE001 - raised again in the caller
                future.set_exception(error)


class Worker(Generic[Link]):
    """Runs jobs in order. A stuck thread is abandoned with its queue, and the next call starts afresh.

    `sever` runs on another thread than the jobs, and must make a stuck job fail rather than finish late.
    """

    def __init__(self, peer: str, connect: Callable[[], Link], sever: Callable[[Link], None]) -> None:
        self._peer = peer
        self._connect = connect
        self._sever = sever
        self._shift: _Shift[Link] | None = None
        self._lock = threading.Lock()

    def call(self, job: Callable[[Link], Result], seconds: float = 2.0) -> Result:
        future: Future[Result] = Future()
        with self._lock:
            shift = self._shift = self._shift or _Shift(self._connect)
            shift.jobs.put((job, future))
        try:
            return future.result(seconds)
        except TimeoutError:
            # A job that never started was only waiting its turn: the thread is not stuck on it.
            if not future.cancel():
                self._abandon(shift)
            raise NotAnswering(f"{self._peer} did not answer within {seconds:g} s. Try again.") from None

    def reset(self) -> None:
        """Drops the connection. The next call makes a new one."""
        if shift := self._shift:
            self._abandon(shift)

    def _abandon(self, shift: _Shift[Link]) -> None:
        with self._lock:
            if self._shift is not shift:
                return
            self._shift = None
            shift.over = True
            shift.jobs.put(None)
        if shift.link is not None:
            self._sever(shift.link)
