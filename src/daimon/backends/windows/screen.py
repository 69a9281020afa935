"""Displays and their pixels."""

import sys

assert sys.platform == "win32"

import contextlib
import time
from collections.abc import Iterator
from ctypes import byref, sizeof
from ctypes.wintypes import BOOL
from dataclasses import replace

import mss
import numpy as np
from numpy.typing import NDArray

from daimon.backends.bracket import Bracket
from daimon.backends.windows import api, handles, session
from daimon.backends.windows import constants as c
from daimon.backends.windows.errors import reported
from daimon.backends.windows.pump import Pump, Turn, hooked
from daimon.backends.windows.stack import SWITCHERS, dpi, monitor_info, read_stack, read_window
from daimon.backends.worker import Worker
from daimon.model.errors import CaptureFailed, NoDesktop
from daimon.model.geometry import Display, Rect
from daimon.model.windows import Frame, Window

_ANIMATED_LAG, _PLAIN_LAG = 0.5, 0.1
"""Seconds for which the compositor may still draw a window that has closed, moved or been minimised."""
_EVENTS = (
    (c.EVENT_SYSTEM_FOREGROUND, c.EVENT_SYSTEM_FOREGROUND),
    (c.EVENT_SYSTEM_MINIMIZESTART, c.EVENT_SYSTEM_MINIMIZEEND),
    (c.EVENT_OBJECT_SHOW, c.EVENT_OBJECT_HIDE),
    (c.EVENT_OBJECT_LOCATIONCHANGE, c.EVENT_OBJECT_NAMECHANGE),
    (c.EVENT_OBJECT_CLOAKED, c.EVENT_OBJECT_UNCLOAKED),
)
_LISTING_SECONDS = 0.03
"""The least time between two listings for events, of which a dragged window sends hundreds."""


class Screen:
    def __init__(self) -> None:
        # A device context belongs to the thread that made it.
        self._worker = Worker("The screen", _Camera, _Camera.close)

    def displays(self) -> list[Display]:
        session.require_physical_pixels()
        return read_displays()

    @reported("capture the screen")
    def capture(self, display: Display, area: Rect) -> Frame:
        session.require_physical_pixels()
        session.require_on_screen()
        try:
            return self._worker.call(lambda camera: camera.capture(area), 3)
        except (mss.ScreenShotError, CaptureFailed) as error:
            self._worker.reset()
            raise CaptureFailed("Windows gave no picture of the screen. Try again.") from error

    def close(self) -> None:
        self._worker.reset()


def read_displays() -> list[Display]:
    found: list[tuple[bool, Rect, int]] = []

    def collect(monitor: int, *_: object) -> bool:
        info = monitor_info(monitor)
        found.append(
            (not info.dwFlags & c.MONITORINFOF_PRIMARY, handles.to_rect(info.rcMonitor), dpi(monitor))
        )
        return True

    api.EnumDisplayMonitors(None, None, api.MONITORENUMPROC(collect), 0)
    lit = sorted(monitor for monitor in found if monitor[1].area)
    if not lit:
        raise NoDesktop("Windows lists no display. Connect one, or reconnect the remote session.")
    return [Display(index, bounds, 1.0, dots) for index, (_, bounds, dots) in enumerate(lit)]


def as_drawn(stack: list[Window]) -> list[Window]:
    """From a switcher, Peek turns every window to glass, and draws a minimised one in its old place."""
    if any(not window.minimized and not SWITCHERS.isdisjoint(window.names) for window in stack):
        return [
            window if window.private else replace(window, opaque=False, minimized=False) for window in stack
        ]
    return stack


class _Camera:
    """Follows window events, so that the bracket also knows what came and went between captures."""

    def __init__(self) -> None:
        lag = _ANIMATED_LAG if _animated() else _PLAIN_LAG
        self._bracket = Bracket(lambda: as_drawn(read_stack()), lag)
        self._pump = Pump(self._listening)
        # What closed before the events began may still be fading.
        time.sleep(lag)

    def capture(self, area: Rect) -> Frame:
        if not self._pump.alive:
            raise CaptureFailed("Window events have stopped.")
        return self._bracket.capture(lambda: _grab(area))

    def close(self) -> None:
        self._pump.close()

    @contextlib.contextmanager
    def _listening(self, _window: int) -> Iterator[Turn]:
        changed = False
        shown: list[Window] = []

        def heard(_hook: int, event: int, hwnd: int | None, part: int, child: int, *_: int) -> None:
            nonlocal changed
            # A window that is gone has no ancestor.
            if (
                hwnd
                and (part, child) == (c.OBJID_WINDOW, 0)
                and api.GetAncestor(hwnd, c.GA_ROOT) in (hwnd, None)
            ):
                changed = True
                if event == c.EVENT_OBJECT_SHOW and (window := read_window(hwnd, None, ordered=False)):
                    shown.append(window)

        def turn(_messages: list[int]) -> None:
            nonlocal changed
            if changed:
                changed = False
                stack = as_drawn(read_stack())
                if gone := [window for window in shown if window.id not in {each.id for each in stack}]:
                    self._bracket.note([*stack, *gone])
                shown.clear()
                self._bracket.note(stack)
                time.sleep(_LISTING_SECONDS)

        with hooked(_EVENTS, heard):
            self._bracket.note(as_drawn(read_stack()))
            yield turn


def _grab(area: Rect) -> NDArray[np.uint8]:
    # Afresh each time: a kept device context goes on describing displays that have since changed.
    with mss.MSS() as screen:
        shot = screen.grab({"left": area.x, "top": area.y, "width": area.width, "height": area.height})
    return np.frombuffer(shot.raw, np.uint8).reshape(area.height, area.width, 4)


def _animated() -> bool:
    minimising, others = api.sized(api.ANIMATIONINFO), BOOL()
    api.SystemParametersInfoW(c.SPI_GETANIMATION, sizeof(minimising), byref(minimising), 0)
    api.SystemParametersInfoW(c.SPI_GETCLIENTAREAANIMATION, 0, byref(others), 0)
    return bool(minimising.iMinAnimate or others)
