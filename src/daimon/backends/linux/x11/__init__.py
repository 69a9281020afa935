"""X11. The dialog's child process imports through this package, so the back end loads on demand."""

from __future__ import annotations

import importlib
import os
from typing import TYPE_CHECKING

from daimon.model.errors import NoDesktop

if TYPE_CHECKING:
    from daimon.ports import Desktop


def open_desktop() -> Desktop:
    display = os.environ.get("DISPLAY")
    if not display:
        raise NoDesktop(
            "Neither DISPLAY nor WAYLAND_DISPLAY is set. Start the server as `daimon serve --find-desktop`, "
            "as `daimon setup` does, or have the client pass DISPLAY and XAUTHORITY. "
            "On a machine with no desktop, use `daimon serve --virtual`."
        )
    mend_authority()
    try:
        module = importlib.import_module(f"{__name__}.desktop")
    except OSError as error:
        raise NoDesktop(
            f"An X11 library is missing ({error}). Run `sudo apt install libxcb1 libxkbcommon-x11-0`."
        ) from None
    desktop: Desktop = module.desktop_on(display)
    return desktop


def mend_authority() -> None:
    """Some clients pass on a variable that they lack as its own name, or empty, which hides ~/.Xauthority."""
    if os.environ.get("XAUTHORITY") in ("", "$XAUTHORITY", "${XAUTHORITY}"):
        del os.environ["XAUTHORITY"]
