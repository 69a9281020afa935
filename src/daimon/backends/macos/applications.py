"""What a running application is called, and what it is built on."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import AppKit
import psutil

from daimon.model.diagnostics import ignoring
from daimon.model.windows import Window


@dataclass(frozen=True, slots=True)
class Identity:
    bundle: str
    names: tuple[str, ...]


def identify(pid: int, owner: str = "") -> Identity:
    """`owner` is the window server's name for it."""
    running = AppKit.NSRunningApplication.runningApplicationWithProcessIdentifier_(pid)
    program = ""
    with ignoring(psutil.Error):
        program = psutil.Process(pid).exe()
    # A helper inside an application's folder counts with that application.
    folders = [str(folder) for folder in Path(program).parents if folder.suffix == ".app"]
    holders = filter(None, (running, *map(AppKit.NSBundle.bundleWithPath_, folders)))
    bundles = [str(bundle) for holder in holders if (bundle := holder.bundleIdentifier())]
    names = tuple(dict.fromkeys(filter(None, (owner, program, *folders, *bundles))))
    return Identity(bundles[0] if bundles else owner, names)


def is_built_on(test: Callable[[str], bool], window: Window) -> bool:
    return any(test(name) for name in window.names if name.endswith(".app"))


def is_electron(path: str) -> bool:
    return Path(path, "Contents", "Frameworks", "Electron Framework.framework").exists()


def is_chrome(path: str) -> bool:
    """Or another browser that is built on it."""
    return is_chromium(path) and not is_electron(path)


def is_chromium(path: str) -> bool:
    """Electron too. They describe a page only once they are told that someone is listening."""
    return bool(path) and any(Path(path, "Contents", "Frameworks").glob("* Framework.framework"))
