"""The doctor's checks of the X server."""

from __future__ import annotations

import xcffib.xinput
import xcffib.xkb
import xcffib.xtest

from daimon.backends.checking import failed, tried
from daimon.backends.linux.x11.tracker import Tracker
from daimon.backends.linux.x11.watcher import Watcher
from daimon.backends.linux.x11.windows import manager_runs
from daimon.backends.linux.xkb import x11_reader
from daimon.model.errors import DaimonError
from daimon.model.geometry import Rect
from daimon.model.system import Check


def x11_checks(display: str, watcher: Watcher) -> list[Check]:
    try:
        checks = watcher.call(_checks)
    except DaimonError as error:
        return [failed("display", error)]
    return [Check("display", True, f"X11 at DISPLAY={display}."), *checks]


def _checks(view: Tracker) -> list[Check]:
    return [tried("capture", lambda: _capture(view)), tried("input", lambda: _input(view)), _manager(view)]


def _capture(view: Tracker) -> str:
    view.pixels.read(Rect(0, 0, 1, 1))
    route = "shared memory" if view.pixels.shared else "the socket, which is slower than shared memory"
    return f"Pixels come through {route}."


def _input(view: Tracker) -> str:
    x11_reader()
    for extension in (xcffib.xtest, xcffib.xkb, xcffib.xinput):
        view.link.numbers(extension.key)
    return "Keys and clicks go through XTEST."


def _manager(view: Tracker) -> Check:
    if manager_runs(view.link):
        return Check("window manager", True, "One is running.")
    detail = "None is running, so windows can't be minimised or maximised."
    return Check("window manager", False, detail, "Start one: `sudo apt install openbox && openbox &`.")
