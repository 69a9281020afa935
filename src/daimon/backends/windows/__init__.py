"""Windows 10 and 11. A point is a physical pixel."""

import sys

assert sys.platform == "win32"

from daimon.backends.windows.session import use_physical_pixels
from daimon.ports import Desktop

# comtypes reads this as it is imported, and would otherwise give that thread an apartment of its own.
sys.coinit_flags = 0  # type: ignore[attr-defined]


def open_desktop() -> Desktop:
    use_physical_pixels()
    # Lazily: the dialog and the guardian import this package too, and need neither numpy nor COM.
    from daimon.backends.windows.desktop import assemble

    return assemble()
