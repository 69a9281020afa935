"""The desktop's events, as one signal to wait on."""

import threading
import time


class Changes:
    """A back end announces each event of a window or an element. It says when to look, not what to find."""

    def __init__(self) -> None:
        self.last = 0.0
        """When the latest was announced, by the monotonic clock."""
        self._heard = threading.Condition()

    def announce(self) -> None:
        with self._heard:
            self.last = time.monotonic()
            self._heard.notify_all()

    def wait(self, since: float, seconds: float) -> bool:
        """Whether one was announced after `since`. Returns as soon as one is."""
        with self._heard:
            return self._heard.wait_for(lambda: self.last > since, seconds)
