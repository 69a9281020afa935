"""macOS 14 and later. Points count from the main display's top left corner."""

import platform

from daimon.model.errors import NoDesktop
from daimon.ports import Desktop

_OLDEST = 14


def open_desktop() -> Desktop:
    if int(platform.mac_ver()[0].partition(".")[0] or 0) < _OLDEST:
        raise NoDesktop(f"Daimon needs macOS {_OLDEST} or later. Update macOS.")
    # Lazily: the child processes import this package too, and need neither numpy nor most frameworks.
    from daimon.backends.macos.desktop import assemble

    return assemble()
