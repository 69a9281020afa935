"""The environment of the person's login, for the applications that Daimon starts.

This process has the client's: with its API keys, and without the desktop's input method or its Snaps.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase

import psutil

from daimon.model.diagnostics import ignoring

_DESKTOP = (
    *("DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "SWAYSOCK", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"),
    *("AT_SPI_BUS_ADDRESS", "HOME", "DAIMON_VIRTUAL*"),
)
"""These say which desktop Daimon drives, so its own values count."""
_HARMLESS = ("PATH", "USER", "LOGNAME", "SHELL", "TZ", "TMPDIR", "LANG", "LANGUAGE", "LC_*", "XDG_*")
"""Taken from this process where the login's are not found."""
_NEVER = re.compile(
    # The first keeps any Electron application from opening a window. The next serve one start only.
    r"ELECTRON_(?:RUN_AS_NODE|NO_ATTACH_CONSOLE)|CHROME_CRASHPAD_PIPE_NAME|DESKTOP_STARTUP_ID|NOTIFY_SOCKET"
    r"|WAYLAND_SOCKET|DBUS_STARTER_.*|LISTEN_.*|NO_AT_BRIDGE|GTK_A11Y"
    r"|(?:.*_)?(?:API_?KEY|ACCESS_KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)(?:_.*)?"
)
_ELDERS = 15


def login_environment() -> dict[str, str]:
    """What most of the desktop's oldest programs have: its panel, its agents, its window manager."""
    members = [environment for _, environment in sorted(_members(), key=lambda member: member[0])[:_ELDERS]]
    votes = Counter(pair for member in members for pair in member.items())
    shared = {name: value for (name, value), count in votes.items() if 2 * count > len(members)}
    chosen = _own(_HARMLESS) | shared | _own(_DESKTOP)
    return {name: value for name, value in chosen.items() if not _NEVER.fullmatch(name)}


def _own(patterns: tuple[str, ...]) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if any(fnmatchcase(name, p) for p in patterns)}


def _members() -> Iterator[tuple[float, dict[str, str]]]:
    """The programs on this display that are older than the server, apart from its client."""
    variable = "WAYLAND_DISPLAY" if os.environ.get("WAYLAND_DISPLAY") else "DISPLAY"
    own = psutil.Process()
    family = {own.pid, *(parent.pid for parent in own.parents())}
    for process in psutil.process_iter() if os.environ.get(variable) else ():
        with ignoring(psutil.Error, OSError):
            if process.pid in family or process.uids().real != os.getuid():
                continue
            environment = process.environ() if process.create_time() <= own.create_time() else {}
            if (
                _is_on_desktop(environment, variable)
                and "FLATPAK_ID" not in environment
                and "SNAP" not in environment
            ):
                yield process.create_time(), environment


def _is_on_desktop(environment: dict[str, str], variable: str) -> bool:
    # Each Wayland login numbers its displays from 0, in its own folder.
    names = (variable, "XDG_RUNTIME_DIR") if variable == "WAYLAND_DISPLAY" else (variable,)
    return all(
        environment.get(name, "").removesuffix(".0") == os.environ.get(name, "").removesuffix(".0")
        for name in names
    )
