"""What every way of filling needs: the field as it is now, its focus, and a step on it."""

from collections.abc import Callable
from dataclasses import replace

from daimon.guard.verdict import HARMLESS, Verdict, worst
from daimon.hands import aiming, background
from daimon.hands.device import Device
from daimon.hands.gestures import keyboard, pointer
from daimon.hands.locating import Spot
from daimon.hands.probe import Blocked, require_enabled
from daimon.hands.runner import Result, Runner, Step
from daimon.model import timing
from daimon.model.aim import Hit, classify, showing_part
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Element, Lineage, Role, State
from daimon.model.errors import Failed, StaleRef, Unsupported
from daimon.model.roles import CONTROLS, SWITCHES, is_command, nearest
from daimon.policy import aftermath
from daimon.policy.fields import in_page
from daimon.touch.contents import WHOLE
from daimon.touch.prose import flatten
from daimon.touch.surveyor import SHOWING
from daimon.touch.target import Target


class Field:
    def __init__(self, runner: Runner, spot: Spot) -> None:
        assert spot.window
        self.runner, self.spot, self.window = runner, spot, spot.window
        self.accessibility = runner.desktop.accessibility
        self.in_page = in_page(spot.lineage)
        self.report: Result = {}

    def aim(self) -> Target:
        """The field itself, though a click on it would reach a part of it."""
        try:
            seen = self._under_its_hint() or aiming.field_at(self.runner, self.spot)
        except Blocked:
            if not self.in_page or State.OFFSCREEN not in self.spot.lineage[-1].states:
                raise
            # It has been scrolled in. One that takes no click may still take keys.
            self.spot = replace(self.spot, lineage=self.lineage())
            seen = aiming.field_at(self.runner, self.spot)
        self.window = seen.scene.by_id(self.window.id) or self.window
        target = self.runner.probe.named(replace(seen, lineage=self.lineage()))
        require_enabled(target)
        return target

    def _under_its_hint(self) -> Target | None:
        """A page's drop-down may draw its choice, or a hint, over its field. A click there opens it."""
        if not self.in_page or self.spot.lineage[-1].role is not Role.COMBOBOX:
            return None
        path = self.lineage()
        if not (box := showing_part(path, self.window.bounds)):
            return None
        target = self.runner.probe.under(box.centre, again=True)
        if target.window != self.window or classify(path, target.hit) is not Hit.COVER:
            return None
        own = {each.handle for each in path}
        holder = next(each for each in reversed((path[0], *target.hit)) if each.handle in own)
        is_row = holder.bounds and holder.bounds.height <= 2 * box.height
        is_plain = not any(each.role in CONTROLS for each in target.hit if each.handle not in own)
        return target if is_row and is_plain else None

    def lineage(self) -> Lineage:
        """A page takes the field out of its tree while a modal list is open, and may then make a new one."""
        was = self.spot.lineage[-1]
        try:
            return self.accessibility.lineage(self.window, was)
        except StaleRef:
            here = (e for e in self.showing() if e.role is was.role and e.bounds and was.bounds)
            same = [e for e in here if was.bounds and e.bounds and was.bounds.contains(e.bounds.centre)]
            if len(same) != 1:
                raise
        self.spot = replace(self.spot, lineage=self.accessibility.lineage(self.window, same[0]))
        return self.spot.lineage

    def now(self) -> Element:
        return self.lineage()[-1]

    def showing(self, root: Element | None = None) -> list[Element]:
        """What a model may see of the window, or of one element."""
        return list(self.runner.surveyor.survey(self.runner.probe.scene(), self.window, root).root.walk())

    def inside(self) -> list[Element]:
        """Its parts. In a page, also those out of view."""
        scene, walk = self.runner.probe.scene(), replace(SHOWING, offscreen=self.in_page)
        return list(self.runner.surveyor.survey(scene, self.window, self.now(), walk).root.walk())

    def words(self) -> str:
        """All the text in it, as a model may see it."""
        scene = self.runner.probe.scene()
        return flatten(self.runner.surveyor.survey(scene, self.window, self.now(), WHOLE).root).strip()

    def run(self, send: Callable[[Device], object], judge: Callable[[], Verdict] = lambda: HARMLESS) -> None:
        step = Step("fill", self.aim, lambda device, _: send(device), lambda _: judge(), lag=_lag)
        self.runner.run(replace(step, works_behind=lambda _: True))

    def click(self) -> None:
        if hint := self._under_its_hint():
            pointer.click(self.runner, Spot(hint.aimed, self.window))
        elif self.in_page and _is_drawn_by_parent(path := self.spot.lineage):
            runner, around = self.runner, replace(self.spot, lineage=path[:-1])
            step = pointer.click_step(runner, lambda: aiming.control_at(runner, around))
            runner.run(
                replace(step, judge=lambda at: worst(step.judge(at), step.judge(replace(at, lineage=path))))
            )
        else:
            pointer.click(self.runner, self.spot)

    def comes_to(self, test: Callable[[Element], object], seconds: float = timing.RESPONSE) -> bool:
        def holds() -> bool:
            with ignoring(StaleRef):
                return bool(test(self.now()))
            return False

        return self.runner.call.poll(holds, seconds)

    def require(self, taken: Callable[[Element], object]) -> None:
        if not self.comes_to(taken):
            raise Failed(
                "The control did not take that value. Read it with touche_find to see what it holds."
            )

    def focus(self, device: Device, part: Element, coming: float = 0) -> None:
        """`coming` is how long to wait for the page to move the focus there by itself."""
        runner = self.runner

        def has_focus() -> bool:
            focus = keyboard.text_focus(runner, None).lineage
            if not focus and self.in_page:  # one that the page draws by other elements is not searched
                return State.FOCUSED in self.accessibility.lineage(self.window, part)[-1].states
            return any(element.handle == part.handle for element in focus)

        if not (runner.probe.scene().by_id(self.window.id) or self.window).active:
            runner.bring_forward(self.window)
        if runner.call.poll(has_focus, coming):
            return
        with ignoring(Unsupported):
            background.focus(runner, device, self.window, part)
            if runner.call.poll(has_focus, timing.RESPONSE if self.in_page else timing.LATE):
                return
        pointer.click(runner, replace(self.spot, lineage=self.accessibility.lineage(self.window, part)))
        if not runner.call.poll(has_focus, timing.RESPONSE):
            raise Failed("The field would not take the focus. Click it, then use main_type.")

    def blur(self, device: Device) -> bool:
        """Leaves a page's field with no key, which its list might take as a choice. False if it stays."""
        page, runner = nearest(self.spot.lineage, Role.DOCUMENT), self.runner
        with ignoring(Unsupported):
            if page is not None:
                background.focus(runner, device, self.window, page)
                return runner.call.poll(
                    lambda: nearest(runner.probe.focused().lineage[-1:], Role.DOCUMENT) is not None,
                    timing.RESPONSE,
                )
        return False


def _is_drawn_by_parent(path: Lineage) -> bool:
    """As a switch is that hides its check box, and undoes a press on that."""
    box, parent = path[-1], path[-2]
    is_small = bool(box.bounds and parent.bounds and parent.bounds.area <= 3 * box.bounds.area)
    return box.role in SWITCHES and State.OFFSCREEN in box.states and is_small and is_command(parent)


def _lag(target: Target) -> aftermath.Lag | None:
    """A page may answer a choice with more fields, or with another page. Text is read back."""
    return None if target.takes_text else aftermath.AFTER_MOTION
