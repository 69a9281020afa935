"""The pointer. A window manager sees each click first, and while it is busy the pointer stands still."""

from __future__ import annotations

import time
from collections.abc import Callable

from xcffib.xproto import ConfigWindow

from daimon.backends.linux.x11.devices import Devices
from daimon.model import timing
from daimon.model.errors import Unsupported
from daimon.model.geometry import Point
from daimon.model.polling import BRISK, poll

BUTTONS = {"left": 1, "middle": 2, "right": 3}
UP, DOWN, LEFT, RIGHT = 4, 5, 6, 7
_WAIT_SECONDS = 1.5


class Pointer:
    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._link = devices.link
        self._probe = self._link.hidden_window(managed=True)
        self._width = 1
        self._manager_answers: bool | None = None
        self._left: tuple[Point, float] | None = None

    def position(self) -> Point:
        reply = self._link.core.QueryPointer(self._link.root).reply()
        return Point(reply.root_x, reply.root_y)

    def move(self, point: Point) -> bool:
        """Whether it got there."""
        # Each action asks the server something first: a stopped one would carry it out late.
        self._link.sync()
        self._link.send([self._devices.motion(point)])
        arrived = _soon(lambda: self.position() == point)
        self._left = (point, time.monotonic()) if arrived else None
        return arrived

    def was_taken(self) -> bool:
        """Whether it has left the place that it was moved to a moment ago. True once."""
        if (
            not self._left
            or time.monotonic() - self._left[1] > timing.QUIET
            or self.position() == self._left[0]
        ):
            return False
        self._left = None
        return True

    def physical(self, *buttons: int) -> list[int]:
        """The server maps our buttons as it does the person's, who may have swapped them."""
        mapping = list(self._link.core.GetPointerMapping().reply().map)
        if not set(buttons) <= set(mapping):
            raise Unsupported("That mouse button is switched off. Run `xmodmap -e 'pointer = default'`.")
        return [mapping.index(button) + 1 for button in buttons]

    def released(self, button: int) -> bool:
        """Whether the release has come through, and so all that was queued before it."""
        return _soon(lambda: not self._link.core.QueryPointer(self._link.root).reply().mask & 0x80 << button)

    def manager_keeps_up(self) -> bool:
        """It resizes an unmapped window of ours only after all that it was sent before."""
        if self._manager_answers is False:
            if not self._resized():
                return True
            self._manager_answers = True  # it was only late
        self._width = self._width % 1000 + 1
        self._link.core.ConfigureWindow(self._probe, ConfigWindow.Width, [self._width])
        answered = _soon(self._resized)
        self._manager_answers = self._manager_answers or answered
        # One that has never done so may ignore such requests.
        return answered or not self._manager_answers

    def _resized(self) -> bool:
        return bool(self._link.core.GetGeometry(self._probe).reply().width == self._width)


def _soon(condition: Callable[[], bool]) -> bool:
    return poll(condition, _WAIT_SECONDS, BRISK)
