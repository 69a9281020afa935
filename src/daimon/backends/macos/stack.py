"""The windows as they are now, from the window server's list and what applications add to it."""

import re
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from daimon.backends import overlays
from daimon.backends.bracket import Bracket
from daimon.backends.macos import ax, listing, session, shell
from daimon.backends.macos.applications import is_built_on, is_chrome
from daimon.backends.macos.census import GLANCE_SECONDS, Census, Facts, Numbers
from daimon.backends.macos.clicks import Clicks
from daimon.backends.macos.cocoa import pool
from daimon.backends.macos.companion import Companion, Desk
from daimon.backends.macos.listing import Entry
from daimon.backends.macos.observer import Observer
from daimon.model.diagnostics import ignoring
from daimon.model.errors import Failed, StaleRef
from daimon.model.geometry import Point
from daimon.model.windows import Window, WindowKind

RIM = 12
"""Points. A corner of the largest radius, 26, cuts 8 into a window along its diagonal."""
_LAG = 0.5
"""Seconds for which a window that closed, moved or was minimised may still be drawn."""
_PATIENT_SECONDS = 0.25
_AWAY_SECONDS = 1.0
"""The list of all windows is long. It is read this often, and whenever one comes or goes."""
_BADGE = 24
_INDICATOR = 100
"""The one for Caps Lock or the input source is a dialog of 84 by 77 points."""
_DIALOGS = ("AXDialog", "AXSystemDialog")
_TAKE_KEYS = (WindowKind.NORMAL, WindowKind.DIALOG)


class Stack:
    def __init__(self, companion: Companion, observer: Observer) -> None:
        self.census = Census()
        self.bracket = Bracket(self._glance, _LAG)
        self.glanced: Sequence[Window] = ()
        """The bracket's latest listing. `opaque` only says that the window may be."""
        self._companion, self._observer = companion, observer
        self._lock = threading.Lock()
        self._away: tuple[frozenset[int], float, list[Entry]] = (frozenset(), float("-inf"), [])

    @pool()
    def now(self) -> list[Window]:
        desk, windows = self._read(_PATIENT_SECONDS)
        self.bracket.note(windows)
        active = self._active(desk, windows)
        self._observer.follow(active.pid if active else desk.front)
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
        clicks = Clicks(self._companion)

        def facts(entry: Entry) -> Facts | None:
            return reports[entry.pid].windows.get(entry.number) if entry.pid in reports else None

        doubtful = {e.number: points for e in drawn if (points := _to_sample(e, facts(e), desk))}
        passing = clicks.passing(doubtful)

        def describe(entry: Entry) -> Window:
            window = _window(entry, facts(entry))
            if entry.title and not facts(entry) and entry.pid in reports and not reports[entry.pid].answered:
                # Until it tells, this may be an Incognito window, or that of a protected profile.
                window = replace(
                    window, private=is_built_on(is_chrome, window) and session.has_accessibility()
                )
            hosts = (
                other for other in drawn if other.pid == entry.pid and other is not entry and facts(other)
            )
            is_part = _may_be_part(window, facts(entry)) and reports[entry.pid].answered
            # Clicks are then judged from the window around it, whose hit test finds it.
            inside = is_part and any(host.bounds.hull(entry.bounds) == host.bounds for host in hosts)
            if inside:
                return replace(window, kind=WindowKind.TOOLTIP)
            if entry.number in passing:
                window = replace(window, kind=WindowKind.OVERLAY, modal=False, opaque=False)
            elif _is_indicator(window, facts(entry)):
                window = replace(window, kind=WindowKind.TOOLTIP)
            return (
                replace(window, hit_test=clicks.hit_test(entry.number))
                if entry.number in doubtful
                else window
            )

        # What an application has not told us may be in the Dock.
        unsure = [entry for entry in away if entry.title and not reports[entry.pid].answered]
        docked = [entry for entry in away if entry in unsure or ((known := facts(entry)) and known.minimized)]
        system = shell.system_windows(drawn, desk, docked, clicks)
        hidden = [replace(_window(e, facts(e)), minimized=True) for e in away if facts(e) or e in unsure]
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


def _is_indicator(window: Window, facts: Facts | None) -> bool:
    is_small = max(window.bounds.width, window.bounds.height) < _INDICATOR
    return is_small and not window.title and not window.modal and bool(facts and facts.subrole in _DIALOGS)


def _to_sample(entry: Entry, facts: Facts | None, desk: Desk) -> list[Point]:
    """Where to try whether it takes clicks. Nowhere for an ordinary window, which does."""
    if shell.is_system(entry) or (facts and facts.modal):
        return []
    screen, kind = desk.monitor_under(entry.bounds).display.bounds, _kind_by_level(entry)
    is_ordinary = entry.level == listing.NORMAL and facts is not None and facts.subrole == "AXStandardWindow"
    # A menu has the keys even while it is too new to take a click.
    is_menu = (
        kind is WindowKind.MENU and entry.pid == desk.front and not overlays.is_large(entry.bounds, screen)
    )
    is_status_item = kind is WindowKind.PANEL and 2 * entry.bounds.width < screen.width
    if is_ordinary or is_menu or is_status_item or kind in (WindowKind.DESKTOP, WindowKind.TOOLTIP):
        return []
    part = entry.bounds.overlap(screen)
    return overlays.samples(part) if part else []


def _covers_a_display(window: Window, desk: Desk) -> bool:
    screen = desk.monitor_under(window.bounds).display.bounds
    return window.kind is WindowKind.PANEL and window.bounds.overlap(screen) == screen


def _numbers(drawn: list[Entry], away: list[Entry]) -> dict[int, Numbers]:
    groups: defaultdict[int, tuple[set[Entry], set[Entry]]] = defaultdict(lambda: (set(), set()))
    for entry in drawn:
        if entry.level >= listing.NORMAL and not _kind_by_level(entry) and not shell.is_system(entry):
            groups[entry.pid][0].add(entry)
    for entry in away:
        groups[entry.pid][1].add(entry)
    return {
        pid: Numbers(
            frozenset(entry.number for entry in showing),
            frozenset(entry.number for entry in gone),
            frozenset((entry.number, entry.title) for entry in showing | gone),
        )
        for pid, (showing, gone) in groups.items()
    }


def _kind_by_level(entry: Entry) -> WindowKind | None:
    if entry.level < listing.NORMAL:
        return WindowKind.DESKTOP
    if entry.level in (listing.MENU_BAR, listing.STATUS) and entry.bounds.height <= shell.TALLEST_BAR:
        return WindowKind.PANEL
    if entry.level in (listing.HELP, listing.DRAGGING):
        return WindowKind.TOOLTIP
    # Viewers, notices and whole windows use that level too, but have a title.
    return WindowKind.MENU if entry.level == listing.MENU and not entry.title else None


def _title(listed: str, described: str) -> str:
    """All that either says, for rules to match. The window server's may be cut, or end in a symbol."""
    if described in listed:
        return listed
    parts = re.sub(r" [^\w\s]\W*$", "", listed).split("…")
    return described if all(part in described for part in parts) else f"{listed} — {described}"


def _window(entry: Entry, facts: Facts | None) -> Window:
    """With no `owner`, a dialog or pop-up is protected with any window of its application."""
    if kind := _kind_by_level(entry):
        return entry.window(kind)
    if facts is None:
        modal = entry.level == listing.MODAL
        return entry.window(
            WindowKind.NORMAL if entry.title and not modal else WindowKind.DIALOG, modal=modal
        )
    entry = replace(entry, title=_title(entry.title, facts.title))
    # A minimised window calls itself a dialog.
    if facts.modal or facts.parent or (facts.subrole in _DIALOGS and not facts.minimized):
        return entry.window(WindowKind.DIALOG, modal=facts.modal, owner=facts.parent, native=facts.subrole)
    if facts.subrole != "AXStandardWindow":
        return entry.window(WindowKind.NORMAL if entry.title else WindowKind.DIALOG, native=facts.subrole)
    opaque = entry.alpha == 1 and entry.captured
    return entry.window(WindowKind.NORMAL, opaque=opaque, rim=RIM, native=facts.subrole)
