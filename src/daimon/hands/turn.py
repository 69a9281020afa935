"""One action's way through the chain. It is the only door to the input port."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from daimon.hands import asking
from daimon.hands.journal import Journal
from daimon.hands.kit import Kit
from daimon.hands.menus import Opener
from daimon.hands.probe import Blocked
from daimon.hands.raising import bring_forward
from daimon.hands.target import Finding, Target
from daimon.model.call import Call
from daimon.model.diagnostics import swallowed
from daimon.model.errors import DaimonError, NotAnswering, Refused, StaleRef
from daimon.model.settings import Level
from daimon.model.windows import Window
from daimon.policy.verdict import HARMLESS, Risk, Ruling, Verdict, irreversible, worst
from daimon.ports import Input
from daimon.touch.finder import Missing
from daimon.touch.reader import name_window
from daimon.touch.scene import NoWindow

Found = TypeVar("Found")
Result = dict[str, object]

_AFTERMATH_SECONDS = 0.7
_MOST_OPENERS = 40
_A_WHILE = 0.05
_REDRAW_SECONDS = 1.5


@dataclass(frozen=True, slots=True)
class Request:
    tool: str
    level: Level
    intent: str
    reversible: bool = True


class Turn:
    def __init__(self, kit: Kit, call: Call, request: Request, journal: Journal) -> None:
        self.kit = kit
        self.call = call
        self.request = request
        self.focus: Mapping[str, object] | None = None
        """The window that was brought forward, if any."""
        self._journal = journal
        self._target: Target | None = None
        self._action = ""
        self._harmless = True
        self._declared = HARMLESS if request.reversible else irreversible("the call declares it so")

    @property
    def input(self) -> Input:
        """Only once an action has been cleared and recorded, and while it is still allowed."""
        assert self._journal.begun
        self.proceed()
        return self.kit.desktop.input

    def proceed(self) -> None:
        self.call.check()
        self.kit.gate.require(self.request.level)

    def patiently(self, look: Callable[[], Found], seconds: float = 0) -> Found:
        """In a sequence, or just after an action, a target that is missing, blocked or busy is waited for."""
        failures: list[DaimonError] = []

        def attempt() -> list[Found]:
            try:
                return [look()]
            except (Missing, NoWindow, Blocked, NotAnswering) as error:
                failures[:] = [error]
                self.proceed()
                return []

        aftermath = _AFTERMATH_SECONDS - self.kit.attention.seconds_idle
        found = self.call.poll(attempt, max(seconds, self.call.patience, aftermath))
        if not found:
            raise failures[0]
        return found[0]

    def catch_up(self) -> None:
        """Waits until what the last key or click did to the focus can be seen."""
        kit = self.kit
        lag, window, seconds = kit.attention.lag()

        def over() -> bool:
            active = kit.surveyor.scene().active
            if active is None or active.id != window:
                return active is not None
            return lag.is_watched and lag.is_over(kit.probe.focus_in(active))

        if seconds > 0 and (lag.is_watched or kit.gate.ceiling is not Level.L4):
            self.call.poll(over, seconds)
        kit.attention.caught_up()

    def note(self, window: Window, step: str) -> None:
        """Records a harmless step that must come before the target can be judged."""
        self.proceed()
        if not self._journal.begun:
            self._journal.note({"app": window.bundle}, step)

    def bring_forward(self, window: Window) -> None:
        scene = self.kit.surveyor.scene()
        scene.require_open(window)
        self.note(window, "bring forward")
        bring_forward(self.kit, self.call, window)
        self.kit.attention.turn_to(window)
        self.focus = name_window(scene, window)

    def clear(self, action: str, examine: Callable[[], Finding]) -> Target:
        """Probes, judges, asks if need be, and records. `action` goes in the log and the dialog."""
        self.proceed()
        self._action = action
        finding = self.patiently(examine)
        self._target = target = self.kit.probe.named(finding.target)
        verdict = self._verdict(finding)
        self._harmless = not verdict
        self._target = worked = self.kit.probe.named(target, verdict.control) if verdict.control else target
        ruling = self.kit.gate.ruling(verdict, target.window)
        if ruling is Ruling.REFUSE:
            self.kit.gate.require(Level.L3, verdict.why)
        if ruling is not Ruling.ACT:
            self._journal.note(worked.record(), action, "asked")
            asking.confirm(self.kit, self.call, target, worked, action, self.request.intent, verdict)
            target = self.kit.probe.named(self._unchanged(target, verdict, examine))
            self._declared = HARMLESS  # said once for the whole call
        if verdict.risk is Risk.IRREVERSIBLE:
            self.kit.gate.require(Level.L3, verdict.why)
        self.proceed()
        # A long text or a repeated key gets one record, and one more for each risky part.
        if verdict or not self._journal.begun:
            decision = "allowed" if ruling is Ruling.ACT else "confirmed"
            self._journal.decide(decision, worked.record(), action, verdict.why)
        return target

    def commit(
        self, action: str, examine: Callable[[], Finding], send: Callable[[Input], None], *, opens_menus: bool
    ) -> Target:
        """Clears a click or a key, and sends it."""
        began = time.monotonic()
        target = self.clear(action, examine)
        if time.monotonic() - began > _A_WHILE:
            self.kit.probe.require_in_place(target)
        self.kit.desktop.input.check(target.window)
        send(self.input)
        self.remember(Opener(target, examine, send, opens_menus))
        self.kit.attention.turn_to(target.window)
        self.kit.attention.acted()
        return target

    def remember(self, gesture: Opener) -> None:
        """Keeps the way into an open menu. What needed the person's leave is never done again for that."""
        openers, first = self.kit.openers, not gesture.target.scene.menus
        if first or not self._harmless or len(openers) > _MOST_OPENERS:
            openers.clear()
        if self._harmless and (first or openers):
            openers.append(gesture)

    def close(self, error: DaimonError | None) -> None:
        self._journal.close(error, self._target.record() if self._target else {}, self._action)

    def _verdict(self, finding: Finding) -> Verdict:
        return HARMLESS if self.kit.gate.ceiling is Level.L4 else worst(finding.judge(), self._declared)

    def _unchanged(self, shown: Target, verdict: Verdict, examine: Callable[[], Finding]) -> Target:
        def look() -> Target | None:
            try:
                again = examine()
            except (Blocked, StaleRef):
                swallowed()
                return None
            same = again.target.identity == shown.identity and self._verdict(again).repeats(verdict)
            return again.target if same else None

        # The window needs a moment to take the focus back and redraw.
        if target := self.call.poll(look, _REDRAW_SECONDS):
            return target
        raise Refused("The target changed while the person was being asked. Look again, then retry.")
