"""GNOME Shell as the window manager."""

from __future__ import annotations

import contextlib
import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from daimon.backends.bracket import Bracket
from daimon.backends.linux.processes import names_of
from daimon.backends.linux.wayland.gnome.install import COMMAND, UUID
from daimon.backends.linux.wayland.gnome.link import PROTOCOL, ExtensionChannel
from daimon.backends.linux.wayland.outputs import Output, Outputs, in_points, nearest
from daimon.backends.linux.wayland.parts import Keyboard, Manager, reach
from daimon.backends.linux.wayland.portal.bus import PATH
from daimon.backends.linux.wayland.wire import Wire
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import Failed, Unsupported
from daimon.model.geometry import Point, Rect
from daimon.model.windows import Frame, Window, WindowKind

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

EXTENSION_REMEDY = f"Run `{COMMAND}`, log out and in again, then run `gnome-extensions enable {UUID}`."
_LAG = 0.1
"""How far a frame may be behind the screen."""
_SHIFT_CONTROL_ALT_SUPER = 0b0100_1101


class Shell(Manager):
    missing = (
        "GNOME Shell tells where windows are only to Daimon's extension, which is off, out of date or not "
        f"installed. If the screen is locked, unlock it. Otherwise: {EXTENSION_REMEDY}"
    )
    locks_focus = True
    relays = (
        ("org.freedesktop.impl.portal.desktop.gnome", PATH, "org.freedesktop.impl.portal.RemoteDesktop"),
        (
            "org.gnome.Mutter.RemoteDesktop",
            "/org/gnome/Mutter/RemoteDesktop",
            "org.gnome.Mutter.RemoteDesktop",
        ),
    )

    def __init__(self, wire: Wire, outputs: Outputs) -> None:
        self._path = wire.path.with_name(f"daimon-shell.{wire.path.name}")
        self._outputs, self._pid = outputs, wire.pid
        self._link: ExtensionChannel | None = None
        self._connecting = threading.Lock()
        self._watched: ExtensionChannel | None = None
        self._names = lru_cache(256)(lambda _window, pid: names_of(pid))
        self._scene: tuple[str, list[Output]] = ("", [])
        self._windows: list[Window] = []
        self._drawn: list[Window] = []
        self._bracket = Bracket(self._list_drawn, 2 * _LAG)
        self._painted: dict[tuple[int, int], float] = {}
        self._changed = self._known_since = 0.0
        self._corner: tuple[object, Point | None] = (None, None)
        self._stop: Callable[[], None] | None = None

    def ask(self, request: str, **arguments: object) -> Any:
        return self._connected().ask(request, **arguments)

    def stack(self) -> list[Window]:
        self.ask("scene")
        return self._windows

    def capture(self, grab: Callable[[], NDArray[np.uint8]]) -> Frame:
        with ignoring(Unsupported):
            if self._watched is not (link := self._connected()):
                link.ask("watch")
                link.ask("scene")
                # No frame from before now has a known scene.
                self._watched, self._known_since = link, time.monotonic()
        frame = self._bracket.capture(grab)
        # Every scene that was drawn is known, so the trail is whole.
        return replace(frame, exact=True)

    def is_arriving(self, pid: int) -> bool:
        return bool(self.ask("opening", pid=pid))

    def keep_drawing(self, window: Window) -> None:
        with ignoring(Failed):  # it has closed
            self.ask("keep_drawing", window=window.id)

    def oldest_fit(self, output: Output) -> float:
        painted = max(self._painted.get(output.layout[:2], 0.0), self._changed)
        return max(min(painted, time.monotonic() - _LAG), self._known_since)

    def repaint(self) -> None:
        with ignoring(Unsupported):
            self.ask("repaint")

    def stream_unit(self, output: Output) -> float:
        return output.pixels[0] / output.layout.width

    def activate(self, window: Window) -> None:
        self.ask("activate", window=window.id)

    def minimize(self, window: Window) -> None:
        self.ask("minimize", window=window.id)

    def place(self, window: Window, bounds: Rect) -> None:
        output = nearest(self._outputs.now(), bounds.centre)
        size = (bounds.width * output.unit, bounds.height * output.unit)
        self.ask("place", window=window.id, bounds=(*output.to_layout(Point(bounds.x, bounds.y)), *size))

    def maximize(self, window: Window) -> None:
        self.ask("maximize", window=window.id)

    def close_window(self, window: Window) -> None:
        self.ask("close", window=window.id)

    def withhold_focus(self) -> bool:
        self.ask("withhold_focus", pid=os.getpid())
        return True

    def lock_focus(self, pid: int, seconds: float) -> None:
        self.ask("lock_focus", pid=pid, seconds=seconds)

    def present(self, window: Window, corner: Point) -> None:
        self.ask("present", window=window.id, corner=nearest(self._outputs.now(), corner).to_layout(corner))

    def watch_stop_key(self, pressed: Callable[[], None]) -> None:
        self._stop = pressed
        if not self.ask("stop_key"):
            raise Unsupported("Ctrl+Alt+Shift+S is taken. Bind another key of the desktop to `daimon stop`.")

    def main_corner(self) -> Point | None:
        # Asked again only with a new layout: a busy shell answers late, and each snapshot needs this.
        layout = self._outputs.now(), self._outputs.changes
        if self._corner[0] != layout and (state := self._state()) and state["main"]:
            self._corner = layout, Point(*state["main"])
        return self._corner[1]

    def pointer(self) -> Point | None:
        if state := self._state():
            x, y = state["pointer"]
            return Point(*in_points(self._outputs.now(), Rect(x, y, 1, 1))[:2])
        return None

    def idle_seconds(self) -> float | None:
        return state["idle"] / 1000 if (state := self._state()) else None

    def keyboard(self) -> Keyboard | None:
        if state := self._state():
            held = bool(state["modifiers"] & _SHIFT_CONTROL_ALT_SUPER)
            facts = (state[name] for name in ("group", "capslock", "numlock", "composing"))
            return Keyboard(held, *facts)
        return None

    def commit(self, text: str) -> bool:
        return bool(self.ask("commit", text=text))

    def close(self) -> None:
        if self._link:
            self._link.close()

    def _state(self) -> Any:
        try:
            return self.ask("state")
        except Unsupported:
            swallowed()
            return None

    def _connected(self) -> ExtensionChannel:
        with self._connecting:
            if self._link:
                self._link.drain()
            if not (self._link and self._link.open):
                try:
                    link = ExtensionChannel(self._path, self._news)
                except OSError:
                    raise Unsupported(self.missing) from None
                with contextlib.ExitStack() as failing:
                    failing.callback(link.close)
                    if link.ask("hello") != PROTOCOL:
                        raise Unsupported(self.missing)
                    if self._stop:
                        link.ask("stop_key")
                    failing.pop_all()
                self._link = link
            return self._link

    def _list_drawn(self) -> list[Window]:
        if self._connected() is not self._watched:
            raise Unsupported(self.missing)
        # A shell that is drawing has just told its scene, and would be slow to answer.
        if time.monotonic() - max(self._painted.values(), default=0.0) > _LAG:
            self.ask("scene")
        return self._drawn

    def _news(self, news: dict[str, Any]) -> None:
        if "stop" in news and self._stop:
            self._stop()
        if "paint" in news:
            x, y, microseconds = news["paint"]
            self._painted[x, y] = microseconds / 1e6
        if "scene" in news and self._scene != (scene := (news["scene"], self._outputs.now())):
            self._scene = scene
            self._changed = news["paint"][2] / 1e6 if "paint" in news else time.monotonic()
            found = [pair for item in json.loads(scene[0]) for pair in self._read(item, scene[1])]
            self._windows = [window for window, listed in found if listed]
            self._drawn = [window for window, _ in found]
            self._bracket.note(self._drawn)

    def _read(self, item: dict[str, Any], outputs: list[Output]) -> Iterator[tuple[Window, bool]]:
        """The window and the other places where it is drawn, each with whether it is a window to list."""
        # A client that the shell has started, such as the desktop's icons, is given the shell's own pid.
        pid = 0 if item["pid"] == self._pid else item["pid"]
        names = (*item["names"], *self._names(item["id"], pid))
        window = Window(
            id=item["id"],
            title=item["title"].encode(errors="replace").decode(),
            bundle=names[0] if names else "",
            pid=pid,
            bounds=in_points(outputs, Rect.between(*item["bounds"])),
            content=in_points(outputs, Rect.between(*item.get("content", item["bounds"]))),
            names=tuple(dict.fromkeys(names)),
            kind=WindowKind(item["kind"]),
            owner=item.get("owner"),
            active=item.get("active", False),
            minimized=item.get("minimized", False),
            modal=item.get("modal", False),
            private=item.get("private", False),
        )
        for box in {*map(tuple, item["drawn"])}:
            yield replace(reach(window, in_points(outputs, Rect.between(*box))), minimized=False), False
        if item.get("closed"):
            window = replace(window, kind=WindowKind.TOOLTIP, active=False, modal=False)
        yield window, not item.get("closed")
