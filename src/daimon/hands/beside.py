"""Chooses how an action is done: by real input, in the background, or once the person pauses."""

import time
from collections.abc import Callable

from daimon.hands.runner import Result, Runner
from daimon.model.diagnostics import ignoring, log
from daimon.model.errors import Failed, InputNeeded

_WAIT_SECONDS = 15
_AT_WORK = (
    "The person is at work, and this needs the pointer or the focus, so it was not done. Try again later. "
    "Meanwhile main_click, main_fill and main_menu mostly work in the background, on another application "
    "than theirs: name its window in each call."
)


def beside_the_person(runner: Runner, gesture: Callable[[Runner], Result]) -> Result:
    presence, sharing = runner.hands.presence, runner.sharing
    sharing.in_background, end = presence.is_at_work, time.monotonic() + _WAIT_SECONDS
    if sharing.in_background:
        sharing.persons_window = runner.surveyor.scene().active

    def has_paused() -> bool:
        runner.proceed()
        return not presence.is_at_work

    while True:
        if runner.hands.attention.person_came():
            runner.hands.guard.keyboard.note_person()
        with ignoring(InputNeeded):
            result = gesture(runner) | ({"confirmed": True} if runner.confirmed else {})
            return result | {"background": True} if sharing.in_background and sharing.committed else result
        log.info("%s waits for the person to pause", runner.request.tool)
        if sharing.committed:
            sharing.require_input()
        if sharing.committed or not runner.call.poll(has_paused, end - time.monotonic()):
            raise Failed(_AT_WORK)
        sharing.in_background, runner.probe.in_front = False, None
        sharing.persons_window = runner.surveyor.scene().active
