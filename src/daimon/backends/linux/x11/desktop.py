"""Puts the X11 ports together."""

import re
import socket
from dataclasses import replace

from daimon.backends.linux.assembly import assemble
from daimon.backends.linux.atspi import Atspi
from daimon.backends.linux.x11.checks import x11_checks
from daimon.backends.linux.x11.clipboard import X11Clipboard
from daimon.backends.linux.x11.input import X11Input
from daimon.backends.linux.x11.screen import X11Screen
from daimon.backends.linux.x11.shared_input import X11SharedInput
from daimon.backends.linux.x11.sign import X11Sign
from daimon.backends.linux.x11.watcher import Watcher
from daimon.backends.linux.x11.windows import X11Windows
from daimon.model.changes import Changes
from daimon.model.errors import NoDesktop
from daimon.ports import Desktop


def desktop_on(display: str) -> Desktop:
    changes = Changes()
    watcher = Watcher(display, changes)
    windows = X11Windows(watcher)
    hands = X11Input(display, watcher, windows)
    shared = X11SharedInput(display, hands, windows)
    clipboard = X11Clipboard(display, windows)
    sign = X11Sign(display)

    def close() -> None:
        hands.close()
        shared.close()
        sign.close()
        clipboard.close()
        watcher.close()

    desktop = assemble(
        desktop_name(display),
        screen=X11Screen(watcher),
        windows=windows,
        input=hands,
        clipboard=clipboard,
        surface=f"{__package__}.surface",
        sign=sign,
        checks=lambda: x11_checks(display, watcher),
        close=close,
        accessibility=Atspi(changes=changes),
    )
    return replace(desktop, shared_input=shared)


def desktop_name(display: str) -> str:
    """Without the screen's number: a server's screens share one keyboard and one pointer."""
    parts = re.fullmatch(r"(?:\w*/)?([^/]*):([0-9]+)(?:\.[0-9]+)?", display, re.ASCII)
    if not parts or not display.isascii():
        raise NoDesktop(f"DISPLAY={display!r} names no X server. It should look like `:0`.")
    host = "" if parts[1] in ("unix", "localhost", "127.0.0.1", socket.gethostname()) else parts[1]
    return f"x11-{host}-{int(parts[2])}" if host else f"x11-{int(parts[2])}"
