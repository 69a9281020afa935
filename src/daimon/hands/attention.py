"""Remembers where Daimon last worked, so that keys go where they are meant to."""

import math
import time

from daimon.hands.presence import Presence
from daimon.model.elements import Element, Lineage
from daimon.model.errors import Refused
from daimon.model.geometry import Point, Rect
from daimon.model.windows import Window
from daimon.touch import front

_DOUBLE_CLICK_REACH = 5
_NAME_IT = "with window_title, window_bundle or window_pid."


class Attention:
    def __init__(self, presence: Presence) -> None:
        self._presence = presence
        self._application: int | None = None
        self._last_action: float | None = None
        self._turned = math.inf
        self._click: tuple[Rect, float] = Rect(0, 0, 0, 0), 0
        self.last_clicked: Lineage = ()
        self.left_behind = False
        """The last action was done in the background."""
        self.owed_focus: dict[int, Element] = {}
        """By window, the field that was filled in the background, and would otherwise have the keyboard."""

    def person_came(self) -> bool:
        """Whether they, or another server, have used the keyboard or mouse since Daimon chose a window."""
        return self._last_action is not None and self._presence.anyone_since(self._turned)

    def acted(self) -> None:
        self._last_action = time.monotonic()
        self._turned = min(self._turned, self._last_action)

    @property
    def seconds_idle(self) -> float:
        """Since Daimon's last action."""
        return math.inf if self._last_action is None else time.monotonic() - self._last_action

    def clicked(self, point: Point, lineage: Lineage) -> None:
        self.last_clicked = lineage
        self._click = Rect(*point, 1, 1).grown(_DOUBLE_CLICK_REACH), time.monotonic()

    def seconds_since_click(self, near: Point | None = None) -> float:
        place, when = self._click
        return time.monotonic() - when if near is None or place.contains(near) else math.inf

    def turn_to(self, window: Window | None) -> None:
        if window is not None and not window.behind:
            self._application, self._turned, self.left_behind = window.pid, time.monotonic(), False
            front.assume(None)

    def work_behind(self, window: Window) -> None:
        self._application, self._turned, self.left_behind = window.pid, -math.inf, True
        front.assume(window)

    def require_undisturbed(self, window: Window | None) -> None:
        if self._is_elsewhere(window) and self.person_came():
            raise Refused(
                "The person has moved to another application since your last action. "
                f"Name the window that the keys are for, {_NAME_IT}"
            )

    def require_front_meant(self, active: Window | None) -> None:
        """Once, as the assistant may take the window that it has just worked in to be in front."""
        if self.left_behind and self._is_elsewhere(active):
            self.left_behind = False
            raise Refused(
                "The person's window is in front, as your last action was done in the background. "
                f"Name the window that you mean, {_NAME_IT}"
            )

    def _is_elsewhere(self, window: Window | None) -> bool:
        return window is not None and self._application not in (None, window.pid)
