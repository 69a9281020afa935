"""The environment of programs on a virtual desktop."""

import os
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import quote

MARK = "DAIMON_VIRTUAL_ROOT"
"""Names the desktop's folder, and so tells its processes from all others."""

# A list of what may pass: the variables that lead back to the real login are too many to name.
_KEPT = (
    *("PATH", "USER", "LOGNAME", "SHELL", "TZ", "LANG", "LANGUAGE", "LC_*", "LD_LIBRARY_PATH", "PYTHONPATH"),
    *("XDG_DATA_DIRS", "XDG_CONFIG_DIRS", "TESSDATA_PREFIX", "SSL_CERT_*", "*_proxy", "*_PROXY", "DAIMON_*"),
)


def environment(root: Path, home: Path, display: int) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if any(fnmatchcase(name, k) for k in _KEPT)}
    return {
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        **kept,
        MARK: str(root),
        "DAIMON_VIRTUAL": "1",
        "HOME": str(home),
        "TMPDIR": str(root / "tmp"),
        "XDG_RUNTIME_DIR": str(root / "run"),
        "XDG_SESSION_TYPE": "x11",
        "DISPLAY": f":{display}",
        "XAUTHORITY": str(root / "Xauthority"),
        "DBUS_SESSION_BUS_ADDRESS": f"unix:path={quote(str(root / 'run' / 'bus'))}",
        # A file system mounted under the desktop's folder would keep it from being removed.
        "GVFS_DISABLE_FUSE": "1",
    }
