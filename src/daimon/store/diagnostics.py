"""The file of the diagnostic log."""

import logging
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from daimon.model.diagnostics import log
from daimon.store.files import open_private
from daimon.store.paths import DIAGNOSTICS

MOST_BYTES = 1 << 20


class _LogFile(RotatingFileHandler):
    """Opened at the first line. One older file is kept."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, maxBytes=MOST_BYTES, backupCount=1, delay=True)
        self.setFormatter(logging.Formatter("%(asctime)s %(process)d %(message)s"))
        self._written: set[str] = set()
        self._second = 0

    def filter(self, record: logging.LogRecord) -> bool:
        """A wait meets the same error at each look, so a line is written once a second at most."""
        if self._second != int(record.created):
            self._second, self._written = int(record.created), set()
        line = record.getMessage()
        fresh = line not in self._written
        self._written.add(line)
        return fresh or log.isEnabledFor(logging.DEBUG)

    def handleError(self, record: logging.LogRecord) -> None:
        """A full or read-only disk costs the line, and nothing else."""

    def _open(self) -> TextIOWrapper:
        return open(
            self.baseFilename,
            "a",
            encoding="utf-8",
            opener=lambda name, flags: open_private(Path(name), flags),
        )


def keep_log(root: Path, *, verbose: bool) -> None:
    log.addHandler(_LogFile(root / DIAGNOSTICS))
    log.setLevel(logging.DEBUG if verbose else logging.INFO)
    log.propagate = False
