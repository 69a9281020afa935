"""A child process that lets go of keys and buttons if the server is killed, and so runs no code."""

import importlib
import json
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping
from typing import Any

from daimon.model.diagnostics import ignoring


class Guardian:
    """When this process ends, calls `let_go(state)` in `module` with the last state, unless that is empty."""

    def __init__(self, module: str) -> None:
        self._command = [sys.executable, "-P", "-m", __name__, module]
        self._child: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def watch(self, state: Mapping[str, object]) -> None:
        """Call it before pressing or changing anything, and again after undoing it."""
        with self._lock:
            if self._child is None or self._child.poll() is not None:
                if not any(state.values()):
                    return
                self._child = _start_apart(self._command)
            assert self._child.stdin
            self._child.stdin.write(json.dumps(state).encode() + b"\n")


def _start_apart(command: list[str]) -> subprocess.Popen[bytes]:
    """Outside the server's process group or job, so that what ends the server spares it."""

    def start(**apart: Any) -> subprocess.Popen[bytes]:
        return subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, **apart)

    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        with ignoring(PermissionError):  # a job may forbid leaving it
            return start(creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB)
        return start(creationflags=flags)
    return start(start_new_session=True)


def _stand_by(module: str) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    state: dict[str, object] = {}
    for line in sys.stdin.buffer:
        with ignoring(json.JSONDecodeError):  # a kill can tear the last line
            state = json.loads(line)
    if any(state.values()):
        importlib.import_module(module).let_go(state)


if __name__ == "__main__":
    _stand_by(sys.argv[1])
