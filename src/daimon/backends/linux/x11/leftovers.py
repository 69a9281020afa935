"""Pixels of one window that are left in another, until that one draws itself.

The server fills a window's buffer from the screen when the window is mapped, resized or first redirected.
A slow application shows those pixels for a moment, and a frozen one for good.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from daimon.backends.linux.processes import is_stopped, is_working
from daimon.model.geometry import Rect
from daimon.model.windows import Window, uncovered

_PAINT_SECONDS = 0.1
"""From an application's answer to the end of its next frame."""
_TITLE_SECONDS = 0.5
"""A browser changes its title before another process draws the page."""
_SILENCE_SECONDS = 0.15
_STARVED_SECONDS = 1.0
_MOST_DOUBTS = 256
_NOWHERE = Rect(0, 0, 0, 0)

Sources = Sequence[tuple[Window, Rect]]
"""Who was on the screen, and where."""


@dataclass(frozen=True, slots=True)
class _Piece:
    source: Window
    place: Rect
    """From the corner of the window that holds it."""


@dataclass(slots=True)
class _Doubt:
    pid: int
    since: float
    until: float
    token: int | None
    """The ping that is still unanswered."""
    pieces: set[_Piece]
    anything: bool
    """It may hold pixels of windows that we never saw, as it was on the screen before we were."""
    stopped: bool


class Leftovers:
    def __init__(self, ping: Callable[[Window], int | None]) -> None:
        self._ping = ping
        self._doubts: dict[int, list[_Doubt]] = {}

    def __bool__(self) -> bool:
        return bool(self._doubts)

    def filled(self, window: Window, sources: Sources, now: float, anything: bool = False) -> None:
        here = window.bounds
        pieces = {
            _Piece(source, overlap.moved(-here.x, -here.y))
            for source, bounds in sources
            if source.id != window.id and (overlap := bounds.overlap(here))
        }
        if pieces or anything:
            self._doubt(window, pieces, now, _PAINT_SECONDS, anything)

    def renamed(self, before: Window, now: float) -> None:
        whole = Rect(0, 0, before.bounds.width, before.bounds.height)
        self._doubt(before, {_Piece(identity_of(before), whole)}, now, _TITLE_SECONDS, anything=False)

    def answered(self, token: int, now: float) -> None:
        for doubt in self._every():
            if doubt.token == token:
                # One that was behind has yet to draw over what it holds.
                doubt.anything &= doubt.stopped or now - doubt.since > _SILENCE_SECONDS
                doubt.token = None
                doubt.until = max(doubt.until, now + _PAINT_SECONDS)

    def expire(self, drawn: Container[int], now: float) -> None:
        def stands(doubt: _Doubt) -> bool:
            if doubt.token is not None or now < doubt.until or is_stopped(doubt.pid):
                return True
            # Starved of the processor, it may have answered and not drawn yet.
            return now < doubt.until + _STARVED_SECONDS and is_working(doubt.pid)

        standing = ((holder, list(filter(stands, doubts))) for holder, doubts in self._doubts.items())
        self._doubts = {holder: doubts for holder, doubts in standing if doubts and holder in drawn}

    def undecided(self, now: float) -> bool:
        """Whether a window that may hold anything could yet prove to be alive."""
        return any(
            now - doubt.since < (_STARVED_SECONDS if is_working(doubt.pid) else _SILENCE_SECONDS)
            for doubt in self._every()
            if doubt.anything and not is_stopped(doubt.pid)
        )

    def inside(self, window: Window, parts: Sequence[Rect]) -> list[Window]:
        """What these parts of the window may hold."""
        doubts = self._doubts.get(window.id, ())
        if any(doubt.anything for doubt in doubts):
            return [replace(identity_of(window), bounds=part, private=True) for part in parts]
        return [
            replace(piece.source, bounds=overlap)
            for piece in set().union(*(doubt.pieces for doubt in doubts))
            for part in parts
            if (overlap := piece.place.moved(window.bounds.x, window.bounds.y).overlap(part))
        ]

    def showing(self, stack: Sequence[Window]) -> list[Window]:
        """Without what opaque windows in front of their holders cover."""
        return [
            piece
            for depth, window in enumerate(stack)
            if window.id in self._doubts
            for piece in self.inside(window, uncovered(window.bounds, stack[:depth]))
        ]

    def _every(self) -> Iterator[_Doubt]:
        return (doubt for doubts in self._doubts.values() for doubt in doubts)

    def _doubt(self, window: Window, pieces: set[_Piece], now: float, seconds: float, anything: bool) -> None:
        token = self._ping(window)
        doubts = self._doubts.setdefault(window.id, [])
        # Each ends by itself, or a title that keeps changing would keep the first one alive.
        if len(doubts) >= _MOST_DOUBTS:
            doubts.clear()
            anything = True
        stopped = is_stopped(window.pid)
        anything &= token is not None or stopped
        doubts.append(_Doubt(window.pid, now, now + seconds, token, pieces, anything, stopped))


def identity_of(window: Window) -> Window:
    """Equal wherever the window is."""
    return replace(window, bounds=_NOWHERE, content=_NOWHERE, active=False, opaque=False)


def as_sources(windows: Iterable[Window]) -> list[tuple[Window, Rect]]:
    return [(identity_of(window), window.bounds) for window in windows]
