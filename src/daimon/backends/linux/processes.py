"""What /proc tells about the process behind a window. A process that is gone or hidden tells nothing."""

import itertools
import os
import re
from pathlib import Path, PurePosixPath

import psutil

from daimon.model.diagnostics import ignoring, swallowed

_INTERPRETER = re.compile(
    r"(python|pypy|perl|ruby|node|electron|gjs|wish|tclsh|lua|java|mono|(ba|da)?sh)[\d.]*"
)
_FLATPAK = re.compile(r"app-flatpak-(.+)-\d+\.scope")


def shuts_us_out(pid: int) -> bool:
    """A Snap answers accessibility calls only from processes that AppArmor leaves unlabelled."""
    ours = _read(os.getpid(), "attr/current").strip("\0\n")
    return _read(pid, "attr/current").startswith("snap.") and ours not in ("", "unconfined")


def names_of(pid: int) -> tuple[str, ...]:
    """The executable's name first, then its path and whatever else the process answers to."""
    # Password managers hide their `exe` link, but not their command line.
    command, *arguments = _read(pid, "cmdline").split("\0")
    paths = [command]
    with ignoring(OSError):
        paths.insert(0, os.readlink(f"/proc/{pid}/exe").removesuffix(" (deleted)"))
    if _INTERPRETER.fullmatch(PurePosixPath(paths[0]).name):
        # After -c or -e comes a program's text, not its name.
        options = itertools.takewhile(lambda argument: argument not in ("-c", "-e"), arguments)
        paths += [argument for argument in options if not argument.startswith("-")][:1]
    names = []
    # Chromium rewrites its command line as one string, which holds addresses and is no name.
    for path in (path.partition(" -")[0] for path in paths if "\n" not in path):
        name = PurePosixPath(path.replace("\\", "/")).name
        names += [name, path, re.sub(r"\.(py|pl|rb|js|tcl|jar|exe|sh|AppImage)$", "", name)]
    names += [_read(pid, "comm").strip(), *_FLATPAK.findall(_read(pid, "cgroup"))]
    return tuple(dict.fromkeys(filter(None, names)))


def is_stopped(pid: int) -> bool:
    return _state(pid) in ("T", "t")


def is_working(pid: int) -> bool:
    """Running, or waiting for a processor or the disk."""
    return _state(pid) in ("R", "D")


def is_pausing(pid: int) -> bool:
    """In a timed sleep, which is not how a program waits for its next event."""
    return "nanosleep" in _read(pid, "wchan")


def wakeups(pid: int) -> list[str]:
    """Changes each time the main thread runs."""
    return re.findall(r"ctxt_switches:\s*(\d+)", _read(pid, "status"))


def current_task(pid: int) -> str | None:
    """Stays the same until the main thread next sleeps. None while it does."""
    found = re.search(r"^State:\sR.*^voluntary_ctxt_switches:\s*(\d+)", _read(pid, "status"), re.M | re.S)
    return found[1] if found else None


def descendants(pid: int) -> dict[int, str]:
    """With the name that each has given itself."""
    with ignoring(psutil.Error):
        children = psutil.Process(pid).children(recursive=True) if pid else []
        return {child.pid: _read(child.pid, "comm").strip() for child in children}
    return {}


def _state(pid: int) -> str:
    return _read(pid, "stat").rpartition(") ")[2][:1]


def _read(pid: int, name: str) -> str:
    try:
        return Path(f"/proc/{pid}/{name}").read_bytes().decode(errors="replace")
    except OSError:
        swallowed()
        return ""
