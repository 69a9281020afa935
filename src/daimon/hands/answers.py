"""Remembers what the person has just allowed, so that they are not asked the same thing twice."""

import time
from collections.abc import Hashable
from dataclasses import dataclass

from daimon.guard.confirmation import confirms
from daimon.guard.controls import is_choice
from daimon.guard.verdict import Verdict
from daimon.model.elements import Role
from daimon.model.roles import nearest
from daimon.policy import words
from daimon.touch.target import Target

_SECONDS = 60
"""Enough for the assistant to look at the application's question."""
_WITHIN_A_QUESTION = frozenset(
    {"hover", "scroll", *(f"key {key}" for key in ("tab", "shift+tab", "left", "right", "up", "down"))}
)


@dataclass(frozen=True, slots=True)
class _Allowed:
    target: Target
    verdict: Verdict
    when: float


class Answers:
    def __init__(self) -> None:
        self._last: _Allowed | None = None

    def note_allowed(self, target: Target, verdict: Verdict) -> None:
        # By the wall clock, which goes on while the computer sleeps.
        self._last = _Allowed(target, verdict, time.time())

    def note_step(self, action: str, target: Target) -> None:
        """One that nobody was asked about. Unless it stays within a question, the answer is spent."""
        fills_in = target.takes_text and not action.startswith("key ")
        if not (fills_in or action in _WITHIN_A_QUESTION):
            self._last = None

    def use(self, target: Target, verdict: Verdict) -> bool:
        """Whether the last answer covers this too. It does so once."""
        last, self._last = self._last, None
        if last is None or not 0 <= time.time() - last.when <= _SECONDS:
            return False
        if not (target.window and last.target.window) or target.window.pid != last.target.window.pid:
            return False
        if _carries_out(verdict, last.verdict):
            self.note_allowed(target, verdict)
            return True
        if _place(target) == _place(last.target) and _repeats_in_a_form(verdict, last.verdict):
            return True
        # The next row's Delete is no confirmation, whatever question stands in the same page.
        is_new = _place(target) != _place(last.target) or words.is_assent(verdict.seen)
        return is_new and confirms(verdict, last.verdict, to_trash=_goes_to_trash(last.verdict))


def _carries_out(verdict: Verdict, allowed: Verdict) -> bool:
    """Go, after "Delete selected" was chosen beside it."""
    chose = bool(allowed.control and verdict.control) and is_choice(allowed.control)
    return chose and not is_choice(verdict.control) and (verdict.seen, verdict.question) == (allowed.seen, "")


def _repeats_in_a_form(verdict: Verdict, allowed: Verdict) -> bool:
    """A forge's "Create merge commit" gives way to a form with a button of the same name."""
    form = nearest(verdict.control, Role.FORM)
    if not (form and form.bounds and allowed.control) or nearest(allowed.control, Role.FORM):
        return False
    was = allowed.control[-1].bounds
    in_its_place = was is not None and form.bounds.contains(was.centre)
    return in_its_place and verdict.repeats(allowed) and words.count(verdict.seen) > 1


def _goes_to_trash(allowed: Verdict) -> bool:
    label = words.label_words(allowed.seen)
    return any(words.is_trash(" ".join(label[start:])) for start in range(len(label)))


def _place(target: Target) -> Hashable:
    dialog = nearest(target.lineage, Role.DIALOG, Role.DOCUMENT)
    return target.window and (target.window.id, target.window.title), dialog and dialog.handle
