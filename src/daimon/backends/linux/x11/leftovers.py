"""Pixels of one window that are left in another, until that one draws itself.

The server fills a window's buffer from the screen when the window is mapped, resized or first redirected.
A slow application shows those pixels for a moment, and a frozen one for good.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from daimon.backends.linux.processes import is_stopped, is_working
from daimon.model.geometry import Rect
from daimon.model.windows import Window

_PAINT_SECONDS = 0.1
"""From an application's answer to the end of its next frame."""
_TITLE_SECONDS = 0.5
"""A browser changes its title before another process draws the page."""
_SILENCE_SECONDS = 0.1
_STARVED_SECONDS = 1.0


@dataclass(slots=True)
class _Doubt:
    pid: int
    since: float = 0
    token: int | None = None
    """The ping that is still unanswered."""
    until: float = 0
    pieces: set[Window] = field(default_factory=set)
    """Placed from the corner of the window that holds them."""
    anything: bool = False
    """It was on the screen before we were, so it may hold pixels of windows that we never saw."""


class Leftovers:
    def __init__(self, ping: Callable[[Window], int | None]) -> None:
        self._ping = ping
        self._doubts: dict[int, _Doubt] = {}

    def __bool__(self) -> bool:
        return bool(self._doubts)

    def filled(self, window: Window, sources: Iterable[Window], now: float, anything: bool = False) -> None:
        pieces = {
            _piece(source, overlap.moved(-window.bounds.x, -window.bounds.y))
            for source in sources
            if source.id != window.id and (overlap := source.bounds.overlap(window.bounds))
        }
        if pieces or anything:
            doubt = self._doubt(window, now, _PAINT_SECONDS)
            doubt.pieces |= pieces
            doubt.anything |= anything and (doubt.token is not None or is_stopped(window.pid))

    def renamed(self, before: Window, now: float) -> None:
        whole = Rect(0, 0, before.bounds.width, before.bounds.height)
        doubt = self._doubt(before, now, _TITLE_SECONDS)
        doubt.pieces.add(_piece(before, whole))

    def answered(self, token: int, now: float) -> None:
        for doubt in self._doubts.values():
            if doubt.token == token:
                doubt.token, doubt.anything = None, False
                doubt.until = max(doubt.until, now + _PAINT_SECONDS)

    def expire(self, drawn: Mapping[int, Window], now: float) -> None:
        """`drawn` is by window id."""
        self._doubts = {
            holder: doubt
            for holder, doubt in self._doubts.items()
            if holder in drawn and (doubt.token is not None or now < doubt.until or is_stopped(doubt.pid))
        }

    def undecided(self, now: float) -> bool:
        """Whether a window that may hold anything could yet prove to be alive."""
        return any(
            now - doubt.since < (_STARVED_SECONDS if is_working(doubt.pid) else _SILENCE_SECONDS)
            for doubt in self._doubts.values()
            if doubt.anything and not is_stopped(doubt.pid)
        )

    def inside(self, window: Window) -> list[Window]:
        doubt = self._doubts.get(window.id)
        if doubt is None:
            return []
        if doubt.anything:
            return [replace(window, private=True)]
        placed = ((piece, piece.bounds.moved(window.bounds.x, window.bounds.y)) for piece in doubt.pieces)
        return [_piece(piece, part) for piece, bounds in placed if (part := bounds.overlap(window.bounds))]

    def showing(self, stack: Iterable[Window]) -> list[Window]:
        """Without what opaque windows in front of their holders cover."""
        covers: list[Rect] = []
        shown = []
        for window in stack:
            for piece in self.inside(window):
                parts = [piece.bounds]
                for cover in covers:
                    parts = [rest for part in parts for rest in part.without(cover)]
                shown += [_piece(piece, part) for part in parts]
            if window.opaque and not window.minimized:
                covers.append(window.bounds)
        return shown

    def _doubt(self, window: Window, now: float, seconds: float) -> _Doubt:
        doubt = self._doubts.setdefault(window.id, _Doubt(window.pid))
        doubt.since, doubt.token, doubt.until = now, self._ping(window), max(doubt.until, now + seconds)
        return doubt


def _piece(window: Window, bounds: Rect) -> Window:
    return replace(window, bounds=bounds, content=bounds, active=False, opaque=False)
