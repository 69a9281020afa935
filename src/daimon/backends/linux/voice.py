"""Starts `screen_reader` on a thread, so that loading it holds up no key."""

import importlib
import threading
from collections.abc import Callable

from daimon.backends.dialog.surface import Transcript
from daimon.model.geometry import Rect


class Voice:
    def __init__(self) -> None:
        self._is_focused = False
        self._tell: Callable[[bool], None] = lambda is_focused: None
        self._lock = threading.Lock()

    def start(self, title: str, transcript: Transcript, bounds: Rect) -> None:
        def serve() -> None:
            module = importlib.import_module("daimon.backends.linux.screen_reader")
            with self._lock:
                readable = module.Readable(title, transcript, bounds, self._is_focused)
                self._tell = readable.focused
            readable.run()

        threading.Thread(target=serve, daemon=True).start()

    def focused(self, is_focused: bool) -> None:
        with self._lock:
            self._is_focused = is_focused
            self._tell(is_focused)
