"""One request from a client: who asks, until when, and whether they still want it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

from daimon.model.errors import Failed

CALL_SECONDS = 55
# Leaves time for a last port call and the reply.
_WORK_SECONDS = CALL_SECONDS - 3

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

    def poll(self, look: Callable[[], Found], seconds: float) -> Found:
        """The first true answer, else the last one. Looks often at first, as most waits are short."""
        end = min(time.monotonic() + seconds, self.deadline)
        pause = 0.002
        while not (found := look()) and (left := end - time.monotonic()) > 0:
            if self.cancelled.wait(min(pause, left)):
                self.check()
            pause = min(pause * 2, 0.05)
        return found
