"""An event loop on a thread of its own, for the D-Bus clients."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, Future
from typing import Any, TypeVar

from daimon.model.errors import NotAnswering

Result = TypeVar("Result")


class Loop:
    def __init__(self, silence: str) -> None:
        """`silence` is the error's text for a job that runs out of time."""
        self._silence = silence
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def start(self, job: Coroutine[Any, Any, Result]) -> Future[Result]:
        return asyncio.run_coroutine_threadsafe(job, self._loop)

    def result(self, future: Future[Result], seconds: float) -> Result:
        try:
            return future.result(seconds)
        except (TimeoutError, CancelledError):
            future.cancel()
            raise NotAnswering(self._silence) from None

    def run(self, job: Coroutine[Any, Any, Result], seconds: float) -> Result:
        return self.result(self.start(job), seconds)

    def close(self, last: Callable[[], object] = lambda: None) -> None:
        self._loop.call_soon_threadsafe(last)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(1)

    def _serve(self) -> None:
        # On leaving, the runner cancels what is left and closes the loop.
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.get_loop().run_forever()
