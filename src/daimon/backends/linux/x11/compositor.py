"""A compositor's picture lags behind the windows, and fades them out. This tracks what it may still show."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from dataclasses import dataclass, replace

import xcffib.damage

from daimon.backends.linux.processes import is_stopped, is_working, names_of
from daimon.backends.linux.x11.connection import Connection, answer, numbers_in, pid_in
from daimon.backends.linux.x11.leftovers import identity_of
from daimon.model.geometry import Rect
from daimon.model.windows import Window

_LAG_SECONDS = 0.5
_QUIET_SECONDS = 0.25
"""A fade repaints its area more often than this."""
_LONGEST_FADE_SECONDS = 5.0
_FIRST_WAIT_SECONDS = 1.5
_MERGE_SECONDS = 0.05
_EVERYWHERE = Rect(0, 0, 2**15, 2**15)


@dataclass(slots=True)
class _Mark:
    window: Window | None
    """None stands for all that happened before we connected."""
    bounds: Rect
    made: float
    repainted: float


class Compositor:
    def __init__(self, link: Connection, owner: int, now: float) -> None:
        self._link = link
        self.owner = owner
        self._pid = pid_in(link.ask_pid(owner))
        self.manages = False
        """It is the window manager too, and animates windows that come and go."""
        # picom and its kin take opacity from their own settings, which no property shows.
        self._plain = "xcompmgr" in names_of(self._pid)
        self._marks = [_Mark(None, _EVERYWHERE, now, now)]
        self._stopped = False
        self._animating_until = self._covered_until = self._starved = 0.0
        self._damages = link.extension(xcffib.damage.key)
        self._damages.QueryVersion(1, 1).reply()
        self.repaint_event = link.numbers(xcffib.damage.key)[1]
        self._damage = 0

    @property
    def busy(self) -> bool:
        return bool(self._marks)

    @property
    def faithful(self) -> bool:
        return self.manages or self._plain

    def compare_with_manager(self) -> None:
        link = self._link
        self.manages = any(
            link.client_of(window) == link.client_of(self.owner)
            or pid_in(link.ask_pid(window)) == self._pid != 0
            for window in numbers_in(answer(link.get(link.root, "_NET_SUPPORTING_WM_CHECK")))
        )

    def cover(self) -> Window:
        """Stands for what it draws itself: an overview, a password prompt, the lock screen."""
        return Window(self.owner, "", "shell", self._pid, _EVERYWHERE, _EVERYWHERE, active=True, private=True)

    def uncovered(self, now: float) -> None:
        self._covered_until = now + 2 * _LAG_SECONDS

    def trail(self, now: float) -> list[Window]:
        closing = [self.cover()] if now < self._covered_until else []
        return closing + [replace(mark.window, bounds=mark.bounds) for mark in self._marks if mark.window]

    def exact(self, now: float) -> bool:
        return now >= self._animating_until

    def undecided(self, now: float) -> bool:
        """Whether a window that closed just before we connected may still be fading."""
        starts = (max(mark.made, self._starved) for mark in self._marks if not mark.window)
        return any(now - start < _FIRST_WAIT_SECONDS for start in starts)

    def blind(self) -> bool:
        """It stopped before we connected, so the picture may be of any age."""
        return any(not mark.window for mark in self._marks) and is_stopped(self._pid)

    def mark(self, states: Iterable[Window], now: float, animated: bool) -> None:
        if animated and self.manages:
            self._animating_until = now + _LAG_SECONDS
        for state in states:
            identity = identity_of(state)
            for mark in reversed(self._marks[-8:]):
                hull = mark.bounds.hull(state.bounds)
                close = now - mark.made < _MERGE_SECONDS and hull.area < 1.25 * state.bounds.area
                if close and mark.window == identity:
                    mark.bounds, mark.repainted = hull, now
                    break
            else:
                self._marks.append(_Mark(identity, state.bounds, now, now))

    def repainted(self, event: bytes, now: float) -> None:
        area = Rect(*struct.unpack_from("=hhHH", event, 16))
        for mark in self._marks:
            if mark.bounds.overlap(area):
                mark.repainted = now

    def expire(self, now: float) -> None:
        was_stopped, self._stopped = self._stopped, self.busy and is_stopped(self._pid)
        if was_stopped and not self._stopped:
            # Its lag and its fades begin only now.
            self._marks = [replace(mark, made=now, repainted=now) for mark in self._marks]
        over = [] if self._stopped else [mark for mark in self._marks if _is_over(mark, now)]
        if over and is_working(self._pid):
            # One that waits for a processor hasn't drawn what it was told.
            self._starved = now
            for mark in over:
                mark.repainted = now
        if over:
            self._marks = [mark for mark in self._marks if not _is_over(mark, now)]
        self._watch_repaints(self.busy)

    def close(self) -> None:
        self._watch_repaints(False)

    def _watch_repaints(self, wanted: bool) -> None:
        """Only while there is a trail: a video would wake us for every frame."""
        if wanted and self._damage:
            self._damages.Subtract(self._damage, 0, 0)
        elif wanted:
            self._damage = self._link.x.generate_id()
            self._damages.Create(self._damage, self._link.root, xcffib.damage.ReportLevel.BoundingBox)
        elif self._damage:
            self._damages.Destroy(self._damage)
            self._damage = 0


def _is_over(mark: _Mark, now: float) -> bool:
    age = now - mark.made
    return age > _LONGEST_FADE_SECONDS or (age > _LAG_SECONDS and now - mark.repainted > _QUIET_SECONDS)
