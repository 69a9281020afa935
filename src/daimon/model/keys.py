"""Key names and chords, under one spelling."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass

from daimon.model.errors import InvalidArguments

MODIFIERS = ("ctrl", "alt", "shift", "win", "cmd", "fn")
"""`win` exists on Linux and Windows; `cmd` and `fn` on macOS."""

NAMED_KEYS = (
    *("return", "tab", "space", "escape", "backspace", "delete", "forwarddelete", "insert"),
    *("left", "right", "up", "down", "home", "end", "pageup", "pagedown"),
    *("capslock", "numlock", "scrolllock", "printscreen", "pause", "menu"),
    *("volumeup", "volumedown", "mute", "playpause", "nexttrack", "previoustrack"),
    *(f"f{number}" for number in range(1, 25)),
    *(f"kp{digit}" for digit in range(10)),
    *("kpenter", "kpadd", "kpsubtract", "kpmultiply", "kpdivide", "kpdecimal"),
)
"""`delete` is the key that bears that name: it erases to the left on macOS, to the right elsewhere."""

_SPELLINGS = {
    "ctrl": "control ctl ctrll ctrlr controll controlr",
    "alt": "opt option altl altr",
    "shift": "shiftl shiftr",
    "win": "super windows meta superl superr",
    "cmd": "command",
    "return": "enter ret cr",
    "space": "spacebar",
    "escape": "esc",
    "backspace": "bksp bs",
    "delete": "del",
    "insert": "ins",
    "left": "arrowleft leftarrow",
    "right": "arrowright rightarrow",
    "up": "arrowup uparrow",
    "down": "arrowdown downarrow",
    "pageup": "pgup prior",
    "pagedown": "pgdn pgdown next",
    "capslock": "caps",
    "printscreen": "print prtsc prtscr",
    "pause": "break",
    "menu": "apps contextmenu",
    "kpenter": "numpadenter",
    "kpadd": "numpadadd",
    "kpsubtract": "numpadsubtract",
    "kpmultiply": "numpadmultiply",
    "kpdivide": "numpaddivide",
    "kpdecimal": "numpaddecimal",
    **{f"kp{digit}": f"numpad{digit}" for digit in range(10)},
    "+": "plus",
    "-": "minus hyphen dash",
    "=": "equal equals",
    ",": "comma",
    ".": "period dot",
    "/": "slash",
    "\\": "backslash",
    ";": "semicolon",
    "'": "quote apostrophe",
    "`": "grave backtick backquote",
    "[": "bracketleft",
    "]": "bracketright",
    "*": "asterisk",
}
_NAMES = {name: name for name in (*MODIFIERS, *NAMED_KEYS)} | {
    spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split()
}
_WHITESPACE = {" ": "space", "\t": "tab", "\n": "return", "\r": "return"}

Stroke = tuple[str, bool]
"""A modifier, a named key or one character; and whether it goes down."""


@dataclass(frozen=True, slots=True)
class Chord:
    key: str
    """A named key, a modifier pressed alone, or one character."""
    modifiers: frozenset[str] = frozenset()

    @property
    def keys(self) -> list[str]:
        """In the order in which they go down."""
        return [*(name for name in MODIFIERS if name in self.modifiers and name != self.key), self.key]

    @property
    def strokes(self) -> list[Stroke]:
        return [*((key, True) for key in self.keys), *((key, False) for key in reversed(self.keys))]

    @property
    def printable(self) -> bool:
        """It would write a character, so it is no more fit for a log than typed text is."""
        writes = len(self.key) == 1 or self.key == "space" or self.key.startswith("kp")
        return writes and self.key != "kpenter" and self.modifiers <= {"shift"}

    def __str__(self) -> str:
        return "+".join(self.keys)


def parse_modifiers(names: Iterable[str]) -> frozenset[str]:
    modifiers = frozenset(_key_name(name) for name in names)
    if not modifiers <= set(MODIFIERS):
        raise InvalidArguments("A modifier is ctrl, shift, alt (opt), win (super) or, on macOS, cmd.")
    return modifiers


def parse_chord(text: str, modifiers: Iterable[str] = ()) -> Chord:
    """Reads `Return`, `ctrl+shift+T`, `Ctrl-S` or `ctrl++`."""
    if len(text) > 1:
        text = text.strip(" ") or " "
    separator = "+" if "+" in text else "-"
    if len(text) <= 1 or _fold(text) in _NAMES:
        held, key = [], text
    elif text.endswith(separator * 2):
        held, key = text[:-2].split(separator), separator
    else:
        *held, key = text.split(separator)
    pressed = parse_modifiers([*held, *modifiers])
    name = _key_name(key)
    # In a shortcut, `S` names the key; alone, it is the capital.
    if pressed and len(name.lower()) == 1:
        name = name.lower()
    return Chord(name, pressed - {name})


def _fold(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")


def _key_name(text: str) -> str:
    if text in _WHITESPACE:
        return _WHITESPACE[text]
    text = text.strip(" ")
    if len(text) == 1 and text.isprintable():
        return text
    if name := _NAMES.get(_fold(text)):
        return name
    nearest = difflib.get_close_matches(_fold(text[:40]), _NAMES, n=1)
    advice = f"Did you mean {_NAMES[nearest[0]]!r}?" if nearest else "For text, use main_type."
    raise InvalidArguments(
        f"Unknown key {text[:40]!r}. Give one character or a name such as return, tab or f5. {advice}"
    )
