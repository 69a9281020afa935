"""Shows the sign while an assistant acts, and takes it out of the way of every capture."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from daimon.model import sign
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import DaimonError
from daimon.model.geometry import Display, Rect
from daimon.model.windows import Frame
from daimon.ports import Platform, Screen, Sign
from daimon.sight.camera import tint
from daimon.sight.exposure import Exposure
from daimon.store.lock import Flag

LINGER_SECONDS = 4.0
"""It bridges the time that a model takes to think."""
_ASIDE_SECONDS = 0.25
"""Captures come in bursts."""
_LEAVING_SECONDS = 3.0
"""Enough for a busy compositor. It is spent in full only once, on a frozen server."""
_WATCH_SECONDS = 0.02
_COLOUR_SLACK, _LEAST_SHARE = 3, 0.4
_BY_COMMAND = "An assistant is acting. To stop it, run: daimon stop"


class Indicator:
    """A `Screen` whose captures never hold the sign: neither this server's, nor another's."""

    def __init__(self, screen: Screen, port: Sign | None, desktop_name: str, platform: Platform) -> None:
        self.displays = screen.displays
        self._screen, self._port, self._platform = screen, port, platform
        self._in_the_way = Flag("sign-aside", desktop_name)
        self._is_stuck = False
        """A sign did not leave when asked to, as its server is frozen. It is not waited for again."""
        self._drawing, self._stirred = threading.Lock(), threading.Event()
        self._keeper: threading.Thread | None = None
        self._text, self._shown = "", ""
        self._until = self._aside_until = -math.inf

    @contextmanager
    def acting(self, *, by_hotkey: bool) -> Iterator[None]:
        """The action does not wait for it."""
        key = f"Ctrl+{'Option' if self._platform == 'macos' else 'Alt'}+Shift+S"
        self._text = f"An assistant is acting. To stop it, press {key}" if by_hotkey else _BY_COMMAND
        self._until = math.inf
        if self._port and not self._keeper:
            self._keeper = threading.Thread(target=self._keep, daemon=True)
            self._keeper.start()
        self._stirred.set()
        try:
            yield
        finally:
            self._until = time.monotonic() + LINGER_SECONDS

    def dismiss(self) -> None:
        self._until = -math.inf

    def close(self) -> None:
        """The sign goes with the desktop's connections."""
        self._port = None
        self.dismiss()

    def capture(self, display: Display, area: Rect) -> Frame:
        place = None if display.index or not self._port else self._place(display).overlap(area)
        if place is None:
            return self._screen.capture(display, area)
        with self._drawing:
            self._hide()
            try:
                return self._capture_without(display, area, place)
            finally:
                self._in_the_way.drop()
                self._aside_until = time.monotonic() + _ASIDE_SECONDS

    def _capture_without(self, display: Display, area: Rect, place: Rect) -> Frame:
        """It may be another server's, or a compositor may draw it for a frame or two after it has gone."""
        end = math.inf
        while _shows_sign(Exposure((frame := self._screen.capture(display, area)).pixels, area), place):
            end = min(end, time.monotonic() + _LEAVING_SECONDS)
            if self._is_stuck or time.monotonic() > end:
                self._is_stuck = True
                tint(frame.pixels, area, [place])
                return frame
            self._in_the_way.take()
            time.sleep(_WATCH_SECONDS / 2)
        self._is_stuck = False
        return frame

    def _keep(self) -> None:
        while self._stirred.wait():
            self._stirred.clear()
            while time.monotonic() < self._until:
                with self._drawing:
                    if self._in_the_way.is_up():
                        self._aside_until = time.monotonic() + _ASIDE_SECONDS
                    if time.monotonic() < self._aside_until:
                        self._hide()
                    elif self._shown != self._text and not self._show():
                        break
                time.sleep(_WATCH_SECONDS)
            with self._drawing:
                self._hide()

    def _show(self) -> bool:
        """False if it can't be shown. The next action tries again."""
        if (port := self._port) is None:
            return False
        try:
            display, self._shown = self.displays()[0], self._text
            port.show(display, self._place(display), self._shown)
        except DaimonError:
            swallowed()
            return False
        return True

    def _hide(self) -> None:
        if (port := self._port) and self._shown:
            with ignoring(DaimonError):
                port.hide()
            self._shown = ""

    def _place(self, display: Display) -> Rect:
        # Where a point is a pixel, only the resolution tells how large things must be.
        return sign.place_on(
            display, 1 if self._platform == "macos" else max(display.dpi / 96 / display.scale, 1)
        )


def _shows_sign(shot: Exposure, place: Rect) -> bool:
    off = np.abs(shot.part(place)[::3, ::3, 2::-1].astype(np.int16) - sign.COLOUR).max(axis=2)
    return bool(np.mean(off <= _COLOUR_SLACK) > _LEAST_SHARE)
