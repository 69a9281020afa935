"""The companion's own process. It answers a request a line, on the main thread of a running application."""

import importlib
import json
import os
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import AppKit
import Quartz

from daimon.backends.macos.carbon import Layouts, StopKey
from daimon.backends.macos.cocoa import pool
from daimon.model.geometry import Rect

STOP, HIT_TEST, SIGN = "stop", "hit test ", "sign "
_DEEPEST = 32
_MILLIMETRES_AN_INCH = 25.4


class Answers:
    def __init__(self) -> None:
        self._layouts = Layouts()
        self._stop_key: StopKey | None = None
        self._sign: Any = None

    def answer(self, request: str) -> object:
        if request == "desk":
            return _desk()
        if request.startswith(HIT_TEST):
            return [_takers(*point) for point in json.loads(request.removeprefix(HIT_TEST))]
        if request.startswith(SIGN):
            # Loaded late, as it brings Pillow, and a server that only looks never needs it.
            self._sign = self._sign or importlib.import_module(f"{__package__}.sign_panel").SignPanel()
            shown = json.loads(request.removeprefix(SIGN))
            (self._sign.show if shown else self._sign.hide)(*shown)
            return True
        layout = self._layouts.current()
        if request == "stop key":
            self._stop_key = self._stop_key or StopKey(partial(_say, STOP))
        listening = self._stop_key is not None and self._stop_key.follow(layout)
        return layout if request == "layout" else listening


def _desk() -> dict[str, object]:
    workspace = AppKit.NSWorkspace.sharedWorkspace()
    front, menus = workspace.frontmostApplication(), workspace.menuBarOwningApplication()
    screens = AppKit.NSScreen.screens()
    return {
        "front": front.processIdentifier() if front else 0,
        "menus": menus.processIdentifier() if menus else 0,
        "monitors": [_monitor(screen, screens[0].frame().size.height) for screen in screens],
    }


def _monitor(screen: Any, main_height: float) -> dict[str, object]:
    def from_the_top(frame: Any) -> list[int]:
        (x, y), (width, height) = frame
        return list(Rect.around(x, main_height - y - height, width, height))

    number, scale = int(screen.deviceDescription()["NSScreenNumber"]), screen.backingScaleFactor()
    inches = Quartz.CGDisplayScreenSize(number).width / _MILLIMETRES_AN_INCH
    return {
        "number": number,
        "bounds": from_the_top(screen.frame()),
        "room": from_the_top(screen.visibleFrame()),
        "scale": scale,
        "dpi": round(scale * (screen.frame().size.width / inches if inches else 72)),
    }


def _takers(x: int, y: int) -> list[int]:
    """The windows that take clicks at a point, front first. See-through parts of a window take none."""
    # Cocoa counts from the bottom. The middle of the point is in the same window whichever way it rounds.
    point = (x + 0.5, AppKit.NSScreen.screens()[0].frame().size.height - y - 0.5)
    below = AppKit.NSWindow.windowNumberAtPoint_belowWindowWithWindowNumber_
    found: list[int] = []
    while len(found) < _DEEPEST and (number := int(below(point, found[-1] if found else 0))) not in (
        0,
        *found,
    ):
        found.append(number)
    return found


def _say(answer: object) -> None:
    print(json.dumps(answer), flush=True)  # noqa: T201 - this process's output is the pipe to its server


def _listen(answers: Answers) -> None:
    def reply(request: str) -> Callable[[], None]:
        return lambda: _say(answers.answer(request))

    for line in sys.stdin:
        with pool():
            AppKit.NSOperationQueue.mainQueue().addOperationWithBlock_(reply(line.strip()))
    os._exit(0)


def _main() -> None:
    application = AppKit.NSApplication.sharedApplication()
    application.setActivationPolicy_(AppKit.NSApplicationActivationPolicyProhibited)
    # App Nap would slow the answers, and the stop key.
    awake = AppKit.NSProcessInfo.processInfo().beginActivityWithOptions_reason_(
        AppKit.NSActivityUserInitiatedAllowingIdleSystemSleep, "Answering Daimon"
    )
    threading.Thread(target=_listen, args=(Answers(),), daemon=True).start()
    application.run()
    del awake


if __name__ == "__main__":
    _main()
