"""One server's ceiling over its life: it falls at once, and rises only with the person's approval."""

from __future__ import annotations

import math
import time
from typing import NamedTuple

from daimon.model.settings import Level


class _Term(NamedTuple):
    """A level until a moment on two clocks: one can be set back, and the other stops during sleep."""

    level: Level
    wall: float = math.inf
    steady: float = math.inf

    @classmethod
    def until(cls, level: Level, expires: float) -> _Term:
        return cls(level, expires, time.monotonic() + expires - time.time())

    @property
    def running(self) -> bool:
        return time.time() < self.wall and time.monotonic() < self.steady

    def within(self, other: _Term) -> _Term:
        return _Term(min(self.level, other.level), min(self.wall, other.wall), min(self.steady, other.steady))


class Ceiling:
    """Not thread-safe."""

    def __init__(self, level: Level, highest: Level) -> None:
        self._standing = level
        self._highest = highest
        self._loan = _Term(Level.L0)
        self._caps: list[_Term] = []
        self._wanted: _Term | None = None
        self._wanted_for_now: _Term | None = None

    @property
    def level(self) -> Level:
        level = max(self._standing, self._loan.level) if self._loan.running else self._standing
        return min([level, *(cap.level for cap in self._caps if cap.running)])

    @property
    def offered(self) -> Level | None:
        offer = self._offer()
        return offer.level if offer else None

    def order(self, level: Level, expires: float | None) -> None:
        """Lowers to `level`, or offers it; for good, or until `expires`."""
        level = min(level, self._highest)
        if expires is None:
            term = self._wanted = _Term(level)
            self._wanted_for_now = None
            self._standing = min(self._standing, level)
        else:
            term = self._wanted_for_now = _Term.until(level, expires)
            self._caps = [*(cap for cap in self._caps if cap.running), term]
        self._loan = self._loan.within(term)

    def approve(self, level: Level) -> None:
        """Does nothing if the offer ended or changed while the person was reading it."""
        offer = self._offer()
        if offer is None or offer.level != level:
            return
        self._caps = [cap for cap in self._caps if cap.level >= level]
        if offer is self._wanted:
            self._standing = level
        else:
            self._loan = offer

    def decline(self, level: Level) -> None:
        offer = self._offer()
        if offer is None or offer.level != level:
            return
        if offer is self._wanted:
            self._wanted = None
        else:
            # It still runs its term, so that an older offer does not take its place.
            self._wanted_for_now = offer._replace(level=Level.L0)

    def _offer(self) -> _Term | None:
        timed = self._wanted_for_now
        wanted = timed if timed and timed.running else self._wanted
        return wanted if wanted and wanted.level > self.level else None
