"""A menu's shortcut as it is written, which is in the language of the application."""

import re

from daimon.model.diagnostics import swallowed
from daimon.model.errors import InvalidArguments
from daimon.model.keys import Chord, parse_chord

_KEY_WORDS = {
    "strg": "ctrl", "umschalt": "shift", "umsch": "shift", "maj": "shift",
    "mayús": "shift", "maiusc": "shift",
    "entf": "delete", "suppr": "delete", "supr": "delete", "canc": "delete",
    "eingabe": "return", "entrée": "return", "intro": "return", "entrar": "return", "invio": "return",
}  # fmt: skip


def shortcuts_of(text: str) -> tuple[Chord, ...]:
    """The one that `Ctrl+S` or `Strg+Entf` stands for, or none."""
    try:
        return (parse_chord(re.sub(r"\w+", _in_english, text)),) if text else ()
    except InvalidArguments:
        swallowed()
        return ()


def _in_english(word: re.Match[str]) -> str:
    return _KEY_WORDS.get(word[0].lower(), word[0])
