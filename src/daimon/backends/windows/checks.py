"""The doctor's checks. Each tries the real thing."""

import sys

assert sys.platform == "win32"

import os
from collections.abc import Callable

from daimon.backends.checking import tried
from daimon.backends.windows import com, processes, session
from daimon.backends.windows import constants as c
from daimon.backends.windows.elements import uia
from daimon.backends.windows.errors import reported
from daimon.backends.windows.hotkey import StopKey
from daimon.backends.windows.input import Input
from daimon.backends.windows.ocr import Ocr
from daimon.backends.windows.screen import Screen
from daimon.model.errors import Unsupported
from daimon.model.system import Check


def run(screen: Screen, hands: Input, ocr: Ocr) -> list[Check]:
    def desktop() -> str:
        session.require_on_screen()
        version = sys.getwindowsversion()
        return f"Windows build {version.build}, unlocked."

    def capture() -> str:
        displays = screen.displays()
        for display in displays:
            screen.capture(display, display.bounds._replace(width=1, height=1))
        return ", ".join(f"{d.bounds.width}x{d.bounds.height} at {d.dpi} dpi" for d in displays)

    def sending() -> str:
        hands.check(None)
        elevated = processes.integrity(os.getpid()) >= c.SECURITY_MANDATORY_HIGH_RID
        return "Daimon is elevated." if elevated else "Elevated windows are out of reach."

    return [
        _tried("desktop", desktop),
        _tried("capture", capture),
        _tried("input", sending),
        _tried("accessibility", _automation),
        _tried("ocr", lambda: f"Windows.Media.Ocr reads {', '.join(ocr.languages())}."),
        _tried("stop hotkey", _stop_key),
    ]


def _automation() -> str:
    if com.bounded(uia.automation, 20) is None:
        raise Unsupported(
            "UI Automation did not load, so only older applications can be read. "
            "Run `sfc /scannow` as administrator."
        )
    return "UI Automation, with Active Accessibility as the fallback."


def _stop_key() -> str:
    StopKey(lambda: None).close()
    return "Ctrl+Alt+Shift+S."


def _tried(name: str, attempt: Callable[[], str]) -> Check:
    return tried(name, reported(f"check the {name}")(attempt))
