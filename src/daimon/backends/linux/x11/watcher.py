"""Follows the desktop on one connection: its windows now, and all else that its pixels may show."""

from __future__ import annotations

import contextlib
import struct
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import replace

import xcffib.composite
import xcffib.xfixes
from xcffib.xproto import KeyButMask

from daimon.backends.linux.x11.compositor import Compositor
from daimon.backends.linux.x11.connection import SENT, Channel, Link, Result, answer, numbers_in
from daimon.backends.linux.x11.leftovers import Leftovers
from daimon.backends.linux.x11.pings import Pongs, ping_request, token_in
from daimon.backends.linux.x11.pixels import Pixels
from daimon.backends.linux.x11.scene import Scene
from daimon.backends.linux.x11.stacking import Situation, arrange, bounds_at, is_parked
from daimon.backends.linux.x11.toplevels import Toplevel
from daimon.model.errors import DaimonError
from daimon.model.geometry import Rect
from daimon.model.windows import Frame, Window

_PROPERTY, _CLIENT_MESSAGE = 28, 33
_ANY_BUTTON = KeyButMask.Button1 | KeyButMask.Button2 | KeyButMask.Button3
_PACE_SECONDS = 0.005


class View:
    """Belongs to the connection's thread."""

    def __init__(self, link: Link, pongs: Pongs) -> None:
        self.link = link
        self.scene = Scene(link)
        self.pixels = Pixels(link)
        self.windows: dict[int, Window] = {}
        """By top-level, front first."""
        self._pongs = pongs
        self._situation = Situation()
        self._leftovers = Leftovers(self._ping)
        self._compositor: Compositor | None = None
        self._redirected = False
        self._settings_changed = True
        self._workspace: int | None = None
        self._selection = link.atoms[f"_NET_WM_CM_S{link.x.pref_screen}"]
        self._workspace_atom = link.atoms["_NET_CURRENT_DESKTOP"]
        fixes = link.extension(xcffib.xfixes.key)
        fixes.QueryVersion(2, 0).reply()
        fixes.SelectSelectionInput(link.root, self._selection, 0b111)
        self._selection_event = link.numbers(xcffib.xfixes.key)[1]
        self.refresh()

    @property
    def busy(self) -> bool:
        """Something will expire without an event to say so."""
        return bool(self._leftovers or (self._compositor and self._compositor.busy))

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
                self._settings_changed |= struct.unpack_from("=I", event, 8)[0] == self._workspace_atom
            else:
                self.scene.note(event)
        return self.scene.changed or self._settings_changed

    def refresh(self) -> None:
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
        now = time.monotonic()
        if changed:
            self._remember(before, self._visitors(visits, before, old_tops), redirected, now)
        if self._leftovers:
            self._leftovers.expire({window.id: window for window in _drawn(self.windows).values()}, now)
        if self._compositor:
            self._compositor.expire(now)

    def undecided(self) -> bool:
        """Just after connecting, a short wait may spare a tint or a leak."""
        self.refresh()
        now = time.monotonic()
        return self._leftovers.undecided(now) or bool(self._compositor and self._compositor.undecided(now))

    def capture(self, area: Rect) -> Frame:
        with self.link.grabbed():
            pixels = self.pixels.read(area)
            self.refresh()
        stack = tuple(self.windows.values())
        if self._compositor is None:
            return Frame(pixels, stack, tuple(self._leftovers.showing(stack)))
        if self._compositor.blind():
            return Frame(pixels, None)
        trail = self._compositor.trail()
        # Until it is drawn where it now is, and fully faded in, a window covers nothing.
        unsettled = {window.id for window in trail}
        stack = tuple(replace(window, opaque=False) if window.id in unsettled else window for window in stack)
        exact = self._compositor.exact(time.monotonic())
        return Frame(pixels, stack, (*trail, *self._leftovers.showing(stack)), exact)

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
        current = numbers_in(answer(link.get(link.root, "_NET_CURRENT_DESKTOP")))
        self._workspace = current[0] if current and self._compositor and self._compositor.manages else None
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
        return Situation(
            focus=self.scene.top_holding(focus),
            keyboard_grabbed=vague and self.scene.keyboard_grabbed(),
            button_down=vague and bool(link.core.QueryPointer(link.root).reply().mask & _ANY_BUTTON),
            workspace=self._workspace,
            faithful=not self._compositor or self._compositor.faithful,
        )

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
                visitors.append(replace(window, bounds=bounds_at(tops[top], rect), minimized=False))
        return visitors

    def _remember(
        self, before: dict[int, Window], visitors: list[Window], redirected: bool, now: float
    ) -> None:
        old, new = _drawn(before), _drawn(self.windows)
        came_or_went = [(old | new)[top] for top in old.keys() ^ new.keys()] if before else []
        passed = [*visitors, *came_or_went]
        passed += [piece for window in passed for piece in self._leftovers.inside(window)]
        if self._compositor:
            self._compositor.mark(passed, now, any(window.owner is None for window in came_or_went))
        if redirected:
            for depth, window in enumerate(new.values()):
                self._leftovers.filled(window, list(new.values())[:depth], now, anything=not before)
            return
        visited = {window.id for window in visitors}
        for top, window in new.items():
            if top in old and (old[top].title, old[top].names) != (window.title, window.names):
                self._leftovers.renamed(old[top], now)
            refilled = top not in old or old[top].bounds[2:] != window.bounds[2:]
            if refilled and window.id in visited:
                lingering = self._compositor.trail() if self._compositor else []
                held = self._leftovers.showing(old.values())
                self._leftovers.filled(window, [*old.values(), *passed, *lingering, *held], now)

    def _ping(self, window: Window) -> int | None:
        found = self.toplevel(window.id)
        if not found or not found.pings:
            return None
        token = self._pongs.token()
        self.link.send([ping_request(self.link, window.id, token)])
        return token


def _drawn(windows: dict[int, Window]) -> dict[int, Window]:
    return {top: window for top, window in windows.items() if not window.minimized}


class Watcher:
    """Reads events as they come, since they carry no time and a closed window can't be asked its name."""

    def __init__(self, display: str) -> None:
        self.pongs = Pongs()
        self._channel = Channel(display, self._connect)
        self._view: View | None = None

    def call(self, job: Callable[[View], Result]) -> Result:
        return self._channel.call(lambda view: _run(job, view))

    def close(self) -> None:
        self._view = None
        self._channel.close()

    def _connect(self, link: Link) -> View:
        view = self._view = View(link, self.pongs)
        threading.Thread(target=self._follow, args=(view,), daemon=True).start()
        return view

    def _follow(self, view: View) -> None:
        def catch_up(view: View) -> bool:
            due = view.read_events() or view.busy
            if due:
                _run(View.refresh, view)
            return due

        # After a failure the next call connects again, and starts another of these.
        with contextlib.suppress(DaimonError):
            while True:
                view.link.wait(0.05 if view.busy or view.scene.changed else 1)
                if self._view is not view:
                    return
                if self._channel.call_once(catch_up):
                    time.sleep(_PACE_SECONDS)
        if self._view is view:
            self.close()


def _run(job: Callable[[View], Result], view: View) -> Result:
    result = job(view)
    view.link.x.flush()
    # What libxcb has read along with a reply would wake no one.
    view.read_events()
    return result
