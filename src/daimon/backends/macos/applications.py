"""What a running application is called, and what it is built on."""

import contextlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import AppKit
import psutil


@dataclass(frozen=True, slots=True)
class Identity:
    bundle: str
    names: tuple[str, ...]
    path: str = ""
    """Of its .app folder."""


@lru_cache(maxsize=2048)
def identify(pid: int, owner: str, window: int) -> Identity:
    """`owner` is the window server's name for it. The window is in the key because pids are used again."""
    running = AppKit.NSRunningApplication.runningApplicationWithProcessIdentifier_(pid)
    program = ""
    with contextlib.suppress(psutil.Error):
        program = psutil.Process(pid).exe()
    # A helper inside an application's folder counts with that application.
    folders = [str(folder) for folder in Path(program).parents if folder.suffix == ".app"]
    bundle = str((running and running.bundleIdentifier()) or owner)
    names = tuple(dict.fromkeys(filter(None, (owner, program, *folders))))
    return Identity(bundle, names, folders[0] if folders else "")


def is_chromium(path: str) -> bool:
    """Electron too. They describe a page only once they are told that someone is listening."""
    return bool(path) and any(Path(path, "Contents", "Frameworks").glob("* Framework.framework"))
