"""The virtual keyboard's own layout: a US one, with any other characters in three more groups."""

from collections.abc import Iterable
from typing import NamedTuple

from daimon.backends.linux.keysyms import keysym_of

MASKS = {"shift": 1, "ctrl": 4, "alt": 8, "win": 64}
LOCKS = {"capslock": 2, "numlock": 16}
_REAL = {
    "shift": "Shift",
    "capslock": "Lock",
    "ctrl": "Control",
    "alt": "Mod1",
    "numlock": "Mod2",
    "win": "Mod4",
}

# Codes are evdev's. Chromium and games go by a key's place, so each key has its usual one.
NAMED = {
    "escape": 1,
    "backspace": 14,
    "tab": 15,
    "return": 28,
    "space": 57,
    "menu": 127,
    "ctrl": 29,
    "shift": 42,
    "alt": 56,
    "win": 125,
    "capslock": 58,
    "numlock": 69,
    "scrolllock": 70,
    "home": 102,
    "up": 103,
    "pageup": 104,
    "left": 105,
    "right": 106,
    "end": 107,
    "down": 108,
    "pagedown": 109,
    "insert": 110,
    "delete": 111,
    "printscreen": 99,
    "pause": 119,
    "mute": 113,
    "volumedown": 114,
    "volumeup": 115,
    "nexttrack": 163,
    "playpause": 164,
    "previoustrack": 165,
    "kpenter": 96,
    "kpadd": 78,
    "kpsubtract": 74,
    "kpmultiply": 55,
    "kpdivide": 98,
    "kpdecimal": 83,
    **{f"kp{digit}": code for digit, code in enumerate((82, 79, 80, 81, 75, 76, 77, 71, 72, 73))},
    **{f"f{number}": code for number, code in enumerate((*range(59, 69), 87, 88, *range(183, 195)), 1)},
}
_CODES = (*range(2, 14), *range(16, 28), *range(30, 42), *range(43, 54))
_PLAIN = "1234567890-=qwertyuiop[]asdfghjkl;'`\\zxcvbnm,./"
_SHIFTED = '!@#$%^&*()_+QWERTYUIOP{}ASDFGHJKL:"~|ZXCVBNM<>?'
_GROUPS = 4


class Place(NamedTuple):
    code: int
    shifted: bool = False
    group: int = 0


_PLACES = [
    Place(code, shifted, group) for group in range(_GROUPS) for shifted in (False, True) for code in _CODES
]
_US = dict(zip(_PLAIN + _SHIFTED, _PLACES, strict=False))
_FIXED = {**{name: Place(code) for name, code in NAMED.items()}, **_US}
_FIXED |= {" ": _FIXED["space"], "forwarddelete": _FIXED["delete"]}
ROOM = len(_PLACES) - len(_US)


class Layout:
    def __init__(self) -> None:
        self._extra: dict[str, Place] = {}

    def __getitem__(self, key: str) -> Place:
        return _FIXED.get(key) or self._extra[key]

    def admit(self, keys: Iterable[str]) -> bool:
        """Finds places for at most `ROOM` keys. Whether that changed the layout."""
        wanted = dict.fromkeys(key for key in keys if key not in _FIXED)
        if wanted.keys() <= self._extra.keys():
            return False
        kept = self._extra if len(wanted.keys() | self._extra.keys()) <= ROOM else {}
        self._extra = dict(zip({**kept, **wanted}, _PLACES[len(_US) :], strict=False))
        return True

    def text(self) -> bytes:
        symbols = {place: f"{keysym_of(key):#x}" for key, place in (_US | self._extra).items()}
        groups = range(1 + max(place.group for place in symbols))
        keys = [f"key <K{code}> {{ [{keysym_of(name):#x}] }};" for name, code in NAMED.items()]
        for code in _CODES:
            levels = (
                ", ".join(symbols.get(Place(code, shifted, group), "VoidSymbol") for shifted in (False, True))
                for group in groups
            )
            keys.append(f"key <K{code}> {{ {', '.join(f'[{pair}]' for pair in levels)} }};")
        keys += [f"modifier_map {real} {{ <K{NAMED[name]}> }};" for name, real in _REAL.items()]
        codes = " ".join(f"<K{code}> = {code + 8};" for code in (*NAMED.values(), *_CODES))
        return (
            f"xkb_keymap {{ xkb_keycodes {{ minimum = 8; maximum = 255; {codes} }};"
            'xkb_types { include "complete" }; xkb_compat { include "complete" };'
            f"xkb_symbols {{ {' '.join(keys)} }}; }};\0"
        ).encode()
