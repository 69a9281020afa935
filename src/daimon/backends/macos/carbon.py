"""Keyboard layouts and the hotkey. For the main thread only: macOS ends a process that asks on another."""

import contextlib
import ctypes
from collections.abc import Callable, Iterator
from ctypes import c_uint16, c_uint32, c_ulong, c_void_p, pointer
from typing import Any

from daimon.backends.macos import native

_COMMAND, _SHIFT, _OPTION, _CONTROL = 0x100, 0x200, 0x800, 0x1000
_LEVELS = {(): 0, ("shift",): _SHIFT, ("alt",): _OPTION, ("alt", "shift"): _OPTION | _SHIFT}
_WRITING_KEYS = (*range(51), 93, 94)
"""The main block, with the two keys that a Japanese keyboard adds. The keypad has names of its own."""
_KEY_ACTION_DOWN = 0
_UTF8 = 0x08000100
_KEYBOARD_EVENTS, _HOT_KEY_PRESSED = int.from_bytes(b"keyb"), 5
_ANSI_S = 1

Table = dict[str, tuple[int, tuple[str, ...]]]


class Layouts:
    def __init__(self) -> None:
        self._tables: dict[tuple[str, int], tuple[Table, Table]] = {}

    def current(self) -> dict[str, Any]:
        """The fields of a `keyboard.Layout`."""
        with (
            _source("TISCopyCurrentKeyboardInputSource") as method,
            _source("TISCopyCurrentKeyboardLayoutInputSource") as layout,
            _source("TISCopyCurrentASCIICapableKeyboardLayoutInputSource") as latin,
        ):
            plain, command = self._read(layout)
            name, method_name = _identifier(layout), _identifier(method)
            return {
                "name": name,
                "composing": method_name != name and not method_name.endswith(".Roman"),
                "plain": plain,
                "command": command,
                "latin": self._read(latin)[0],
            }

    def _read(self, source: int) -> tuple[Table, Table]:
        keyboard = native.call("LMGetKbdType")
        if (key := (_identifier(source), keyboard)) not in self._tables:
            data = _property(source, "kTISPropertyUnicodeKeyLayoutData")
            layout = data and native.call("CFDataGetBytePtr", data)
            self._tables[key] = _table(layout, keyboard, _LEVELS), _table(layout, keyboard, {(): _COMMAND})
        return self._tables[key]


class StopKey:
    """Unlike an event tap, a hotkey is heard while a password field has the focus, and by every server."""

    def __init__(self, pressed: Callable[[], None]) -> None:
        def handle(*_: object) -> int:
            pressed()
            return 0

        self._handler = native.EventHandler(handle)
        self._target = native.call("GetEventDispatcherTarget")
        self._code: int | None = None
        self._reference = c_void_p()
        kind = pointer(native.EventTypeSpec(_KEYBOARD_EVENTS, _HOT_KEY_PRESSED))
        self._heard = not native.call("InstallEventHandler", self._target, self._handler, 1, kind, None, None)

    def follow(self, layout: dict[str, Any]) -> bool:
        """Moves to the key that writes `s`. False if macOS refuses."""
        code = (layout["latin"] | layout["plain"]).get("s", (_ANSI_S,))[0]
        if code != self._code:
            if self._code is not None:
                native.call("UnregisterEventHotKey", self._reference)
            name, held = native.EventHotKeyID(int.from_bytes(b"Dmon"), 1), _CONTROL | _OPTION | _SHIFT
            failed = native.call(
                "RegisterEventHotKey", code, held, name, self._target, 0, pointer(self._reference)
            )
            self._code = None if failed else code
        return self._heard and self._code is not None


@contextlib.contextmanager
def _source(copy: str) -> Iterator[int]:
    source = native.call(copy)
    try:
        yield source
    finally:
        if source:
            native.call("CFRelease", source)


def _property(source: int, name: str) -> Any:
    return source and native.call("TISGetInputSourceProperty", source, native.carbon_constant(name))


def _identifier(source: int) -> str:
    text = ctypes.create_string_buffer(512)
    if name := _property(source, "kTISPropertyInputSourceID"):
        native.call("CFStringGetCString", name, text, len(text), _UTF8)
    return text.value.decode()


def _table(layout: int | None, keyboard: int, levels: dict[Any, int]) -> Table:
    """For each character, the simplest press that writes it at once. A dead key writes none."""
    table: Table = {}
    for modifiers, bits in levels.items():
        for code in _WRITING_KEYS if layout else ():
            dead, length, units = c_uint32(), c_ulong(), (c_uint16 * 4)()
            press = (code, _KEY_ACTION_DOWN, bits >> 8, keyboard, 0)
            failed = native.call("UCKeyTranslate", layout, *press, pointer(dead), 4, pointer(length), units)
            if not failed and length.value == 1 and chr(units[0]).isprintable():
                table.setdefault(chr(units[0]), (code, modifiers))
    return table
