"""Where a login keeps its sockets."""

import os
from pathlib import Path
from urllib.parse import quote


def runtime_folder() -> Path:
    return Path(os.environ.get("XDG_RUNTIME_DIR") or f"/run/user/{os.getuid()}")


def session_bus() -> str:
    return os.environ.get("DBUS_SESSION_BUS_ADDRESS") or f"unix:path={quote(str(runtime_folder()))}/bus"
