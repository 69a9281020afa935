"""Plans key events for the person's own layout: a portal can't bring another."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from daimon.backends.linux.keysyms import keysym_of
from daimon.backends.linux.wayland.parts import EVDEV_OFFSET, Keyboard, seat_is_complete
from daimon.backends.linux.wayland.wire import Proxy, Wire, read_keymap
from daimon.backends.linux.xkb import Key, Keymap
from daimon.model.errors import Failed
from daimon.model.keys import MODIFIERS

_LEDS = Path("/sys/class/leds")


class Event(NamedTuple):
    code: int
    down: bool
    symbolic: bool = False
    """`code` is a keysym, for which the compositor finds the key."""


class Layouts:
    """Follows the keymap, which every client is sent."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._text = b""
        self._compiled: tuple[bytes, Keymap] | None = None
        self._keyboard: Proxy | None = None

    def now(self) -> Keymap:
        # GNOME 43 crashes when it is asked for a keyboard that it does not have.
        if not self._keyboard and seat_is_complete(self._wire):
            seat = self._wire.bind("wl_seat")
            self._keyboard = seat.create("get_keyboard", "wl_keyboard", keymap=self._changed)
        self._wire.sync()
        if not (text := self._text):
            raise Failed("The compositor tells no keyboard layout. Connect a keyboard, and try again.")
        if not self._compiled or self._compiled[0] != text:
            self._compiled = text, Keymap.from_text(text)
        return self._compiled[1]

    def _changed(self, _format: int, fd: int, size: int) -> None:
        self._text = read_keymap(fd, size)


def press(keymap: Keymap, state: Keyboard | None, name: str, shortcut: bool) -> list[Event] | None:
    """What goes down for a key name or character, in order. None if the layout can't write it."""
    groups = [keymap.layout(state.group)] if state else keymap.groups
    keys = {group.get(name) for group in groups}
    if None not in keys and len(keys) > 1:
        # The active layout is unknown, but each has it.
        return [Event(keysym_of(name), True, symbolic=True)]
    key = keys.pop() if len(keys) == 1 else None
    if not key and shortcut and (found := keymap.find(name, state.group if state else 0)):
        # Toolkits match a shortcut by its key in any of the layouts.
        key = found[0]
    return [_down(code) for code in (*key.helpers, key.code)] if key else None


def release(pressed: Sequence[Event]) -> list[Event]:
    return [event._replace(down=False) for event in reversed(pressed)]


def tap(keymap: Keymap, state: Keyboard | None, names: Iterable[str]) -> list[Event] | None:
    events = []
    for name in names:
        if not (pressed := press(keymap, state, name, shortcut=False)):
            return None
        events += [*pressed, *release(pressed)]
    return events


def is_shortcut(held: Iterable[str]) -> bool:
    return any(name in MODIFIERS and name != "shift" for name in held)


def needs_num_lock(keymap: Keymap, state: Keyboard | None, name: str) -> bool:
    key: Key | None = keymap.layout(state.group if state else 0).get(name)
    return bool(key and key.locks and not is_on(state, "numlock"))


def is_on(state: Keyboard | None, lock: str) -> bool:
    """Where the compositor doesn't tell, by the keyboard's light."""
    if state:
        return state.capslock if lock == "capslock" else state.numlock
    return any(light.read_bytes().strip() != b"0" for light in _LEDS.glob(f"*::{lock}/brightness"))


def _down(keycode: int) -> Event:
    return Event(keycode - EVDEV_OFFSET, True)
