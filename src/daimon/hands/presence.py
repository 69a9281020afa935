"""Tells the person's input from Daimon's.

Every desktop gives the time of its last input, whoever made it. If no server sent any then, it was the
person's. That misses what they do while Daimon is sending, which only a `SharedInput` port can tell.
"""

import math
import threading
import time
from collections.abc import Callable

from daimon.model import timing
from daimon.ports import InputReader, SharedInputReader
from daimon.store.input_stamp import InputStamp

_CLOCK_SLACK = 0.03
_FRESH = 0.005
_ANSWERING = 2 * timing.QUIET
"""The last of an answer may come just after its window has closed."""


class Presence:
    def __init__(
        self,
        device: InputReader,
        shared: SharedInputReader | None,
        stamp: InputStamp,
        holds_keys: Callable[[], bool],
    ) -> None:
        self._device, self._shared, self._stamp, self._holds_keys = device, shared, stamp, holds_keys
        self._lock = threading.Lock()
        self._looked = self._sent = self._stamped = self._others_sent = self._excused = -math.inf
        self._person = self._foreign = -math.inf
        self._is_certain = self._is_blind = False

    @property
    def seconds_away(self) -> float:
        """Since the person's last input. Infinite where that can't be known."""
        self._look()
        return time.monotonic() - self._person

    @property
    def is_at_work(self) -> bool:
        return self.seconds_away < timing.PAUSE

    @property
    def is_surely_at_work(self) -> bool:
        """A busy desktop may take Daimon's own input late, which then looks like the person's."""
        return self.is_at_work and self._is_certain

    def anyone_since(self, moment: float) -> bool:
        """Whether there may have been input that is not this server's."""
        self._look()
        return self._is_blind or self._foreign > moment

    def sent(self) -> None:
        with self._lock:
            self._sent = time.monotonic()
            self._write(max(self._sent, self._excused))

    def excuse(self) -> None:
        """The person has just answered a window of Daimon's, which is not work of their own."""
        with self._lock:
            self._person, self._excused = -math.inf, time.monotonic() + _ANSWERING
            self._write(self._excused)

    def _write(self, moment: float) -> None:
        self._stamped = moment
        self._stamp.write(moment)

    def _look(self) -> None:
        if (now := time.monotonic()) - self._looked < _FRESH:
            return
        idle = self._device.idle_seconds()
        told = self._shared.foreign_seconds() if self._shared else math.inf
        with self._lock:
            self._looked, self._is_blind = time.monotonic(), idle is None
            if (stamp := self._stamp.read()) != self._stamped:
                self._others_sent = stamp
            self._note(now - told, certain=True)
            # A key that is held down repeats by itself.
            if idle is not None and now - idle > self._sent + _CLOCK_SLACK and not self._holds_keys():
                self._note(now - idle, certain=now - idle > self._sent + timing.LATE)

    def _note(self, moment: float, *, certain: bool) -> None:
        if moment <= max(self._excused, self._foreign) + _CLOCK_SLACK:
            return  # the same event again, or an answer
        was_at_work = moment - self._person < timing.PAUSE
        self._foreign = moment
        if moment > self._others_sent + _CLOCK_SLACK:
            self._person, self._is_certain = moment, certain or was_at_work
