"""One implementation of the ports for each kind of desktop."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from daimon.model.system import PLATFORM

if TYPE_CHECKING:
    from daimon.ports import Desktop


def open_desktop() -> Desktop:
    """The desktop that this process belongs to. Only its back end is imported, and nothing connects yet."""
    desktop: Desktop = importlib.import_module(f"{__name__}.{PLATFORM}").open_desktop()
    return desktop
