"""Places what is secret inside windows that are not protected: password fields, tabs, pop-up pages."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from daimon.model.elements import Element, Wanted
from daimon.model.geometry import Rect
from daimon.model.windows import Window, WindowKind, uncovered
from daimon.policy import privacy
from daimon.policy.applications import BROWSERS, belongs_to
from daimon.ports import Ocr
from daimon.sight.exposure import Exposure
from daimon.sight.masks import within
from daimon.sight.secret_text import BATCH_SECONDS, SecretText, title_bar
from daimon.touch import readings
from daimon.touch.scene import Scene
from daimon.touch.surveyor import Surveyor

# A frozen application may delay a snapshot by 200 ms at most.
_SECONDS, _PING_SECONDS = 0.12, 0.05
_SLOW_SECONDS = 1.5
# How far a tree and the pixels may be apart.
_LAG_SECONDS = 0.02
_DRAWING_SECONDS = 0.25
"""A browser draws in another process."""
_EDGE, _SHADOW = 2, 24
_MOST_LOOKS = 256


@dataclass(slots=True)
class Placing:
    masks: list[Rect] = field(default_factory=list)
    complete: bool = True
    """Every window answered."""
    doubts: list[Rect] = field(default_factory=list)
    """Where a secret has just moved, and may be drawn anywhere."""
    settled: bool = True
    """If not, a capture in a moment would be surer."""


@dataclass(slots=True)
class _Known:
    """One window's secrets, from its corner."""

    rects: list[Rect]
    placed_at: float = 0
    """From then on, the pixels agree with `rects`."""
    checked_at: float = 0
    """By then, the tree will have told whether a new look was a move."""
    looks: set[int] = field(default_factory=set)
    """Checksums of the pixels that went with `rects`."""
    is_plain: bool = False
    """They can be read, unlike a password's dots."""
    picture: set[int] = field(default_factory=set)
    """If so, the checksum of the whole window when it last answered."""

    def note(self, window: Window, fields: Sequence[Rect], looks: set[int]) -> None:
        rects = sorted(rect.moved(-window.content.x, -window.content.y) for rect in fields)
        now, lag = time.monotonic(), BATCH_SECONDS if belongs_to(window, BROWSERS) else _LAG_SECONDS
        if rects != self.rects:
            wait = min(lag, _DRAWING_SECONDS) if {*rects} < {*self.rects} else lag
            self.rects, self.placed_at, self.looks = rects, max(self.placed_at, now + wait), set()
        # What has just scrolled may show it before the tree does.
        if not looks <= self.looks:
            self.looks = looks | self.looks if len(self.looks) < _MOST_LOOKS else looks
            self.checked_at = now + lag


class Secrets:
    """The tree is asked after the capture, so its answer counts only once it was the same before it too."""

    def __init__(self, surveyor: Surveyor, ocr: Ocr) -> None:
        self._surveyor = surveyor
        self._text = SecretText(surveyor, ocr)
        self.needed = self._text.needed
        self._known: dict[int, _Known] = {}

    def place(
        self, scene: Scene, trail: Sequence[Window], shot: Exposure, began: float, shown: Rect | None
    ) -> Placing:
        """`began` is a moment just before the capture. Text is read only where pixels are to be `shown`."""
        stack = scene.showing
        in_view = {
            window: stack[:depth]
            for depth, window in enumerate(stack)
            if window.id not in scene.protected and window.kind is not WindowKind.TOOLTIP
            if (part := window.bounds.overlap(shot.area)) and uncovered(part, stack[:depth])
        }
        answers = self._answers(scene, list(in_view))
        texts: dict[int, list[Rect]] = {}
        for window, covers in in_view.items():
            found: list[Rect] | None = self._text.last(window)
            if shown and (part := window.bounds.overlap(shown)) and uncovered(part, covers):
                readings.note([window])
                found = self._text.place(
                    scene, window, covers, shot, answers=answers.get(window.id) is not None
                )
            texts[window.id] = [*(found or ()), *title_bar(scene, window)]
            answers[window.id] = None if found is None else answers.get(window.id)
        self._known = {w.id: self._known[w.id] for w in (*scene.stack, *trail) if w.id in self._known}
        holders = {number for number, known in self._known.items() if known.rects}
        later = self._surveyor.scene() if holders or any((*answers.values(), *texts.values())) else scene
        placing = Placing(
            [past.bounds for past in trail if past.id in holders and self._has_left(scene, past)]
        )
        for window, covers in in_view.items():
            fields, corner, now = answers.get(window.id), window.content, later.by_id(window.id)
            known, others = self._known.get(window.id), [w for w in (*covers, *trail) if w.id != window.id]
            placing.complete &= fields is not None
            text = texts[window.id]
            # A password shows as dots, but these show as they are.
            is_plain = bool(scene.rules.secret_roles or text or (known and known.is_plain and fields is None))
            picture = set(map(shot.digest, within([corner], shot.area))) if is_plain else set()
            if now is None or now.content != corner or now.minimized:
                # It moved or closed since the capture, so the answer does not describe these pixels.
                rects = [window.bounds] if fields or text or window.id in holders else []
            elif fields is None and known is None:
                rects = [corner] if scene.rules.secret_roles else text
            elif fields is None and known is not None:
                rects = [rect.moved(corner.x, corner.y) for rect in known.rects] + text
                # One that is only too busy to answer may have scrolled them elsewhere.
                if is_plain and not text:
                    rects = rects if picture <= known.picture else [corner]
                elif known.looks and not text and not _looks(rects, others, shot) <= known.looks:
                    rects = [corner]
            else:
                rects = [*(fields or ()), *text]
                looks = _looks(rects, others, shot)
                if belongs_to(window, BROWSERS):
                    looks |= picture  # it may not even scroll into view unnoticed
                known = self._known.setdefault(window.id, _Known([]))
                known.note(window, rects, looks)
                known.is_plain, known.picture = is_plain, picture
                placing.settled &= max(known.placed_at, known.checked_at) < began
                placing.doubts += uncovered(corner, covers) if known.placed_at >= began else []
            placing.masks += [piece for rect in rects for piece in uncovered(rect, covers)]
        # A window that has just been given another file may still show the last one.
        placing.masks += [past.content for past in trail if privacy.shows_secret_file(scene.rules, past)]
        return placing

    def _answers(self, scene: Scene, windows: list[Window]) -> dict[int, Sequence[Rect] | None]:
        answers = self._ask(scene, windows, _SECONDS)
        # One that answers a ping is slow, not frozen, and worth the wait.
        late = [window for window in windows if answers.get(window.id) is None]
        slow = [w for w in late if self._surveyor.windows.responds(w, _PING_SECONDS / len(late))]
        return answers | self._ask(scene, slow, _SLOW_SECONDS)

    def _ask(self, scene: Scene, windows: list[Window], seconds: float) -> dict[int, Sequence[Rect] | None]:
        rules, wanted = scene.rules, None

        def is_secret(element: Element) -> bool:
            may_name_one = rules.names_pages and privacy.lists_pages(element)
            is_page = privacy.is_secret_page(rules, element) or privacy.is_secret_file_page(rules, element)
            return may_name_one or is_page or privacy.is_secret(rules, element)

        if rules.secret_roles or rules.names_pages or any(belongs_to(w, BROWSERS) for w in windows):
            wanted = Wanted(is_secret, None if rules.secret_roles else privacy.PAGES)
        return dict(self._surveyor.accessibility.secret_fields(windows, wanted, seconds)) if windows else {}

    def _has_left(self, scene: Scene, past: Window) -> bool:
        """It closed, and may be fading there. A move counts only where more than dots could lag."""
        now = scene.by_id(past.id)
        return (
            now is None
            or now.minimized
            or bool(self._known[past.id].is_plain and past.bounds.without(now.bounds))
        )


def _looks(fields: Sequence[Rect], others: Sequence[Window], shot: Exposure) -> set[int]:
    """Checksums of their top rows, which typing leaves alone, where no other window draws on them."""
    edges = (rect._replace(height=_EDGE) for rect in fields)
    clear = (edge for edge in edges if not any(w.bounds.grown(_SHADOW).overlap(edge) for w in others))
    return {shot.digest(edge) for edge in clear if shot.area.overlap(edge) == edge}
