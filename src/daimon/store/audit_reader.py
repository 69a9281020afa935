"""Reads and verifies the audit log while servers go on writing it."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from daimon.model.errors import DaimonError
from daimon.store import files, paths
from daimon.store.audit_format import (
    CURRENT,
    HEAD,
    VERSION,
    Head,
    intact_hash,
    parse_record,
    read_head,
    rotated_files,
)

_BLOCK = 1 << 16
_OPENING = b'{"v":%d,"seq":%%d,"time"' % VERSION
_LINK = b',"prev":"%s","hash":"%s"}\n'


class Verified(NamedTuple):
    first: int
    last: int
    torn: int
    """How many records were cut short by a crash or a full disk. Those never acted."""


class _Part(NamedTuple):
    path: Path
    file: BinaryIO
    size: int


@contextlib.contextmanager
def _snapshot(root: Path) -> Iterator[tuple[Head | None, list[_Part]]]:
    """The head and the files, oldest first, as they were at one moment."""
    folder = root / paths.LOGS
    head, parts = None, []
    with contextlib.ExitStack() as opened:
        with files.explained("read", folder), contextlib.ExitStack() as lock:
            if files.status(folder / HEAD):
                head = read_head(lock.enter_context(files.locked(folder / HEAD, os.O_RDONLY)))
            rotated = rotated_files(folder) if folder.exists() else []
            for path in (*(path for _, path in rotated), folder / CURRENT):
                if (found := files.status(path)) and found.st_size:
                    parts.append(_Part(path, opened.enter_context(path.open("rb")), found.st_size))
        yield head, parts


def recent(root: Path, count: int | None = None, after: int = 0) -> list[dict[str, Any]]:
    """The last `count` records, oldest first, going no further back than record `after`."""
    records: list[dict[str, Any]] = []
    with _snapshot(root) as (_, parts):
        for line in (line for part in reversed(parts) for line in _backwards(part)):
            record = parse_record(line)
            if record is None or type(record.get("seq")) is not int:
                continue
            if record["seq"] < after and not records:
                after = 0  # The log was started afresh.
            if record["seq"] <= after or len(records) == count:
                break
            records.append(record)
    return records[::-1]


def _backwards(part: _Part) -> Iterator[bytes]:
    end, rest = part.size, b""
    while end:
        start = max(end - max(_BLOCK, len(rest)), 0)
        part.file.seek(start)
        rest, *lines = (part.file.read(end - start) + rest).split(b"\n")
        yield from reversed(lines)
        end = start
    yield rest


def verify(root: Path) -> Verified:
    """Raises an error that names the first broken record."""
    with _snapshot(root) as (head, parts):
        chain = _Chain(head or Head())
        for part in parts:
            chain.follow(part)
    if head is None and parts:
        raise DaimonError(
            f"The audit log is broken after record {chain.seq}: {root / paths.LOGS / HEAD} is missing or "
            "damaged, so later records may have been cut off."
        )
    if head and chain.seq < head.seq:
        raise DaimonError(
            f"The audit log is broken at record {chain.seq + 1}: the log should reach record {head.seq}, "
            "but its end was cut off or changed."
        )
    return Verified(chain.first, chain.seq, chain.torn + bool(chain.loose_bytes))


class _Chain:
    def __init__(self, head: Head) -> None:
        self._head = head
        self._hash = Head().hash.encode()
        self._loose_at = ""
        self.first = head.first
        self.seq = head.first - 1
        self.loose_bytes = 0
        self.torn = 0

    def follow(self, part: _Part) -> None:
        left = part.size
        for number, whole in enumerate(part.file, 1):
            line = (
                whole
                if len(whole) <= left and whole.endswith(b"\n")
                else whole[:left].removesuffix(b"\n") + b"\n"
            )
            digest = intact_hash(line)
            # Nearly every line is settled here, without the cost of parsing it.
            if (
                digest
                and not self.loose_bytes
                and self.seq + 1 != self._head.seq
                and line.startswith(_OPENING % (self.seq + 1))
                and line.endswith(_LINK % (self._hash, digest))
            ):
                self.seq, self._hash = self.seq + 1, digest
            else:
                self._examine(line, digest, f"{part.path}, line {number}")
            left -= len(whole)
            if left <= 0:
                return

    def _examine(self, line: bytes, digest: bytes | None, where: str) -> None:
        record = parse_record(line)
        if record is None:
            self._loose_at = self._loose_at if self.loose_bytes else where
            self.loose_bytes += len(line)
            return
        seq = record.get("seq")
        if record.get("torn", 0) != self.loose_bytes and digest:
            raise self._broken(
                self._loose_at if self.loose_bytes else where, "a line was damaged, added or removed"
            )
        if digest is None or type(seq) is not int:
            raise self._broken(where, "it was changed")
        if record.get("v") != VERSION:
            raise DaimonError(f"Record {seq} ({where}) comes from a newer Daimon. Upgrade to verify it.")
        if self.seq < self.first and 1 <= seq <= self.first and self.first > 1:
            # The record before the oldest one kept has expired, so that link can't be checked.
            self.first, self.seq, self._hash = seq, seq - 1, str(record.get("prev")).encode()
        if seq != self.seq + 1:
            raise self._broken(where, f"it is missing or out of order; record {seq} stands in its place")
        if record.get("head_lost"):
            raise self._broken(
                where, "the head file had been lost, so records before it may have been cut off"
            )
        if record.get("prev") != self._hash.decode():
            raise self._broken(
                where, "it does not follow from the record before it; one of them was rewritten"
            )
        if seq == self._head.seq and digest.decode() != self._head.hash:
            raise self._broken(where, "it does not match the head file")
        self.torn += bool(self.loose_bytes)
        self.seq, self._hash, self.loose_bytes = seq, digest, 0

    def _broken(self, where: str, why: str) -> DaimonError:
        return DaimonError(f"The audit log is broken at record {self.seq + 1} ({where}): {why}.")
