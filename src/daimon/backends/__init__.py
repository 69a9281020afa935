"""One implementation of the ports for each kind of desktop."""

from __future__ import annotations

import importlib
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from daimon.ports import Desktop


def open_desktop() -> Desktop:
    """The desktop that this process belongs to. Only its back end is imported, and nothing connects yet."""
    package = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
    desktop: Desktop = importlib.import_module(f"{__name__}.{package}").open_desktop()
    return desktop
