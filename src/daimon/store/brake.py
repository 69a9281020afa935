"""The stop switch that every server of one user obeys: a file that exists or does not."""

import contextlib
import os
from pathlib import Path

from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import DaimonError
from daimon.store import files


class Brake:
    def __init__(self, root: Path) -> None:
        self._on = root / "stopped"
        self._spare = root / ".brake"
        self._stuck = False
        self._keep_spare()

    def stopped(self) -> bool:
        try:
            os.lstat(self._on)
        except (FileNotFoundError, NotADirectoryError):
            return self._stuck
        except OSError:
            swallowed()
            return True  # There is no telling.
        return True

    def stop(self) -> None:
        try:
            try:
                os.close(files.open_private(self._on, os.O_RDONLY))
            except OSError:
                swallowed()
                os.replace(self._spare, self._on)
        except OSError as error:
            self._stuck = True  # When the hotkey was pressed, at least this server stops.
            raise DaimonError(
                f"Cannot write {self._on}, so other servers are NOT stopped. Quit the MCP client instead."
            ) from error

    def resume(self) -> None:
        with files.explained("remove", self._on), contextlib.suppress(FileNotFoundError):
            os.replace(self._on, self._spare)
        self._stuck = False

    def _keep_spare(self) -> None:
        """A disk too full for a new file can still rename an old one."""
        with ignoring(OSError):
            os.close(files.open_private(self._spare, os.O_RDONLY))
