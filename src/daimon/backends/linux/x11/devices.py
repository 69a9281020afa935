"""The server's test keyboard and pointer, and the requests that work them."""

from __future__ import annotations

import functools
import struct
from collections.abc import Callable

import xcffib.xinput
import xcffib.xkb
import xcffib.xtest

from daimon.backends.linux.x11.connection import Connection
from daimon.backends.linux.xkb import Keymap
from daimon.model.geometry import Point

CORE_KEYBOARD = 0x100
SET_MAP = 9
_KEY_PRESS, _KEY_RELEASE, _BUTTON_PRESS, _BUTTON_RELEASE, _MOTION = 2, 3, 4, 5, 6
_NEW_KEYBOARD, _MAP_CHANGED = 0, 1


class Devices:
    def __init__(self, link: Connection, making: Callable[[int], None] = lambda kind: None) -> None:
        """`making` is told the type of each event that is made."""
        self.link, self._making = link, making
        self._xtest = link.numbers(xcffib.xtest.key)[0]
        self._xkb, self._xkb_event = link.numbers(xcffib.xkb.key)
        link.x(xcffib.xkb.key).UseExtension(1, 0).reply()
        xinput = link.extension(xcffib.xinput.key)
        xinput.XIQueryVersion(2, 2).reply()
        # It has a keymap of its own, which the core keyboard takes on with its first key.
        self.keyboard, self.master = min(
            (device.deviceid, device.attachment)
            for device in xinput.XIQueryDevice(xcffib.xinput.Device.All).reply().infos
            if device.name.to_string().endswith("XTEST keyboard")
        )
        changes = 1 << _NEW_KEYBOARD | 1 << _MAP_CHANGED
        link.send([struct.pack("=BB7H", self._xkb, 1, 4, CORE_KEYBOARD, changes, 0, changes, 0xFF, 0xFF)])
        self._keymap: Keymap | None = None

    def note(self, event: bytes, own_changes: bool = False) -> bool:
        """Whether the layout changed. `own_changes` says that single keys are being remapped by us."""
        ours = own_changes and (event[1] == _MAP_CHANGED or event[14:16] == bytes((self._xkb, SET_MAP)))
        changed = event[0] == self._xkb_event and event[8] == self.keyboard and not ours
        if changed:
            self._keymap = None
        return changed

    @property
    def keymap(self) -> Keymap:
        self._keymap = self._keymap or Keymap.from_x11(self.link.address, self.keyboard)
        return self._keymap

    def key(self, code: int, down: bool) -> bytes:
        self._making(kind := _KEY_PRESS if down else _KEY_RELEASE)
        return _fake(self._xtest, kind, code)

    def button(self, number: int, down: bool) -> bytes:
        self._making(kind := _BUTTON_PRESS if down else _BUTTON_RELEASE)
        return _fake(self._xtest, kind, number)

    def motion(self, point: Point) -> bytes:
        self._making(_MOTION)
        return struct.pack("=BBHBB2xII8xhh8x", self._xtest, 2, 9, _MOTION, 0, 0, self.link.root, *point)

    def locking(self, modifiers: int, group: int) -> bytes:
        """Sets the locked modifiers and the layout, and drops what sticky keys have latched."""
        fields = (CORE_KEYBOARD, 0xFF, modifiers, True, group, 0xFF, 0, False, 0)
        return struct.pack("=BBHH6BxBh", self._xkb, 5, 4, *fields)


@functools.cache
def _fake(opcode: int, kind: int, detail: int) -> bytes:
    return struct.pack("=BBHBB30x", opcode, 2, 9, kind, detail)
