"""Remembers where Daimon last worked, so that keys go where they are meant to."""

import math
import time

from daimon.model.errors import Refused
from daimon.model.geometry import Point, Rect
from daimon.model.windows import Window
from daimon.ports import InputReader

_CLOCK_SLACK = 0.03
_DOUBLE_CLICK_REACH = 5


class Attention:
    def __init__(self, device: InputReader) -> None:
        self._device = device
        self._application: int | None = None
        self._last_action: float | None = None
        self._person_came = False
        self._click: tuple[Rect, float] = Rect(0, 0, 0, 0), 0

    def person_came(self) -> bool:
        """Whether they have used the keyboard or mouse since Daimon last chose a window."""
        if self._last_action is not None and not self._person_came:
            since = time.monotonic() - self._last_action
            idle = self._device.idle_seconds()
            # Where it can't be known, they may have.
            self._person_came = idle is None or idle < since - _CLOCK_SLACK
        return self._person_came

    def acted(self) -> None:
        self._last_action = time.monotonic()

    @property
    def seconds_idle(self) -> float:
        """Since Daimon's last action."""
        return math.inf if self._last_action is None else time.monotonic() - self._last_action

    def clicked(self, point: Point) -> None:
        self._click = Rect(*point, 1, 1).grown(_DOUBLE_CLICK_REACH), time.monotonic()

    def seconds_since_click(self, near: Point) -> float:
        place, when = self._click
        return time.monotonic() - when if place.contains(near) else math.inf

    def turn_to(self, window: Window | None) -> None:
        if window is not None:
            self._application, self._person_came = window.pid, False

    def require_undisturbed(self, window: Window | None) -> None:
        elsewhere = window is not None and self._application not in (None, window.pid)
        if elsewhere and self._person_came:
            raise Refused(
                "The person has moved to another application since your last action. "
                "Name the window that the keys are for, with window_title, window_bundle or window_pid."
            )
