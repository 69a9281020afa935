"""The dialog's own process. It reads one question, and writes a line when it is shown and one to answer."""

import importlib
import math
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable

from daimon.backends.dialog import FAILED, LET_GO_SECONDS, SHOWN
from daimon.backends.dialog.card import Card
from daimon.backends.dialog.decision import Decision
from daimon.backends.dialog.surface import Surface
from daimon.model.errors import DaimonError
from daimon.model.prompts import Answer, Question

ARMING_SECONDS = 0.5
_LET_GO_POLL_SECONDS = 0.01


def ask(surface: Surface, question: Question, on_shown: Callable[[], None]) -> Answer:
    card = Card(question, surface.scale, surface.room)
    decision = Decision(card.buttons)
    surface.show(card.draw(decision, math.ceil(question.seconds)))
    shown = time.monotonic()
    on_shown()
    answer = _decide(surface, card, decision, shown, question.seconds)
    # A key that is still down would repeat in the application beneath, or modify the action.
    patience = time.monotonic() + LET_GO_SECONDS
    while surface.key_held() and time.monotonic() < patience:
        surface.events(_LET_GO_POLL_SECONDS)
    surface.close()
    return answer


def _decide(surface: Surface, card: Card, decision: Decision, shown: float, seconds: float) -> Answer:
    drawn = (False, decision.hovered, decision.pressed, math.ceil(seconds))
    while (elapsed := time.monotonic() - shown) < seconds:
        left = seconds - elapsed
        look = (decision.armed, decision.hovered, decision.pressed, math.ceil(left))
        if look != drawn:
            surface.show(card.draw(decision, math.ceil(left)))
            drawn = look
        wait = left % 1 if decision.armed else min(left % 1, max(0, ARMING_SECONDS - elapsed))
        events = surface.events(wait)
        for event in events:
            if answer := decision.take(event):
                return answer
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
    try:
        _say(ask(platform.open_surface(), question, lambda: _say(SHOWN)))
    except DaimonError as error:
        _say(FAILED + " ".join(str(error).split()))


if __name__ == "__main__":
    _main(sys.argv[1])
