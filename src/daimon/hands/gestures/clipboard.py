"""Reads and writes the clipboard."""

from daimon.guard.verdict import HARMLESS, Verdict, irreversible
from daimon.hands.device import Device
from daimon.hands.runner import Result, Runner, Step
from daimon.model.budget import CONTENT_BYTES, clipped
from daimon.model.errors import Refused
from daimon.policy.secrets import CONTEXT
from daimon.touch.scene import Scene
from daimon.touch.target import Target


def write(runner: Runner, text: str) -> Result:
    def send(device: Device, target: Target) -> None:
        device.write_clipboard(text)

    runner.run(
        Step("write the clipboard", lambda: Target(runner.surveyor.scene(), None), send, is_input=False)
    )
    return {"action": "clipboard_write", "target": {"title": "clipboard"}}


def read(runner: Runner) -> Result:
    text, ours = "", False

    def aim() -> Target:
        nonlocal ours
        scene = runner.surveyor.scene()
        ours = _require_open(runner, scene)
        return Target(scene, None)

    def judge(target: Target) -> Verdict:
        return HARMLESS if ours else irreversible("it reads a clipboard that Daimon did not fill")

    def take(device: Device, target: Target) -> None:
        nonlocal text
        text = runner.desktop.clipboard.read()
        if _require_open(runner, target.scene) != ours:
            raise Refused("The clipboard changed while it was being read. Try again.")

    runner.run(Step("read the clipboard", aim, take, judge, is_input=False))
    text = runner.surveyor.secrets.excerpt(text[: CONTENT_BYTES + CONTEXT])
    shown = clipped(text)
    cut = {"truncated": "Paste it into an editor, and use touche_read for the rest."} if shown != text else {}
    return {"action": "clipboard_read", "target": {"title": "clipboard"}, "text": shown, **cut}


def _require_open(runner: Runner, scene: Scene) -> bool:
    """Whether Daimon filled it. Raises if something protected did."""
    origin = runner.desktop.clipboard.origin()
    if scene.guards(origin):
        raise Refused("The clipboard holds what a protected application copied. It is never read.")
    return origin.ours
