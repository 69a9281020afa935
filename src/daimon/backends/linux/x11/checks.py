"""The doctor's checks of the X server."""

from __future__ import annotations

import xcffib.xinput
import xcffib.xkb
import xcffib.xtest

from daimon.backends.linux.x11.view import View
from daimon.backends.linux.x11.watcher import Watcher
from daimon.backends.linux.x11.windows import manager_runs
from daimon.backends.linux.xkb import x11_reader
from daimon.model.errors import DaimonError
from daimon.model.geometry import Rect
from daimon.model.system import Check


def x11_checks(display: str, watcher: Watcher) -> list[Check]:
    try:
        checks = watcher.call(lambda view: [_capture(view), _input(view), _manager(view)])
    except DaimonError as error:
        return [_failure("display", error)]
    return [Check("display", True, f"X11 at DISPLAY={display}."), *checks]


def _capture(view: View) -> Check:
    try:
        view.pixels.read(Rect(0, 0, 1, 1))
    except DaimonError as error:
        return _failure("capture", error)
    route = "shared memory" if view.pixels.shared else "the socket, which is slower than shared memory"
    return Check("capture", True, f"Pixels come through {route}.")


def _input(view: View) -> Check:
    try:
        x11_reader()
        for extension in (xcffib.xtest, xcffib.xkb, xcffib.xinput):
            view.link.numbers(extension.key)
    except DaimonError as error:
        return _failure("input", error)
    return Check("input", True, "Keys and clicks go through XTEST.")


def _manager(view: View) -> Check:
    if manager_runs(view.link):
        return Check("window manager", True, "One is running.")
    detail = "None is running, so windows can't be minimised or maximised."
    return Check("window manager", False, detail, "Start one: `sudo apt install openbox && openbox &`.")


def _failure(name: str, error: DaimonError) -> Check:
    """An error's first sentence says what is wrong, and the rest what to do."""
    detail, _, remedy = str(error).partition(". ")
    return Check(name, False, f"{detail}.", remedy)
