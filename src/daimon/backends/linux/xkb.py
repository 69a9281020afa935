"""Which key writes what, in a keymap as libxkbcommon reads it."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable, Iterator
from ctypes import c_char_p, c_int, c_uint32, c_void_p
from typing import NamedTuple

from daimon.backends.linux.keysyms import KEYSYMS
from daimon.model.errors import Failed, Unsupported

_SIGNATURES = {
    "xkb_context_new": (c_void_p, [c_int]),
    "xkb_context_unref": (None, [c_void_p]),
    "xkb_keymap_new_from_string": (c_void_p, [c_void_p, c_char_p, c_int, c_int]),
    "xkb_keymap_num_layouts": (c_uint32, [c_void_p]),
    "xkb_keymap_unref": (None, [c_void_p]),
    "xkb_state_new": (c_void_p, [c_void_p]),
    "xkb_state_unref": (None, [c_void_p]),
    "xkb_state_update_key": (c_int, [c_void_p, c_uint32, c_int]),
    "xkb_state_update_mask": (c_int, [c_void_p, *[c_uint32] * 6]),
    "xkb_state_serialize_mods": (c_uint32, [c_void_p, c_int]),
    "xkb_state_key_get_one_sym": (c_uint32, [c_void_p, c_uint32]),
    "xkb_keysym_to_utf32": (c_uint32, [c_uint32]),
}
_NO_DEFAULT_INCLUDES = 1
_TEXT_FORMAT = 1
_EFFECTIVE = 1 << 3
_LEVEL_THREE = 0xFE03
_KEYCODES = range(9, 256)
_MEDIA_KEYCODES = range(136, 256)
"""Some write a bracket or a currency sign, but no application expects that of them."""
_FUNCTION_KEYSYMS = range(0xFE00, 0x10000)
_NAMES = {keysym: [name for name in KEYSYMS if KEYSYMS[name] == keysym] for keysym in KEYSYMS.values()}
_RIGHT_HAND = {0xFFE2: "shift", 0xFFE4: "ctrl", 0xFFEA: "alt", 0xFFEC: "win"}


class Key(NamedTuple):
    code: int
    helpers: tuple[int, ...] = ()
    """The keys that choose its level."""
    locks: int = 0
    """Num Lock, for the keypad's digits."""


@functools.cache
def library() -> ctypes.CDLL:
    loaded = _load("libxkbcommon")
    for name, (result, arguments) in _SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


@functools.cache
def x11_reader() -> Callable[[int, int, int, int], int | None]:
    function = _load("libxkbcommon-x11").xkb_x11_keymap_new_from_device
    function.restype, function.argtypes = c_void_p, [c_void_p, c_void_p, c_int, c_int]
    return function


def _load(name: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(f"{name}.so.0")
    except OSError:
        raise Unsupported(f"Keys need {name}. Run `sudo apt install libxkbcommon-x11-0`.") from None


class Keymap:
    @classmethod
    def from_text(cls, text: bytes) -> Keymap:
        return cls(lambda context: library().xkb_keymap_new_from_string(context, text, _TEXT_FORMAT, 0))

    @classmethod
    def from_x11(cls, connection: int, device: int) -> Keymap:
        return cls(lambda context: x11_reader()(context, connection, device, 0))

    def __init__(self, compile_in: Callable[[int], int | None]) -> None:
        xkb = library()
        context = xkb.xkb_context_new(_NO_DEFAULT_INCLUDES)
        keymap = compile_in(context)
        xkb.xkb_context_unref(context)
        if not keymap:
            raise Failed("The keyboard layout can't be read. Choose it again in the desktop's settings.")
        self.modifiers: dict[int, str] = {}
        """By keycode, on both sides of the keyboard."""
        self.groups = [
            self._read(keymap, group) for group in range(max(xkb.xkb_keymap_num_layouts(keymap), 1))
        ]
        """For each layout, the key behind each character and key name."""
        xkb.xkb_keymap_unref(keymap)

    def layout(self, group: int) -> dict[str, Key]:
        return self.groups[group % len(self.groups)]

    def find(self, name: str, active: int) -> tuple[Key, int] | None:
        """The key, and the layout that has it: the active one if it can be."""
        groups = (active, *range(len(self.groups)))
        return next(((key, group) for group in groups if (key := self.layout(group).get(name))), None)

    def _read(self, keymap: int, group: int) -> dict[str, Key]:
        plain = dict(_keysyms(keymap, group, 0))
        self.modifiers |= {code: name for code, keysym in plain.items() if (name := _modifier(keysym))}
        first = {keysym: code for code, keysym in reversed(plain.items())}
        shift, third, number = (
            first.get(sym, 0) for sym in (KEYSYMS["shift"], _LEVEL_THREE, KEYSYMS["numlock"])
        )
        levels = [helpers for helpers in ((), (shift,), (third,), (third, shift)) if all(helpers)]
        tries = [(helpers, _mask(keymap, group, helpers), 0) for helpers in levels]
        num_lock = _mask(keymap, group, (number,))
        tries.insert(1, ((), num_lock, num_lock))
        keys: dict[str, Key] = {}
        for helpers, mask, locks in tries:
            for code, keysym in _keysyms(keymap, group, mask):
                # With Shift, the keypad's digits would arrive as a chord.
                names = [] if helpers else _NAMES.get(keysym, [])
                if keysym not in _FUNCTION_KEYSYMS and code not in _MEDIA_KEYCODES and not locks:
                    names = [*names, chr(library().xkb_keysym_to_utf32(keysym))]
                for name in names:
                    keys.setdefault(name, Key(code, helpers, locks))
        for code, keysym in plain.items():
            if keysym in _RIGHT_HAND:
                keys.setdefault(_RIGHT_HAND[keysym], Key(code))
        keys.pop("\0", None)
        return keys


def character_at(text: bytes, code: int, mask: int, group: int) -> str:
    """What the key writes under those modifiers, in the keymap with that text. Empty if nothing."""
    xkb = library()
    context = xkb.xkb_context_new(_NO_DEFAULT_INCLUDES)
    keymap = xkb.xkb_keymap_new_from_string(context, text, _TEXT_FORMAT, 0)
    keysym = dict(_keysyms(keymap, group, mask)).get(code, 0) if keymap else 0
    xkb.xkb_keymap_unref(keymap)
    xkb.xkb_context_unref(context)
    return character if (character := chr(xkb.xkb_keysym_to_utf32(keysym))).isprintable() else ""


def _modifier(keysym: int) -> str | None:
    return _RIGHT_HAND.get(keysym) or _RIGHT_HAND.get(keysym + 1)


def _keysyms(keymap: int, group: int, mask: int) -> Iterator[tuple[int, int]]:
    xkb = library()
    state = xkb.xkb_state_new(keymap)
    xkb.xkb_state_update_mask(state, mask, 0, 0, 0, 0, group)
    yield from (
        (code, keysym) for code in _KEYCODES if (keysym := xkb.xkb_state_key_get_one_sym(state, code))
    )
    xkb.xkb_state_unref(state)


def _mask(keymap: int, group: int, codes: tuple[int, ...]) -> int:
    """The modifiers that are on while these keys are down."""
    xkb = library()
    state = xkb.xkb_state_new(keymap)
    xkb.xkb_state_update_mask(state, 0, 0, 0, 0, 0, group)
    for code in codes:
        xkb.xkb_state_update_key(state, code, 1)
    mask: int = xkb.xkb_state_serialize_mods(state, _EFFECTIVE)
    xkb.xkb_state_unref(state)
    return mask & 0xFF
