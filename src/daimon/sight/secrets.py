"""Places what is secret inside windows that are not protected: password fields, tabs, task-bar entries."""

from collections.abc import Sequence
from functools import partial

from daimon.model.elements import Element, Wanted
from daimon.model.geometry import Rect
from daimon.model.windows import Window, WindowKind
from daimon.policy import privacy
from daimon.policy.applications import BROWSERS, belongs_to
from daimon.sight.masks import uncovered
from daimon.touch.scene import Scene
from daimon.touch.surveyor import Surveyor
from daimon.touch.veil import conceals

# A frozen application may delay a snapshot by 200 ms at most.
_SECONDS, _PING_SECONDS = 0.12, 0.05
_SLOW_SECONDS = 1.5


class Secrets:
    def __init__(self, surveyor: Surveyor) -> None:
        self._surveyor = surveyor
        # By window id, relative to the window's corner.
        self._last_known: dict[int, list[Rect]] = {}

    def masks(self, scene: Scene, area: Rect) -> tuple[list[Rect], bool]:
        """The rectangles to tint in a frame of this scene, and whether every window answered."""
        stack = scene.showing
        in_view = {
            window: stack[:depth]
            for depth, window in enumerate(stack)
            if window.id not in scene.protected and window.kind is not WindowKind.TOOLTIP
            if (part := window.bounds.overlap(area)) and uncovered(part, stack[:depth])
        }
        answers = self._ask(scene, list(in_view), _SECONDS)
        # One that answers a ping is slow, not frozen, and worth the wait.
        late = [window for window in in_view if answers.get(window.id) is None]
        slow = [
            window for window in late if self._surveyor.windows.responds(window, _PING_SECONDS / len(late))
        ]
        answers |= self._ask(scene, slow, _SLOW_SECONDS)
        self._last_known = {w.id: self._last_known[w.id] for w in scene.stack if w.id in self._last_known}
        later = self._surveyor.scene() if any(answers.values()) or any(self._last_known.values()) else scene
        masks = []
        for window, covers in in_view.items():
            fields, corner = answers.get(window.id), window.content
            now = later.by_id(window.id)
            if now is None or now.content != corner or now.minimized:
                # It moved or closed since the capture, so the answer does not describe these pixels.
                rects = [window.bounds] if fields or self._last_known.get(window.id) else []
            else:
                if fields is not None:
                    self._last_known[window.id] = [field.moved(-corner.x, -corner.y) for field in fields]
                rects = [field.moved(corner.x, corner.y) for field in self._last_known.get(window.id, ())]
            masks += [piece for rect in rects for piece in uncovered(rect, covers)]
        return masks, all(answers.get(window.id) is not None for window in in_view)

    def _ask(self, scene: Scene, windows: list[Window], seconds: float) -> dict[int, Sequence[Rect] | None]:
        if not windows:
            return {}
        rules, ask = scene.rules, self._surveyor.accessibility.secret_fields
        has_entries = bool(scene.protected or rules.apps or rules.window_titles)
        panels = [window for window in windows if window.kind is WindowKind.PANEL and has_entries]
        others = [window for window in windows if window not in panels]
        seconds /= 1 + bool(panels)

        def is_secret(window: Window, element: Element) -> bool:
            return privacy.is_secret(rules, element) or conceals(scene, window, element)

        answers = dict(ask(panels, Wanted(partial(is_secret, panels[0])), seconds)) if panels else {}
        if not others:
            return answers
        wanted = None
        if rules.secret_roles or rules.window_titles or any(belongs_to(w, BROWSERS) for w in others):
            wanted = Wanted(partial(is_secret, others[0]), None if rules.secret_roles else privacy.PAGES)
        return answers | dict(ask(others, wanted, seconds))
