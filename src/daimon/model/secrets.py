"""The kinds of secret that are withheld with no rule, and what stands in their place.

Inside Daimon each character of a secret is replaced by one blank, so that offsets and carets stay true.
On the way out, a run of blanks becomes a marker.
"""

import re
from enum import StrEnum, auto
from typing import NamedTuple


class Secret(StrEnum):
    """Each value is the kind's name in the settings."""

    PASSWORDS = auto()
    CARDS = auto()
    PRIVATE_KEYS = auto()
    TOKENS = auto()
    SECRET_FILES = auto()


class Span(NamedTuple):
    start: int
    end: int
    kind: Secret


# Unicode keeps these noncharacters for a program's own use.
BLANKS = {kind: chr(0xFDD0 + number) for number, kind in enumerate(Secret)}
_WORDS = ("password", "card details", "private key", "token", "file of secrets")
_MARKERS = {blank: f"[{word} withheld]" for blank, word in zip(BLANKS.values(), _WORDS, strict=True)}
_RUN = re.compile(f"([{''.join(_MARKERS)}])\\1*")


def blanked(text: str, spans: list[Span]) -> str:
    """`spans` are in order, and do not overlap."""
    parts, done = [], 0
    for start, end, kind in spans:
        parts += [text[done:start], BLANKS[kind] * (end - start)]
        done = end
    return "".join(parts) + text[done:] if parts else text


def blanks_in(text: str) -> list[tuple[int, int]]:
    return [] if text.isascii() else [run.span() for run in _RUN.finditer(text)]


def marked(text: str) -> str:
    return text if text.isascii() else _RUN.sub(lambda run: _MARKERS[run[1]], text)
