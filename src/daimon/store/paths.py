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


def data_root() -> Path:
    if chosen := os.environ.get("DAIMON_DATA_DIR"):
        return Path(os.path.expanduser(chosen)).absolute()
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/Daimon"
    # Only if an earlier release made it: under a packaged client, new files in AppData are a private copy.
    if sys.platform == "win32" and (earlier := Path.home() / "AppData/Local/Daimon").is_dir():
        return earlier
    # Not XDG_DATA_HOME: clients withhold it, so the server would miss what `protect` and `stop` write.
    return Path.home() / ".local/share/daimon"
