"""Facts about the machine: its health, its applications, its clipboard."""

import sys
from dataclasses import dataclass

PLATFORM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    ok: bool
    detail: str
    remedy: str = ""
    """For a failure: the command or the setting that mends it."""


@dataclass(frozen=True, slots=True)
class Application:
    id: str
    """What the launcher needs to start it."""
    name: str
    names: tuple[str, ...] = ()
    """Its other names: identifier, executable, window class, translations."""
    changed: float = 0
    """When its launcher was last written or moved, where anyone can make one. Seconds since the epoch."""
    command: str = ""
    """What that launcher runs."""
    window_names: tuple[str, ...] = ()
    """What its windows go by, where that is fewer than `names`: a suite's applications share one program."""


@dataclass(frozen=True, slots=True)
class ClipboardOrigin:
    ours: bool = False
    """This server wrote what is there."""
    concealed: bool = False
    """Its owner marked it as a password."""
    names: tuple[str, ...] = ()
    """What the application that owns it answers to, where that is known."""
