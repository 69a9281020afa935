"""The pointer and keyboard."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from daimon.backends.linux.wayland.backlog import caught_up
from daimon.backends.linux.wayland.channel import SECONDS
from daimon.backends.linux.wayland.compositor import Login
from daimon.backends.linux.wayland.outputs import nearest
from daimon.backends.linux.wayland.parts import Devices
from daimon.backends.scrolling import notches
from daimon.model.errors import NotAnswering
from daimon.model.geometry import Point
from daimon.model.keys import Stroke
from daimon.model.windows import Window
from daimon.ports import Button

_BUTTONS = {"left": 0x110, "right": 0x111, "middle": 0x112}


class WaylandInput:
    def __init__(self, login: Login) -> None:
        self._login = login
        self._lock = threading.Lock()
        self._left_at: Point | None = None
        """Where we put the pointer, unless the person may have moved it since."""

    def check(self, window: Window | None) -> None:
        with self._lock:
            self._login.compositor().devices.prepare()

    def pointer(self) -> Point | None:
        compositor = self._login.compositor()
        return compositor.manager.pointer() or (self._left_at if compositor.idle.undisturbed() else None)

    def move(self, point: Point) -> None:
        with self._devices() as devices:
            self._move(devices, point)

    def button(self, button: Button, down: bool, clicks: int = 1) -> None:
        with self._devices(releasing=not down) as devices:
            if down:
                self._confirm_place(devices)
            devices.button(_BUTTONS[button], down)
        self._login.pressed_at = time.monotonic()

    def scroll(self, dx: int, dy: int) -> None:
        with self._devices() as devices:
            self._confirm_place(devices)
            devices.scroll(notches(dx), -notches(dy))

    def keys(self, strokes: Sequence[Stroke]) -> None:
        with self._devices(releasing=not any(down for _, down in strokes)) as devices:
            devices.keys(strokes)
        self._login.pressed_at = time.monotonic()

    @contextmanager
    def typing(self, window: Window | None) -> Iterator[Callable[[str], None]]:
        def write(text: str) -> None:
            with self._devices() as devices:
                devices.type(text)
            # A compositor disconnects an application that falls far behind, which ends it.
            if window and not caught_up(window.pid, self._login.compositor().wire.path, SECONDS):
                raise NotAnswering(
                    "The application stopped taking keys. See what arrived before typing more."
                )

        yield write

    def idle_seconds(self) -> float | None:
        compositor = self._login.compositor()
        seconds = compositor.manager.idle_seconds()
        return compositor.idle.seconds() if seconds is None else seconds

    def watch_stop_key(self, pressed: Callable[[], None]) -> None:
        self._login.watch_stop_key(pressed)

    def _move(self, devices: Devices, point: Point) -> None:
        self._left_at = None
        devices.move(nearest(self._login.compositor().outputs.now(), point), point)
        self._left_at = point

    def _confirm_place(self, devices: Devices) -> None:
        """sway moves the pointer with the focus, and doesn't tell."""
        if self._left_at and self._login.compositor().manager.pointer() is None:
            self._move(devices, self._left_at)

    @contextmanager
    def _devices(self, releasing: bool = False) -> Iterator[Devices]:
        with self._lock:
            compositor = self._login.compositor()
            # A release goes out even to a compositor that is stopped, and asks for no consent.
            if not releasing:
                compositor.devices.prepare()
            if not compositor.idle.undisturbed():
                self._left_at = None
            yield compositor.devices
            compositor.idle.we_acted()
