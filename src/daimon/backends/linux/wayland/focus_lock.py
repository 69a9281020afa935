"""Keeps the windows that an application opens from the keyboard, where the compositor can."""

from daimon.backends.linux.wayland.compositor import Login
from daimon.model.windows import Window


class WaylandFocusLock:
    def __init__(self, login: Login) -> None:
        self._login = login

    def is_offered(self) -> bool:
        return self._login.compositor().manager.locks_focus

    def hold(self, window: Window, seconds: float) -> None:
        self._login.compositor().manager.lock_focus(window.pid, seconds)
