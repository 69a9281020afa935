"""Builds the Wayland desktop."""

from dataclasses import replace

from daimon.backends.linux.assembly import assemble
from daimon.backends.linux.atspi import Atspi
from daimon.backends.linux.wayland.checks import checks
from daimon.backends.linux.wayland.clipboard import WaylandClipboard
from daimon.backends.linux.wayland.compositor import Login
from daimon.backends.linux.wayland.focus_lock import WaylandFocusLock
from daimon.backends.linux.wayland.input import WaylandInput
from daimon.backends.linux.wayland.screen import WaylandScreen
from daimon.backends.linux.wayland.sign import WaylandSign
from daimon.backends.linux.wayland.windows import WaylandWindows
from daimon.backends.linux.wayland.wire import socket_path
from daimon.ports import Desktop


def build() -> Desktop:
    login = Login()
    accessibility = Atspi(wayland=True)
    desktop = assemble(
        f"wayland:{socket_path().resolve()}",
        screen=WaylandScreen(login),
        windows=WaylandWindows(login, accessibility),
        input=WaylandInput(login),
        clipboard=WaylandClipboard(lambda: login.compositor().selection),
        accessibility=accessibility,
        surface=f"{__package__}.surface",
        sign=WaylandSign(login),
        checks=lambda: checks(login),
        close=login.close,
    )
    return replace(desktop, focus_lock=WaylandFocusLock(login))
