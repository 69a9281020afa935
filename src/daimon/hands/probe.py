"""Observes what a click or a key would land on, and checks that it may and can take it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import partial
from typing import TYPE_CHECKING

from daimon.guard import screen_text
from daimon.model import timing
from daimon.model.diagnostics import swallowed
from daimon.model.elements import Lineage, Role, State, Walk
from daimon.model.errors import Failed, InputNeeded, NotAnswering, NoTree, Refused, StaleRef
from daimon.model.geometry import Point
from daimon.model.labels import fold
from daimon.model.roles import has_role, is_control, roles_named, to_target
from daimon.model.windows import Window, WindowKind
from daimon.policy.applications import TERMINALS, belongs_to
from daimon.policy.fields import is_search
from daimon.ports import WindowsReader
from daimon.touch import finder
from daimon.touch.outline import mention, quoted
from daimon.touch.scene import Scene
from daimon.touch.surveyor import Surveyor
from daimon.touch.target import Target
from daimon.touch.unplaced import has_secrets
from daimon.touch.veil import require_unveiled, veil_last

if TYPE_CHECKING:
    from daimon.sight.eyes import Eyes

_MISNAMED = "The role or label given is not the target's."
_POPUP = Walk(seconds=0.5, max_nodes=30)


class Blocked(Failed):
    """The target is there but can't take input, which may change in a moment."""


@dataclass(frozen=True, slots=True)
class Claim:
    """What the caller says the target is."""

    role: str = ""
    label: str = ""


class Probe:
    def __init__(self, surveyor: Surveyor, windows: WindowsReader, eyes: "Eyes") -> None:
        self.in_front: int | None = None
        """For an action in the background: the window that is looked at as if it had been brought forward."""
        self._surveyor = surveyor
        self._windows = windows
        self._eyes = eyes

    def scene(self) -> Scene:
        scene = self._surveyor.scene()
        if scene.unplaced and has_secrets(scene.rules):
            raise Refused(f"Something protected may be on the screen, and can't be placed. {scene.unplaced}")
        return scene if self.in_front is None else scene.with_in_front(self.in_front)

    def settled(self, window: Window) -> None:
        """Returns once the application has taken all input so far."""
        if not self._windows.responds(window, timing.RESPONSE):
            raise NotAnswering("The application is not answering, so nothing was sent. Try again later.")

    def place(self, point: Point) -> Target:
        """The privacy check alone."""
        scene = self.scene()
        window = scene.at(point)
        scene.require_open(window, point)
        self._eyes.require_open(scene, window, point)
        return Target(scene, window, point=point)

    def passed_over(self, point: Point) -> Target:
        """For a hover or a scroll, which would miss a menu that is about to open, but commit nothing."""
        if active := self.scene().active:
            self._windows.responds(active, timing.LATE)
        return self.place(point)

    def under(self, point: Point, *, again: bool = False) -> Target:
        """With `again`, a hit test made there a moment ago will do, if nothing has happened since."""
        place = self._settled_place(point)
        scene, window = place.scene, place.window
        hit: Lineage = ()
        lineage: Lineage = ()
        if window is not None:
            require_unblocked(scene, window)
            if not window.content.contains(point):
                return place
            try:
                test = partial(self._surveyor.accessibility.at, window, point)
                hit = self._surveyor.kept_hit.get((window, point), test, keep=True) if again else test()
                lineage = to_target(hit)
            except (NoTree, StaleRef):
                swallowed()
                if belongs_to(window, TERMINALS) and window.kind is WindowKind.NORMAL:
                    return place
            require_unveiled(scene, window, lineage)
        if len(lineage) > 1 or (lineage and is_control(lineage[-1])):
            return Target(scene, window, lineage, point, hit=hit)
        if window and window.behind:
            raise InputNeeded
        # A bare frame says nothing of what is drawn in it.
        return Target(scene, window, lineage, point, screen_text.label_at(self._eyes, window, point), hit=hit)

    def focused(self) -> Target:
        scene = self.scene()
        if active := scene.active:
            scene.require_open(active)
            self.settled(active)
            scene = self.scene()  # earlier input may just have opened a window
        active = scene.active
        if active is None and not scene.unplaced and not scene.menus:
            raise Blocked("No window has the keyboard. Click in one, or use main_activate.")
        for menu in scene.menus:
            scene.require_open(menu)
        window = next((m for m in scene.menus if not active or m.pid in (0, active.pid)), active)
        if window is None:
            return Target(scene, None)
        scene.require_open(active)
        require_unblocked(scene, window)
        lineage = self._surveyor.focus_in(window)
        if not _has_choice(lineage) and active and window is not active and not self._lists_commands(window):
            # Completions leave the keys with their field.
            window, lineage = active, self._surveyor.focus_in(active)
            lineage = lineage if _has_choice(lineage) else ()
        require_unveiled(scene, window, lineage)
        return Target(scene, window, lineage)

    def named(self, target: Target, control: Lineage = ()) -> Target:
        """Fit to be described. `control` stands in for the focus when a key works something else."""
        lineage = control or target.lineage
        if target.window is None or not lineage:
            return target
        return replace(
            target, lineage=lineage, seen=self._surveyor.glimpse(target.scene, target.window, lineage)
        )

    def mention(self, target: Target) -> str:
        seen = self.named(target).seen
        return mention(seen) if seen else "element"

    def require_in_place(self, target: Target) -> None:
        """The window that was judged is still the one that a click there, or a key, would reach."""
        before, now = target.scene, self.scene()
        then, found = (scene.at(target.point) if target.point else scene.active for scene in (before, now))
        if (then and then.id) != (found and found.id):
            raise Failed("Another window came forward, so nothing was sent. Look again.")

    def verify(self, target: Target, claim: Claim) -> None:
        """What is observed outranks what the caller says."""
        element, window = target.element, target.window
        if not claim.role and not claim.label:
            return
        if element is None or window is None or target.ocr_text:
            if claim.label and target.ocr_text and not _alike(claim.label, [target.ocr_text], 0.6):
                raise Refused(f"{_MISNAMED} The text there reads {quoted(target.ocr_text)}. Look again.")
            return
        near = [veil_last(target.scene, window, target.lineage[:depth]) for depth in _depths(target.lineage)]
        wrong_role = roles_named(claim.role) and not any(has_role(one, claim.role) for one in near)
        seen = self._surveyor.glimpse(target.scene, window, target.lineage)
        names = [text for text in (seen.name, seen.description, seen.value) if text.strip()]
        wrong_label = claim.label and names and not _alike(claim.label, names, 1)
        if wrong_role or (wrong_label and not self._answers_to(target, window, claim.label)):
            raise Refused(f"{_MISNAMED} What is there is {mention(seen)}. Look again.")

    def _settled_place(self, point: Point) -> Target:
        """Input that is still on its way may open a menu or a dialog over the point."""
        scene = self.scene()
        before, active = scene.at(point), scene.active
        scene.require_open(before, point)
        if active and (before is None or active.pid != before.pid):
            # If it is frozen, that is no reason to leave other applications alone.
            self._windows.responds(active, timing.LATE)
        if before:
            self.settled(before)
        place = self.place(point)
        if place.window and place.window.id != (before and before.id):
            self.settled(place.window)
        return place

    def _lists_commands(self, popup: Window) -> bool:
        try:
            root = self._surveyor.accessibility.tree(popup, None, _POPUP).root
        except (NoTree, StaleRef):
            swallowed()
            active = self._surveyor.scene().active
            return not (active and (focus := self._surveyor.focus_in(active)) and is_search(focus[-1]))
        return any(element.role is Role.MENUITEM for element in root.walk())

    def _answers_to(self, target: Target, window: Window, label: str) -> bool:
        """By the label beside it, or by the words inside it."""
        matches = finder.find([self._surveyor.survey(target.scene, window)], label, None)
        return any(match.element.handle == target.lineage[-1].handle for match in matches if match.whole)


def require_unblocked(scene: Scene, window: Window) -> None:
    if dialog := scene.modal_over(window):
        title = scene.title_of(dialog)
        name = f"the modal dialog {quoted(title)}" if title else "a modal dialog"
        raise Blocked(f"That window is behind {name}. Answer or close the dialog first.")


def require_enabled(target: Target) -> None:
    if target.window and target.element and State.DISABLED in target.element.states:
        seen = veil_last(target.scene, target.window, target.lineage)
        if is_control(seen):
            # Its name may be made of a secret, which only a look at its children would tell.
            name = seen.role if target.scene.rules.secret_roles else mention(seen)
            raise Blocked(f"The {name} is disabled. Do first what enables it.")


def _has_choice(focus: Lineage) -> bool:
    """A pop-up in which nothing is highlighted is reported as its own focus."""
    return bool(focus) and focus[-1].role is not Role.MENU


def _depths(lineage: Lineage) -> range:
    """The target, and the two elements around it, such as the drop-down that a button is part of."""
    return range(len(lineage), max(len(lineage) - 3, 0), -1)


def _alike(label: str, texts: Sequence[str], least: float) -> bool:
    wanted = fold(label)[:200]
    folded = [fold(text)[:200] for text in texts]
    within = any(f" {wanted} " in f" {text} " for text in folded)
    return within or any(SequenceMatcher(None, wanted, text).ratio() >= least for text in folded)
