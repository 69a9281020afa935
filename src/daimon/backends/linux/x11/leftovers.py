"""Pixels of one window that are left in another, until that one draws itself.

The server fills a window's buffer from the screen when the window is mapped, resized or first redirected.
A slow application shows those pixels for a moment, and a frozen one for good.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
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
_NOWHERE = Rect(0, 0, 0, 0)

Sources = Sequence[tuple[Window, Rect]]
"""Who was on the screen, and where."""


@dataclass(slots=True)
class _Doubt:
    pid: int
    since: float = 0
    token: int | None = None
    """The ping that is still unanswered."""
    until: float = 0
    pieces: dict[Window, set[Rect]] = field(default_factory=dict)
    """By whose pixels they are. Placed from the corner of the window that holds them."""
    anything: bool = False
    """It was on the screen before we were, so it may hold pixels of windows that we never saw."""


class Leftovers:
    def __init__(self, ping: Callable[[Window], int | None]) -> None:
        self._ping = ping
        self._doubts: dict[int, _Doubt] = {}

    def __bool__(self) -> bool:
        return bool(self._doubts)

    def filled(self, window: Window, sources: Sources, now: float, anything: bool = False) -> None:
        here = window.bounds
        pieces = [
            (identity, overlap.moved(-here.x, -here.y))
            for identity, bounds in sources
            if identity.id != window.id and (overlap := bounds.overlap(here))
        ]
        if pieces or anything:
            doubt = self._doubt(window, now, _PAINT_SECONDS)
            doubt.anything |= anything and (doubt.token is not None or is_stopped(window.pid))
            for identity, place in pieces:
                doubt.pieces.setdefault(identity, set()).add(place)

    def renamed(self, before: Window, now: float) -> None:
        whole = Rect(0, 0, before.bounds.width, before.bounds.height)
        self._doubt(before, now, _TITLE_SECONDS).pieces.setdefault(identity_of(before), set()).add(whole)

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

    def inside(self, window: Window, parts: Sequence[Rect]) -> list[Window]:
        """What these parts of the window may hold."""
        doubt = self._doubts.get(window.id)
        if doubt is None:
            return []
        if doubt.anything:
            return [replace(identity_of(window), bounds=part, private=True) for part in parts]
        return [
            replace(identity, bounds=overlap)
            for part in parts
            for identity, places in doubt.pieces.items()
            for place in places
            if (overlap := place.moved(window.bounds.x, window.bounds.y).overlap(part))
        ]

    def showing(self, stack: Iterable[Window]) -> list[Window]:
        """Without what opaque windows in front of their holders cover."""
        covers: list[Rect] = []
        shown = []
        for window in stack:
            if window.id in self._doubts:
                shown += self.inside(window, uncovered(window.bounds, covers))
            if window.opaque and not window.minimized:
                covers.append(window.bounds.grown(-window.rim))
        return shown

    def _doubt(self, window: Window, now: float, seconds: float) -> _Doubt:
        doubt = self._doubts.setdefault(window.id, _Doubt(window.pid))
        doubt.since, doubt.token, doubt.until = now, self._ping(window), max(doubt.until, now + seconds)
        return doubt


def identity_of(window: Window) -> Window:
    """Equal wherever the window is."""
    return replace(window, bounds=_NOWHERE, content=_NOWHERE, active=False, opaque=False)


def uncovered(bounds: Rect, covers: Iterable[Rect]) -> list[Rect]:
    parts = [bounds]
    for cover in covers:
        parts = [rest for part in parts for rest in part.without(cover)]
    return parts


def as_sources(windows: Iterable[Window]) -> list[tuple[Window, Rect]]:
    return [(identity_of(window), window.bounds) for window in windows]
