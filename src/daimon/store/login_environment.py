"""Has Chromium and Electron join the accessibility bus in every later Linux login."""

import os
from pathlib import Path

from daimon.store import files

_CONTENT = b"# From `daimon setup`: Chromium and Electron need it for a tree.\nACCESSIBILITY_ENABLED=1\n"


def file() -> Path:
    """systemd's user manager reads it, and GNOME and KDE start applications from there."""
    settings = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    return Path(settings, "environment.d", "60-daimon.conf")


def write() -> None:
    with files.explained("write", file()):
        files.make_folder(file().parent)
        files.replace(file(), _CONTENT)


def remove() -> None:
    with files.explained("remove", file()):
        file().unlink(missing_ok=True)
