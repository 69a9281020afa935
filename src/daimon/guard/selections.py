"""How much a key that types, erases, cuts or pastes would take with it."""

import re
from collections.abc import Hashable, Iterator
from itertools import pairwise

from daimon.guard.effects import Destroy, Effects, Unit
from daimon.guard.rules import MOST_CELLS, judge
from daimon.guard.surroundings import Surroundings
from daimon.model.cells import parse_range
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Element, Lineage, Role, State, Walk, lineages
from daimon.model.errors import StaleRef, Unsupported
from daimon.model.roles import COLLECTIONS, nearest, takes_text
from daimon.model.windows import Window
from daimon.policy.fields import in_page, is_multiline, is_spreadsheet, writes_into
from daimon.ports import AccessibilityReader

_RANGE = re.compile(r"[A-Z]{1,3}\d+(?::[A-Z]{1,3}\d+)?")
_CHILDREN, _BAR = Walk(seconds=1.2, max_nodes=50, max_depth=1), Walk(seconds=1.2, max_nodes=400)
_CELLS_AT_ONCE, _MOST_COLUMNS, _MOST_READS = 600, 30, 10


def edited_in(root: Element, above: Lineage = ()) -> Lineage:
    """What an edit would most likely reach, while a menu has the focus or nothing reports it."""

    def likelihood(found: Lineage) -> tuple[bool, bool, int]:
        states, bounds = found[-1].states, found[-1].bounds
        return State.FOCUSED in states, State.SELECTED in states, bounds.area if bounds else 0

    def is_edited(found: Lineage) -> bool:
        is_slide = State.SELECTED in found[-1].states and nearest(found[-2:-1], Role.DOCUMENT) is not None
        return writes_into(found) or is_slide

    return max(filter(is_edited, lineages(root, above)), key=likelihood, default=())


class Selections:
    def __init__(self, accessibility: AccessibilityReader) -> None:
        self._accessibility = accessibility
        self._name_boxes: dict[int, Element] = {}
        self._field: Hashable = None
        self._erased = self._about_to_erase = 0
        """What has gone from that field in small steps, less what was typed since; and the next step."""

    def erasing(self, window: Window, focus: Lineage, around: Surroundings, *, by_typing: bool) -> Effects:
        """Typing replaces a selection of text, but only one cell and no slide."""
        with ignoring(Unsupported, StaleRef):
            if is_spreadsheet(focus):
                if not by_typing:
                    yield Destroy(Unit.CELLS, self._filled_cells(window, focus, around))
            elif takes_text(focus[-1]):
                yield from self._text(focus, around, at_least=0 if by_typing else 1)
            elif not by_typing and (pane := nearest(focus, Role.DOCUMENT)) and not in_page(focus):
                slides = around.subtree(pane).children
                # Shapes on a slide can be edited, and slides in their pane can't.
                chosen = (s for s in slides if s.states & (State.SELECTED | State.EDITABLE) == State.SELECTED)
                yield Destroy(Unit.SLIDES, sum(1 for _ in chosen))

    def note(self, typed: int) -> None:
        """What was last judged has been sent."""
        self._erased, self._about_to_erase = max(self._erased + self._about_to_erase - typed, 0), 0

    def _text(self, focus: Lineage, around: Surroundings, at_least: int) -> Effects:
        field, document = focus[-1], nearest(focus[:-1], Role.DOCUMENT)
        if not (is_multiline(field) or field.role is Role.DOCUMENT) or field.role is Role.TERMINAL:
            return
        caret = self._accessibility.caret(field)
        selected, length, whole = caret.end - caret.start, caret.length, field
        if document and field.native_role == "paragraph" and not in_page(focus):
            whole = document
            if not selected and State.SELECTED not in field.states:
                return
            selected, length = self._paragraphs(around.subtree(document))
        if whole.handle != self._field:
            self._field, self._erased = whole.handle, 0
        self._about_to_erase = count = max(selected, at_least)
        if count:
            yield (erasure := Destroy(Unit.CHARACTERS, count + self._erased, length + self._erased))
            if judge([erasure]):
                self._about_to_erase = -self._erased  # once the person has allowed it, counting starts again

    def _paragraphs(self, document: Element) -> tuple[int, int]:
        """A word processor tells only of the paragraphs that show, and of each by itself."""
        paragraphs = [part for part in document.walk() if part.native_role == "paragraph"]
        carets = [self._accessibility.caret(paragraph) for paragraph in paragraphs]
        return sum(caret.end - caret.start for caret in carets), sum(caret.length for caret in carets)

    def _filled_cells(self, window: Window, focus: Lineage, around: Surroundings) -> int:
        """Counted only until there are too many, or a long stretch is empty."""
        table, chosen = nearest(focus, *COLLECTIONS), self._chosen_range(window, focus)
        if table is None or (chosen and ":" not in chosen):
            return 1
        if not chosen:
            return sum(State.SELECTED in c.states and bool(c.value) for c in around.subtree(table).walk())
        rows, columns = parse_range(chosen)
        if len(rows) * len(columns) <= MOST_CELLS:
            return 1
        columns = columns[: max(_MOST_COLUMNS, _CELLS_AT_ONCE // len(rows))]
        filled, step = 0, max(_CELLS_AT_ONCE // len(columns), 1)
        for start in range(0, len(rows), step)[:_MOST_READS]:
            block = self._accessibility.cells(table, rows[start : start + step], columns)
            filled += (found := sum(bool(cell) for row in block for cell in row))
            if filled > MOST_CELLS or (start and not found):
                break
        return filled

    def _chosen_range(self, window: Window, focus: Lineage) -> str:
        """From the Name Box: LibreOffice marks no cell but the active one as selected."""
        if box := self._name_boxes.get(window.id):
            with ignoring(StaleRef):
                value = self._accessibility.lineage(window, box)[-1].value
                return value if _RANGE.fullmatch(value) else ""
        fields = (part for part in self._above(window, focus) if part.role in (Role.TEXTBOX, Role.COMBOBOX))
        if box := next((field for field in fields if _RANGE.fullmatch(field.value)), None):
            self._name_boxes = {window.id: box}
        return box.value if box else ""

    def _above(self, window: Window, focus: Lineage) -> Iterator[Element]:
        """The bars over a sheet, nearest first, without the cost of its thousand cells."""
        sheet = next(i for i, e in enumerate(focus) if e.role in (Role.DOCUMENT, Role.TABLE, Role.CELL))
        top = place.y if (place := focus[sheet].bounds) else 0
        for parent, own in reversed(list(pairwise(focus[: sheet + 1]))):
            for bar in reversed(self._accessibility.tree(window, parent, _CHILDREN).root.children):
                if (
                    bar.handle != own.handle
                    and bar.role is not Role.MENUBAR
                    and bar.bounds
                    and bar.bounds.y < top
                ):
                    yield from self._accessibility.tree(window, bar, _BAR).root.walk()
