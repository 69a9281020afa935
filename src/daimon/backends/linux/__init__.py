"""Linux: X11 or Wayland, with the parts that they share."""

from __future__ import annotations

import importlib
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from daimon.ports import Desktop


def display_server() -> str:
    """The package that serves this login."""
    # A Wayland login has a DISPLAY too, but XWayland shows and reaches only some of its windows.
    wayland = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    return f"{__name__}.{'wayland' if wayland else 'x11'}"


def open_desktop() -> Desktop:
    desktop: Desktop = importlib.import_module(display_server()).open_desktop()
    return desktop
