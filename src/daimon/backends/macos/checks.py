"""The doctor's checks. Each tries the real thing."""

import platform

from daimon.backends.checking import tried
from daimon.backends.macos import session
from daimon.backends.macos.companion import Companion
from daimon.backends.macos.ocr import Ocr
from daimon.backends.macos.screen import Screen
from daimon.model.system import Check


def run(companion: Companion, screen: Screen, ocr: Ocr) -> list[Check]:
    def desktop() -> str:
        session.require_on_screen()
        return f"macOS {platform.mac_ver()[0]}, unlocked."

    def capture() -> str:
        displays = screen.displays()
        for display in displays:
            screen.capture(display, display.bounds._replace(width=64, height=64))
        return ", ".join(f"{d.bounds.width}x{d.bounds.height} at scale {d.scale:g}" for d in displays)

    def accessibility() -> str:
        session.require_accessibility()
        return f"Granted to {session.responsible()}."

    def sending() -> str:
        session.require_accessibility()
        layout = companion.layout()
        return f"Layout {layout.name}" + (", with an input method." if layout.composing else ".")

    def stop_key() -> str:
        companion.try_stop_key()
        return "Ctrl+Option+Shift+S."

    return [
        tried("desktop", desktop),
        tried("capture", capture),
        tried("input", sending),
        tried("accessibility", accessibility),
        tried("ocr", lambda: f"Apple Vision reads {', '.join(ocr.languages())}."),
        tried("stop hotkey", stop_key),
    ]
