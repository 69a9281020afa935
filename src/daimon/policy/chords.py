"""Chords under one name, on each platform."""

from daimon.model.errors import InvalidArguments
from daimon.model.keys import Chord
from daimon.ports import Platform

_FOREIGN: dict[Platform, set[str]] = {"linux": {"cmd", "fn"}, "windows": {"cmd", "fn"}, "macos": {"win"}}
SAME_KEYS = {"kpenter": "return", "forwarddelete": "delete"}
_OFTEN_TAKEN = frozenset("beghijkmpru,./")
_NAVIGATION = frozenset({"left", "right", "up", "down", "home", "end", "pageup", "pagedown", "tab", "escape"})


def require_native(modifiers: set[str] | frozenset[str], platform: Platform) -> None:
    if foreign := sorted(_FOREIGN[platform] & modifiers):
        usual = "cmd, shift, opt and ctrl" if platform == "macos" else "ctrl, shift, alt and win"
        raise InvalidArguments(f"There is no {foreign[0]} key on {platform}. Its modifiers are {usual}.")


def shortcut(key: str, platform: Platform) -> Chord:
    return Chord(key, frozenset({"cmd" if platform == "macos" else "ctrl"}))


def normalise(chord: Chord, platform: Platform) -> Chord:
    """Keys that do the same thing get one name. Only for judging: the chord is sent as given."""
    same = dict(SAME_KEYS)
    if platform == "macos":
        same["backspace"] = "delete"
    elif {"ctrl", "alt"} <= chord.modifiers or chord.modifiers == {"shift"}:
        same["kpdecimal"] = "delete"
    return Chord(same.get(chord.key, chord.key), chord.modifiers - {"fn"})


def only_moves(chord: Chord) -> bool:
    return chord.key in _NAVIGATION and chord.modifiers <= {"shift"}


def is_often_taken(chord: Chord) -> bool:
    """Conventional, but seldom needed, so a page or a small program may give it another meaning."""
    return bool(chord.modifiers & {"ctrl", "cmd"}) and chord.key in _OFTEN_TAKEN


def is_copy(chord: Chord) -> bool:
    """Or a cut."""
    held = chord.modifiers
    by_letter = chord.key in ("c", "x", "insert") and bool(held & {"ctrl", "cmd"})
    return by_letter or (chord.key == "delete" and "shift" in held)


def is_paste(chord: Chord) -> bool:
    held = chord.modifiers
    return (chord.key == "v" and bool(held & {"ctrl", "cmd"})) or (chord.key == "insert" and "shift" in held)
