"""Keys and the button that stay down between calls. Anyone may let them go; only the device presses them."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from daimon.model import timing
from daimon.model.diagnostics import ignoring
from daimon.model.errors import DaimonError
from daimon.model.geometry import Point
from daimon.model.keys import Chord
from daimon.model.roles import is_control
from daimon.ports import Button, Desktop
from daimon.store.lock import HandsLock
from daimon.touch.target import Target

HOLD_SECONDS = 10
_WATCH_SECONDS = 0.05


def cancel_drag(desktop: Desktop, button: Button, origin: Target) -> None:
    """Lets go so that nothing is dropped, and the control on which it went down is not clicked."""
    device = desktop.input

    def catch_up() -> None:
        """An application that is behind would begin its drag after the key or the release that ends it."""
        if origin.window and desktop.windows.responds(origin.window, timing.RESPONSE):
            time.sleep(timing.QUIET / 2)  # it takes motion at its next frame
            desktop.windows.responds(origin.window, timing.RESPONSE)

    try:
        if origin.point and device.pointer() != origin.point:
            catch_up()
            device.keys(Chord("escape").strokes)
        element = origin.element
        if element and element.bounds and is_control(element) and origin.point:
            device.move(Point(origin.point.x, element.bounds.y - 2))
        elif origin.point:
            device.move(origin.point)
        catch_up()
    finally:
        device.button(button, False)


@dataclass(frozen=True, slots=True)
class _Hold:
    until: float
    keys: tuple[str, ...] = ()
    origin: Target | None = None


class Held:
    """While anything is held, so is the hands lock. `permitted` raises once holding is no longer allowed."""

    def __init__(
        self, desktop: Desktop, lock: HandsLock, permitted: Callable[[], None], sent: Callable[[], None]
    ) -> None:
        self._sent = sent
        self._desktop, self._device = desktop, desktop.input
        self._lock = lock
        self._permitted = permitted
        self._holds: dict[str | None, _Hold] = {}
        """By key; the button is None."""
        self._mutex = threading.RLock()

    def holds(self, key: str | None) -> bool:
        return key in self._holds or any(key in hold.keys for hold in list(self._holds.values()))

    @property
    def holds_keys(self) -> bool:
        return any(name is not None for name in list(self._holds))

    def _press_keys(self, chord: Chord) -> None:
        with self._mutex:
            self._device.keys([(key, True) for key in chord.keys if not self.holds(key)])
            earlier = self._holds[chord.key].keys if chord.key in self._holds else ()
            self._keep(
                chord.key, _Hold(time.monotonic() + HOLD_SECONDS, (*{*earlier} - {*chord.keys}, *chord.keys))
            )

    def _press_button(self, origin: Target) -> None:
        with self._mutex:
            self._device.button("left", True)
            self._keep(None, _Hold(time.monotonic() + HOLD_SECONDS, origin=origin))

    def release_key(self, key: str) -> bool:
        """False if it was not down."""
        with self._mutex:
            names = [name for name, hold in self._holds.items() if {key, key.swapcase()} & {*hold.keys}]
            for name in names:
                self._release(name)
            return bool(names)

    def _drop(self, point: Point) -> bool:
        """False if the button was no longer down."""
        with self._mutex:
            if None not in self._holds:
                return False
            self._device.move(point)
            self._release(None, dropping=True)
            return True

    def release_all(self) -> None:
        with self._mutex:
            for name in list(self._holds):
                with ignoring(DaimonError):  # the guardian lets go of what we can't
                    self._release(name)

    def _keep(self, name: str | None, hold: _Hold) -> None:
        if not self._holds:
            self._lock.acquire(0)
        self._holds[name] = hold
        threading.Thread(target=self._watch, args=(name, hold), daemon=True).start()

    def _release(self, name: str | None, *, dropping: bool = False) -> None:
        hold = self._holds.pop(name)
        try:
            if hold.origin is None:
                self._device.keys([(key, False) for key in reversed(hold.keys) if not self.holds(key)])
            elif dropping:
                self._device.button("left", False)
            else:
                cancel_drag(self._desktop, "left", hold.origin)
        finally:
            self._sent()
            if not self._holds:
                self._lock.release()

    def _watch(self, name: str | None, hold: _Hold) -> None:
        with ignoring(DaimonError):
            while self._holds.get(name) is hold and time.monotonic() < hold.until:
                self._permitted()
                time.sleep(_WATCH_SECONDS)
        with self._mutex, ignoring(DaimonError):
            if self._holds.get(name) is hold:
                self._release(name)
