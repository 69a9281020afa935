"""Edits TOML, keeping its comments and layout."""

import tomllib
from collections.abc import Sequence
from typing import Any

import tomlkit
from tomlkit.items import InlineTable


def load(text: str) -> Any:
    """Raises ValueError, naming the line."""
    return tomllib.loads(text)


def put(text: str, path: Sequence[str], value: object) -> str:
    """Sets the value at `path`, making the tables on the way."""
    if isinstance(value, dict):
        for key, inner in value.items():
            text = put(text, (*path, key), inner)
        return text
    document = tomlkit.parse(text)
    table: Any = document
    # Among dotted keys, a [header] would capture the lines that follow it.
    dotted = any(key and key.key == path[0] and key.is_dotted() for key, _ in document.body)
    for key in path[:-1]:
        if key not in table:
            inline = dotted or isinstance(table, InlineTable)
            table[key] = tomlkit.inline_table() if inline else tomlkit.table(is_super_table=True)
        table = table[key]
    table[path[-1]] = value
    edited = document.as_string()
    # The library ends its own lines with LF.
    return edited.replace("\r\n", "\n").replace("\n", "\r\n") if "\r\n" in text else edited


def remove(text: str, path: Sequence[str]) -> str:
    document = tomlkit.parse(text)
    table: Any = document
    for key in path[:-1]:
        table = table[key]
    notes = _closing_comments(text, table[path[-1]])
    del table[path[-1]]
    return document.as_string() if not notes else _restored(text, document.as_string(), notes)


def _closing_comments(text: str, table: Any) -> str:
    """The comments after a table's last value. The library files them under it, but they head the next."""
    lines = tomlkit.dumps({"table": table}).splitlines(keepends=True)
    count = next(at for at, line in enumerate(reversed(lines)) if line.strip()[:1] not in ("", "#"))
    notes = "".join(lines[len(lines) - count :]).lstrip()
    return notes if notes in text else ""


def _restored(original: str, edited: str, notes: str) -> str:
    """Puts `notes` back in front of the table that followed them."""
    following = original.rpartition(notes)[2].partition("\n")[0]
    at = ("\n" + edited).find("\n" + following) if following else -1
    return edited + notes if at < 0 else edited[:at] + notes + edited[at:]
