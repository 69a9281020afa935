"""Runs `vue_wait` calls, so that however many are pending, other readings get threads and processor time."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from daimon.model.call import Call, Found
from daimon.model.errors import Failed
from daimon.server.wiring import Daimon, Reply
from daimon.tools.replies import failure
from daimon.tools.vue import Wait

_MOST_PENDING = 128
# More than one, so that a wait on a frozen application does not stall the rest.
_MOST_LOOKING = 2


@dataclass(frozen=True, slots=True)
class _TakingTurns(Call):
    turns: threading.Semaphore = field(kw_only=True)

    def poll(self, look: Callable[[], Found], seconds: float, due: Callable[[], float] = lambda: 0) -> Found:
        """The first look, which often ends the wait, needs no turn. Nor does the last."""
        end = min(time.monotonic() + seconds, self.deadline)

        def in_turn() -> Found:
            has_turn = self.turns.acquire(timeout=max(end - time.monotonic(), 0))
            try:
                if self.cancelled.is_set():
                    self.check()
                return look()
            finally:
                if has_turn:
                    self.turns.release()

        if (found := look()) or time.monotonic() >= end:
            return found
        return Call.poll(self, in_turn, end - time.monotonic())


class Waits:
    def __init__(self, daimon: Daimon) -> None:
        self._daimon = daimon
        self._threads = ThreadPoolExecutor(_MOST_PENDING)
        self._room = threading.Semaphore(_MOST_PENDING)
        self._turns = threading.Semaphore(_MOST_LOOKING)

    def submit(self, arguments: object, call: Call) -> Future[Reply]:
        """One too many is refused: in a queue, it would miss what it waits for."""
        if self._room.acquire(blocking=False):
            patient = _TakingTurns(call.client, call.cancelled, turns=self._turns)
            work = self._threads.submit(self._daimon.call, Wait.name_, arguments, patient)
            work.add_done_callback(lambda _: self._room.release())
        else:
            work = Future()
            full = Failed(f"{_MOST_PENDING} waits are pending already. Let one end, or cancel it.")
            work.set_result(Reply(failure(Wait.name_, full)))
        return work
