"""Changes to windows, through accessibility, which no remapped shortcut affects."""

import contextlib
from collections.abc import Iterator, Sequence

from daimon.backends.macos import ax, session
from daimon.backends.macos.companion import Companion
from daimon.backends.macos.stack import Stack
from daimon.model.diagnostics import ignoring
from daimon.model.errors import Unsupported
from daimon.model.geometry import Rect
from daimon.model.windows import Window

_SECONDS = 2.0


class Windows:
    def __init__(self, companion: Companion, stack: Stack) -> None:
        self._companion = companion
        self._stack = stack

    def stack(self) -> list[Window]:
        return self._stack.now()

    def responds(self, window: Window, seconds: float) -> bool:
        return ax.responds(window.pid, seconds)

    def activate(self, window: Window) -> None:
        with _asking(window) as application:
            steps = [(application, "AXHidden", False)]
            if ref := self._stack.census.element(window.pid, window.id):
                steps += [(ref, "AXMinimized", False)] * window.minimized + [(ref, "AXMain", True)]
            for step in (*steps, (application, "AXFrontmost", True)):
                with ignoring(Unsupported):  # a panel is never main, nor a sheet minimised
                    ax.put(*step)
            if ref:
                with ignoring(Unsupported):
                    ax.perform(ref, "AXRaise")

    def minimize(self, window: Window) -> None:
        with _asking(window):
            ax.put(self._element(window), "AXMinimized", True)

    def hide(self, windows: Sequence[Window]) -> None:
        for window in {window.pid: window for window in windows}.values():
            with _asking(window) as application:
                ax.put(application, "AXHidden", True)

    def place(self, window: Window, bounds: Rect) -> None:
        with _asking(window) as application:
            ref = self._element(window)
            if ax.get(ref, "AXFullScreen"):
                raise Unsupported("That window is in full screen. Leave it first, with ctrl+cmd+f.")
            # While this is on, moves are animated, and each cuts the last one short.
            enhanced = ax.get(application, "AXEnhancedUserInterface")
            with contextlib.ExitStack() as undo:
                if enhanced:
                    ax.enhance(application, False)
                    undo.callback(ax.enhance, application, True)
                ax.place(ref, bounds)

    def maximize(self, window: Window) -> None:
        self.place(window, self._companion.desk().monitor_under(window.bounds).room)

    def close(self, window: Window) -> None:
        with _asking(window):
            buttons = ax.get_many(self._element(window), ("AXCloseButton", "AXCancelButton"))
            if not (button := buttons["AXCloseButton"] or buttons["AXCancelButton"]):
                raise Unsupported("That window has no close button. Use one of its own buttons.")
            ax.press(button, window.pid)

    def _element(self, window: Window) -> ax.Ref:
        if ref := self._stack.census.element(window.pid, window.id):
            return ref
        raise Unsupported("The application does not describe that window. Use its menus or buttons.")


@contextlib.contextmanager
def _asking(window: Window) -> Iterator[ax.Ref]:
    session.require_on_screen()
    with ax.awake(window.pid, _SECONDS):
        yield ax.application(window.pid)
