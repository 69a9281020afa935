"""KWin as the window manager."""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Callable, Coroutine
from functools import lru_cache, reduce
from typing import TYPE_CHECKING, Any, TypeVar

from daimon.backends.bracket import Bracket
from daimon.backends.linux.loop import Loop
from daimon.backends.linux.processes import names_of
from daimon.backends.linux.wayland.channel import SECONDS
from daimon.backends.linux.wayland.kde.link import KWIN, Link
from daimon.backends.linux.wayland.outputs import Output, Outputs, in_points, nearest
from daimon.backends.linux.wayland.parts import Manager, reach
from daimon.backends.linux.wayland.portal.bus import PATH, Rejected
from daimon.model.diagnostics import ignoring
from daimon.model.errors import Failed, NotAnswering, Unsupported
from daimon.model.geometry import Point, Rect
from daimon.model.windows import Frame, Window, WindowKind

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Result = TypeVar("Result")

_LAG = 0.3
_IN_PLACE = frozenset(
    {"blur", "contrast", "diminactive", "dialogparent", "frozenapp", "invert", "screenedge", "shakecursor"}
    | {"startupfeedback", "translucency", "colorblindnesscorrection", "hidecursor", "outputlocator"}
)
"""Effects that leave each window where the stack has it. Under any other, it may be drawn anywhere."""
_REARRANGING = frozenset(
    {"overview", "windowview", "desktopgrid", "cube", "zoom", "magnifier", "tileseditor", "highlightwindow"}
)
"""These last, and a click would miss what it is aimed at."""
_EFFECT_ID = 1 << 39
_PORTAL = ("org.freedesktop.impl.portal.desktop.kde", PATH, "org.freedesktop.impl.portal.RemoteDesktop")


class KWin(Manager):
    missing = (
        "KWin did not run Daimon's script, which tells where windows are. It needs Plasma 5.27 or later."
    )
    tells_modal = lets_go = False
    notch = 10
    # The portal passes input on only when it is next idle, hence twice.
    relays = (_PORTAL, _PORTAL, (KWIN, "/Effects", "org.kde.kwin.Effects"))

    def __init__(self, outputs: Outputs) -> None:
        self._outputs = outputs
        self._loop = Loop("KWin did not answer. Try again.")
        self._link: Link | None = None
        self._connecting = threading.Lock()
        self._names = lru_cache(256)(lambda _window, pid: names_of(pid))
        self._bracket = Bracket(self._list_drawn, _LAG)
        self._layout: list[Output] = []
        self._windows: list[Window] = []
        self._moving: set[Window] = set()
        """All that was there since an effect began, as a window that fades out is no longer listed."""
        self._changed = 0.0
        self._stop: Callable[[], None] | None = None

    def stack(self) -> list[Window]:
        return self._look()[0]

    def capture(self, grab: Callable[[], NDArray[np.uint8]]) -> Frame:
        return self._bracket.capture(grab)

    def oldest_fit(self, output: Output) -> float:
        """The stream skips frames, so the last may be older than the last change."""
        return min(self._changed, time.monotonic() - _LAG)

    def repaint(self) -> None:
        with ignoring(Unsupported):
            self._ask("repaint")

    def activate(self, window: Window) -> None:
        self._ask("activate", window.id)

    def minimize(self, window: Window) -> None:
        self._ask("minimize", window.id)

    def place(self, window: Window, bounds: Rect) -> None:
        corner = nearest(self._outputs.now(), bounds.centre).to_layout(Point(bounds.x, bounds.y))
        self._ask("place", window.id, (*corner, bounds.width, bounds.height))

    def maximize(self, window: Window) -> None:
        self._ask("maximize", window.id)

    def close_window(self, window: Window) -> None:
        self._ask("close", window.id)

    def present(self, window: Window, corner: Point) -> None:
        self._ask("present", window.id, window.bounds._replace(x=corner.x, y=corner.y).centre)

    def watch_stop_key(self, pressed: Callable[[], None]) -> None:
        self._stop = pressed
        if not self._run(lambda link: link.watch_stop_key(pressed)):
            raise Unsupported("Ctrl+Alt+Shift+S is taken. Bind another key of the desktop to `daimon stop`.")

    def focused_names(self) -> tuple[str, ...]:
        return next((window.names for window in self._windows if window.active), ())

    def pointer(self) -> Point | None:
        with ignoring(Unsupported):
            x, y = self._ask("pointer")
            return Point(*in_points(self._outputs.now(), Rect(x, y, 1, 1))[:2])
        return None

    def close(self) -> None:
        self._drop()
        self._loop.close()

    def _look(self) -> tuple[list[Window], set[str]]:
        self._layout = self._outputs.now()

        async def look(link: Link) -> set[str]:
            self._note(await link.ask("scene"))
            return {name.removeprefix("kwin4_effect_") for name in await link.effects()} - _IN_PLACE

        effects = self._run(look)
        screen = self._screen()
        cover = Window(_EFFECT_ID, "", "kwin", 0, screen, screen, kind=WindowKind.PANEL, private=True)
        return ([cover] if effects & _REARRANGING else []) + self._windows, effects

    def _list_drawn(self) -> list[Window]:
        windows, effects = self._look()
        self._moving = self._moving | {*windows} if effects else {*windows}
        anywhere = {window.id: reach(window, self._screen()) for window in self._moving} if effects else {}
        return [*anywhere.values(), *windows]

    def _screen(self) -> Rect:
        return reduce(Rect.hull, (output.bounds for output in self._layout))

    def _note(self, items: list[dict[str, Any]]) -> None:
        if (windows := [self._read(item) for item in items]) != self._windows:
            self._windows, self._changed = windows, time.monotonic()
            self._bracket.note(windows)

    def _read(self, item: dict[str, Any]) -> Window:
        names = (*filter(None, item["names"]), *self._names(item["id"], item["pid"]))
        frame, buffer = (in_points(self._layout, Rect.around(*item[key])) for key in ("frame", "buffer"))
        return Window(
            id=item["id"],
            title=item["title"].encode(errors="replace").decode(),
            bundle=names[0] if names else "",
            pid=item["pid"],
            bounds=frame,
            # The frame may add KWin's title bar, and the buffer the application's own shadow.
            content=frame.overlap(buffer) or frame,
            names=tuple(dict.fromkeys(names)),
            kind=WindowKind(item["kind"]),
            owner=item["owner"],
            active=item["active"],
            minimized=item["minimized"],
            modal=item["modal"],
        )

    def _ask(self, request: str, window: int = 0, at: object = None) -> Any:
        return self._run(lambda link: link.ask(request, window, at))

    def _run(self, job: Callable[[Link], Coroutine[Any, Any, Result]]) -> Result:
        try:
            return self._loop.run(job(self._connected()), SECONDS)
        except Rejected:
            raise Unsupported(self.missing) from None
        except NotAnswering:
            self._drop()
            raise

    def _connected(self) -> Link:
        with self._connecting:
            if self._link is None:
                self._layout = self._outputs.now()
                link = Link(lambda text: self._note(json.loads(text)))
                self._loop.run(link.start(), SECONDS)
                if self._stop:
                    self._loop.run(link.watch_stop_key(self._stop), SECONDS)
                self._link = link
            return self._link

    def _drop(self) -> None:
        link, self._link = self._link, None
        if link:
            with ignoring(Failed):  # the script then ends by itself
                self._loop.run(link.close(), SECONDS)
