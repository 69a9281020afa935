"""Follows raw input events, which every listener gets, and tells those of this process from the rest."""

from __future__ import annotations

import math
import struct
import threading
import time
from collections import Counter, deque
from collections.abc import Callable

import xcffib.screensaver
import xcffib.xinput

from daimon.backends.linux.x11.channel import Channel
from daimon.backends.linux.x11.connection import Connection
from daimon.backends.linux.x11.devices import Devices
from daimon.backends.linux.x11.stop_key import OwnKeys, StopChord
from daimon.model import timing
from daimon.model.diagnostics import swallowed
from daimon.model.errors import DaimonError

_GENERIC_EVENT = 35
_RAW_PRESS, _RAW_RELEASE, _RAW_MOTION = 13, 14, 17
_RAW_OFFSET = 11
"""From the type of a core event to that of its raw one."""
_MOST_UNSEEN = 100_000


def idle_seconds(link: Connection) -> float | None:
    key = xcffib.screensaver.key
    return link.x(key).QueryInfo(link.root).reply().ms_since_user_input / 1000 if link.has(key) else None


class _Listener:
    def __init__(self, link: Connection, typed: OwnKeys, sent: deque[int]) -> None:
        self.link = link
        self._devices = Devices(link)
        self._chord = StopChord(self._devices, typed)
        self._sent, self._owed, self._owed_until = sent, Counter[int](), 0.0
        self._last = 0
        self._last_foreign: int | None = None
        """By the server's clock, as is `_last`."""
        self._stops = 0
        self._xinput = link.numbers(xcffib.xinput.key)[0]
        masters, mask = xcffib.xinput.Device.AllMaster, (2 << _RAW_MOTION) - (1 << _RAW_PRESS)
        link.send([struct.pack("=BBHIH2xHHI", self._xinput, 46, 5, link.root, 1, masters, 1, mask)])
        link.sync()
        sent.clear()
        typed.start()

    def stops(self) -> int:
        """How often the stop key was pressed since this was last asked."""
        self._read()
        count, self._stops = self._stops, 0
        return count

    def foreign_seconds(self) -> float:
        idle = idle_seconds(self.link) or 0
        self._read()
        if self._last_foreign is None:
            return math.inf
        return idle + (self._last - self._last_foreign) % 2**32 / 1000

    def _read(self) -> None:
        events = list(self.link.events())
        if time.monotonic() > self._owed_until:
            self._owed.clear()  # the server dropped them, as it does a second press of a key that is down
        while self._sent:
            self._owed[self._sent.popleft() + _RAW_OFFSET] += 1
            self._owed_until = time.monotonic() + timing.LOADING
        for event in events:
            if (event[0], event[1]) != (_GENERIC_EVENT, self._xinput):
                self._devices.note(event)
                continue
            kind, self._last, code, source = struct.unpack_from("=H2xIIH", event, 8)
            if self._owed[kind]:
                self._owed[kind] -= 1
            else:
                self._last_foreign = self._last
            if kind in (_RAW_PRESS, _RAW_RELEASE):
                self._stops += self._chord.is_completed_by(code, kind == _RAW_PRESS, source)


class RawInput:
    def __init__(self, display: str) -> None:
        self.typed = OwnKeys()
        self.sent: deque[int] = deque(maxlen=_MOST_UNSEEN)
        """The type of each event that this process makes, before it is sent."""
        self._channel = Channel(display, lambda link: _Listener(link, self.typed, self.sent))
        self._stop: Callable[[], None] | None = None
        self._thread = threading.Thread(target=self._listen, daemon=True)
        self._starting = threading.Lock()

    def watch_stop_key(self, pressed: Callable[[], None]) -> None:
        self._stop = pressed
        self._start()

    def foreign_seconds(self) -> float:
        self._start()
        seconds = self._channel.call(_Listener.foreign_seconds)
        self._take_stops()
        return seconds

    def close(self) -> None:
        self._channel.close()

    def _start(self) -> None:
        with self._starting:
            if self._thread.ident is None:
                self._channel.call(_Listener.stops)
                self._thread.start()

    def _take_stops(self) -> Connection:
        link, count = self._channel.call_once(lambda listener: (listener.link, listener.stops()))
        if count and self._stop:
            self._stop()
        return link

    def _listen(self) -> None:
        while not self._channel.closed:
            try:
                self._take_stops().wait(None)
            except DaimonError:
                swallowed()
                time.sleep(1)  # until the server is back
            # Lets an action's keys gather, and keeps this thread out of its way.
            time.sleep(0.01)
