"""Which key writes what, from the server's own keymap as libxkbcommon reads it."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Iterator
from ctypes import c_int, c_uint32, c_void_p
from typing import NamedTuple

from daimon.backends.linux.keysyms import KEYSYMS
from daimon.backends.linux.x11.connection import Link
from daimon.model.errors import Failed, Unsupported

_SIGNATURES = {
    "xkb_context_new": (c_void_p, [c_int]),
    "xkb_context_unref": (None, [c_void_p]),
    "xkb_x11_keymap_new_from_device": (c_void_p, [c_void_p, c_void_p, c_int, c_int]),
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
    try:
        loaded = ctypes.CDLL("libxkbcommon-x11.so.0")
    except OSError:
        raise Unsupported("Keys need libxkbcommon-x11. Run `sudo apt install libxkbcommon-x11-0`.") from None
    for name, (result, arguments) in _SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    return loaded


class Keymap:
    def __init__(self, link: Link, device: int) -> None:
        xkb = library()
        context = xkb.xkb_context_new(_NO_DEFAULT_INCLUDES)
        keymap = xkb.xkb_x11_keymap_new_from_device(context, link.address, device, 0)
        xkb.xkb_context_unref(context)
        if not keymap:
            link.x.invalid()
            raise Failed("The keyboard layout can't be read. Set it again, as with `setxkbmap us`.")
        self.modifiers: dict[int, str] = {}
        """By keycode, on both sides of the keyboard."""
        self.groups = [
            self._read(keymap, group) for group in range(max(xkb.xkb_keymap_num_layouts(keymap), 1))
        ]
        """For each layout, the key behind each character and key name."""
        xkb.xkb_keymap_unref(keymap)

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
