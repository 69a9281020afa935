"""The doctor's checks that hold for any Linux login."""

from daimon.model.system import Check
from daimon.ports import Launcher


def session_checks(launcher: Launcher) -> list[Check]:
    count = len(launcher.applications())
    remedy = "Pass the login's XDG_DATA_DIRS to Daimon, or unset it: `env -u XDG_DATA_DIRS daimon doctor`."
    detail = f"{count} installed applications can be launched."
    return [Check("applications", count > 0, detail, "" if count else remedy)]
