"""The window stack, and changes to it."""

import time
from collections.abc import Sequence
from dataclasses import replace

from daimon.backends.linux.atspi import Atspi
from daimon.backends.linux.processes import is_working, wakeups
from daimon.backends.linux.wayland.backlog import caught_up
from daimon.backends.linux.wayland.compositor import Login
from daimon.backends.linux.wayland.outputs import nearest
from daimon.backends.linux.wayland.parts import Manager, reach
from daimon.backends.linux.wayland.wire import Wire
from daimon.model.diagnostics import swallowed
from daimon.model.elements import State, Walk
from daimon.model.errors import Failed, NotAnswering, StaleRef
from daimon.model.geometry import Rect
from daimon.model.polling import poll
from daimon.model.windows import Window, WindowKind

_POP_UP_SECONDS = 0.5
_OPEN_SECONDS, _REST_SECONDS = 1.0, 0.5
_FRAME_SECONDS = 0.035
"""A toolkit may sit on input, asleep, until its next frame."""
_FRAMES = (WindowKind.NORMAL, WindowKind.DIALOG)
_ROOT_ONLY = Walk(seconds=1.0, max_nodes=2, max_depth=1)


class WaylandWindows:
    def __init__(self, login: Login, accessibility: Atspi) -> None:
        self._login = login
        self._accessibility = accessibility
        self._modal: dict[int, bool | None] = {}

    @property
    def _manager(self) -> Manager:
        return self._login.compositor().manager

    def stack(self) -> list[Window]:
        manager = self._manager
        windows = manager.stack()
        owner = next((window for window in windows if window.active and window.pid), None)
        if not manager.tells_modal:
            dialogs = (w for w in windows if w.owner and w.kind in _FRAMES and not (w.minimized or w.modal))
            self._modal = {dialog.id: self._is_modal(dialog) for dialog in dialogs}
            windows = [replace(w, modal=True) if self._modal.get(w.id) else w for w in windows]
        if owner and (not manager.lists_pop_ups or _hides_pop_ups(owner, windows)):
            return [*self._pop_ups(owner), *windows]
        return windows

    def _is_modal(self, dialog: Window) -> bool | None:
        """None until the application has told."""
        if (known := self._modal.get(dialog.id)) is not None:
            return known
        try:
            return State.MODAL in self._accessibility.tree(dialog, None, _ROOT_ONLY).root.states
        except (Failed, StaleRef):
            swallowed()
            return None

    def _pop_ups(self, owner: Window) -> list[Window]:
        outputs = self._login.compositor().outputs.now()
        try:
            screen = nearest(outputs, owner.bounds.centre).bounds
            found = self._accessibility.popups(owner, screen, _POP_UP_SECONDS)
        except NotAnswering:
            swallowed()
            # Nothing is sent to an application that doesn't answer.
            return []
        # A toolkit goes on describing a menu that the compositor never showed, or has dismissed.
        found = [(kind, box) for kind, box in found if any(box.overlap(each.bounds) for each in outputs)]
        return [
            replace(reach(owner, box), id=owner.id + (depth << 40), title="", content=box, kind=kind)
            for depth, (kind, box) in zip(range(len(found), 0, -1), found, strict=True)
        ]

    def responds(self, window: Window, seconds: float) -> bool:
        if not window.pid:
            return True
        if window.behind:
            self._manager.keep_drawing(window)
        deadline = time.monotonic() + seconds
        wire = self._login.compositor().wire
        if not caught_up(window.pid, wire.path, seconds):
            return False
        # It may answer a query ahead of input that it has read. Long work is something else.
        time.sleep(max(0.0, self._login.pressed_at + _FRAME_SECONDS - time.monotonic()))
        poll(lambda: self._at_rest(window.pid, wire), min(seconds / 2, _REST_SECONDS))
        try:
            frames = self._accessibility.frame_count(window, deadline - time.monotonic())
        except NotAnswering:
            swallowed()
            return False
        # A new dialog takes the application's keys at once, but is listed only after it has been drawn.
        poll(lambda: self._has_opened(window.pid, frames), min(deadline - time.monotonic(), _OPEN_SECONDS))
        return True

    def _has_opened(self, pid: int, frames: int) -> bool:
        listed = sum(window.pid == pid and window.kind in _FRAMES for window in self._manager.stack())
        return listed >= frames and not self._manager.is_arriving(pid)

    def _at_rest(self, pid: int, wire: Wire) -> bool:
        before = wakeups(pid)
        if is_working(pid):
            return False
        # A compositor may put off an answer until it has dealt with all that it read.
        wire.sync()
        wire.sync()
        return caught_up(pid, wire.path, 0) and not is_working(pid) and wakeups(pid) == before

    def activate(self, window: Window) -> None:
        self._manager.activate(window)

    def minimize(self, window: Window) -> None:
        self._manager.minimize(window)

    def hide(self, windows: Sequence[Window]) -> None:
        for window in windows:
            self.minimize(window)

    def place(self, window: Window, bounds: Rect) -> None:
        self._manager.place(window, bounds)

    def maximize(self, window: Window) -> None:
        self._manager.maximize(window)

    def close(self, window: Window) -> None:
        self._manager.close_window(window)


def _hides_pop_ups(window: Window, stack: Sequence[Window]) -> bool:
    """Firefox draws some pop-ups as a part of its window, and the shell lists only the others."""
    is_firefox = any("firefox" in name.lower() for name in window.names)
    return is_firefox and not any(other.owner == window.id and not other.minimized for other in stack)
