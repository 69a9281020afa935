"""Reads and writes the clipboard."""

from daimon.hands.target import Finding, Target
from daimon.hands.turn import Result, Turn
from daimon.model.budget import clipped
from daimon.model.errors import Refused
from daimon.policy.verdict import HARMLESS, irreversible
from daimon.touch.scene import Scene


def write(turn: Turn, text: str) -> Result:
    turn.clear("write the clipboard", lambda: Finding(Target(turn.kit.surveyor.scene(), None)))
    turn.kit.desktop.clipboard.write(text)
    return {"action": "clipboard_write", "target": {"title": "clipboard"}}


def read(turn: Turn) -> Result:
    def examine() -> Finding:
        scene = turn.kit.surveyor.scene()
        ours = _require_open(turn, scene)
        verdict = HARMLESS if ours else irreversible("it reads a clipboard that Daimon did not fill")
        return Finding(Target(scene, None), lambda: verdict)

    scene = turn.clear("read the clipboard", examine).scene
    ours = _require_open(turn, scene)
    text = turn.kit.desktop.clipboard.read()
    if _require_open(turn, scene) != ours:
        raise Refused("The clipboard changed while it was being read. Try again.")
    shown = clipped(text)
    cut = {"truncated": "Paste it into an editor, and use touche_read for the rest."} if shown != text else {}
    return {"action": "clipboard_read", "target": {"title": "clipboard"}, "text": shown, **cut}


def _require_open(turn: Turn, scene: Scene) -> bool:
    """Whether Daimon filled it. Raises if something protected did."""
    origin = turn.kit.desktop.clipboard.origin()
    if scene.guards(origin):
        raise Refused("The clipboard holds what a protected application copied. It is never read.")
    return origin.ours
