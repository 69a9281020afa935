"""A virtual pointer and keyboard.

The keyboard has its own layout, locks and modifiers, so the person's neither matter nor change.
"""

import time
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

from daimon.backends.guardian import Guardian
from daimon.backends.linux.wayland.outputs import Output, Outputs, nearest
from daimon.backends.linux.wayland.parts import BIND_SECONDS, seat_is_complete
from daimon.backends.linux.wayland.wire import Wire, memory_file
from daimon.backends.linux.wayland.wlroots.keymap import LOCKS, MASKS, ROOM, Layout, Place
from daimon.model.diagnostics import swallowed
from daimon.model.errors import NoDesktop
from daimon.model.geometry import Point, Rect
from daimon.model.keys import Stroke

MANAGERS = ("zwlr_virtual_pointer_manager_v1", "zwp_virtual_keyboard_manager_v1")
_XKB_TEXT = 1
_WHEEL, _NOTCH = 0, 10
_guardian = Guardian(__name__)


class VirtualDevices:
    def __init__(self, wire: Wire, outputs: Outputs) -> None:
        self._wire = wire
        self._outputs = outputs
        self._layout = Layout()
        self._keys: dict[str, Place] = {}
        self._buttons: set[int] = set()
        self._point_now: Point | None = None
        self._pressed_at: Point | None = None
        self._locks = 0
        self._watched: object = None
        # The size of our keymap as the compositor passes it on, and of the one that it passed on last.
        self._our_size = self._current_size = -1
        self._made = False

    def prepare(self) -> None:
        # What is written to a stopped compositor would land whenever it resumes.
        self._wire.sync()
        if not self._made:
            self._make()

    def _make(self) -> None:
        complete = seat_is_complete(self._wire)
        seat, pointers, keyboards = map(self._wire.bind, ("wl_seat", *MANAGERS))
        self._pointer = pointers.create("create_virtual_pointer", "zwlr_virtual_pointer_v1", seat)
        self._keyboard = keyboards.create("create_virtual_keyboard", "zwp_virtual_keyboard_v1", seat)
        self._upload()
        seat.create("get_keyboard", "wl_keyboard", keymap=self._keymap_changed)
        self._made = True
        self._wire.sync()
        if not complete:
            time.sleep(BIND_SECONDS)

    def move(self, output: Output, point: Point) -> None:
        whole = reduce(Rect.hull, (other.layout for other in self._outputs.now()))
        x, y = output.to_layout(point)
        self._point_now = point
        # Twice within the point, clear of its edges: the first step onto a window is no motion to it.
        for eighths in (1, 2):
            place = (8 * (x - whole.x) + eighths, 8 * (y - whole.y) + eighths)
            self._point("motion_absolute", *place, 8 * whole.width, 8 * whole.height)
        self._wire.sync()

    def button(self, code: int, down: bool) -> None:
        # The compositor counts presses, so a second one would outlast its release.
        if down != (code in self._buttons):
            self._buttons ^= {code}
            self._pressed_at = self._point_now if down else None
            self._watch(buttons=[code])
            self._point("button", code, down)
            self._wire.sync()
            self._watch()

    def scroll(self, right: int, down: int) -> None:
        for axis, notches in enumerate((down, right)):
            step = 1 if notches > 0 else -1
            for _ in range(abs(notches)):
                self._pointer.send("axis_discrete", _now(), axis, step * _NOTCH, step)
                self._pointer.send("axis_source", _WHEEL)
                self._pointer.send("frame")
        self._wire.sync()

    def keys(self, strokes: Sequence[Stroke]) -> None:
        self._admit(key for key, down in strokes if down)
        self._watch(keys=[self._layout[key].code for key, down in strokes if down and key in _left(strokes)])
        for key, down in strokes:
            if down and key not in self._keys:
                self._keys[key] = place = self._layout[key]
                self._locks ^= LOCKS.get(key, 0)
                self._press(key, place)
            elif not down and key in self._keys:
                self._key(self._keys.pop(key).code, False)
                self._modifiers(self._held, self._locks)
        self._finish()

    def type(self, text: str) -> None:
        for start in range(0, len(text), ROOM):
            self._admit(part := text[start : start + ROOM])
            state = None
            for code, shifted, group in map(self._layout.__getitem__, part):
                if state != (state := (shifted, group)):
                    self._modifiers(MASKS["shift"] * shifted, 0, group)
                self._key(code, True)
                self._key(code, False)
        self._modifiers(self._held, self._locks)
        self._finish()

    def close(self) -> None:
        keys, buttons = [place.code for place in self._keys.values()], self._buttons
        self._keys, self._buttons = {}, set()
        if self._wire.open and (keys or buttons):
            self.release(keys, buttons, self._pressed_at)
        self._watch()

    def release(self, keys: Iterable[int], buttons: Iterable[int], pressed_at: Point | None) -> None:
        self.prepare()
        for code in keys:
            self._key(code, False)
        self._modifiers(0, 0)
        if pressed_at:
            # No key calls off a drag here, but one that ends where it began drops nothing.
            self.move(nearest(self._outputs.now(), pressed_at), pressed_at)
        for code in buttons:
            self._point("button", code, False)
        self._wire.sync()

    @property
    def _held(self) -> int:
        return sum(MASKS.get(key, 0) for key in self._keys)

    def _press(self, key: str, place: Place) -> None:
        if key not in MASKS and key not in LOCKS:
            self._modifiers(self._held | MASKS["shift"] * place.shifted, self._locks, place.group)
        self._key(place.code, True)
        if key in MASKS or key in LOCKS:
            self._modifiers(self._held, self._locks)

    def _admit(self, keys: Iterable[str]) -> None:
        """Every application gets each new keymap, and a stopped one is dropped once they pile up."""
        # A reload of sway's settings puts the person's layout on this keyboard too.
        if self._layout.admit(keys) or self._current_size != self._our_size:
            self._upload()

    def _upload(self) -> None:
        text = self._layout.text()
        with memory_file(len(text)) as (fd, memory), memory:
            memory[:] = text
            self._keyboard.send("keymap", _XKB_TEXT, fd, len(text))
        self._our_size = 0

    def _keymap_changed(self, _format: int, _fd: int, size: int) -> None:
        self._current_size = size

    def _finish(self) -> None:
        self._wire.sync()
        self._our_size = self._our_size or self._current_size
        self._watch()

    def _watch(self, keys: Sequence[int] = (), buttons: Sequence[int] = ()) -> None:
        held = (place.code for place in self._keys.values())
        down = {"keys": sorted({*held, *keys}), "buttons": sorted({*self._buttons, *buttons})}
        state = {**down, "pressed_at": self._pressed_at}
        if state != self._watched:
            self._watched = state
            _guardian.watch(state)

    def _key(self, code: int, down: bool) -> None:
        self._keyboard.send("key", _now(), code, down)

    def _modifiers(self, held: int, locked: int, group: int = 0) -> None:
        self._keyboard.send("modifiers", held, 0, locked, group)

    def _point(self, request: str, *arguments: int) -> None:
        self._pointer.send(request, _now(), *arguments)
        self._pointer.send("frame")


def _left(strokes: Sequence[Stroke]) -> set[str]:
    """The keys that these strokes leave down. The others go down and up in one write."""
    return {key for key, down in dict(strokes).items() if down}


def _now() -> int:
    return time.monotonic_ns() // 1_000_000 & 0xFFFFFFFF


def let_go(state: Mapping[str, Any]) -> None:
    """For the guardian. wlroots leaves a button down when its device goes."""
    try:
        wire = Wire()
    except NoDesktop:
        swallowed()
        return
    pressed_at = state["pressed_at"] and Point(*state["pressed_at"])
    VirtualDevices(wire, Outputs(wire)).release(state["keys"], state["buttons"], pressed_at)
