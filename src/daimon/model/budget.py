"""Keeps a text reply under its size limit."""

import json
from collections.abc import Iterable
from typing import TypeVar

from daimon.model.secrets import marked

REPLY_BYTES = 10_000
CONTENT_BYTES = REPLY_BYTES - 1_200
"""What is left beside the other fields of a reply."""

Item = TypeVar("Item")


def to_json(value: object) -> str:
    text = marked(json.dumps(value, ensure_ascii=False, separators=(",", ":")))
    # A title may hold half a UTF-16 pair, which no transport can carry.
    return text.encode(errors="replace").decode()


def weight(value: object) -> int:
    return len(to_json(value).encode())


def fitting(items: Iterable[Item], room: int = CONTENT_BYTES) -> tuple[list[Item], bool]:
    """The leading items that fit, and whether any were left out."""
    kept: list[Item] = []
    for item in items:
        room -= weight(item) + 1
        if room < 0:
            return kept, True
        kept.append(item)
    return kept, False


def clipped(text: str, room: int = CONTENT_BYTES) -> str:
    text = text[:room]
    while (size := weight(text)) > room:
        text = text[: len(text) * room // size]
    return text
