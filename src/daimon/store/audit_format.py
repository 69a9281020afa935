"""The audit log on disk: its lines, its head file and the names of its parts."""

from __future__ import annotations

import errno
import hashlib
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from daimon.model.diagnostics import swallowed

VERSION = 1
CURRENT = "audit.jsonl"
HEAD = "audit.head"
# One size for ever, so that a single write in place replaces it, even on a full disk.
_HEAD_BYTES = 256
_ROTATED = re.compile(r"audit\.(\d{12})\.jsonl")
_SEAL = b',"hash":"%s"}\n'
_SEAL_BYTES = len(_SEAL % bytes(64))
_encode = json.JSONEncoder(separators=(",", ":"), default=str).encode


class Head(NamedTuple):
    seq: int = 0
    hash: str = "0" * 64
    size: int = 0
    """Where that record ends in the current file."""
    first: int = 1
    """The oldest record that is still kept."""


def read_head(descriptor: int) -> Head | None:
    """None when it is empty or damaged."""
    try:
        stored = json.loads(os.read(descriptor, _HEAD_BYTES).decode())
        if stored["version"] > VERSION:
            raise OSError(errno.EINVAL, "A newer Daimon wrote it; upgrade this one")
        head = Head(stored["seq"], stored["hash"], stored["size"], stored["first"])
    except (ValueError, KeyError, TypeError):
        swallowed()
        return None
    return head if tuple(map(type, head)) == (int, str, int, int) and head.size >= 0 else None


def write_head(descriptor: int, head: Head) -> None:
    os.lseek(descriptor, 0, os.SEEK_SET)
    write_whole(
        descriptor, _encode({"version": VERSION, **head._asdict()}).encode().ljust(_HEAD_BYTES - 1) + b"\n"
    )


def write_whole(descriptor: int, content: bytes) -> None:
    while content:
        content = content[os.write(descriptor, content) :]


def seal(fields: Mapping[str, object]) -> tuple[bytes, str]:
    """The line, and its hash, which covers every byte before the `hash` field."""
    body = _encode(fields).encode()[:-1]
    digest = hashlib.sha256(body).hexdigest()
    return body + _SEAL % digest.encode(), digest


def intact_hash(line: bytes) -> bytes | None:
    """The line's hash, if it ends in the right one."""
    digest = hashlib.sha256(line[:-_SEAL_BYTES]).hexdigest().encode()
    return digest if line.endswith(_SEAL % digest) else None


def parse_record(line: bytes) -> dict[str, Any] | None:
    """None for a torn line."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        swallowed()
        return None
    return record if isinstance(record, dict) else None


def rotated_name(last_seq: int) -> str:
    return f"audit.{last_seq:012}.jsonl"


def rotated_files(folder: Path) -> list[tuple[int, Path]]:
    """Each with the number of its last record, oldest first."""
    matches = map(_ROTATED.fullmatch, os.listdir(folder))
    return sorted((int(match[1]), folder / match[0]) for match in matches if match)
