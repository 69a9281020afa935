"""Names the window that tints a display or takes its clicks. For the person only, as it may be protected."""

from collections.abc import Sequence

from daimon.backends import overlays
from daimon.backends.checking import tried
from daimon.model.errors import Failed
from daimon.model.geometry import Display, Rect
from daimon.model.system import Check
from daimon.model.windows import Window, WindowKind
from daimon.tools.base import Services
from daimon.touch.scene import Scene

_REMEDY = "Close it or quit its application. If you see no such window, send `daimon doctor --report FILE`."
_SEEN = (WindowKind.NORMAL, WindowKind.DIALOG, WindowKind.DESKTOP)


def checks(services: Services) -> list[Check]:
    def view() -> str:
        for display in services.eyes.displays():
            censoring = services.eyes.snapshot(services.eyes.framing_of(display.bounds, 64), {}).censoring
            if _is_mostly(display, censoring.rects):
                return _explain_tint(services.surveyor.scene(), display, censoring.reason)
        return "No display is tinted for the most part."

    def clicks() -> str:
        scene = services.surveyor.scene()
        for display in services.eyes.displays():
            if window := taking_clicks(scene, display):
                raise Failed(f"{describe(window)} takes the clicks on display {display.index}. {_REMEDY}")
        return scene.unplaced or "No window is in the way."

    return [tried("tint", view), tried("overlays", clicks)]


def tinting(scene: Scene, display: Display) -> Window | None:
    protected = (window for window in scene.showing if window.id in scene.protected)
    return next((window for window in protected if overlays.is_large(window.bounds, display.bounds)), None)


def taking_clicks(scene: Scene, display: Display) -> Window | None:
    """One that lies over most of the display, though the person is working in a window beneath it."""
    stack = scene.showing
    above = stack[: stack.index(scene.active)] if scene.active else []
    for window in above:
        is_large = window.kind is not WindowKind.DESKTOP and overlays.is_large(window.bounds, display.bounds)
        if is_large and scene.active and window.bounds.overlap(scene.active.bounds):
            reached = map(scene.at, overlays.samples(window.bounds))
            if all(found and found.id == window.id for found in reached):
                return window
    return None


def describe(window: Window) -> str:
    x, y, width, height = window.bounds
    return (
        f"A window of {window.bundle or 'no known application'} ({window.kind}, {width}x{height} at {x},{y})"
    )


def _explain_tint(scene: Scene, display: Display, reason: str) -> str:
    """Raises unless it is what the person asked for."""
    window = tinting(scene, display)
    if window is None:
        if _is_mostly(display, sorted(scene.rules.regions)) or (scene.protected and reason == "zones"):
            return f"Most of display {display.index} is tinted, for what is protected there."
        cause = "A protected window keeps moving" if reason == "unstable" else "Secrets can't be placed"
        raise Failed(f"{cause}, so most of display {display.index} is tinted. {scene.unplaced or _REMEDY}")
    said = f"{describe(window)} is protected, and tints display {display.index}."
    if window.kind in _SEEN and window.title and not window.private:
        return said
    raise Failed(f"{said} {_REMEDY}")


def _is_mostly(display: Display, rects: Sequence[Rect]) -> bool:
    clear = [display.bounds]
    for rect in rects:
        clear = [piece for whole in clear for piece in whole.without(rect)]
    return 2 * sum(piece.area for piece in clear) <= display.bounds.area
