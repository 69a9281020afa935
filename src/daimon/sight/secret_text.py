"""Places the secrets that a window shows as text: by its tree, or by OCR in a terminal that has none."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from daimon.model import stopwatch, timing
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.elements import Element, Role, State, Walk
from daimon.model.errors import Failed, NoTree, OcrUnavailable, Refused, StaleRef
from daimon.model.framing import rescale
from daimon.model.geometry import Rect
from daimon.model.secrets import blanks_in
from daimon.model.windows import Window, WindowKind
from daimon.policy import privacy
from daimon.policy.applications import BROWSERS, TERMINALS, belongs_to
from daimon.policy.fields import is_multiline
from daimon.ports import Ocr
from daimon.sight.exposure import Exposure, extent_of
from daimon.sight.lettering import Lettering
from daimon.sight.ocr_secrets import secret_words, unread_lines
from daimon.touch.scene import Scene
from daimon.touch.surveyor import Surveyor

BATCH_SECONDS = 0.65
"""Chromium reports what has scrolled twice a second."""

_WALK = Walk(seconds=2.5, max_nodes=6000, value_chars=400)
_WHOLE_PAGE = Walk(seconds=BATCH_SECONDS, max_nodes=6000, value_chars=100_000, offscreen=True)
_LONGEST = 500_000
_WORDLESS = frozenset({Role.PROGRESSBAR, Role.SLIDER, Role.SCROLLBAR})
_UNREAD = frozenset({WindowKind.DESKTOP, WindowKind.PANEL, WindowKind.OVERLAY})
_MOST_SCANS, _MOST_SPANS = 24, 200
_SCROLLED = 0.2
_MARGIN, _TITLE_BAR = 3, 48


@dataclass(slots=True)
class _Scan:
    lettering: Lettering
    grounds: object
    """What else it depends on."""
    rects: list[Rect] = field(default_factory=list)
    wordless: list[Rect] = field(default_factory=list)
    """What keeps moving, and shows no text."""
    due: float | None = None
    """When to read again, as the tree may have been behind the pixels."""


class SecretText:
    """A window is read again only when its pixels may show new letters."""

    def __init__(self, surveyor: Surveyor, ocr: Ocr) -> None:
        self._surveyor, self._ocr = surveyor, ocr
        self._scans: dict[tuple[int, Rect], _Scan] = {}
        self._page: tuple[object, bool, float] = None, False, 0
        self._too_long = False
        """The window being read has a text of which only the start was."""

    def needed(self, scene: Scene, area: Rect) -> list[Rect]:
        """What must be captured whole: OCR can't tell a secret by a part of it."""
        shown = (w for w in scene.showing if w.id not in scene.protected and w.content.overlap(area))
        return [window.content for window in shown if scene.rules.built_in and belongs_to(window, TERMINALS)]

    def last(self, window: Window) -> list[Rect]:
        scans = (scan for (number, _), scan in reversed(self._scans.items()) if number == window.id)
        return next((scan.rects for scan in scans), [])

    def place(
        self, scene: Scene, window: Window, covers: Sequence[Window], shot: Exposure, *, answers: bool
    ) -> list[Rect] | None:
        """None if it can't be told. `answers` is whether the window's application has just done so."""
        part = window.content.overlap(shot.area)
        if part is None or not scene.rules.built_in or window.kind in _UNREAD:
            return []
        if privacy.shows_secret_file(scene.rules, window):
            return [window.content]
        lettering = Lettering.of(shot, part)
        grounds = window.content, window.title, scene.rules.built_in, scene.rules.entered
        old, now = self._scans.get((window.id, part)), time.monotonic()
        covered = [cover.bounds.grown(-cover.rim) for cover in covers if cover.opaque]
        same = old is not None and old.grounds == grounds
        if (
            old
            and same
            and not lettering.differs(old.lettering, old.wordless + covered, at_all=bool(old.rects))
        ):
            if old.due is None or not answers:
                return old.rects
            scan = _Scan(old.lettering, grounds, due=old.due if now < old.due else None)
        else:
            scan = _Scan(
                lettering, grounds, due=now + BATCH_SECONDS if belongs_to(window, BROWSERS) else None
            )
        has_scrolled = old and same and lettering.share_changed(old.lettering) > _SCROLLED
        if has_scrolled and scan.due and answers and self._may_hold_one(window):
            stopwatch.sleep(max(scan.due - time.monotonic(), 0))
        if not self._read(scan, window, shot, answers):
            return None
        self._scans.pop((window.id, part), None)
        self._scans = dict([*self._scans.items(), ((window.id, part), scan)][-_MOST_SCANS:])
        return scan.rects

    def _may_hold_one(self, window: Window) -> bool:
        """Anywhere in its page. Only then need a snapshot wait for the tree to learn what has scrolled."""
        key, holds, when = self._page
        if key != (window.id, window.title) or time.monotonic() - when > timing.LOADING:
            holds = True
            with ignoring(Failed, StaleRef):
                tree = self._surveyor.accessibility.tree(window, None, _WHOLE_PAGE)
                holds = bool(tree.cut) or any(blanks_in(e.name + e.value) for e in tree.root.walk())
            self._page = (window.id, window.title), holds, time.monotonic()
        return holds

    def _read(self, scan: _Scan, window: Window, shot: Exposure, answers: bool) -> bool:
        by_ocr = belongs_to(window, TERMINALS)
        try:
            tree = self._surveyor.accessibility.tree(window, None, _WALK) if answers else None
        except NoTree:
            swallowed()
            tree = None
        except (Failed, StaleRef):
            swallowed()
            tree, answers = None, False
        if tree is not None:
            elements = list(tree.root.walk())
            by_ocr = bool(tree.cut) or (by_ocr and not any(map(is_multiline, elements)))
            scan.wordless = [e.bounds for e in elements if e.bounds and _is_wordless(e)]
            self._too_long = False
            scan.rects += self._in_tree(window, tree.root, window.content)
            by_ocr |= self._too_long
        if by_ocr:
            scan.rects += self._by_ocr(scan.lettering.area, shot)
        scan.rects = [part for rect in scan.rects if (part := rect.grown(_MARGIN).overlap(window.content))]
        return answers or by_ocr

    def _in_tree(self, window: Window, element: Element, around: Rect) -> Iterator[Rect]:
        place = element.bounds or around
        inner = [rect for child in element.children for rect in self._in_tree(window, child, place)]
        yield from inner
        is_titled = element.role in (Role.WINDOW, Role.DIALOG, Role.DOCUMENT)
        text = element.value or ("" if inner or is_titled else element.name)
        if (
            len(text) > _WALK.value_chars // 2
            or element.role is Role.TERMINAL
            or (text and is_multiline(element))
        ):
            yield from self._parts(window, element, place)
        elif blanks_in(text):
            # A sheet lets a long text run over the cells that follow.
            runs_on = element.role is Role.CELL and State.EDITABLE in element.states
            yield place._replace(width=max(place.width, runs_on * len(text) * place.height * 2 // 3))

    def _parts(self, window: Window, element: Element, place: Rect) -> list[Rect]:
        """Where the secrets are in a text of several lines. All of it, if they can't be placed."""
        with ignoring(Failed, Refused, StaleRef):
            text = self._surveyor.accessibility.text(element, 0, _LONGEST)
            spans, looks = blanks_in(text), self._surveyor.looks
            if len(text) == _LONGEST:
                self._too_long = True
            if not spans:
                return [place] if blanks_in(element.value or element.name) else []
            # Some toolkits count a character beyond U+FFFF as two.
            if looks and len(spans) <= _MOST_SPANS and max(text) <= "\uffff":
                return [
                    part for box in looks.span_boxes(window, element, spans) if (part := box.overlap(place))
                ]
        return [place]

    def _by_ocr(self, area: Rect, shot: Exposure) -> list[Rect]:
        pixels = shot.part(area)
        try:
            lines = self._ocr.read(pixels, pixels.shape[1] / area.width)
        except (OcrUnavailable, Failed):
            swallowed()
            return [area]
        words = secret_words(lines, self._surveyor.secrets)
        # OCR may have dropped the end of a token.
        boxes = [word.bounds for word in words] + unread_lines(pixels, lines)
        rects = [rescale(box, extent_of(pixels), area) for box in boxes]
        return [Rect.between(rect.x - rect.height, rect.y, area.right, rect.bottom) for rect in rects]


def title_bar(scene: Scene, window: Window) -> list[Rect]:
    """If the title holds a secret. An application may draw the bar itself."""
    if not blanks_in(scene.redacted(window.title)):
        return []
    return [window.bounds._replace(height=window.content.y - window.bounds.y or _TITLE_BAR)]


def _is_wordless(element: Element) -> bool:
    return element.role in _WORDLESS or element.native_role == "animation"
