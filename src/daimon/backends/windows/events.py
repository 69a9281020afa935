"""Keyboard and mouse events, and their delivery."""

import sys

assert sys.platform == "win32"

import ctypes
from collections.abc import Sequence
from typing import NamedTuple

from daimon.backends.windows import api
from daimon.backends.windows import constants as c
from daimon.model.errors import Failed


class Key(NamedTuple):
    virtual: int
    scan: int = 0
    flags: int = 0

    @property
    def released(self) -> "Key":
        return self._replace(flags=self.flags | c.KEYEVENTF_KEYUP)


class Mouse(NamedTuple):
    flags: int
    dx: int = 0
    dy: int = 0
    data: int = 0


Event = Key | Mouse

_UNASSIGNED = Key(0xE8)
MASK = (_UNASSIGNED, _UNASSIGNED.released)
"""Sent before letting go of Alt or Win, so that it opens neither the menu bar nor Start."""


def send(events: Sequence[Event]) -> None:
    """In one call, so that nothing the person does comes in between."""
    if not events:
        return
    inputs = (api.INPUT * len(events))()
    for slot, event in zip(inputs, events, strict=True):
        if isinstance(event, Key):
            slot.type, slot.event.ki = c.INPUT_KEYBOARD, api.KEYBDINPUT(*event)
        else:
            slot.type = c.INPUT_MOUSE
            slot.event.mi = api.MOUSEINPUT(event.dx, event.dy, event.data, event.flags)
    if api.SendInput(len(inputs), inputs, ctypes.sizeof(api.INPUT)) != len(inputs):
        raise Failed(
            "Windows blocked the input: the desktop is locked, or another program holds the keyboard and "
            "mouse. Ask the person to look."
        )
