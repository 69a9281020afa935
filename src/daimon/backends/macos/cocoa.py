"""Calling the frameworks from threads that they know nothing of."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any

import AppKit
import ApplicationServices
import objc
import Quartz

from daimon.model.errors import Failed, NotAnswering

_binding = threading.RLock()


def one_at_a_time(look_up: Callable[[str], object]) -> Callable[[str], object]:
    """pyobjc binds a name on first use, and raises KeyError in the second of two threads that race to it."""

    def locked(name: str) -> object:
        with _binding:
            return look_up(name)

    return locked


for _framework in (AppKit, ApplicationServices, Quartz):
    _framework.__getattr__ = one_at_a_time(_framework.__getattr__)


@contextlib.contextmanager
def pool() -> Iterator[None]:
    """Frees what the frameworks autorelease: on a thread with no run loop, nothing else would."""
    with objc.autorelease_pool():
        try:
            yield
        except objc.error:
            # Its message may quote the screen.
            raise Failed(
                "A macOS framework raised an exception. Try again, or run `daimon doctor`."
            ) from None


class Completion:
    """The answer to a call that takes a block of a result and an error, and runs it on a queue of its own."""

    def __init__(self, peer: str) -> None:
        self._peer = peer
        self._future: Future[tuple[Any, int]] = Future()
        self._began = time.monotonic()

    @property
    def is_done(self) -> bool:
        return self._future.done()

    @property
    def age(self) -> float:
        return time.monotonic() - self._began

    @property
    def handler(self) -> Callable[[Any, Any], None]:
        return lambda result, error: self._future.set_result((result, error.code() if error else 0))

    def wait(self, seconds: float) -> tuple[Any, int]:
        """The result, or None and the error's code."""
        try:
            return self._future.result(seconds)
        except TimeoutError:
            raise NotAnswering(f"{self._peer} did not answer within {seconds:g} s. Try again.") from None
