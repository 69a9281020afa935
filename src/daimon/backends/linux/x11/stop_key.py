"""Recognises Ctrl+Alt+Shift+S.

A hotkey grab would serve only one server, and would miss the chord while typing holds the modifiers up.
So this is given the raw key events, and skips those that typing made.
"""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Iterable

from daimon.backends.linux.x11.devices import Devices

_QWERTY_S = 39
_CHORD = {"ctrl", "alt", "shift"}


class OwnKeys:
    """Key events that this process has sent in order to type, and that the watcher has yet to see."""

    def __init__(self) -> None:
        self._expected: Counter[tuple[int, bool]] | None = None
        self._lock = threading.Lock()

    def start(self) -> None:
        self._expected = Counter()

    def expect(self, events: Iterable[tuple[int, bool]]) -> None:
        with self._lock:
            if self._expected is not None:
                self._expected.update(events)

    def claim(self, event: tuple[int, bool]) -> bool:
        with self._lock:
            if self._expected is None or not self._expected[event]:
                return False
            self._expected[event] -= 1
            return True


class StopChord:
    def __init__(self, devices: Devices, own: OwnKeys) -> None:
        self._devices, self._own = devices, own
        self._down: set[int] = set()

    def is_completed_by(self, code: int, down: bool, source: int) -> bool:
        if source == self._devices.keyboard and self._own.claim((code, down)):
            return False
        if not down:
            self._down.discard(code)
        if not down or code in self._down:
            return False
        self._down.add(code)
        if len(self._down) <= len(_CHORD):
            return False
        keymap = self._devices.keymap
        letters = {layout["s"].code for layout in keymap.groups if "s" in layout} or {_QWERTY_S}
        return code in letters and {keymap.modifiers.get(held) for held in self._down} >= _CHORD
