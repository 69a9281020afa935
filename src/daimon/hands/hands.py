"""Admits an action, takes the lock, and gives its gesture a runner."""

import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from daimon.guard.judge import Guard
from daimon.hands import asking
from daimon.hands.answers import Answers
from daimon.hands.attention import Attention
from daimon.hands.beside import beside_the_person
from daimon.hands.device import Device
from daimon.hands.gate import Gate
from daimon.hands.held import Held
from daimon.hands.journal import Journal
from daimon.hands.menus import Menus
from daimon.hands.presence import Presence
from daimon.hands.runner import Request, Result, Runner
from daimon.hands.sharing import Sharing
from daimon.model.call import Call
from daimon.model.diagnostics import ignoring
from daimon.model.errors import DaimonError, Refused
from daimon.model.settings import Level
from daimon.ports import Desktop, ReadOnlyDesktop
from daimon.store.audit import AuditLog
from daimon.store.input_stamp import InputStamp
from daimon.store.lock import HandsLock
from daimon.touch.reader import Reader
from daimon.touch.settling import Settling
from daimon.touch.surveyor import Surveyor

if TYPE_CHECKING:
    from daimon.sight.eyes import Eyes

_LOCK_SECONDS = 5


class Hands:
    """What every action of one server shares."""

    def __init__(
        self, desktop: Desktop, surveyor: Surveyor, reader: Reader, eyes: "Eyes", gate: Gate, log: AuditLog
    ) -> None:
        self._lock, self._log, self._ports = HandsLock(desktop.name), log, desktop
        self.has_stop_key = False
        self.desktop: ReadOnlyDesktop = desktop
        self.surveyor, self.reader, self.eyes, self.gate = surveyor, reader, eyes, gate
        self.guard, self.answers = Guard(desktop, eyes, gate.started), Answers()
        stamp = InputStamp(desktop.name)
        self.presence: Presence = Presence(
            desktop.input, desktop.shared_input, stamp, lambda: self.held.holds_keys
        )
        self.held = Held(desktop, self._lock, self._may_hold, self.presence.sent)
        self.attention = Attention(self.presence)
        self.settling = Settling(desktop, surveyor)
        self.menus = Menus()

    def perform(self, call: Call, request: Request, gesture: Callable[[Runner], Result]) -> Result:
        journal = Journal(self._log, call, request.tool, request.intent)

        def permit() -> None:
            runner.proceed()
            journal.require_record()
            self.surveyor.drop_kept()

        sharing = Sharing(self.presence)
        runner = Runner(
            self, Device(self._ports, self.held, permit, sharing), sharing, call, request, journal
        )
        try:
            self._admit(runner, journal)
            with self.exclusively(call):
                try:
                    result = self.surveyor.secrets.report(
                        beside_the_person(runner, gesture), runner.last_field
                    )
                finally:
                    self.attention.acted()
        except DaimonError as error:
            with ignoring(Refused):  # the first reason is the one to report
                runner.close(error)
            raise
        with ignoring(Refused):  # it has happened, whatever the log can hold
            runner.close(None)
        return {"status": "done", "result": result} | ({"focus": runner.focus} if runner.focus else {})

    @contextlib.contextmanager
    def exclusively(self, call: Call) -> Iterator[None]:
        if not call.poll(lambda: self._lock.acquire(0), _LOCK_SECONDS):
            call.check()
            raise Refused("Another Daimon server is using the hands on this desktop. Try again shortly.")
        try:
            yield
        finally:
            self._lock.release()

    def _admit(self, runner: Runner, journal: Journal) -> None:
        gate, level = self.gate, runner.request.level
        gate.require_running()
        self.surveyor.rules()
        # An open menu would keep the keyboard from the dialog.
        if (offered := gate.offer(level)) is not None and not self.surveyor.scene().menus:
            with self.exclusively(runner.call):
                self.attention.person_came()  # before their answer hides it
                journal.note({}, f"raise the ceiling to {offered.name}", "asked")
                asking.offer_ceiling(runner, offered)
        gate.require(level)
        self.desktop.input.check(None)
        if not self.has_stop_key:
            with ignoring(DaimonError):  # the doctor reports it, and `daimon stop` still works
                self.desktop.input.watch_stop_key(gate.brake.stop)
                self.has_stop_key = True

    def _may_hold(self) -> None:
        self.gate.require(Level.L4)
        scene = self.surveyor.scene()
        scene.require_open(scene.active)
