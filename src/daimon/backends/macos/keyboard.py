"""Which key, and which flags, a name or a character stands for."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import Quartz

from daimon.model.errors import InvalidArguments, Unsupported


class Key(NamedTuple):
    code: int
    flags: int = 0
    """What a keyboard sets beside the modifiers that are held."""
    text: str = ""
    """Written in place of the key's own character."""
    media: bool = False
    levels: tuple[str, ...] = ()
    """The modifiers under which it writes the character."""


_FUNCTION, _KEYPAD = Quartz.kCGEventFlagMaskSecondaryFn, Quartz.kCGEventFlagMaskNumericPad
# The low bits tell the left key from the right, and some toolkits look only there.
MODIFIER_KEYS = {
    "ctrl": Key(59, Quartz.kCGEventFlagMaskControl | 0x01),
    "alt": Key(58, Quartz.kCGEventFlagMaskAlternate | 0x20),
    "shift": Key(56, Quartz.kCGEventFlagMaskShift | 0x02),
    "cmd": Key(55, Quartz.kCGEventFlagMaskCommand | 0x08),
    "fn": Key(63, _FUNCTION),
}
_F_KEYS = (122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111, 105, 107, 113, 106, 64, 79, 80, 90)
_PLAIN = {"return": 36, "tab": 48, "space": 49, "backspace": 51, "delete": 51, "escape": 53, "menu": 110}
_FUNCTIONS = {
    **{f"f{number}": code for number, code in enumerate(_F_KEYS, 1)},
    "forwarddelete": 117,
    "home": 115,
    "end": 119,
    "pageup": 116,
    "pagedown": 121,
    # As macOS reads these keys of a PC's keyboard.
    "insert": 114,
    "numlock": 71,
    "printscreen": 105,
    "scrolllock": 107,
    "pause": 113,
}
_ARROWS = {"left": 123, "right": 124, "down": 125, "up": 126}
_KEYPAD_KEYS = {
    **{f"kp{digit}": code for digit, code in enumerate((82, 83, 84, 85, 86, 87, 88, 89, 91, 92))},
    "kpenter": 76,
    "kpadd": 69,
    "kpsubtract": 78,
    "kpmultiply": 67,
    "kpdivide": 75,
    "kpdecimal": 65,
}
_MEDIA = {"volumeup": 0, "volumedown": 1, "mute": 7, "playpause": 16, "nexttrack": 17, "previoustrack": 18}
NAMED = {
    **{name: Key(code) for name, code in _PLAIN.items()},
    **{name: Key(code, _FUNCTION) for name, code in _FUNCTIONS.items()},
    **{name: Key(code, _FUNCTION | _KEYPAD) for name, code in _ARROWS.items()},
    **{name: Key(code, _KEYPAD) for name, code in _KEYPAD_KEYS.items()},
    **{name: Key(code, media=True) for name, code in _MEDIA.items()},
    **MODIFIER_KEYS,
}

Table = Mapping[str, Sequence[Any]]
"""For each character, its key code and its levels."""


@dataclass(frozen=True, slots=True)
class Layout:
    name: str
    composing: bool
    """An input method takes the keys, and writes something else."""
    plain: Table
    command: Table
    """With Command down, many layouts turn into another: Russian into Latin, one Dvorak into QWERTY."""
    latin: Table
    """The Latin layout that was last used."""

    def key_for(self, character: str, held: Collection[str]) -> Key:
        """`held` are the modifiers that are down."""
        shortcut = not {"ctrl", "alt", "cmd", "fn"}.isdisjoint(held)
        tables = [self.command] * ("cmd" in held) + [self.plain] + [self.latin] * shortcut
        for table in tables:
            if character in table:
                code, levels = table[character]
                return Key(code, levels=tuple(levels))
        if held:
            raise Unsupported("The keyboard layout has no key for that character. Use main_type for text.")
        return Key(0, text=character)

    def key_to_type(self, character: str) -> Key:
        """Its own key too, for applications that read only that. Never with Option, a terminal's Meta."""
        code, levels = self.plain.get(character, (0, ()))
        return Key(0, text=character) if "alt" in levels else Key(code, flags_of(levels), character)


def named_key(name: str) -> Key:
    if name == "win":
        raise InvalidArguments("macOS has no win key. Its modifiers are cmd, shift, opt and ctrl.")
    if name not in NAMED:
        raise Unsupported(f"macOS lets no program press {name}. Use another key.")
    return NAMED[name]


def flags_of(names: Iterable[str]) -> int:
    return sum(MODIFIER_KEYS[name].flags for name in set(names) & MODIFIER_KEYS.keys())
