"""The one loop. Every input and every accessibility write is a `Step`, and `Runner.run` takes it through.

A click, from top to bottom:

1. `gestures.pointer` makes the step.
2. What the action before is still doing is waited for.
3. `step.aim` finds the target, and checks that it is actionable and that a hit test gives it. While that may
   yet change, it is tried again.
4. `step.judge` gives the guard's verdict. If the person must be asked, the target is found and judged anew
   after their answer, and must be the same.
5. The decision is recorded. Only then does the device let anything through.
6. `step.send` acts, after a last hit test with the pointer in place. `step.verify` checks the outcome.

While the person is at work, the same steps run on a window that is only looked at as if it were in front,
and `step.send` acts through accessibility. A step that can't raises `InputNeeded`: see `hands.beside`.
"""

import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from daimon.guard.verdict import HARMLESS, Risk, Ruling, Verdict, irreversible, worst
from daimon.hands import asking
from daimon.hands.device import Device
from daimon.hands.journal import Journal
from daimon.hands.probe import Blocked, Probe
from daimon.hands.sharing import Sharing
from daimon.model import timing
from daimon.model.call import Call
from daimon.model.diagnostics import describe, ignoring, log, swallowed
from daimon.model.elements import Element
from daimon.model.errors import DaimonError, Failed, NotAnswering, Refused, StaleRef
from daimon.model.roles import takes_text
from daimon.model.settings import Level
from daimon.model.windows import Window
from daimon.policy.aftermath import AFTER_MOTION, Lag
from daimon.touch.finder import Missing
from daimon.touch.reader import name_window
from daimon.touch.scene import NoWindow
from daimon.touch.target import Target

if TYPE_CHECKING:
    from daimon.hands.hands import Hands

Found = TypeVar("Found")
Result = dict[str, object]


_MOST_DISPLACED = 2


class Displaced(Failed):
    """The pointer's arrival changed what lies under it. Nothing else was sent, so the step starts over."""


@dataclass(frozen=True, slots=True)
class Request:
    tool: str
    level: Level
    intent: str
    reversible: bool = True


@dataclass(frozen=True, slots=True)
class Step:
    action: str
    """For the log and the dialog."""
    aim: Callable[[], Target]
    send: Callable[[Device, Target], object]
    judge: Callable[[Target], Verdict] = lambda target: HARMLESS
    """Not called at L4, where nothing asks."""
    verify: Callable[[Target], object] = lambda target: None
    """Raises unless the step had its effect."""
    lag: Callable[[Target], Lag | None] = lambda target: None
    """What it may still be doing afterwards."""
    looks: bool = True
    """Its target depends on what the window shows, and not on the focus alone."""
    is_input: bool = True
    """As against a request to the window manager, the launcher or the clipboard."""
    repeatable: bool = False
    """If it led into a menu, it may be sent again to reopen that menu."""
    opens_menus: bool = False
    """It does nothing else, as a right click."""
    works_behind: Callable[[Target], bool] = lambda target: False
    """Whether it may be tried in the background."""


class Runner:
    """Runs the steps of one action."""

    def __init__(
        self, hands: "Hands", device: Device, sharing: Sharing, call: Call, request: Request, journal: Journal
    ) -> None:
        self.hands, self.call, self.request = hands, call, request
        self.last_field: Element | None = None
        """The one that a reply may quote."""
        self.desktop, self.surveyor, self.sharing = hands.desktop, hands.surveyor, sharing
        self.probe = Probe(hands.surveyor, hands.desktop.windows, hands.eyes)
        self.focus: Mapping[str, object] | None = None
        """The window that was brought forward, if any."""
        self.confirmed = False
        """The person was asked, and allowed it."""
        self._device, self._journal = device, journal
        self._recorded: tuple[Mapping[str, str], str] = {}, ""
        self._foreseen: tuple[object, Verdict] | None = None
        self._allowed: tuple[Hashable, Verdict] | None = None
        """What the person has allowed, until it is sent."""
        self._held_back: Window | None = None
        """The window of a step that had to wait for the person."""
        self._declared = HARMLESS if request.reversible else irreversible("the call declares it so")

    def run(self, step: Step) -> Target:
        for _ in range(_MOST_DISPLACED):
            with ignoring(Displaced):
                return self._run_once(step)
        return self._run_once(step)

    def _run_once(self, step: Step) -> Target:
        def look() -> tuple[float, Target, Verdict]:
            found = step.aim()
            return time.monotonic(), found, self._verdict(step, found)

        hands = self.hands
        self.proceed()
        hands.settling.await_page(self.call, looks=step.looks)
        aimed, target, verdict = self.patiently(look)
        if step.is_input:
            self._require_way(step, target)
        target = self._authorise(step, self.probe.named(target), verdict)
        if not step.is_input:
            step.send(self._device, target)
            hands.settling.requested()
        else:
            page = hands.settling.require_staying(target)
            if time.monotonic() - aimed > timing.QUIET:
                self.probe.require_in_place(target)
            self.desktop.input.check(target.window)
            hands.menus.remember(step, target, harmless=not verdict)
            if self.sharing.in_background and target.window:
                hands.attention.work_behind(target.window)
            elif self.request.level >= Level.L2:
                hands.attention.turn_to(target.window)
                hands.attention.owed_focus.pop(target.window.id if target.window else 0, None)
            sent, lag = time.monotonic(), step.lag
            try:
                step.send(self._device, target)
            except Displaced:
                lag = _after_motion
                raise
            finally:
                hands.settling.sent(target, lag(target), page, sent)
                hands.attention.acted()
        self._allowed = None
        log.debug("%s: a step was judged and sent in %.0f ms", self.request.tool, _ms_since(aimed))
        step.verify(target)
        return target

    def patiently(self, look: Callable[[], Found], seconds: float = 0) -> Found:
        """In a sequence, or just after an action, a target that is missing, blocked or busy is waited for."""
        failures: list[DaimonError] = []
        due = time.monotonic() + max(seconds, timing.LATE)

        def attempt() -> list[Found]:
            try:
                return [look()]
            except (Missing, NoWindow, Blocked, NotAnswering) as error:
                log.info("%s waits for its target: %s", self.request.tool, describe(error))
                failures[:] = [error]
                self.proceed()
                is_overdue = isinstance(error, Missing) and time.monotonic() > due
                if is_overdue and not self.hands.settling.may_bring_more():
                    raise
                return []

        aftermath = timing.RESPONSE / 2 - self.hands.attention.seconds_idle
        found = self.call.poll(attempt, max(seconds, self.call.patience, aftermath))
        if not found:
            raise failures[0]
        return found[0]

    def prepare(self, window: Window | None, action: str) -> Device:
        """For what is harmless, and must come before the target can be judged or after a step has failed."""
        self.proceed()
        if not self._journal.begun:
            self._journal.note({"app": window.bundle} if window else {}, action)
        return self._device

    def note(self, target: Target, action: str, decision: str) -> None:
        """Records a question that is not the guard's, or its answer."""
        self._recorded = target.record(), action
        self._journal.note(*self._recorded, decision)

    def bring_forward(self, window: Window) -> None:
        scene = self.surveyor.scene()
        scene.require_open(window)
        if self.sharing.in_background and not window.minimized:
            self.sharing.require_apart(window)
            self.probe.in_front = window.id
            return
        self.prepare(window, "bring forward").activate(window)
        self._await_front(window)
        self.hands.attention.turn_to(window)
        self.focus = name_window(scene, window)

    def give_back(self, window: Window) -> None:
        """Returns the keyboard to the window that a question took it from, unless the person is at work."""
        if not self.hands.presence.is_at_work:
            self.surveyor.scene().require_open(window)
            self.prepare(window, "bring forward").give_back(window)
            self._await_front(window)

    def proceed(self) -> None:
        self.call.check()
        self.hands.gate.require(self.request.level)

    def close(self, error: DaimonError | None) -> None:
        self._journal.close(error, *self._recorded)

    def _await_front(self, window: Window) -> None:
        def in_front() -> bool:
            scene = self.surveyor.scene()
            active, now = scene.active, scene.by_id(window.id)
            fronts = (active.id, active.modal and active.owner) if active else ()
            return now is not None and not now.minimized and window.id in fronts

        if not self.call.poll(in_front, timing.RESPONSE):
            raise Failed(
                "The window would not come forward. Close any open menu, or ask the person to raise it."
            )

    def _require_way(self, step: Step, target: Target) -> None:
        """Before any question. After a wait, the step must still be for the window that it was meant for."""
        meant, self._held_back = self._held_back, target.window
        if meant and not self.sharing.committed and meant.pid != (target.window and target.window.pid):
            raise Failed("Another window came forward while the person was at work. Nothing was sent.")
        if self.sharing.in_background and (self.sharing.is_addressing or step.works_behind(target)):
            self.sharing.require_apart(target.window)
        else:
            self.sharing.require_input()
        self._held_back = None

    def _verdict(self, step: Step, target: Target) -> Verdict:
        self._recorded = self._recorded[0], step.action
        return HARMLESS if self.hands.gate.ceiling is Level.L4 else worst(step.judge(target), self._declared)

    def _authorise(self, step: Step, target: Target, verdict: Verdict) -> Target:
        """Refuses, or asks if need be, and records."""
        gate, answers = self.hands.gate, self.hands.answers
        worked = self.probe.named(target, verdict.control) if verdict.control else target
        self._recorded = worked.record(), step.action
        if target.element is not None and takes_text(target.element):
            self.last_field = target.element
        ruling = gate.ruling(verdict, target.window)
        if ruling is Ruling.REFUSE:
            gate.require(Level.L3, verdict.why)
        if ruling is Ruling.ACT:
            answers.note_step(step.action, target)
            self._foreseen = None
        elif not (self._is_answered(target, verdict) or answers.use(target, verdict)):
            self._journal.note(*self._recorded, "asked")
            asking.confirm(self, target, worked, step.action, verdict)
            self.confirmed = True
            target = self.probe.named(self._unchanged(step, target, verdict))
            self._declared = HARMLESS  # said once for the whole call
            self._foreseen = (target.window and target.window.id, verdict) if verdict.ahead else None
            self._allowed = target.identity, verdict
            answers.note_allowed(target, verdict)
        if verdict.risk is Risk.IRREVERSIBLE:
            gate.require(Level.L3, verdict.why)
        self.proceed()
        # A long text or a repeated key gets one record, and one more for each risky part.
        if verdict or not self._journal.begun:
            decision = "allowed" if ruling is Ruling.ACT else "confirmed"
            self._journal.decide(decision, *self._recorded, verdict.why)
        return target

    def _is_answered(self, target: Target, verdict: Verdict) -> bool:
        """The person allowed this step before it had to wait, or a Return before its line was typed."""
        if self._allowed and self._allowed[0] == target.identity and verdict.repeats(self._allowed[1]):
            return True
        window, allowed = self._foreseen or (None, HARMLESS)
        if window != (target.window and target.window.id) or not verdict.repeats(allowed):
            return False
        if not verdict.ahead:
            self._foreseen = None
        return True

    def _unchanged(self, step: Step, shown: Target, verdict: Verdict) -> Target:
        def look() -> Target | None:
            try:
                again = step.aim()
            except (Missing, Blocked, StaleRef):
                swallowed()
                return None
            same = again.identity == shown.identity and self._verdict(step, again).repeats(verdict)
            return again if same else None

        # The window needs a moment to take the focus back and redraw.
        if target := self.call.poll(look, timing.RESPONSE):
            return target
        raise Refused("The target changed while the person was being asked. Look again, then retry.")


def done(action: str, target: Target, **more: object) -> Result:
    """The `result` of an action."""
    return {"action": action, "target": target.summary(), **more}


def _after_motion(target: Target) -> Lag:
    return AFTER_MOTION


def _ms_since(moment: float) -> float:
    return 1000 * (time.monotonic() - moment)
