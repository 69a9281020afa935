"""Captures, clicks, types into and reads a window of Daimon's own. What the window received is the proof."""

import io
import json
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

from PIL import Image

from daimon.backends.checking import tried
from daimon.backends.dialog import Dialog, proof_window
from daimon.model.call import Call
from daimon.model.errors import Failed
from daimon.model.geometry import Point
from daimon.model.system import Check
from daimon.server.wiring import Daimon, Reply
from daimon.touch.scene import WindowQuery

_WORD = "daimon"
_SECONDS = 10
_REPORT = "Paste this report into a bug."


def self_test(daimon: Daimon) -> list[Check]:
    desktop = daimon.services.hands.desktop

    def check_input() -> str:
        desktop.input.check(None)
        return "granted"

    # A desktop that asks the person for consent does so now, before our window is in the way.
    if not (permission := tried("self-test: permission", check_input)).ok:
        return [permission]
    prompt = desktop.prompt
    assert isinstance(prompt, Dialog)
    command = [sys.executable, "-P", "-m", proof_window.__name__, prompt.surface_module]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        try:
            return _SelfTest(daimon, child).run()
        finally:
            child.kill()


class _SelfTest:
    def __init__(self, daimon: Daimon, child: subprocess.Popen[bytes]) -> None:
        self._daimon = daimon
        self._call = Call("daimon doctor")
        self._received: dict[str, Any] = {}
        threading.Thread(target=self._listen, args=(child,), daemon=True).start()

    def run(self) -> list[Check]:
        window = tried("self-test: window", self._window)
        if not window.ok:
            return [window]
        # Read first: some desktops draw the pointer into the picture, over the label.
        steps = {"capture": self._capture, "read": self._read, "click": self._click, "type": self._type}
        return [window, *(tried(f"self-test: {name}", step) for name, step in steps.items())]

    def _listen(self, child: subprocess.Popen[bytes]) -> None:
        for line in child.stdout or ():
            self._received |= json.loads(line)

    def _tool(self, name: str, **arguments: object) -> Reply:
        """Always names the window, so that no other can be hit."""
        intent = {"intent": "Self-test"} if name.startswith("main_") else {}
        reply = self._daimon.call(
            name, {"window_pid": self._received["shown"], **intent, **arguments}, self._call
        )
        assert isinstance(reply.fields, dict)
        if reply.fields.get("status", "done") != "done" or "error" in reply.fields:
            raise Failed(reply.fields.get("reason") or reply.fields["message"])
        return reply

    def _await(self, happened: Callable[[], object], problem: str) -> None:
        if not self._call.poll(happened, _SECONDS):
            raise Failed(f"{problem}. {_REPORT}")

    def _window(self) -> str:
        self._await(lambda: "shown" in self._received, "The window did not open")
        query, scene = WindowQuery(pid=self._received["shown"]), self._daimon.services.surveyor.scene
        self._await(lambda: scene().candidates(query), "The window is not in the list of windows")
        window = scene().window(query)
        # Where there is no OCR, the guard could not tell what it is, and would ask.
        self._daimon.gate.lease(window.bundle)
        return (
            f"{window.content.width}x{window.content.height} points at {window.content.x},{window.content.y}"
        )

    def _capture(self) -> str:
        def shows_patch() -> bool:
            image = Image.open(io.BytesIO(self._tool("vue_snapshot").png)).convert("RGB")
            colour: Any = image.getpixel((5 * image.width // 6, 2 * image.height // 3))
            # A colour profile shifts it a little.
            return all(abs(seen - drawn) < 30 for seen, drawn in zip(colour, proof_window.PATCH, strict=True))

        self._await(shows_patch, "The snapshot does not show the window's green patch")
        return "the green patch is where it was drawn"

    def _click(self) -> str:
        content = (
            self._daimon.services.surveyor.scene().window(WindowQuery(pid=self._received["shown"])).content
        )
        point = Point(content.x + content.width // 3, content.y + content.height // 3)
        self._tool("main_click", **point._asdict())
        self._await(lambda: "click" in self._received, "The window got no click")
        if any(abs(part - 1 / 3) > 0.02 for part in self._received["click"]):
            raise Failed(f"The click landed away from its point. {_REPORT}")
        return "the window got it at the right point"

    def _type(self) -> str:
        self._tool("main_type", text=_WORD)
        self._await(lambda: self._received.get("letters") == _WORD, "The window did not get the letters")
        return f"the window got {_WORD!r}"

    def _read(self) -> str:
        def finds() -> object:
            reply: Any = self._tool("vue_find", text=proof_window.LABEL).fields
            return reply["found"]

        self._await(finds, "OCR does not find the window's label")
        return f"OCR found {proof_window.LABEL!r}"
