"""What is installed and what is open, for checking the names in rules."""

from contextlib import closing
from importlib import import_module

from daimon import backends
from daimon.model.diagnostics import ignoring
from daimon.model.errors import DaimonError, NoDesktop
from daimon.model.system import PLATFORM, Application
from daimon.model.windows import Window
from daimon.policy.rule_check import Known
from daimon.ports import ReadOnlyDesktop


def known_here() -> Known:
    """For a command, which may run where there is no display, as over SSH."""
    with ignoring(NoDesktop), closing(backends.open_desktop()) as desktop:
        return known_on(desktop)
    if PLATFORM != "linux":
        return Known((), ())
    return Known(import_module("daimon.backends.linux.launcher").XdgLauncher().applications(), ())


def known_on(desktop: ReadOnlyDesktop) -> Known:
    applications: list[Application] = []
    windows: list[Window] = []
    with ignoring(DaimonError):
        applications = desktop.launcher.applications()
    with ignoring(DaimonError):  # some desktops list no windows
        windows = desktop.windows.stack()
    return Known(applications, windows)
