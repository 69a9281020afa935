"""Key bindings, as each toolkit spells them."""

import re
from functools import lru_cache

from daimon.backends.shortcuts import shortcuts_of
from daimon.model.keys import Chord

_MODIFIER = re.compile(r"<(\w+)>")
_SPELLINGS = {"primary": "ctrl", "mod1": "alt", "mod4": "win"}
_KEYS = {"less": "<", "greater": ">", "question": "?", "underscore": "_", "numbersign": "#", "at": "@"}


@lru_cache(maxsize=2048)
def read_binding(binding: str) -> tuple[str, tuple[Chord, ...]]:
    """The mnemonic and the accelerators. ATK gives `mnemonic;path;accelerator`; the others give chords."""
    parts = binding.split(";")
    if len(parts) == 3 and "+" not in binding:
        first, accelerator = _chord(parts[0]), _chord(parts[2])
        return first.key if first and len(first.key) == 1 else "", (accelerator,) if accelerator else ()
    mnemonic, chords = "", []
    for chord in filter(None, map(_chord, parts)):
        if len(chord.key) == 1 and chord.modifiers <= {"alt"}:
            mnemonic = chord.key
        else:
            chords.append(chord)
    return mnemonic, tuple(chords)


def _chord(text: str) -> Chord | None:
    key = _MODIFIER.sub("", text)
    modifiers = [_SPELLINGS.get(name.lower(), name) for name in _MODIFIER.findall(text)]
    return (
        next(iter(shortcuts_of("+".join([*modifiers, _KEYS.get(key, key).lower()]))), None) if key else None
    )
