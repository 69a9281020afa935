"""Marks the text in a page that a person can't see, as that is how instructions are smuggled in."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace

from daimon.model import stopwatch, timing
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Element, Role, State
from daimon.model.errors import DaimonError, Failed, StaleRef
from daimon.model.geometry import Rect
from daimon.model.roles import COMMANDS, FIELDS, SWITCHES
from daimon.model.text_looks import TextLooks
from daimon.model.windows import Window
from daimon.ports import AccessibilityReader

Blankness = Callable[[Window, Sequence[Rect]], list[bool | None]]
"""Whether each is drawn in one flat colour. None where it is covered or out of view."""

_NAMED = COMMANDS | FIELDS | SWITCHES
_WORDED = frozenset({Role.TEXT, Role.HEADING, Role.CELL, Role.LISTITEM})
_THINNEST, _FAR, _LEAD = 3, 5000, 40
_MOST_ASKED, _MOST_KNOWN = 1500, 2000


class HiddenText:
    def __init__(self, accessibility: AccessibilityReader, looks: TextLooks | None) -> None:
        self.blankness: Blankness = lambda window, rects: [None] * len(rects)
        self._accessibility, self._looks = accessibility, looks
        self._blank: set[tuple[Hashable, str]] = set()

    def marked(self, window: Window, root: Element) -> Element:
        placed = list(_texts(root, None, None, None))
        if not placed:
            return root
        hidden = {text.handle: [text.name] for text, is_away in placed if is_away}
        texts = [text for text, is_away in placed if not is_away]
        blank = self._drawn_blank(window, texts)
        for text, runs in zip(texts, self._faint(texts), strict=False):
            # A page does not tell of a picture behind its text, so the pixels have the last word.
            is_seen = blank[text.handle] is False and runs == [text.name.strip()]
            if runs and not is_seen:
                hidden[text.handle] = runs
        hidden |= {text.handle: [text.name] for text in texts if blank[text.handle]}
        return _with_marks(root, hidden, []) if hidden else root

    def _faint(self, texts: list[Element]) -> list[list[str]]:
        with ignoring(Failed, StaleRef):
            return self._looks.faint_runs(texts[:_MOST_ASKED]) if self._looks else []
        return []

    def _drawn_blank(self, window: Window, texts: list[Element]) -> dict[Hashable, bool | None]:
        blank = self._look(window, texts)
        doubted = [
            text for text in texts if blank[text.handle] and (text.handle, text.name) not in self._blank
        ]
        if doubted:
            # The page may not have been drawn yet, or have scrolled without the tree knowing.
            stopwatch.sleep(2 * timing.LATE)
            blank |= dict.fromkeys(text.handle for text in doubted)
            with ignoring(Failed, StaleRef):
                again = [self._accessibility.lineage(window, text)[-1] for text in doubted[:20]]
                blank |= self._look(window, again)
            known = self._blank if len(self._blank) < _MOST_KNOWN else set()
            self._blank = known | {(text.handle, text.name) for text in doubted if blank[text.handle]}
        return blank

    def _look(self, window: Window, texts: list[Element]) -> dict[Hashable, bool | None]:
        blank: dict[Hashable, bool | None] = dict.fromkeys(text.handle for text in texts)
        boxes = {text.handle: text.bounds for text in texts if text.bounds}
        with ignoring(DaimonError):
            blank |= zip(boxes, self.blankness(window, list(boxes.values())), strict=True)
        return blank


def _texts(
    element: Element, page: Rect | None, parent: Rect | None, view: Rect | None
) -> Iterator[tuple[Element, bool]]:
    """The static text of pages, and whether it has no room or is far outside. A control keeps its name."""
    box = element.bounds
    is_text = element.role is Role.TEXT or (element.role in _WORDED and not element.children)
    if element.address:
        page = view = box
    elif page and element.role in _NAMED:
        return
    elif page and is_text and any(map(str.isalnum, element.name)):
        # Chromium lends text of no size its parent's, but says that it does not show.
        is_sizeless = State.OFFSCREEN in element.states and box and view and view.overlap(box) == box
        yield element, bool(is_sizeless) or _is_away(box, page, parent)
    if view and box:
        view = view.overlap(box)
    for child in element.children:
        yield from _texts(child, page, box or parent, view)


def _is_away(box: Rect | None, page: Rect, parent: Rect | None) -> bool:
    if box is None:
        return False
    # At the edge of the view, a line is thin only because it is cut.
    is_cramped = min(box.width, box.height) < _THINNEST and page.grown(-_THINNEST).contains(box.centre)
    is_clipped = parent is not None and max(parent.width, parent.height) < _THINNEST
    is_left = box.right < page.x - page.width // 2
    return is_cramped or is_clipped or is_left or (parent is not None and box.bottom < parent.y - _FAR)


def _with_marks(element: Element, hidden: dict[Hashable, list[str]], below: list[str]) -> Element:
    """`below` gathers the hidden runs, which the name of a cell or a heading repeats."""
    runs: list[str] = []
    children = tuple(_with_marks(child, hidden, runs) for child in element.children)
    runs += (run.strip() for run in hidden.get(element.handle, ()))
    below += runs
    name = element.name
    for run in dict.fromkeys(runs) if element.role in _WORDED else ():
        # A tree holds only the start of a long text.
        start = name.find(run[:_LEAD])
        if run and start >= 0:
            end = start + len(run)
            name = f"{name[:start]}[hidden: {name[start:end].replace(']', ')')}]{name[end:]}"
    return replace(element, name=name, children=children) if runs else element
