"""The process that starts a virtual desktop, and clears it away when its input ends.

Input ends however the owner does, by kill -9 too. Until then, each line is the number of a program to end.
"""

import ctypes
import json
import os
import signal
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

import psutil

from daimon.backends.linux.virtual import parts
from daimon.backends.linux.virtual.environment import MARK
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import NoDesktop
from daimon.model.polling import poll

_PR_SET_CHILD_SUBREAPER = 36
_GRACE_SECONDS = 2
_ENDINGS = (signal.SIGTERM, signal.SIGINT)


def _keep(size: str, home: str) -> None:
    # Services that the bus starts leave their parent: this makes them our children.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)
    for ending in _ENDINGS:
        signal.signal(ending, lambda *_: sys.exit())
    programs: set[psutil.Process] = set()
    with tempfile.TemporaryDirectory(prefix="daimon-desktop-", ignore_cleanup_errors=True) as root:
        try:
            _answer(env=parts.start(Path(root), Path(home or f"{root}/home"), size))
            for line in sys.stdin:
                with ignoring(psutil.Error):
                    programs = {*filter(_alive, programs), psutil.Process(int(line))}
        except (NoDesktop, OSError) as error:
            _answer(error=str(error))
        finally:
            for ending in _ENDINGS:
                signal.signal(ending, signal.SIG_IGN)
            _end_all(root, programs)
            # Chromium wipes its environment. It ends with the display, but writes files as it goes.
            _await_end([process for process in psutil.process_iter() if _has_files_in(root, process)])


def _answer(**fields: object) -> None:
    with ignoring(BrokenPipeError):
        os.write(sys.stdout.fileno(), json.dumps(fields).encode() + b"\n")


def _end_all(root: str, programs: set[psutil.Process]) -> None:
    """Asks first, so that Xvfb removes its socket. Looks again, as a dying program may start another."""
    for _ in range(5):
        programs = _inhabitants(root, programs)
        if not programs:
            return
        _each(programs, psutil.Process.terminate)
        _each(programs, psutil.Process.resume)
        _await_end(programs)
        _each(programs, psutil.Process.kill)
        psutil.wait_procs(psutil.Process().children(), timeout=0)


def _inhabitants(root: str, known: set[psutil.Process]) -> set[psutil.Process]:
    """Whatever has the desktop's environment or is known, with all that it started."""
    me = psutil.Process()
    pending = [me, *filter(_alive, known)]
    children: dict[int, list[psutil.Process]] = {}
    for process in psutil.process_iter():
        with ignoring(psutil.Error):
            children.setdefault(process.ppid(), []).append(process)
            if process.environ().get(MARK) == root:
                pending.append(process)
    found = set()
    while pending:
        found.add(process := pending.pop())
        pending += children.pop(process.pid, [])
    return set(filter(_alive, found - {me}))


def _has_files_in(root: str, process: psutil.Process) -> bool:
    try:
        return process.pid != os.getppid() and any(f.path.startswith(root) for f in process.open_files())
    except psutil.Error:
        swallowed()
        return False


def _await_end(programs: Collection[psutil.Process]) -> None:
    poll(lambda: not any(map(_alive, programs)), _GRACE_SECONDS)


def _alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        swallowed()
        return False


def _each(programs: Iterable[psutil.Process], act: Callable[[psutil.Process], None]) -> None:
    for program in programs:
        with ignoring(psutil.Error):
            act(program)


if __name__ == "__main__":
    _keep(*sys.argv[1:])
