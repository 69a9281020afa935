"""The desktop as one connection sees it: its windows now, and all else that its pixels may show."""

from __future__ import annotations

import struct
import time
from collections.abc import Iterable
from dataclasses import replace

import xcffib.composite
import xcffib.xfixes
from xcffib.xproto import KeyButMask

from daimon.backends.linux.x11.compositor import Compositor
from daimon.backends.linux.x11.connection import SENT, Connection, answer, numbers_in
from daimon.backends.linux.x11.leftovers import Leftovers, as_sources
from daimon.backends.linux.x11.pings import Pongs, ping_request, token_in
from daimon.backends.linux.x11.pixels import Pixels
from daimon.backends.linux.x11.root_windows import RootWindows
from daimon.backends.linux.x11.stacking import Situation, arrange, bounds_at, is_parked
from daimon.backends.linux.x11.toplevels import Toplevel
from daimon.model.changes import Changes
from daimon.model.geometry import Rect
from daimon.model.windows import Frame, Window, WindowKind

_PROPERTY, _CLIENT_MESSAGE = 28, 33
_ANY_BUTTON = KeyButMask.Button1 | KeyButMask.Button2 | KeyButMask.Button3
_ANIMATED = (WindowKind.NORMAL, WindowKind.DIALOG)


class Tracker:
    """Belongs to whichever job has the connection."""

    def __init__(self, link: Connection, pongs: Pongs, changes: Changes) -> None:
        self._changes = changes
        self.link = link
        self.scene = RootWindows(link)
        self.pixels = Pixels(link)
        self.windows: dict[int, Window] = {}
        """By top-level, front first."""
        self._pongs = pongs
        self._situation = Situation()
        self._leftovers = Leftovers(self._ping)
        self._compositor: Compositor | None = None
        self._redirected = False
        self._settings_changed = True
        self._workspace = 0
        self._covered = False
        self._selection = link.atoms[f"_NET_WM_CM_S{link.x.pref_screen}"]
        self._settings = {link.atoms["_NET_CURRENT_DESKTOP"], link.atoms["_NET_SUPPORTING_WM_CHECK"]}
        fixes = link.extension(xcffib.xfixes.key)
        fixes.QueryVersion(2, 0).reply()
        fixes.SelectSelectionInput(link.root, self._selection, 0b111)
        self._selection_event = link.numbers(xcffib.xfixes.key)[1]
        self.refresh()

    @property
    def busy(self) -> bool:
        """Something is yet to be read, or will expire, with no event to say so."""
        return self.scene.changed or bool(self._leftovers or (self._compositor and self._compositor.busy))

    def toplevel(self, window: int | None) -> Toplevel | None:
        return next((found for found in self.scene.tops.values() if found.client == window), None)

    def read_events(self) -> bool:
        """Whether they call for a refresh."""
        now = time.monotonic()
        for event in self.link.events():
            if event[0] == _CLIENT_MESSAGE | SENT:
                if token := token_in(self.link, event):
                    self._pongs.heard(token)
                    self._leftovers.answered(token, now)
            elif event[0] == self._selection_event:
                self._settings_changed = True
            elif self._compositor and event[0] == self._compositor.repaint_event:
                self._compositor.repainted(event, now)
            elif event[0] == _PROPERTY and struct.unpack_from("=I", event, 4)[0] == self.link.root:
                self._settings_changed |= struct.unpack_from("=I", event, 8)[0] in self._settings
            else:
                self.scene.note(event)
        return self.scene.changed or self._settings_changed

    def refresh(self) -> None:
        self._catch_up()
        now = time.monotonic()
        if self._leftovers:
            self._leftovers.expire({window.id for window in _drawn(self.windows).values()}, now)
        if self._compositor:
            self._compositor.expire(now)

    def _catch_up(self) -> None:
        """One round trip if nothing has changed: every event so far arrives ahead of its reply."""
        focus = self.link.core.GetInputFocus().reply().focus
        changed = self.read_events()
        before, old_tops = self.windows, self.scene.tops
        redirected = self._settings_changed and self._read_settings()
        visits = self.scene.update() if changed else []
        situation = self._read_situation(focus)
        if changed or situation != self._situation:
            self._situation = situation
            self.windows = arrange(self.scene.tops, situation, self.link.client_of)
            if self.windows != before:
                self._changes.announce()
        now = time.monotonic()
        if changed:
            self._remember(before, self._visitors(visits, before, old_tops), redirected, now)
        if self._compositor:
            was_covered, self._covered = self._covered, self._shell_has_keys()
            if was_covered and not self._covered:
                self._compositor.uncovered(now)

    def stack(self) -> list[Window]:
        if self._compositor and self._covered:
            return [self._compositor.cover(), *(replace(one, active=False) for one in self.windows.values())]
        return list(self.windows.values())

    def undecided(self) -> bool:
        """Just after connecting, a short wait may spare a tint or a leak."""
        self.refresh()
        now = time.monotonic()
        return self._leftovers.undecided(now) or bool(self._compositor and self._compositor.undecided(now))

    def capture(self, area: Rect) -> Frame:
        with self.link.grabbed():
            pixels = self.pixels.read(area)
            # Nothing expires here: the pixels are already read, and a grab makes a busy program look idle.
            self._catch_up()
        stack, now = tuple(self.stack()), time.monotonic()
        if self._compositor is None:
            return Frame(pixels, stack, tuple(self._leftovers.showing(stack)))
        if self._compositor.blind():
            return Frame(pixels, None)
        trail = self._compositor.trail(now)
        # Until it is drawn where it now is, and fully faded in, a window covers nothing.
        unsettled = {window.id for window in trail}
        stack = tuple(replace(window, opaque=False) if window.id in unsettled else window for window in stack)
        return Frame(pixels, stack, (*trail, *self._leftovers.showing(stack)), self._compositor.exact(now))

    def _read_settings(self) -> bool:
        """Whether it has just redirected the windows."""
        link = self.link
        self._settings_changed = False
        owner = link.core.GetSelectionOwner(self._selection).reply().owner
        if self._compositor and self._compositor.owner != owner:
            self._compositor.close()
            self._compositor = None
        if owner and not self._compositor:
            self._compositor = Compositor(link, owner, time.monotonic())
        if self._compositor:
            self._compositor.compare_with_manager()
        self._workspace = next(iter(numbers_in(answer(link.get(link.root, "_NET_CURRENT_DESKTOP")))), 0)
        if owner or self._redirected:
            return False
        # With a buffer of its own, a frozen window keeps nothing of what passes over it.
        composite = link.extension(xcffib.composite.key)
        composite.QueryVersion(0, 4).reply()
        composite.RedirectSubwindows(link.root, xcffib.composite.Redirect.Automatic)
        self._redirected = True
        return True

    def _read_situation(self, focus: int) -> Situation:
        link = self.link
        vague = any(found.is_vague and not is_parked(found.outer) for found in self.scene.tops.values())
        shell = bool(self._compositor and self._compositor.manages)
        return Situation(
            focus=self.scene.top_holding(focus),
            keyboard_grabbed=(vague or shell) and self.scene.keyboard_grabbed(),
            button_down=vague and bool(link.core.QueryPointer(link.root).reply().mask & _ANY_BUTTON),
            shell=shell,
            workspace=self._workspace,
            faithful=not self._compositor or self._compositor.faithful,
        )

    def _shell_has_keys(self) -> bool:
        """A shell grabs the keyboard while it shows something of its own, which is in no window."""
        if not (self._situation.shell and self._situation.keyboard_grabbed):
            return False
        drawn = _drawn(self.windows)
        menu = any(window.kind == WindowKind.MENU for window in drawn.values())
        return not menu and (self.scene.keys_diverted or self._situation.focus not in drawn)

    def _visitors(
        self, visits: Iterable[tuple[int, Rect]], before: dict[int, Window], old_tops: dict[int, Toplevel]
    ) -> list[Window]:
        """Each window in each place where it has been since the last refresh."""
        visitors = []
        tops = old_tops | self.scene.tops
        for top, rect in dict.fromkeys(visits):
            window = before.get(top) or self.windows.get(top)
            if window is None and top in tops and tops[top].client != top:
                window = arrange({top: replace(tops[top], mapped=True)}, Situation(), self.link.client_of)[
                    top
                ]
            if window is None:
                # It came and went before it could be read, so it may have been anyone's.
                visitors.append(Window(top, "", "", 0, rect, rect, private=True))
            else:
                visitors.append(
                    replace(window, bounds=bounds_at(tops[top], rect, self._situation), minimized=False)
                )
        return visitors

    def _remember(
        self, before: dict[int, Window], visitors: list[Window], redirected: bool, now: float
    ) -> None:
        old, new = _drawn(before), _drawn(self.windows)
        came_or_went = [(old | new)[top] for top in old.keys() ^ new.keys()] if before else []
        passed = [*visitors, *came_or_went]
        passed += [piece for window in passed for piece in self._leftovers.inside(window, [window.bounds])]
        resized = {top for top in old.keys() & new.keys() if old[top].bounds[2:] != new[top].bounds[2:]}
        if self._compositor:
            animated = bool(resized) or any(window.kind in _ANIMATED for window in came_or_went)
            self._compositor.mark(passed, now, animated)
        if redirected:
            sources = as_sources(new.values())
            for depth, window in enumerate(new.values()):
                self._leftovers.filled(window, sources[:depth], now, anything=not before)
            return
        visited = {window.id for window in visitors}
        refilled = [new[top] for top in resized | (new.keys() - old.keys()) if new[top].id in visited]
        if refilled:
            lingering = self._compositor.trail(now) if self._compositor else []
            sources = as_sources(
                [*old.values(), *passed, *lingering, *self._leftovers.showing([*old.values()])]
            )
            for window in refilled:
                self._leftovers.filled(window, sources, now)
        for top in old.keys() & new.keys():
            if (old[top].title, old[top].names) != (new[top].title, new[top].names):
                self._leftovers.renamed(old[top], now)

    def _ping(self, window: Window) -> int | None:
        found = self.toplevel(window.id)
        if not found or not found.pings:
            return None
        token = self._pongs.token()
        self.link.send([ping_request(self.link, window.id, token)])
        return token


def _drawn(windows: dict[int, Window]) -> dict[int, Window]:
    return {top: window for top, window in windows.items() if not window.minimized}
