"""Displays and their pixels."""

import threading
from dataclasses import replace

from daimon.backends.linux.wayland.compositor import Login
from daimon.backends.linux.wayland.managers import main_first
from daimon.backends.linux.wayland.parts import reach
from daimon.model.errors import CaptureFailed
from daimon.model.geometry import Display, Rect
from daimon.model.windows import Frame


class WaylandScreen:
    def __init__(self, login: Login) -> None:
        self._login = login
        self._lock = threading.Lock()

    def displays(self) -> list[Display]:
        compositor = self._login.compositor()
        outputs = main_first(compositor.outputs, compositor.manager)
        return [output.display(index) for index, output in enumerate(outputs)]

    def capture(self, display: Display, area: Rect) -> Frame:
        compositor = self._login.compositor()
        output = next((found for found in compositor.outputs.now() if found.bounds == display.bounds), None)
        if output:
            with self._lock:
                compositor.camera.prepare(output)
                box = output.to_pixels(area)
                frame = compositor.manager.capture(lambda: compositor.camera.grab(output, box))
        if not output or output not in compositor.outputs.now():
            raise CaptureFailed("The displays have changed. Try again.")
        if output.scale.is_integer() or frame.stack is None:
            return frame
        # Between whole pixels, the compositor's rounding may put an edge one further than ours.
        shown = [
            window for window in frame.stack if not window.minimized and window.bounds.overlap(output.bounds)
        ]
        rims = [reach(window, window.bounds.grown(1)) for window in shown]
        trail = tuple(replace(window, bounds=window.bounds.grown(1)) for window in frame.trail)
        return replace(frame, stack=(*frame.stack, *rims), trail=trail)
