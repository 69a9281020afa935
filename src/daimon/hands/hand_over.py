"""Hands a step to the person. Until they answer, no server on the desktop sees or acts."""

import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from daimon.hands.journal import without
from daimon.model import timing
from daimon.model.call import Call
from daimon.model.diagnostics import ignoring
from daimon.model.errors import Refused
from daimon.model.prompts import Answer, Question
from daimon.store.audit import AuditLog

if TYPE_CHECKING:
    from daimon.hands.hands import Hands

_SECONDS = 600
_OUTCOMES = {Answer.ALLOWED: "done", Answer.DENIED: "cancelled", Answer.TIMED_OUT: "timed out"}


@dataclass(slots=True)
class _Request:
    words: str
    answer: Future[Answer] = field(default_factory=Future)
    ended: float = 0


class HandOver:
    """Outlasts the call that began it. Its answer is kept for the next call with the same words."""

    def __init__(self, hands: "Hands", log: AuditLog) -> None:
        self._hands, self._log = hands, log
        self._flag = hands.surveyor.handed_over
        self._request: _Request | None = None
        self._lock = threading.Lock()

    def wait(self, call: Call, words: str, seconds: float) -> Answer | None:
        """None while they are still at it."""
        with self._lock:
            request = self._request = self._under_way(words) or self._begin(call, words)
        if not call.poll(request.answer.done, seconds):
            return None
        with self._lock:
            self._request = None if self._request is request else self._request
        return request.answer.result()

    def _under_way(self, words: str) -> _Request | None:
        request = self._request
        if request is None:
            return None
        if not request.answer.done():
            if request.words != words:
                raise Refused(f"A step is with the person already. Wait on with its words: {request.words!r}")
            return request
        # An assistant that has acted since is asking anew.
        age = time.monotonic() - request.ended
        is_fresh = age < min(self._hands.attention.seconds_idle, _SECONDS)
        return request if request.words == words and is_fresh else None

    def _begin(self, call: Call, words: str) -> _Request:
        hands, request = self._hands, _Request(words)
        record = {"client": call.client[:100], "tool": "vue_wait", "intent": without(words, call.secrets)}
        with hands.exclusively(call):  # an action that is under way ends first
            hands.held.release_all()
            if not self._flag.take(timing.QUIET):
                raise Refused("Another assistant has handed a step to the person. Try again later.")
        try:
            number = self._log.append(record | {"decision": "asked", "detail": "hand over"})
        except Refused:
            self._flag.drop()
            raise
        threading.Thread(target=self._ask, args=(request, number), daemon=True).start()
        return request

    def _ask(self, request: _Request, number: int) -> None:
        question = Question((), request.words, _SECONDS, hand_over=True)
        try:
            answer = self._hands.desktop.prompt.ask(question, lambda: False)
        except Exception as error:  # noqa: BLE001 - the waiting call raises it
            self._end(request, number, "error")
            request.answer.set_exception(error)
        else:
            self._end(request, number, _OUTCOMES[answer])
            request.answer.set_result(answer)

    def _end(self, request: _Request, number: int, outcome: str) -> None:
        request.ended = time.monotonic()
        if outcome in ("done", "cancelled"):
            self._hands.presence.excuse()
        self._flag.drop()
        with ignoring(Refused):  # it has ended, whatever the log can hold
            self._log.append({"of": number, "outcome": outcome})
