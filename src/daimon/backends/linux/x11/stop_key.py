"""Watches for Ctrl+Alt+Shift+S.

A hotkey grab would serve only one server, and would miss the chord while typing holds the modifiers up.
So this follows raw key events, which every listener gets, and skips those that typing made.
"""

from __future__ import annotations

import struct
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable

import xcffib.xinput

from daimon.backends.linux.x11.channel import Channel
from daimon.backends.linux.x11.connection import Connection
from daimon.backends.linux.x11.devices import Devices
from daimon.model.diagnostics import swallowed
from daimon.model.errors import DaimonError

_GENERIC_EVENT, _RAW_PRESS, _RAW_RELEASE = 35, 13, 14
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


class _Listener:
    def __init__(self, link: Connection, own: OwnKeys) -> None:
        self.link = link
        self._own = own
        self._devices = Devices(link)
        self._down: set[int] = set()
        self._xinput = link.numbers(xcffib.xinput.key)[0]
        masters, mask = xcffib.xinput.Device.AllMaster, 1 << _RAW_PRESS | 1 << _RAW_RELEASE
        link.send([struct.pack("=BBHIH2xHHI", self._xinput, 46, 5, link.root, 1, masters, 1, mask)])
        link.sync()
        own.start()

    def chords(self) -> int:
        count = 0
        for event in self.link.events():
            if (event[0], event[1]) != (_GENERIC_EVENT, self._xinput):
                self._devices.note(event)
                continue
            kind, code, source = struct.unpack_from("=H6xIH", event, 8)
            down = kind == _RAW_PRESS
            if source == self._devices.keyboard and self._own.claim((code, down)):
                continue
            if not down:
                self._down.discard(code)
            elif code not in self._down:
                self._down.add(code)
                count += len(self._down) > len(_CHORD) and self._completes_chord(code)
        return count

    def _completes_chord(self, code: int) -> bool:
        keymap = self._devices.keymap
        letters = {layout["s"].code for layout in keymap.groups if "s" in layout} or {_QWERTY_S}
        return code in letters and {keymap.modifiers.get(held) for held in self._down} >= _CHORD


class StopKey:
    def __init__(self, display: str, own: OwnKeys) -> None:
        self._channel = Channel(display, lambda link: _Listener(link, own))

    def watch(self, pressed: Callable[[], None]) -> None:
        self._channel.call(_Listener.chords)
        threading.Thread(target=self._listen, args=(pressed,), daemon=True).start()

    def close(self) -> None:
        self._channel.close()

    def _listen(self, pressed: Callable[[], None]) -> None:
        while not self._channel.closed:
            try:
                link, count = self._channel.call_once(lambda listener: (listener.link, listener.chords()))
            except DaimonError:
                swallowed()
                time.sleep(1)  # until the server is back
                continue
            for _ in range(count):
                pressed()
            link.wait(None)
            # Lets an action's keys gather, and keeps this thread out of its way.
            time.sleep(0.01)
