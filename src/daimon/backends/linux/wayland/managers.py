"""Chooses the window manager by what answers, as a client may pass few of the login's variables."""

from daimon.backends.linux.wayland.gnome.shell import Shell
from daimon.backends.linux.wayland.kde.kwin import KWin
from daimon.backends.linux.wayland.outputs import Output, Outputs
from daimon.backends.linux.wayland.parts import Manager
from daimon.backends.linux.wayland.wire import Wire
from daimon.backends.linux.wayland.wlroots.ipc import socket_of
from daimon.backends.linux.wayland.wlroots.sway import Sway


def manager_of(wire: Wire, outputs: Outputs) -> Manager:
    if wire.offers("gtk_shell1"):
        return Shell(wire, outputs)
    if wire.offers("kde_output_management_v2"):
        return KWin(outputs)
    if path := socket_of(wire):
        return Sway(path, outputs)
    return Manager()


def main_first(outputs: Outputs, manager: Manager) -> list[Output]:
    corner = manager.main_corner()
    return sorted(outputs.now(), key=lambda output: output.layout[:2] != corner)
