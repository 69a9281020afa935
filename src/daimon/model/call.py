"""One request from a client: who asks, until when, and whether they still want it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

from daimon.model import stopwatch
from daimon.model.changes import Changes
from daimon.model.errors import Failed

CALL_SECONDS = 55
# Leaves time for a last port call and the reply.
_WORK_SECONDS = CALL_SECONDS - 3
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.002, 0.05

Found = TypeVar("Found")


@dataclass(frozen=True, slots=True)
class Call:
    client: str
    cancelled: threading.Event = field(default_factory=threading.Event)
    deadline: float = field(default_factory=lambda: time.monotonic() + _WORK_SECONDS)
    patience: float = 0
    """Seconds to wait for a target that is not there yet."""
    secrets: tuple[str, ...] = ()
    """Text that the call enters, and that must stay out of the log."""
    changes: Changes = field(default_factory=Changes)
    """The desktop's events, which wake `poll`."""

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def hiding(self, secrets: tuple[str, ...]) -> Self:
        return replace(self, secrets=tuple({*self.secrets, *secrets})) if secrets else self

    def check(self) -> None:
        if self.cancelled.is_set():
            raise Failed("The call was cancelled.")
        if self.seconds_left <= 0:
            raise Failed(f"The call reached its limit of {CALL_SECONDS} s. Do the rest in another call.")

    def pause(self, seconds: float) -> None:
        """For what no sign tells the end of."""
        with stopwatch.waiting():
            self.cancelled.wait(seconds)

    def poll(self, look: Callable[[], Found], seconds: float, due: Callable[[], float] = lambda: 0) -> Found:
        """The first true answer, else the last one.

        It looks again at each event. As some changes send none, it also does so at growing intervals, and
        at the moment when the answer is `due` to change by the passing of time alone.
        """
        looked = time.monotonic()
        end, pause = min(looked + seconds, self.deadline), _SHORTEST_PAUSE
        if (found := look()) or time.monotonic() >= end:
            return found
        with stopwatch.waiting():
            while not found and (now := time.monotonic()) < end:
                wake = min(now + pause, end, due() if due() > looked else end)
                # Events come in bursts, and looking must leave the application time to work.
                self.cancelled.wait(max(min(max(now - looked, _SHORTEST_PAUSE), wake - now), 0))
                self.changes.wait(looked, wake - time.monotonic())
                if self.cancelled.is_set():
                    self.check()
                looked, pause = time.monotonic(), min(pause * 2, _LONGEST_PAUSE)
                found = look()
        return found
