"""A file that is consulted on every call, at the price of one `stat` while it rests."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from daimon.store import files

T = TypeVar("T")

# The coarsest file systems stamp in steps of 2 s, so a younger file can change under the same stamp.
_SETTLE_SECONDS = 3
# A tool can put the old stamp back, which Windows does not reveal.
_TRUST_SECONDS = 1


class Malformed(Exception):
    """Says what is wrong with a file without quoting it."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem)
        self.line = line

    def within(self, path: Path) -> str:
        return f"{path}, line {self.line}: {self}" if self.line else f"{path}: {self}"


class Watched(Generic[T]):
    """`value` is the last valid content; `problem` says why the present one is not. Not thread-safe."""

    def __init__(self, path: Path, parse: Callable[[bytes], T]) -> None:
        self._path = path
        self._parse = parse
        self._content: bytes | None = b""
        self._stamp: tuple[int, ...] = ()
        self._trusted_until = 0.0
        self.value = parse(b"")
        self.problem = ""

    def refresh(self) -> bool:
        """True when `value` was read anew."""
        try:
            content = self._read()
        except OSError as error:
            self._content, self._stamp = None, ()
            self.problem = f"{self._path} cannot be read: {files.cause(error)}."
            return False
        if content is None or content == self._content:
            return False
        self._content = content
        try:
            self.value, self.problem = self._parse(content), ""
        except Malformed as error:
            self.problem = error.within(self._path)
        return not self.problem

    def _read(self) -> bytes | None:
        """None when the stamp vouches for the last reading."""
        found = files.status(self._path)
        if found is None:
            self._stamp = ()
            return b""
        stamp = (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)
        if stamp == self._stamp and time.monotonic() < self._trusted_until:
            return None
        settled = time.time() - max(found.st_mtime, found.st_ctime) > _SETTLE_SECONDS
        self._stamp = stamp if settled else ()
        self._trusted_until = time.monotonic() + _TRUST_SECONDS
        return files.read(self._path)
