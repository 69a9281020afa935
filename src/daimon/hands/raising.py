"""Brings a window forward, and makes sure that it came."""

from daimon.hands.kit import Kit
from daimon.model.call import Call
from daimon.model.errors import Failed
from daimon.model.windows import Window

_SECONDS = 1.5


def bring_forward(kit: Kit, call: Call, window: Window) -> None:
    def in_front() -> bool:
        scene = kit.surveyor.scene()
        active, now = scene.active, scene.by_id(window.id)
        return bool(
            active and now and not now.minimized and window.id in (active.id, active.modal and active.owner)
        )

    kit.desktop.windows.activate(window)
    if not call.poll(in_front, _SECONDS):
        raise Failed("The window would not come forward. Close any open menu, or ask the person to raise it.")
