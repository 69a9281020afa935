"""The window server's list, as plain values."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import Quartz

from daimon.backends.macos.applications import Identity, identify
from daimon.model import sign
from daimon.model.errors import NoDesktop
from daimon.model.geometry import Rect
from daimon.model.windows import Window, WindowKind

NORMAL, MODAL, DOCK, MENU_BAR, STATUS, MENU, HELP, DRAGGING = 0, 8, 20, 24, 25, 101, 200, 500
"""Window levels, from CGWindowLevel.h."""
_SMALLEST = 50
"""Off the screen, anything smaller is an application's scratch window."""


@dataclass(frozen=True, slots=True)
class Entry:
    number: int
    pid: int
    identity: Identity
    title: str
    level: int
    bounds: Rect
    alpha: float
    captured: bool
    """An application can keep a window out of captures, which then show what is beneath it."""

    def window(self, kind: WindowKind, **fields: Any) -> Window:
        bounds, who = fields.pop("bounds", self.bounds), self.identity
        fields["native"] = f"level {self.level}, alpha {self.alpha:g} {fields.get('native', '')}".rstrip()
        return Window(
            self.number, self.title, who.bundle, self.pid, bounds, bounds, who.names, kind, **fields
        )


def showing() -> list[Entry]:
    """Front first."""
    return [_entry(info) for info in _list(Quartz.kCGWindowListOptionOnScreenOnly)]


def away() -> list[Entry]:
    """Minimised, hidden or on another Space; or closed and kept, which only its application can tell."""
    everything = _list(Quartz.kCGWindowListOptionAll | Quartz.kCGWindowListExcludeDesktopElements)
    ordinary = (info for info in everything if info[Quartz.kCGWindowLayer] == NORMAL)
    entries = (_entry(info) for info in ordinary if not info.get(Quartz.kCGWindowIsOnscreen))
    return [entry for entry in entries if min(entry.bounds.width, entry.bounds.height) >= _SMALLEST]


def _list(options: int) -> Any:
    found = Quartz.CGWindowListCopyWindowInfo(options, Quartz.kCGNullWindowID)
    if found is None:
        raise NoDesktop("The window server lists no windows. Start Daimon in the person's login.")
    return [info for info in found if not _is_sign(info)]


def _is_sign(info: Any) -> bool:
    return bool(info[Quartz.kCGWindowLayer] != NORMAL and info.get(Quartz.kCGWindowName) == sign.NAME)


@lru_cache(maxsize=2048)
def _identity(pid: int, owner: str, window: int) -> Identity:
    """The window is in the key because pids are used again."""
    return identify(pid, owner)


def _entry(info: Any) -> Entry:
    number, pid = int(info[Quartz.kCGWindowNumber]), int(info[Quartz.kCGWindowOwnerPID])
    box = info[Quartz.kCGWindowBounds]
    return Entry(
        number,
        pid,
        _identity(pid, str(info.get(Quartz.kCGWindowOwnerName) or ""), number),
        str(info.get(Quartz.kCGWindowName) or ""),
        int(info[Quartz.kCGWindowLayer]),
        Rect.around(box["X"], box["Y"], box["Width"], box["Height"]),
        float(info[Quartz.kCGWindowAlpha]),
        info[Quartz.kCGWindowSharingState] != Quartz.kCGWindowSharingNone,
    )
