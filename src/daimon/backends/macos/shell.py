"""The system's own windows, which show other applications' menus, pictures and words.

The core protects a window with its `owner`, so such a place is listed as owned by what it shows.
Where that can't be known, it is private.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

from daimon.backends import overlays
from daimon.backends.macos import ax, events, listing
from daimon.backends.macos.applications import identify
from daimon.backends.macos.census import GLANCE_SECONDS
from daimon.backends.macos.clicks import Clicks
from daimon.backends.macos.companion import Desk, Monitor
from daimon.backends.macos.listing import Entry
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import Failed, StaleRef
from daimon.model.geometry import Point, Rect
from daimon.model.windows import Window, WindowKind

DOCK = "com.apple.dock"
STAGE_MANAGER = "com.apple.WindowManager"
NOTIFICATIONS = "com.apple.notificationcenterui"
_WINDOW_SERVER = "Window Server"

TALLEST_BAR = 80
_MARGIN = 32
"""For a tilted thumbnail, a shadow, or a banner's close button."""
_MAGNIFIED = 200
"""How far tiles and their labels grow out of the Dock under the pointer."""
_MOST_BANNER_PARTS = 60
_FIRST_BANNER = Point(180, 70)
"""Its middle, from a top corner of the display."""
# The window server's numbers have 32 bits, so these can't be mistaken for them.
_MENU_BARS, _OTHER_MENU_BARS, _THUMBNAILS = 1 << 32, 2 << 32, 3 << 32


def is_system(entry: Entry) -> bool:
    return entry.identity.bundle in (DOCK, STAGE_MANAGER, NOTIFICATIONS, _WINDOW_SERVER)


def is_menu_bar(window: Window) -> bool:
    return _MENU_BARS <= window.id < _OTHER_MENU_BARS


def system_windows(
    entries: Sequence[Entry], desk: Desk, docked: Sequence[Entry], clicks: Clicks
) -> dict[int, list[Window]]:
    """What stands for each of the system's entries. `docked` are the windows that may be minimised."""
    own = [entry for entry in entries if is_system(entry)]
    docks = [entry for entry in own if (entry.identity.bundle, entry.level) == (DOCK, listing.DOCK)]
    # The application switcher has the Dock's level, in front of it.
    dock = next((entry for entry in docks if entry.title == "Dock"), docks[-1] if docks else None)
    found = {
        entry.number: list(_other(entry, desk, clicks))
        for entry in own
        if entry not in docks or not entry.title
    }
    if dock:
        found[dock.number] = list(_dock(dock, desk, docked))
    return found


def menu_bars(entries: Sequence[Entry], desk: Desk, windows: Sequence[Window]) -> Iterator[Window]:
    """Each display's, as a window of the application whose menus it shows."""
    ordinary = [w for w in windows if w.kind in (WindowKind.NORMAL, WindowKind.DIALOG) and not w.private]
    front = next((window for window in ordinary if window.pid == desk.menus), None)
    who = identify(desk.menus) if desk.menus and not front else None
    for monitor in desk.monitors:
        if not (bounds := _menu_bar(entries, monitor)):
            continue
        bar = Window(_MENU_BARS + monitor.number, "", "", desk.menus, bounds, bounds, kind=WindowKind.PANEL)
        bar = replace(bar, bundle=who.bundle, names=who.names) if who else bar
        yield _owned(bar, front) if front else bar
        # A display without the focus keeps the menus of the application that last had it there.
        there = (w for w in ordinary if not w.minimized and desk.monitor_under(w.bounds) is monitor)
        last = next(there, None)
        if last and last.pid != desk.menus and len(desk.monitors) > 1:
            yield _owned(replace(bar, id=_OTHER_MENU_BARS + monitor.number, kind=WindowKind.TOOLTIP), last)


def _owned(window: Window, owner: Window) -> Window:
    return replace(window, owner=owner.id, pid=owner.pid, bundle=owner.bundle, names=owner.names)


def _menu_bar(entries: Sequence[Entry], monitor: Monitor) -> Rect | None:
    screen = monitor.display.bounds
    for entry in entries:
        part = entry.bounds.overlap(screen) if entry.level == listing.MENU_BAR else None
        if part and (part.y, part.width) == (screen.y, screen.width) and part.height <= TALLEST_BAR:
            return part
    reserved = screen._replace(height=monitor.room.y - screen.y)
    return reserved if reserved.area else None


def _other(entry: Entry, desk: Desk, clicks: Clicks) -> Iterator[Window]:
    bundle, screen = entry.identity.bundle, desk.monitor_under(entry.bounds).display.bounds
    if bundle == _WINDOW_SERVER:
        return  # the menu bar's backdrop, the cursor, the recording light
    if bundle == NOTIFICATIONS:
        # Widgets too. A banner names its sender in words that no rule need match.
        kind = WindowKind.NOTIFICATION if entry.level >= listing.NORMAL else WindowKind.DESKTOP
        bounds = _banners(entry, screen) if entry.bounds.overlap(screen) == screen else entry.bounds
        if bounds and bounds != screen:
            yield entry.window(kind, bounds=bounds, private=True)
            return
        # From macOS 26 this window can stay up with nothing in it.
        corners = (screen.x + _FIRST_BANNER.x, screen.right - _FIRST_BANNER.x)
        spots = [*overlays.samples(screen), *(Point(x, screen.y + _FIRST_BANNER.y) for x in corners)]
        if bounds or not clicks.passing({entry.number: spots}):
            yield entry.window(WindowKind.OVERLAY, private=True, hit_test=clicks.hit_test(entry.number))
        else:
            yield entry.window(WindowKind.OVERLAY)
    elif entry.level < listing.NORMAL:
        yield entry.window(WindowKind.DESKTOP)
    elif entry.level == listing.MENU:
        # A tile's menu lists its application's windows.
        yield entry.window(WindowKind.MENU, private=True)
    elif bundle == DOCK and entry.level < listing.DOCK:
        # Mission Control draws any window anywhere.
        everywhere = reduce(Rect.hull, (monitor.display.bounds for monitor in desk.monitors))
        yield entry.window(WindowKind.PANEL, bounds=everywhere, private=True)
    else:
        # The Dock's labels take no clicks, and must not come between the pointer and a tile.
        label = bundle == DOCK and entry.bounds.height <= TALLEST_BAR
        kind = WindowKind.TOOLTIP if label else WindowKind.PANEL
        yield entry.window(kind, bounds=entry.bounds.grown(0 if label else _MARGIN), private=True)


def _dock(entry: Entry, desk: Desk, docked: Sequence[Entry]) -> Iterator[Window]:
    """Its window is as large as the display, and all but its tiles lets clicks through."""
    reach = entry.bounds
    tiles = _tiles(entry) or next(filter(None, map(_reserved_for_dock, desk.monitors)), None)
    if tiles:
        screen = desk.monitor_under(tiles).display.bounds
        # Along the whole edge, as tiles slide when one comes or goes.
        across = tiles.width > tiles.height
        reach = (
            tiles._replace(x=screen.x, width=screen.width)
            if across
            else tiles._replace(y=screen.y, height=screen.height)
        )
        if reach.grown(_MAGNIFIED // 2).contains(events.pointer()):
            reach = reach.grown(_MAGNIFIED).overlap(screen) or reach
    for window in docked:
        place = Window(_THUMBNAILS + window.number, "", "", 0, reach, reach, kind=WindowKind.TOOLTIP)
        yield _owned(place, window.window(WindowKind.NORMAL))
    if tiles:
        yield entry.window(WindowKind.PANEL, bounds=tiles)


def _tiles(dock: Entry) -> Rect | None:
    with ignoring(Failed, StaleRef), ax.within(GLANCE_SECONDS):
        return ax.frame_of(tiles) if (tiles := tile_list(dock.pid)) else None
    return None


def tile_list(pid: int) -> ax.Ref:
    parts = ax.get(ax.application(pid), "AXChildren") or ()
    return next((part for part in parts if ax.get(part, "AXRole") == "AXList"), None)


def _reserved_for_dock(monitor: Monitor) -> Rect | None:
    """None for a Dock that hides itself."""
    edges = (edge for edge in monitor.display.bounds.without(monitor.room) if edge.y >= monitor.room.y)
    return next((edge for edge in edges if min(edge.width, edge.height) > 10), None)


def _banners(entry: Entry, screen: Rect) -> Rect | None:
    """Where they are in a window as large as the display, with the way they slide.

    All of the display if that is unknown, and None if the window describes none.
    """
    frames = []
    try:
        with ax.within(GLANCE_SECONDS):
            windows = ax.get(ax.application(entry.pid), "AXWindows") or ()
            pending = [window for window in windows if ax.window_number(window) == entry.number]
            for _ in range(_MOST_BANNER_PARTS):
                if not pending:
                    break
                values = ax.get_many(pending.pop(), (*ax.FRAME, "AXChildren"))
                if (frame := ax.frame(values)) and frame.width < screen.width // 2:
                    frames.append(frame)
                else:
                    pending += values["AXChildren"] or ()
    except (Failed, StaleRef):
        swallowed()
        return screen
    if pending or not frames:
        return screen if pending else None
    hull = reduce(Rect.hull, frames).grown(_MARGIN)
    edge = screen.right - 1 if hull.centre.x > screen.centre.x else screen.x
    return hull.hull(Rect(edge, screen.y, 1, 1)).overlap(screen) or screen
