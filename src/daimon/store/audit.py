"""Appends to the hash-chained log that all of a user's servers share.

The record is written first and the head after it, under the head's lock. Whatever a kill leaves between the
two is taken up by the next append. The chain always continues from the head, so a loss stays visible.
"""

import os
import tempfile
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import Refused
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
    rotated_name,
    seal,
    write_head,
    write_whole,
)

_OWN_FIELDS = frozenset({"v", "seq", "torn", "head_lost", "time", "prev", "hash"})
_TRIAL_BYTES = 8192


class AuditLog:
    def __init__(self, root: Path, *, file_bytes: int = 16 << 20, kept_files: int = 31) -> None:
        self._folder = root / paths.LOGS
        self._current = self._folder / CURRENT
        self._head = self._folder / HEAD
        self._file_bytes = file_bytes
        self._kept_files = kept_files

    def append(self, record: Mapping[str, object]) -> int:
        """Returns the record's sequence number."""
        if not _OWN_FIELDS.isdisjoint(record):
            raise ValueError(f"The log itself sets {', '.join(sorted(_OWN_FIELDS))}.")
        try:
            with files.locked(self._head) as head_file:
                return self._append(head_file, record)
        except OSError as error:
            raise Refused(
                f"The audit log in {self._folder} cannot be written: {files.cause(error)}. "
                "Nothing acts without a record; ask the person to mend that."
            ) from error

    def problem(self) -> str:
        """Why an append would fail, if it would. It leaves the log as it is."""
        try:
            log = files.status(self._current)
            if log:
                os.close(os.open(self._current, os.O_RDWR))
            if files.status(self._head):
                with files.locked(self._head):
                    pass
            nearest = next(path for path in self._current.parents if os.path.lexists(path))
            with tempfile.TemporaryFile(dir=nearest, buffering=0) as trial:
                # There may be a limit on a file's size.
                trial.seek(log.st_size if log else 0)
                write_whole(trial.fileno(), os.urandom(_TRIAL_BYTES))
        except OSError as error:
            return f"{self._folder} cannot be written: {files.cause(error)}"
        return ""

    def _append(self, head_file: int, record: Mapping[str, object]) -> int:
        found = files.status(self._current)
        size = found.st_size if found else 0
        head = read_head(head_file)
        notes: dict[str, object] = {}
        if head is None or head.size != size:
            head, notes = self._recover(head_file, head, size)
        elif size >= self._file_bytes:
            head = self._rotate(head_file, head)
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        seq = head.seq + 1
        line, digest = seal({"v": VERSION, "seq": seq, **notes, "time": now, **record, "prev": head.hash})
        write_head(head_file, Head(seq, digest, self._write(line), head.first))
        return seq

    def _write(self, content: bytes) -> int:
        """Returns the file's new size."""
        log = files.open_private(self._current, os.O_WRONLY | os.O_APPEND)
        try:
            write_whole(log, content)
            return os.lseek(log, 0, os.SEEK_END)
        finally:
            os.close(log)

    def _recover(self, head_file: int, head: Head | None, size: int) -> tuple[Head, dict[str, object]]:
        """Where the chain goes on from, and what the next record must own up to."""
        if size:
            self._end_line()
        if head is None:
            rotated = rotated_files(self._folder)
            if size or rotated:
                head, _ = self._catch_up(Head(rotated[-1][0] if rotated else 0), trusting=True)
                return head, {"head_lost": True}
            head = Head()
        if size <= head.size:
            # A new log, a rotation cut short, or a cut tail, which the gap in the chain will show.
            head = head._replace(size=size)
            write_head(head_file, head)
            return head, {}
        head, torn = self._catch_up(head, trusting=False)
        return head, {"torn": torn} if torn else {}

    def _end_line(self) -> None:
        with self._current.open("rb") as log:
            log.seek(-1, os.SEEK_END)
            ended = log.read(1) == b"\n"
        if not ended:
            self._write(b"\n")

    def _catch_up(self, head: Head, *, trusting: bool) -> tuple[Head, int]:
        """Takes in the records past the head, and counts the bytes that follow the last of them."""
        torn = 0
        with open(files.open_private(self._current, os.O_RDONLY), "rb") as log:
            log.seek(head.size)
            for line in log:
                record = parse_record(line) if intact_hash(line) else None
                if (
                    record
                    and type(record.get("seq")) is int
                    and (trusting or record.get("prev") == head.hash)
                ):
                    head, torn = head._replace(seq=record["seq"], hash=record["hash"]), 0
                else:
                    torn += len(line)
        return head, torn

    def _rotate(self, head_file: int, head: Head) -> Head:
        try:
            self._current.rename(self._folder / rotated_name(head.seq))
        except PermissionError:
            swallowed()
            return head  # On Windows, a reader has it open. The next append tries again.
        expired = rotated_files(self._folder)[: -self._kept_files]
        head = head._replace(size=0, first=max(head.first, expired[-1][0] + 1) if expired else head.first)
        write_head(head_file, head)
        with ignoring(PermissionError):
            for _, path in expired:
                path.unlink()
        return head
