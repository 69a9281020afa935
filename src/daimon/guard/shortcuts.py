"""What a chord means on each platform, whatever has the focus."""

import re
from collections.abc import Iterable

from daimon.guard.effects import Activate, Effects, Shortcut, Sort
from daimon.model.keys import Chord, parse_chord
from daimon.policy.chords import SAME_KEYS
from daimon.ports import Platform

_PC = {
    "ctrl+alt+delete": "sign out",
    "ctrl+alt+backspace": "end the session",
    "ctrl+alt+end": "shut down",
    "ctrl+shift+delete": "erase browsing data",
    "alt+f4": "quit",
    "ctrl+q": "quit",
    "ctrl+shift+q": "quit",
    "win+l": "lock the screen",
}
_DANGEROUS: dict[Platform, dict[str, str]] = {
    "windows": _PC,
    "linux": _PC
    | {"win+shift+e": "sign out", "win+shift+q": "quit", "ctrl+alt+escape": "kill a window"}
    | {f"ctrl+alt+f{number}": "leave the desktop" for number in range(1, 13)},
    "macos": {
        "cmd+shift+delete": "empty the trash",
        "cmd+alt+shift+delete": "empty the trash",
        "cmd+alt+delete": "delete",
        "cmd+alt+escape": "force an application to quit",
        "cmd+q": "quit",
        "cmd+shift+q": "sign out",
        "cmd+alt+shift+q": "sign out",
        "cmd+ctrl+q": "lock the screen",
    },
}
_MEANINGS = {
    platform: {parse_chord(text): meaning for text, meaning in chords.items()}
    for platform, chords in _DANGEROUS.items()
}
_MOVES = "left right up down home end pageup pagedown tab escape space"
_DIGITS = "0 1 2 3 4 5 6 7 8 9"
_CONVENTIONAL = {
    frozenset(held.split()): frozenset(keys.split())
    for held, keys in {
        "": "f1 f2 f3 f4 f6 f7 f10 f11 f12",
        "shift": "f3 f6 f10",
        "ctrl": f"{_MOVES} a b c e f g h i j k l n o p r s t u v w x y z , . / + - = {_DIGITS} f4 f6",
        "ctrl shift": f"{_MOVES} a b c e f g i j k l m n o p r s t v z + -",
        "alt": f"{_MOVES} {_DIGITS} f2",
        "alt shift": _MOVES,
        "ctrl alt": _MOVES,
    }.items()
}
"""They open, find, move, format or edit in nearly every application. Cmd counts as Ctrl."""
# OCR misreads the last letter of Ctrl.
_WRITTEN = re.compile(
    r"(?:\b(?:ctr[li1|]|control|strg|cmd)[\s+-]+|[⌘⌃^][\s+]*)(?P<shift>(?:shift|umschalt|maj|⇧)[\s+-]*)?"
    r"(?P<key>[\w,./])(?!\w)",
    re.IGNORECASE,
)


def meaning(chord: Chord, platform: Platform) -> Effects:
    sends = chord.key == "return" and chord.modifiers & {"ctrl", "cmd"}
    if found := "send" if sends else _MEANINGS[platform].get(chord):
        yield Shortcut(str(chord), found)


def among_files(chord: Chord, platform: Platform) -> Chord:
    """In Explorer, Ctrl+D is Delete."""
    deletes = platform == "windows" and chord.key == "d" and chord.modifiers - {"shift"} == {"ctrl"}
    return Chord("delete", chord.modifiers - {"ctrl"}) if deletes else chord


def is_unusual(chord: Chord) -> bool:
    """A shortcut that each application gives a meaning of its own. Those with Win are the desktop's."""
    held = frozenset("ctrl" if name == "cmd" else name for name in chord.modifiers)
    is_function = chord.key[0] == "f" and chord.key[1:].isdigit()
    is_shortcut = is_function or bool(held & {"ctrl"})
    return is_shortcut and "win" not in held and chord.key not in _CONVENTIONAL.get(held, ())


def is_written_in(text: str, chord: Chord) -> bool:
    return any(_is_written(found, chord) for found in _WRITTEN.finditer(text))


def advertised(chord: Chord, texts: Iterable[str]) -> Effects:
    """What the words on either side of it say, as in "Delete (Ctrl+K)" or "Press Ctrl+K to send"."""
    for text in texts:
        for found in (each for each in _WRITTEN.finditer(text) if _is_written(each, chord)):
            before, after = (_WRITTEN.sub("|", part) for part in (text[: found.start()], text[found.end() :]))
            after = after.partition("|")[0].strip(" )]:=-–—")
            for label in (before.rpartition("|")[2].strip(" ([:"), after, after.partition(" ")[2]):
                yield Activate(label, Sort.TEXT)


def _is_written(found: re.Match[str], chord: Chord) -> bool:
    return found["key"].lower() == chord.key and bool(found["shift"]) == ("shift" in chord.modifiers)


def is_reload(chord: Chord) -> bool:
    """In a browser or a file manager. An editor runs its file."""
    return chord.key == "f5"


def selects_all(chord: Chord) -> bool:
    if chord.key in ("home", "end"):
        return "shift" in chord.modifiers and len(chord.modifiers) > 1
    return chord.key == "a" and chord.modifiers in ({"ctrl"}, {"cmd"})


def opens_address_bar(chord: Chord) -> bool:
    return chord.key in ("l", "t") and chord.modifiers in ({"ctrl"}, {"cmd"})


def keeps_focus(chord: Chord) -> bool:
    """In text, it moves the caret or edits."""
    if chord.key in ("left", "right", "home", "end", "backspace", "delete"):
        return "alt" not in chord.modifiers
    return chord.key in ("c", "x", "v", "z", "y", "b", "i", "u") and chord.modifiers in ({"ctrl"}, {"cmd"})


def is_cut(chord: Chord) -> bool:
    return chord.key == "x" and chord.modifiers in ({"ctrl"}, {"cmd"})


def is_foreign_shortcut(chord: Chord) -> bool:
    """Toolkits read Ctrl with a Cyrillic or Greek letter as the Latin letter on the same key."""
    return bool(chord.modifiers - {"shift"}) and not chord.key.isascii()


def carries(bound: Chord, chord: Chord) -> bool:
    """Which key gives a digit or a sign, and whether with Shift, depends on the layout."""
    if len(chord.key) == 1 and not chord.key.isalpha():
        return bound.key == chord.key and bound.modifiers - {"shift"} == chord.modifiers - {"shift"}
    if chord.key.isupper():
        return bound == Chord(chord.key.lower(), chord.modifiers | {"shift"})
    return Chord(SAME_KEYS.get(bound.key, bound.key), bound.modifiers) == chord
