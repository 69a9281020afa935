"""What a chord means on each platform, whatever has focus."""

from daimon.model.errors import InvalidArguments
from daimon.model.keys import Chord, parse_chord
from daimon.policy.verdict import HARMLESS, Verdict, irreversible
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
_FOREIGN: dict[Platform, set[str]] = {"linux": {"cmd", "fn"}, "windows": {"cmd", "fn"}, "macos": {"win"}}
_SAME = {"kpenter": "return", "forwarddelete": "delete"}
_NAVIGATION = frozenset({"left", "right", "up", "down", "home", "end", "pageup", "pagedown", "tab", "escape"})


def require_native(modifiers: set[str] | frozenset[str], platform: Platform) -> None:
    if foreign := sorted(_FOREIGN[platform] & modifiers):
        usual = "cmd, shift, opt and ctrl" if platform == "macos" else "ctrl, shift, alt and win"
        raise InvalidArguments(f"There is no {foreign[0]} key on {platform}. Its modifiers are {usual}.")


def shortcut(key: str, platform: Platform) -> Chord:
    return Chord(key, frozenset({"cmd" if platform == "macos" else "ctrl"}))


def normalise(chord: Chord, platform: Platform) -> Chord:
    """Keys that do the same thing get one name. Only for judging: the chord is sent as given."""
    same = dict(_SAME)
    if platform == "macos":
        same["backspace"] = "delete"
    elif {"ctrl", "alt"} <= chord.modifiers or chord.modifiers == {"shift"}:
        same["kpdecimal"] = "delete"
    return Chord(same.get(chord.key, chord.key), chord.modifiers - {"fn"})


def judge_chord(chord: Chord, platform: Platform) -> Verdict:
    sends = chord.key == "return" and chord.modifiers & {"ctrl", "cmd"}
    if meaning := "send" if sends else _MEANINGS[platform].get(chord):
        return irreversible(f"{chord} means {meaning}")
    return HARMLESS


def only_moves(chord: Chord) -> bool:
    return chord.key in _NAVIGATION and chord.modifiers <= {"shift"}


def is_paste(chord: Chord) -> bool:
    held = chord.modifiers
    return (chord.key == "v" and bool(held & {"ctrl", "cmd"})) or (chord.key == "insert" and "shift" in held)


def is_foreign_shortcut(chord: Chord) -> bool:
    """Toolkits read Ctrl with a Cyrillic or Greek letter as the Latin letter on the same key."""
    return bool(chord.modifiers - {"shift"}) and not chord.key.isascii()


def carries(bound: Chord, chord: Chord) -> bool:
    """Which key gives a digit or a sign, and whether with Shift, depends on the layout."""
    if len(chord.key) == 1 and not chord.key.isalpha():
        return bound.key == chord.key and bound.modifiers - {"shift"} == chord.modifiers - {"shift"}
    if chord.key.isupper():
        return bound == Chord(chord.key.lower(), chord.modifiers | {"shift"})
    return Chord(_SAME.get(bound.key, bound.key), bound.modifiers) == chord
