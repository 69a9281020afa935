"""Finds the user's graphical login, for a client that passes on none of its variables."""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from daimon.model.diagnostics import swallowed
from daimon.model.errors import NoDesktop

_VARIABLES = (
    *(
        "DISPLAY",
        "XAUTHORITY",
        "WAYLAND_DISPLAY",
        "SWAYSOCK",
        "DBUS_SESSION_BUS_ADDRESS",
        "AT_SPI_BUS_ADDRESS",
    ),
    *("XDG_RUNTIME_DIR", "XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE", "XDG_DATA_DIRS", "XDG_CONFIG_DIRS"),
    *("LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "XMODIFIERS", "GTK_IM_MODULE", "QT_IM_MODULE"),
)

Environment = Mapping[str, str]


def find_desktop(processes: Path = Path("/proc"), x_sockets: Path = Path("/tmp/.X11-unix")) -> dict[str, str]:
    """Reads the environments of the user's own processes. It connects to nothing."""
    logins = _logins(_environments(processes), lambda number: (x_sockets / f"X{number}").is_socket())
    if not logins:
        raise NoDesktop(
            "This user has no graphical login. Log in to a desktop, have the client pass DISPLAY or "
            "WAYLAND_DISPLAY, or use `daimon serve --virtual`."
        )
    if len(logins) > 1:
        raise NoDesktop(
            f"This user has {len(logins)} graphical logins ({', '.join(map(repr, sorted(logins)[:5]))}). "
            "Set DISPLAY and XAUTHORITY, or WAYLAND_DISPLAY, in the client's entry for Daimon."
        )
    [members] = logins.values()
    found = {}
    for name in _VARIABLES:
        # What most processes say, absence included: one program may have been given a language of its own.
        [(value, _)] = Counter(member.get(name) for member in members).most_common(1)
        if value:
            found[name] = value
    return found


def _environments(processes: Path) -> Iterator[Environment]:
    for folder in processes.glob("[0-9]*"):
        try:
            # A sandbox has its own idea of where the sockets are.
            if folder.stat().st_uid != os.getuid() or os.path.exists(folder / "root/.flatpak-info"):
                continue
            entries = os.fsdecode((folder / "environ").read_bytes()).split("\0")
        except OSError:
            swallowed()
            continue
        yield dict(entry.partition("=")[::2] for entry in entries)


def _logins(
    environments: Iterable[Environment], x_runs: Callable[[str], bool]
) -> dict[str, list[Environment]]:
    """By display. A process that outlived its login names a socket that is gone."""
    wayland: dict[str, list[Environment]] = defaultdict(list)
    x11: dict[str, list[Environment]] = defaultdict(list)
    xwayland = set()
    for environment in environments:
        if environment.get("DAIMON_VIRTUAL"):
            continue
        local = re.fullmatch(r"(?:unix)?:(\d+)(?:\.\d+)?", environment.get("DISPLAY", ""))
        compositor = Path(environment.get("XDG_RUNTIME_DIR", "/"), environment.get("WAYLAND_DISPLAY", ""))
        authority = environment.get("XAUTHORITY")
        if environment.get("WAYLAND_DISPLAY"):
            if os.path.exists(compositor):
                wayland[str(compositor)].append(environment)
                xwayland.add(local and f":{local[1]}")
        elif local and x_runs(local[1]) and (not authority or os.path.exists(authority)):
            x11[f":{local[1]}"].append(environment)
    real = {
        display: members
        for display, members in x11.items()
        if display not in xwayland and any(_is_x11_login(member) for member in members)
    }
    return {**wayland, **real}


def _is_x11_login(environment: Environment) -> bool:
    """Not XWayland, nor the Xvfb of a test run."""
    return environment.get("XDG_SESSION_TYPE") != "wayland" and "xvfb-run." not in environment.get(
        "XAUTHORITY", ""
    )
