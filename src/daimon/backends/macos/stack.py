"""The windows as they are now, from the window server's list and what applications add to it."""

import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from daimon.backends.bracket import Bracket
from daimon.backends.macos import ax, listing, session, shell
from daimon.backends.macos.census import GLANCE_SECONDS, Census, Facts, Numbers
from daimon.backends.macos.cocoa import pool
from daimon.backends.macos.companion import Companion, Desk
from daimon.backends.macos.listing import Entry
from daimon.model.diagnostics import ignoring
from daimon.model.errors import Failed, StaleRef
from daimon.model.windows import Window, WindowKind

RIM = 12
"""Points. A corner of the largest radius, 26, cuts 8 into a window along its diagonal."""
_LAG = 0.5
"""Seconds for which a window that closed, moved or was minimised may still be drawn."""
_PATIENT_SECONDS = 0.25
_AWAY_SECONDS = 1.0
"""The list of all windows is long. It is read this often, and whenever one comes or goes."""
_BADGE = 24
_DIALOGS = ("AXDialog", "AXSystemDialog")
_TAKE_KEYS = (WindowKind.NORMAL, WindowKind.DIALOG)


class Stack:
    def __init__(self, companion: Companion) -> None:
        self.census = Census()
        self.bracket = Bracket(self._glance, _LAG)
        self.glanced: Sequence[Window] = ()
        """The bracket's latest listing. `opaque` only says that the window may be."""
        self._companion = companion
        self._lock = threading.Lock()
        self._away: tuple[frozenset[int], float, list[Entry]] = (frozenset(), float("-inf"), [])

    @pool()
    def now(self) -> list[Window]:
        desk, windows = self._read(_PATIENT_SECONDS)
        self.bracket.note(windows)
        active = self._active(desk, windows)
        return [replace(window, active=window is active, opaque=False) for window in windows]

    def _glance(self) -> Sequence[Window]:
        self.glanced = self._read(GLANCE_SECONDS)[1]
        return self.glanced

    def _read(self, seconds: float) -> tuple[Desk, list[Window]]:
        session.require_screen_recording()
        entries = listing.showing()
        desk = self._companion.desk()
        away = self._list_away(entries)
        drawn = [entry for entry in entries if entry.alpha > 0 and entry.bounds.area > 1]
        reports = self.census.take(_numbers(drawn, away), desk.front, seconds)

        def facts(entry: Entry) -> Facts | None:
            return reports[entry.pid].windows.get(entry.number) if entry.pid in reports else None

        def describe(entry: Entry) -> Window:
            window = _window(entry, facts(entry), desk)
            hosts = (
                other for other in drawn if other.pid == entry.pid and other is not entry and facts(other)
            )
            is_part = _may_be_part(window, facts(entry)) and reports[entry.pid].answered
            # Clicks are then judged from the window around it, whose hit test finds it.
            inside = is_part and any(host.bounds.hull(entry.bounds) == host.bounds for host in hosts)
            return replace(window, kind=WindowKind.TOOLTIP) if inside else window

        # What an application has not told us may be in the Dock.
        unsure = [entry for entry in away if entry.title and not reports[entry.pid].answered]
        docked = [entry for entry in away if entry in unsure or ((known := facts(entry)) and known.minimized)]
        system = shell.system_windows(drawn, desk, docked)
        hidden = [
            replace(_window(e, facts(e), desk), minimized=True) for e in away if facts(e) or e in unsure
        ]
        above: list[Window] = []
        below: list[Window] = []
        for entry in drawn:
            found = system.get(entry.number, []) if shell.is_system(entry) else [describe(entry)]
            (above if entry.level >= listing.MENU_BAR else below).extend(found)
        bars = shell.menu_bars(entries, desk, [*above, *below, *hidden])
        return desk, [*above, *bars, *below, *hidden]

    def _list_away(self, entries: list[Entry]) -> list[Entry]:
        showing = frozenset(entry.number for entry in entries)
        with self._lock:
            before, when, away = self._away
            if before != showing or time.monotonic() - when > _AWAY_SECONDS:
                away = [e for e in listing.away() if e.number not in showing and not shell.is_system(e)]
                self._away = (showing, time.monotonic(), away)
        return away

    def _active(self, desk: Desk, windows: list[Window]) -> Window | None:
        """Keys go to the front application, unless a floating panel such as Spotlight has taken them."""
        showing = [window for window in windows if not window.minimized]
        ordinary = [window for window in showing if window.kind in _TAKE_KEYS]
        if overview := next((w for w in showing if w.private and _covers_a_display(w, desk)), None):
            return overview
        pid, number = desk.front, None
        with ignoring(Failed, StaleRef), ax.within(_PATIENT_SECONDS):
            if ordinary and ordinary[0].pid != pid and self.census.answers(pid):
                pid = ax.focused_pid() or pid
            if self.census.answers(pid):
                focused = ax.get(ax.application(pid), "AXFocusedWindow")
                number = ax.window_number(focused) if focused else 0
        own = [window for window in ordinary if window.pid == pid]
        active = next((window for window in showing if window.id == number), None)
        if active is None and number != 0:
            active = next((window for window in own if window.title or window.modal), own[0] if own else None)
        while active and (sheet := next((w for w in own if w.modal and w.owner == active.id), None)):
            active = sheet
        # With no window, an application still takes its menus' shortcuts.
        return active or next((w for w in showing if w.pid == pid and shell.is_menu_bar(w)), None)


def _may_be_part(window: Window, facts: Facts | None) -> bool:
    """Such as a browser's status bubble, or the badge that macOS puts on a window that it captures."""
    undescribed = facts is None and not window.title
    return window.kind in _TAKE_KEYS and not window.modal and (undescribed or window.bounds.height < _BADGE)


def _covers_a_display(window: Window, desk: Desk) -> bool:
    screen = desk.monitor_under(window.bounds).display.bounds
    return window.kind is WindowKind.PANEL and window.bounds.overlap(screen) == screen


def _numbers(drawn: list[Entry], away: list[Entry]) -> dict[int, Numbers]:
    groups: defaultdict[int, tuple[set[int], set[int]]] = defaultdict(lambda: (set(), set()))
    for entry in drawn:
        if entry.level >= listing.NORMAL and not _kind_by_level(entry) and not shell.is_system(entry):
            groups[entry.pid][0].add(entry.number)
    for entry in away:
        groups[entry.pid][1].add(entry.number)
    return {pid: Numbers(frozenset(showing), frozenset(gone)) for pid, (showing, gone) in groups.items()}


def _kind_by_level(entry: Entry) -> WindowKind | None:
    if entry.level < listing.NORMAL:
        return WindowKind.DESKTOP
    if entry.level in (listing.MENU_BAR, listing.STATUS) and entry.bounds.height <= shell.TALLEST_BAR:
        return WindowKind.PANEL
    if entry.level in (listing.HELP, listing.DRAGGING):
        return WindowKind.TOOLTIP
    return WindowKind.MENU if entry.level == listing.MENU else None


def _window(entry: Entry, facts: Facts | None, desk: Desk) -> Window:
    """With no `owner`, a dialog or pop-up is protected with any window of its application."""
    if kind := _kind_by_level(entry):
        return entry.window(kind)
    if facts is None:
        screen = desk.monitor_under(entry.bounds).display.bounds
        if entry.level > listing.MODAL and entry.pid != desk.front and entry.bounds.overlap(screen) == screen:
            return entry.window(WindowKind.TOOLTIP)  # a screen filter or a recorder's frame
        modal = entry.level == listing.MODAL
        return entry.window(
            WindowKind.NORMAL if entry.title and not modal else WindowKind.DIALOG, modal=modal
        )
    # A minimised window calls itself a dialog.
    if facts.modal or facts.parent or (facts.subrole in _DIALOGS and not facts.minimized):
        return entry.window(WindowKind.DIALOG, modal=facts.modal, owner=facts.parent)
    if facts.subrole != "AXStandardWindow":
        return entry.window(WindowKind.NORMAL if entry.title else WindowKind.DIALOG)
    return entry.window(WindowKind.NORMAL, opaque=entry.alpha == 1 and entry.captured, rim=RIM)
