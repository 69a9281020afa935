"""The one chain. Every action, and every step of a sequence, is performed here."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from daimon.guard.judge import Guard
from daimon.hands import asking
from daimon.hands.attention import Attention
from daimon.hands.gate import Gate
from daimon.hands.held import Held
from daimon.hands.journal import Journal
from daimon.hands.kit import Kit
from daimon.hands.probe import Probe
from daimon.hands.turn import Request, Result, Turn
from daimon.model.call import Call
from daimon.model.diagnostics import ignoring
from daimon.model.errors import DaimonError, Refused
from daimon.model.settings import Level
from daimon.ports import Desktop
from daimon.store.audit import AuditLog
from daimon.store.lock import HandsLock
from daimon.touch.reader import Reader
from daimon.touch.surveyor import Surveyor

if TYPE_CHECKING:
    from daimon.sight.eyes import Eyes

_LOCK_SECONDS = 5


class Hands:
    def __init__(
        self, desktop: Desktop, surveyor: Surveyor, reader: Reader, eyes: "Eyes", gate: Gate, log: AuditLog
    ) -> None:
        self._lock = HandsLock(desktop.name)
        self._log = log
        self._watching_stop_key = False
        probe = Probe(surveyor, desktop.windows, eyes)
        held = Held(desktop.input, self._lock, self._may_hold)
        guard, attention = Guard(desktop, eyes), Attention(desktop.input)
        self.kit = Kit(desktop, surveyor, reader, eyes, gate, probe, guard, held, attention)

    def perform(self, call: Call, request: Request, gesture: Callable[[Turn], Result]) -> Result:
        journal = Journal(self._log, call, request.tool, request.intent)
        turn = Turn(self.kit, call, request, journal)
        try:
            self._admit(call, request, journal)
            with self.exclusively(call):
                self.kit.attention.person_came()  # before our own input hides it
                try:
                    result = gesture(turn)
                finally:
                    self.kit.attention.acted()
        except DaimonError as error:
            with ignoring(Refused):  # the first reason is the one to report
                turn.close(error)
            raise
        with ignoring(Refused):  # it has happened, whatever the log can hold
            turn.close(None)
        return {"status": "done", "result": result} | ({"focus": turn.focus} if turn.focus else {})

    @contextlib.contextmanager
    def exclusively(self, call: Call) -> Iterator[None]:
        give_up = time.monotonic() + _LOCK_SECONDS
        while not self._lock.acquire(0.1):
            call.check()
            if time.monotonic() > give_up:
                raise Refused("Another Daimon server is using the hands on this desktop. Try again shortly.")
        try:
            yield
        finally:
            self._lock.release()

    def _admit(self, call: Call, request: Request, journal: Journal) -> None:
        gate = self.kit.gate
        gate.require_running()
        self.kit.surveyor.rules()
        # An open menu would keep the keyboard from the dialog.
        if (offered := gate.offer(request.level)) is not None and not self.kit.surveyor.scene().menus:
            with self.exclusively(call):
                self.kit.attention.person_came()  # before their answer hides it
                journal.note({}, f"raise the ceiling to {offered.name}", "asked")
                asking.offer_ceiling(self.kit, call, offered, request.intent)
        gate.require(request.level)
        self.kit.desktop.input.check(None)
        if not self._watching_stop_key:
            with ignoring(DaimonError):  # the doctor reports it, and `daimon stop` still works
                self.kit.desktop.input.watch_stop_key(gate.brake.stop)
                self._watching_stop_key = True

    def _may_hold(self) -> None:
        self.kit.gate.require(Level.L4)
        scene = self.kit.surveyor.scene()
        scene.require_open(scene.active)
