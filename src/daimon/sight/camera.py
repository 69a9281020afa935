"""The only place that sees raw pixels. Everything else gets them censored."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from daimon.model.framing import rescale
from daimon.model.geometry import Display, Rect
from daimon.model.settings import Exclusions
from daimon.model.windows import Frame
from daimon.policy.privacy import protected_windows
from daimon.ports import Screen
from daimon.sight.masks import window_masks, within
from daimon.sight.secrets import Secrets
from daimon.touch.surveyor import Surveyor
from daimon.touch.unplaced import has_secrets

TINT = (0x3A, 0x2A, 0x5C)
_TINT_PIXEL = int.from_bytes(bytes((0xFF, *TINT)), "big")
_RETRY_SECONDS = 0.6

Pixels = NDArray[np.uint8]
Reason = Literal["none", "zones", "unstable", "unknown"]


@dataclass(frozen=True, slots=True)
class Censoring:
    rects: list[Rect]
    reason: Reason
    has_rules: bool
    secrets_placed: bool = False


@dataclass(frozen=True, slots=True)
class Picture:
    pixels: Pixels
    """Censored, blue first, at native size."""
    area: Rect
    censoring: Censoring

    @property
    def extent(self) -> Rect:
        return extent_of(self.pixels)


def extent_of(pixels: Pixels) -> Rect:
    return Rect(0, 0, pixels.shape[1], pixels.shape[0])


def tint(pixels: Pixels, area: Rect, rects: Iterable[Rect]) -> None:
    """Paints parts of `area`, which the pixels show, rounding outward."""
    whole = pixels.view("<u4")
    for rect in rects:
        part = rescale(rect, area, extent_of(pixels))
        whole[part.y : part.bottom, part.x : part.right] = _TINT_PIXEL


class Camera:
    def __init__(self, screen: Screen, surveyor: Surveyor) -> None:
        self._screen = screen
        self._surveyor = surveyor
        self._secrets = Secrets(surveyor)
        self._lock = threading.Lock()

    @contextmanager
    def borrow(self, display: Display, area: Rect) -> Iterator[Picture]:
        """The pixels are the screen's own buffer: they are only good inside the block."""
        rules = self._surveyor.rules()
        with self._lock:
            last_try = time.monotonic() + _RETRY_SECONDS
            while True:
                frame = self._screen.capture(display, area)
                censoring = self._censoring(rules, frame, area)
                if censoring.reason != "unstable" or time.monotonic() > last_try:
                    break
                time.sleep(0.05)
            tint(frame.pixels, area, censoring.rects)
            yield Picture(frame.pixels, area, censoring)

    def take(self, display: Display, area: Rect) -> Picture:
        with self.borrow(display, area) as picture:
            return replace(picture, pixels=picture.pixels.copy())

    def _censoring(self, rules: Exclusions, frame: Frame, area: Rect) -> Censoring:
        masks, placed = sorted(rules.regions), False
        if frame.stack is None:
            if has_secrets(rules):
                return Censoring([area], "unknown", bool(rules))
        else:
            scene = self._surveyor.scene_of(rules, frame.stack)
            once = protected_windows(rules, [*frame.stack, *frame.trail]) if frame.trail else set()
            trail = [window for window in frame.trail if window.id in once | scene.protected]
            places = {(window.id, window.bounds) for window in scene.showing}
            if not frame.exact and any((window.id, window.bounds) not in places for window in trail):
                return Censoring([area], "unstable", bool(rules))
            fields, placed = self._secrets.masks(scene, area)
            masks += [*window_masks(frame.stack, scene.protected), *(w.bounds for w in trail), *fields]
        rects = within(masks, area)
        return Censoring(rects, "zones" if rects else "none", bool(rules), placed)
