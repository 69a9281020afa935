"""sway as the window manager."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

from daimon.backends.bracket import Bracket
from daimon.backends.linux.processes import names_of
from daimon.backends.linux.wayland.outputs import Outputs
from daimon.backends.linux.wayland.parts import DIALOG_APP_ID, Manager
from daimon.backends.linux.wayland.wlroots import ipc, tree
from daimon.backends.linux.wayland.wlroots.notifications import Notifications
from daimon.model.diagnostics import ignoring
from daimon.model.errors import DaimonError, Failed, NoDesktop
from daimon.model.geometry import Point, Rect
from daimon.model.windows import Frame, Window

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_LAG = 0.25
"""The tree runs ahead of the screen while sway waits for applications to redraw: 200 ms at most."""
_STOP_COMMAND = "nop daimon stop"


class Sway(Manager):
    lists_pop_ups = tells_modal = False

    def __init__(self, path: Path, outputs: Outputs) -> None:
        self._path = path
        self._outputs = outputs
        self._ipc: ipc.Ipc | None = None
        self._scene = tree.Arrangement()
        self._notices: list[Window] = []
        self._body = b""
        self._placed: dict[tuple[int, int, Rect], float] = {}
        """By process, window and content, when it was first seen there."""
        self._version = tree.DRAWS_EVERY_POP_UP
        self._listing = False
        self._names = lru_cache(256)(names_of)
        self._bracket = Bracket(self._list_drawn, _LAG)
        self._stop: Callable[[], None] | None = None
        self._known_at = 0.0
        self._link()
        self._notifications = Notifications()

    @property
    def _drawn(self) -> list[Window]:
        return [*self._notices, *self._scene.reaches, *self._scene.windows]

    def stack(self) -> list[Window]:
        self._link().ask(ipc.GET_TREE, read=self._listed)
        return list(self._scene.windows)

    def capture(self, grab: Callable[[], NDArray[np.uint8]]) -> Frame:
        self._link()
        # The screen may still show what changed just before we began to listen.
        time.sleep(max(0.0, self._known_at - time.monotonic()))
        return self._bracket.capture(grab)

    def is_arriving(self, pid: int) -> bool:
        # Until then, a click would be measured from where the window was.
        return any(
            owner == pid and time.monotonic() < when + _LAG for (owner, *_), when in self._placed.items()
        )

    def activate(self, window: Window) -> None:
        self._run(window, "focus")

    def minimize(self, window: Window) -> None:
        self._run(window, "move scratchpad")

    def place(self, window: Window, bounds: Rect) -> None:
        x, y, width, height = bounds
        size, position = f"resize set {width} px {height} px", f"move absolute position {x} px {y} px"
        self._run(window, "fullscreen disable", "floating enable", size, position)

    def maximize(self, window: Window) -> None:
        self.place(
            window, min(self._scene.workspaces, key=lambda free: free.distance_to(window.bounds.centre))
        )

    def close_window(self, window: Window) -> None:
        self._run(window, "kill")

    def withhold_focus(self) -> bool:
        return bool(self._link().ask(ipc.RUN_COMMAND, f'no_focus [app_id="^{DIALOG_APP_ID}$"]')[0]["success"])

    def present(self, window: Window, corner: Point) -> None:
        self._run(window, "floating enable", "sticky enable", f"move absolute position {corner.x} {corner.y}")
        # Nothing shows above a window in full screen.
        self._link().ask(ipc.RUN_COMMAND, "[workspace=__focused__] fullscreen disable")

    def watch_stop_key(self, pressed: Callable[[], None]) -> None:
        self._stop = pressed
        self._bind_stop_key(self._link())

    def focused_names(self) -> tuple[str, ...]:
        return next((window.names for window in self._scene.windows if window.active), ())

    def close(self) -> None:
        if self._ipc:
            self._ipc.close()
        self._notifications.close()

    def _link(self) -> ipc.Ipc:
        if not (self._ipc and self._ipc.open):
            try:
                self._ipc = link = ipc.Ipc(self._path, self._event)
            except OSError:
                raise NoDesktop("sway's socket doesn't answer. If sway is restarting, try again.") from None
            self._listing = False
            self._known_at = time.monotonic() + _LAG
            link.post(ipc.GET_VERSION, "", self._versioned)
            link.post(ipc.SUBSCRIBE, json.dumps(["window", "workspace", "binding"]), _ignore)
            link.post(ipc.GET_TREE, "", self._listed)
        return self._ipc

    def _run(self, window: Window, *commands: str) -> None:
        results = self._link().ask(ipc.RUN_COMMAND, f"[con_id={window.id:d}] {', '.join(commands)}")
        if not all(result["success"] for result in results):
            raise Failed("sway would not do that to the window. See touche_windows for what is open now.")

    def _bind_stop_key(self, link: ipc.Ipc) -> None:
        binding = f"bindsym --no-warn --to-code --inhibited Ctrl+Mod1+Shift+s {_STOP_COMMAND}"
        link.post(ipc.RUN_COMMAND, binding, _ignore)

    def _list_drawn(self) -> list[Window]:
        self._notices = self._notifications.showing(
            reduce(Rect.hull, (o.bounds for o in self._outputs.now()))
        )
        self.stack()
        return self._drawn

    def _versioned(self, body: bytes) -> None:
        version = ipc.parse(body)
        # A fork has its own numbers, and is taken for the newest.
        if version.get("variant") == "sway":
            self._version = version["major"], version["minor"]

    def _listed(self, body: bytes) -> None:
        self._listing = False
        if body != self._body:
            self._body = body
            self._scene = tree.read(ipc.parse(body), self._names, self._version)
            places = ((each.pid, each.id, each.content) for each in self._scene.windows if not each.minimized)
            self._placed = {place: self._placed.get(place, time.monotonic()) for place in places}
        self._bracket.note(self._drawn)

    def _event(self, kind: int, event: Any) -> None:
        assert self._ipc
        if kind == ipc.BINDING_EVENT and self._stop and event["binding"]["command"] == _STOP_COMMAND:
            self._stop()
        if kind == ipc.WINDOW_EVENT and "shell" in event["container"]:
            if event["change"] == "new":
                self._names.cache_clear()
            # It may be gone again before the next listing.
            window = tree.view(event["container"], self._names)
            if event["change"] in ("new", "focus") or not window.minimized:
                self._bracket.note([*self._drawn, replace(window, minimized=False)])
        with ignoring(DaimonError):
            if kind == ipc.WORKSPACE_EVENT and event["change"] == "reload" and self._stop:
                self._bind_stop_key(self._ipc)
            if not self._listing:
                self._listing = True
                self._ipc.post(ipc.GET_TREE, "", self._listed)


def _ignore(_answer: bytes) -> None:
    """For a message that nobody waits on."""
