"""How much a key that types, erases, cuts or pastes would take with it."""

from collections.abc import Hashable

from daimon.guard.effects import Destroy, Effects, Unit, Unknown
from daimon.guard.rules import MOST_CELLS, MOST_CHARACTERS, judge
from daimon.guard.surroundings import Surroundings
from daimon.model.cells import parse_range
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Caret, Element, Lineage, Role, State, lineages
from daimon.model.errors import InvalidArguments, StaleRef, Unsupported
from daimon.model.roles import nearest, takes_text
from daimon.policy.fields import in_page, is_multiline, is_spreadsheet, writes_into
from daimon.ports import AccessibilityReader

_CELLS_AT_ONCE, _MOST_READS = 600, 10
_LINE = 60
"""Characters, in a paragraph that could not be read."""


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
        self._field: Hashable = None
        self._erased = self._about_to_erase = 0
        """What has gone from that field in small steps, less what was typed since; and the next step."""

    def erasing(self, focus: Lineage, around: Surroundings, *, by_typing: bool) -> Effects:
        """Typing replaces a selection of text, but only one cell and no slide."""
        with ignoring(Unsupported, StaleRef):
            if is_spreadsheet(focus):
                if not by_typing and (table := nearest(focus, Role.TABLE)):
                    yield from self._cells(table, around)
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
        selected = length = 0
        was_blank = False
        for paragraph in (part for part in document.walk() if part.native_role == "paragraph"):
            caret = Caret(0, 0, 0)
            with ignoring(StaleRef):
                caret = self._accessibility.caret(paragraph)
            # Writer may give no text for a run of paragraphs, and people seldom leave several empty.
            unread = _LINE if was_blank and not caret.length else 0
            selected += unread if unread and State.SELECTED in paragraph.states else caret.end - caret.start
            length, was_blank = length + caret.length + unread, not caret.length
        if selected and length <= MOST_CHARACTERS:  # little shows, and the selection may go on out of view
            with ignoring(Unsupported):
                beyond = max(len(self._accessibility.selection(document)) - selected, 0)
                return selected + beyond, length + beyond
        return selected, length

    def _cells(self, table: Element, around: Surroundings) -> Effects:
        """Counted only until there are too many."""
        chosen = None
        # With a whole sheet selected, LibreOffice's count of the selection overflows.
        if State.SELECTED not in table.states:
            with ignoring(Unsupported, InvalidArguments):
                chosen = parse_range(self._accessibility.selection(table))
        if chosen and len(chosen[0]) * len(chosen[1]) <= MOST_CELLS:
            return
        if (used := self._accessibility.used_size(table)) is None and chosen is None:
            showing = around.subtree(table).walk()
            yield Destroy(Unit.CELLS, sum(State.SELECTED in c.states and bool(c.value) for c in showing))
            return
        # A selection of several blocks may hold any of the sheet's cells.
        sizes = used or self._accessibility.table_size(table)
        spans = zip(chosen or map(range, sizes), sizes, strict=True)
        rows, columns = (range(span.start, min(span.stop, size)) for span, size in spans)
        filled, step = 0, max(_CELLS_AT_ONCE // max(len(columns), 1), 1)
        starts = range(0, len(rows) if columns else 0, step)
        for start in starts[:_MOST_READS]:
            block = self._accessibility.cells(table, rows[start : start + step], columns[:_CELLS_AT_ONCE])
            if (filled := filled + sum(bool(cell) for row in block for cell in row)) > MOST_CELLS:
                break
        yield Destroy(Unit.CELLS, filled)
        if len(starts) > _MOST_READS or len(columns) > _CELLS_AT_ONCE:
            yield Unknown("the selection is too large to count what it holds")
