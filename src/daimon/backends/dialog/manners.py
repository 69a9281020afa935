"""When the dialog may have the keyboard: once the person has paused, and until they type on."""

import time

from daimon.backends.dialog.decision import CHORDS
from daimon.backends.dialog.surface import Event, KeyPress, Pointer, Strayed, Surface
from daimon.model import timing
from daimon.model.prompts import Question

_LATE_SECONDS = 0.1
"""A desktop may note Daimon's last input this long after it was sent."""
_OWN_KEYS = ("return", "escape", "tab", "modifier")


class Manners:
    def __init__(self, surface: Surface, question: Question) -> None:
        self._surface, self._question = surface, question
        self._opened = time.monotonic()
        self._person_at = question.person_at
        self._home = question.left_window
        self._works_on = question.elsewhere or bool(self._home)
        """Only then is a key that is no answer sent back: else it could set off what is in question."""
        self._engaged = False
        """They have turned to the dialog."""
        self.awaits_pause = not question.hand_over

    def has_paused(self) -> bool:
        question, idle, now = self._question, self._surface.idle_seconds(), time.monotonic()
        if idle is None:
            if question.asked_at - question.person_at < timing.PAUSE:
                self._person_at = max(self._person_at, self._opened)
        elif now - idle > question.asked_at + _LATE_SECONDS:
            self._person_at, self._works_on = now - idle, self._works_on or self.awaits_pause
            self._home = 0  # they work on wherever the keyboard is now
        return now - self._person_at >= timing.PAUSE and not self._surface.key_held()

    def take_keyboard_in_a_pause(self) -> None:
        if self.awaits_pause and self.has_paused():
            self.awaits_pause = False
            self._surface.take_keyboard(self._is_stray, self._home)

    def note(self, event: Event) -> None:
        match event:
            case Strayed():
                self._person_at, self.awaits_pause = time.monotonic(), True
            case Pointer(down=True) | KeyPress(key="tab", chord=False):
                self._engaged, self.awaits_pause = True, False

    def _is_stray(self, press: KeyPress) -> bool:
        is_own = press.key in _OWN_KEYS or (press.chord and press.key in CHORDS.values())
        return self._works_on and not self._engaged and not is_own
