"""Where Daimon keeps its files."""

import os
import sys
from pathlib import Path

MOTOR = "config/motor.yaml"
EXCLUSIONS = "config/exclusions.yaml"
CALIBRATION = "config/calibration.json"
ORDERS = "state/ceiling.json"
LOGS = "logs"
DIAGNOSTICS = "logs/daimon.log"

_PER_USER = {"darwin": "Library/Application Support/Daimon", "win32": "AppData/Local/Daimon"}


def data_root() -> Path:
    if chosen := os.environ.get("DAIMON_DATA_DIR"):
        return Path(os.path.expanduser(chosen)).absolute()
    # Not XDG_DATA_HOME: clients withhold it, so the server would miss what `protect` and `stop` write.
    return Path.home() / _PER_USER.get(sys.platform, ".local/share/daimon")
