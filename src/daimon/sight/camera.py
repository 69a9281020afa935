"""Captures and censors. Raw pixels go no further: everything else gets them from here."""

from __future__ import annotations

import itertools
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal

from daimon.model import stopwatch
from daimon.model.framing import rescale
from daimon.model.geometry import Display, Rect
from daimon.model.settings import Exclusions
from daimon.ports import Ocr, Screen
from daimon.sight.exposure import Exposure, Pixels, extent_of
from daimon.sight.masks import window_masks, within
from daimon.sight.mentions import Mentions
from daimon.sight.secrets import Placing, Secrets
from daimon.touch.surveyor import Surveyor
from daimon.touch.unplaced import has_secrets

TINT = (0x3A, 0x2A, 0x5C)
_TINT_PIXEL = int.from_bytes(bytes((0xFF, *TINT)), "big")
_RETRY_SECONDS, _SETTLE_SECONDS, _PAUSE_SECONDS = 0.6, 1.5, 0.04
_FEWEST_RETRIES = 2

Reason = Literal["none", "zones", "unstable", "unknown"]


@dataclass(frozen=True, slots=True)
class Censoring:
    rects: list[Rect]
    reason: Reason
    has_rules: bool
    secrets_placed: bool = False
    settled: bool = True
    doubts: Sequence[Rect] = ()
    """As in `Placing`."""


@dataclass(frozen=True, slots=True)
class Picture:
    pixels: Pixels
    """Censored, blue first, at native size."""
    area: Rect
    censoring: Censoring

    @property
    def extent(self) -> Rect:
        return extent_of(self.pixels)


def tint(pixels: Pixels, area: Rect, rects: Iterable[Rect]) -> None:
    """Paints parts of `area`, which the pixels show, rounding outward."""
    whole = pixels.view("<u4")
    for rect in rects:
        part = rescale(rect, area, extent_of(pixels))
        whole[part.y : part.bottom, part.x : part.right] = _TINT_PIXEL


class Camera:
    def __init__(self, screen: Screen, ocr: Ocr, surveyor: Surveyor) -> None:
        self._screen = screen
        self._surveyor = surveyor
        self._secrets = Secrets(surveyor, ocr)
        self._mentions = Mentions(surveyor, ocr)
        self._lock = threading.Lock()

    @contextmanager
    def borrow(self, display: Display, area: Rect, *, to_show: bool = True) -> Iterator[Picture]:
        """The pixels are the screen's own buffer: they are only good inside the block.

        For a checksum, which is not `to_show`, a password field that may just have moved is not waited for.
        """
        rules = self._surveyor.rules()
        with self._lock:
            shot, censoring = self._expose(rules, display, area, area, to_show)
            first = time.monotonic()
            for tries in itertools.count(1):
                unstable = censoring.reason == "unstable"
                late = time.monotonic() - first > (_RETRY_SECONDS if unstable else _SETTLE_SECONDS)
                if not (unstable or (to_show and not censoring.settled)) or (
                    late and tries > _FEWEST_RETRIES
                ):
                    break
                stopwatch.sleep(_PAUSE_SECONDS)
                shot, censoring = self._expose(rules, display, area, shot.area, to_show)
            if to_show and censoring.doubts:
                censoring = replace(censoring, rects=[*censoring.rects, *censoring.doubts], reason="zones")
            tint(shot.pixels, shot.area, censoring.rects)
            yield Picture(shot.part(area), area, censoring)

    def take(self, display: Display, area: Rect) -> Picture:
        with self.borrow(display, area) as picture:
            return replace(picture, pixels=picture.pixels.copy())

    def _expose(
        self, rules: Exclusions, display: Display, area: Rect, seen: Rect, to_show: bool
    ) -> tuple[Exposure, Censoring]:
        """Captures `seen`, or more, to censor `area`."""
        began = time.monotonic()
        frame = self._screen.capture(display, seen)
        shot, masks = Exposure(frame.pixels, seen), sorted(rules.regions)
        if frame.stack is None:
            if has_secrets(rules):
                return shot, Censoring([area], "unknown", bool(rules))
            return shot, _zones(rules, masks, area, Placing(complete=False))
        scene = self._surveyor.scene_of(rules, frame.stack)
        once = self._surveyor.scene_of(rules, [*frame.stack, *frame.trail]) if frame.trail else scene
        trail = [window for window in frame.trail if window.id in once.protected | scene.protected]
        shown = {(window.id, window.bounds) for window in scene.showing}
        if not frame.exact and any((window.id, window.bounds) not in shown for window in trail):
            return shot, Censoring([area], "unstable", bool(rules))
        needed = reduce(
            Rect.hull, within(self._secrets.needed(scene, area) if to_show else (), display.bounds), seen
        )
        if needed != seen:
            return self._expose(rules, display, area, needed, to_show)
        placing = self._secrets.place(scene, frame.trail, shot, began, area if to_show else None)
        # A part of a title matches no rule, so a task bar is read whole, however little of it is asked for.
        places = self._mentions.places(scene, area, placing.masks)
        needed = reduce(Rect.hull, within(places.values(), display.bounds), seen)
        if needed != seen:
            return self._expose(rules, display, area, needed, to_show)
        masks += [*window_masks(frame.stack, scene.protected), *(window.bounds for window in trail)]
        masks += [*self._mentions.masks(scene, places, shot), *self._mentions.fading(once, frame.trail)]
        return shot, _zones(rules, masks, area, placing)


def _zones(rules: Exclusions, masks: list[Rect], area: Rect, placing: Placing) -> Censoring:
    rects = within([*masks, *placing.masks], area)
    doubts = within(placing.doubts, area)
    return Censoring(
        rects, "zones" if rects else "none", bool(rules), placing.complete, placing.settled, doubts
    )
