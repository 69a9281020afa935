"""Finds the stored secrets that this server has entered, wherever a page shows them again.

Only a whole secret counts. If a part did, a model could spell the rest out by what is withheld.
"""

import re
from collections.abc import Collection
from functools import lru_cache

from daimon.model.secrets import Secret, Span

_SHORTEST_START = 8


def find(text: str, entered: Collection[str]) -> list[Span]:
    return [Span(*hit.span(), Secret.PASSWORDS) for one in entered for hit in _pattern(one).finditer(text)]


def cut_short(text: str, entered: Collection[str]) -> list[Span]:
    """For a text that a limit has cut, perhaps within a secret."""
    starts = (secret[:length] for secret in entered for length in range(_SHORTEST_START, len(secret)))
    longest = max((len(start) for start in starts if text.endswith(start)), default=0)
    return [Span(len(text) - longest, len(text), Secret.PASSWORDS)] if longest else []


@lru_cache(maxsize=64)
def _pattern(secret: str) -> re.Pattern[str]:
    """As it is, or as a form puts it in an address."""

    def spellings(character: str) -> str:
        if character.isascii() and character.isalnum():
            return character
        escaped = "".join(f"%{byte:02X}" for byte in character.encode())
        return f"(?:(?i:{escaped})|{'[ +]' if character == ' ' else re.escape(character)})"

    return re.compile("".join(map(spellings, secret)))
