"""Passes on a key that came to the dialog, to the window that has just got the keyboard back."""

import time
from typing import NamedTuple

from daimon.backends.linux.wayland.parts import EVDEV_OFFSET, Manager
from daimon.backends.linux.wayland.wire import Proxy, Wire, memory_file
from daimon.backends.linux.xkb import character_at
from daimon.model.polling import BRISK, poll

_KEYBOARDS = "zwp_virtual_keyboard_manager_v1"
_XKB_TEXT = 1
_CONTROL_ALT_SUPER = 0b0100_1100
_FIELD_SECONDS = 0.3


class Keystroke(NamedTuple):
    keymap: bytes
    code: int
    held: int
    locked: int
    group: int


class Courier:
    def __init__(self, wire: Wire, manager: Manager) -> None:
        self._wire, self._manager = wire, manager
        self._keyboard: Proxy | None = None
        self._keymap = b""

    def deliver(self, stroke: Keystroke) -> None:
        if self._wire.offers(_KEYBOARDS):
            self._press(stroke)
        elif not stroke.held & _CONTROL_ALT_SUPER:
            # Only text can be had here, and only once the field has told that it takes some.
            code, mask = stroke.code + EVDEV_OFFSET, stroke.held | stroke.locked
            if text := character_at(stroke.keymap, code, mask, stroke.group):
                poll(lambda: self._manager.commit(text), _FIELD_SECONDS, BRISK)

    def _press(self, stroke: Keystroke) -> None:
        wire = self._wire
        keyboard = self._keyboard = self._keyboard or wire.bind(_KEYBOARDS).create(
            "create_virtual_keyboard", "zwp_virtual_keyboard_v1", wire.bind("wl_seat")
        )
        if self._keymap != stroke.keymap:
            self._keymap = stroke.keymap
            with memory_file(len(stroke.keymap)) as (fd, memory), memory:
                memory[:] = stroke.keymap
                keyboard.send("keymap", _XKB_TEXT, fd, len(stroke.keymap))
        keyboard.send("modifiers", stroke.held, 0, stroke.locked, stroke.group)
        for down in (True, False):
            keyboard.send("key", time.monotonic_ns() // 1_000_000 & 0xFFFFFFFF, stroke.code, down)
        keyboard.send("modifiers", 0, 0, stroke.locked, stroke.group)
        wire.sync()
