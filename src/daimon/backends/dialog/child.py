"""The dialog's own process. It reads one question, and writes a line when it has begun and one to answer."""

import importlib
import math
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable

from daimon.backends.dialog import BEGUN, FAILED, LET_GO_SECONDS
from daimon.backends.dialog.card import Card
from daimon.backends.dialog.decision import Decision
from daimon.backends.dialog.manners import Manners
from daimon.backends.dialog.surface import Surface
from daimon.model.errors import DaimonError
from daimon.model.prompts import DIALOG_TITLE, HAND_OVER_TITLE, Answer, Question

ARMING_SECONDS = 0.5
_LET_GO_POLL_SECONDS = 0.01
_PAUSE_POLL_SECONDS = 0.03


def ask(surface: Surface, question: Question, on_begun: Callable[[], None]) -> Answer:
    card, manners = Card(question, surface.scale, surface.room), Manners(surface, question)
    began = time.monotonic()
    on_begun()
    while not (surface.opens_quietly or manners.has_paused()):
        if time.monotonic() - began > question.seconds:
            return Answer.TIMED_OUT
        surface.events(_PAUSE_POLL_SECONDS)
    decision = Decision(card.buttons, by_return=not question.hand_over, wary=not manners.has_paused())
    surface.show(card.draw(decision, math.ceil(question.seconds)))
    shown = time.monotonic()
    manners.take_keyboard_in_a_pause()
    surface.describe(card.transcript())
    last = began + max(question.limit, question.seconds)
    answer = _decide(surface, card, decision, manners, shown, question.seconds, last)
    # A key that is still down would repeat in the application beneath, or modify the action.
    patience = time.monotonic() + LET_GO_SECONDS
    while surface.key_held() and time.monotonic() < patience:
        surface.events(_LET_GO_POLL_SECONDS)
    surface.close()
    return answer


def _decide(
    surface: Surface,
    card: Card,
    decision: Decision,
    manners: Manners,
    shown: float,
    seconds: float,
    last: float,
) -> Answer:
    drawn, end = (False, decision.hovered, decision.pressed, math.ceil(seconds)), min(shown + seconds, last)
    while (left := end - time.monotonic()) > 0:
        elapsed = time.monotonic() - shown
        look = (decision.armed, decision.hovered, decision.pressed, math.ceil(left))
        if look != drawn:
            surface.show(card.draw(decision, math.ceil(left)))
            drawn = look
        manners.take_keyboard_in_a_pause()
        wait = left % 1 if decision.armed else min(left % 1, max(0, ARMING_SECONDS - elapsed))
        events = surface.events(min(wait, _PAUSE_POLL_SECONDS) if manners.awaits_pause else wait)
        for event in events:
            if answer := decision.take(event):
                return answer
            manners.note(event)
            end = min(time.monotonic() + seconds, last)
        # Only once the queue is empty, so that early input doesn't count for being read late.
        decision.armed |= elapsed >= ARMING_SECONDS and not events
    return Answer.TIMED_OUT


def _say(line: str) -> None:
    os.write(sys.stdout.fileno(), f"\n{line}\n".encode(errors="replace"))


def _end_with_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _main(surface_module: str) -> None:
    platform = importlib.import_module(surface_module)
    question = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_server, daemon=True).start()
    title = HAND_OVER_TITLE if question.hand_over else DIALOG_TITLE
    try:
        _say(ask(platform.open_surface(title, question.hand_over), question, lambda: _say(BEGUN)))
    except DaimonError as error:
        _say(FAILED + " ".join(str(error).split()))


if __name__ == "__main__":
    _main(sys.argv[1])
