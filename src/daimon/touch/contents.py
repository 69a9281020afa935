"""The text of a field or document, and the rows of a table, a page at a time."""

import time
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field, replace

from daimon.model.budget import CONTENT_BYTES, clipped, fitting
from daimon.model.elements import Element, Lineage, Role, State, Walk
from daimon.model.errors import InvalidArguments, Refused, Unsupported
from daimon.model.roles import COLLECTIONS, TEXT_FIELDS, has_role, nearest
from daimon.model.spans import Span, parse_span
from daimon.model.windows import Window
from daimon.touch import prose, tables
from daimon.touch.blanks import blanks
from daimon.touch.gaps import gaps_in
from daimon.touch.scene import Scene
from daimon.touch.surveyor import SHOWING, Survey, Surveyor
from daimon.touch.tables import Rows
from daimon.touch.veil import MASK, may_read, require_no_secret, require_readable

Fields = dict[str, object]
Collect = Callable[[Survey], Survey]
"""Scrolls through what a survey lacks, and gives it filled in."""

WHOLE = Walk(seconds=15, max_nodes=100_000, value_chars=1_000_000, offscreen=True, prose=True)
_LONGEST_FIELD = 10_000_000
_KEPT_SECONDS = 120


@dataclass(frozen=True, slots=True)
class _Body:
    """All that a reading found."""

    content: str | Rows
    notes: tuple[str, ...] = ()
    """What is missing."""
    facts: Fields = field(default_factory=dict)
    collectable: bool = False


@dataclass(frozen=True, slots=True)
class _Bookmark:
    """Lets the next page go on in the same body, so that a long reading costs no more than its length."""

    key: Hashable
    offset: int
    body: _Body
    made: float = field(default_factory=time.monotonic)


class Contents:
    def __init__(self, surveyor: Surveyor) -> None:
        self._surveyor = surveyor
        self._accessibility = surveyor.accessibility
        self._bookmark: _Bookmark | None = None

    def read(
        self, scene: Scene, window: Window, lineage: Lineage, span: Span, offset: int, collect: Collect | None
    ) -> Fields:
        element = lineage[-1]
        require_no_secret(scene, lineage)
        if element.role in COLLECTIONS and not _in_document(lineage):
            if page := self._table_page(scene, window, lineage, span, offset):
                return page
        elif span.kind == "cells" and element.role not in COLLECTIONS:
            raise InvalidArguments("That is no table. Read it without a range of cells.")
        key = window.id, element.handle, span, scene.rules
        mark = self._bookmark
        goes_on = mark and (mark.key, mark.offset) == (key, offset)
        body = mark.body if mark and goes_on and time.monotonic() < mark.made + _KEPT_SECONDS else None
        beyond = offset > 0 and (body is None or offset >= len(body.content))
        if body is None or beyond:
            body, offset = self._anew(scene, window, lineage, span, collect, body, offset)
        page, following = _page(body, offset)
        self._bookmark = None if following is None else _Bookmark(key, following, body)
        return page

    def _anew(
        self,
        scene: Scene,
        window: Window,
        lineage: Lineage,
        span: Span,
        collect: Collect | None,
        given: _Body | None,
        offset: int,
    ) -> tuple[_Body, int]:
        """`given` is what has been read to its end already."""
        if (words := self._own_text(scene, window, lineage, span)) is not None:
            return _cut_to(_Body(words), span), offset
        survey = self._surveyor.survey(scene, window, lineage[-1], WHOLE)
        if span.kind == "selection":
            return _Body(self._selected(survey, lineage[-1])), offset
        body = self._body(scene, survey, span)
        gaps = [gap for gap in gaps_in(survey.root) if gap.kind != "rest"]
        # Slides and rows are scrolled through only on request: a glance should not set the window moving.
        reads_on = not span.kind and 0 < offset == len((given or body).content)
        asked = span.kind in ("all", "pages", "cells") or offset >= max(len(body.content), 1) or reads_on
        if collect and gaps and (asked or any(gap.kind == "paragraphs" for gap in gaps)):
            drawn = (given or body).content
            try:
                body = self._body(scene, collect(survey), span)
            except (Refused, Unsupported) as error:
                body = replace(body, notes=(*body.notes, f"It could not be scrolled. {error}"))
            if reads_on and body.content[: len(drawn)] != drawn:
                body, offset = replace(body, facts=body.facts | {"restarted": "From the top."}), 0
        elif gaps:
            how = 'Read on, or give range "all"' if collect else "Scroll, or have the ceiling raised to L1"
            body = replace(body, notes=(*body.notes, f"{how}, for the rest."), collectable=bool(collect))
        return _cut_to(body, span), offset

    def _body(self, scene: Scene, survey: Survey, span: Span) -> _Body:
        root = survey.root
        notes = [survey.cut] if survey.cut else []
        notes += [gap.note for gap in gaps_in(root)][:5]
        if scene.in_zone(root.bounds):
            notes.append("What lies in a zone that the person protects is left out.")
        if root.role is Role.TABLE and span.kind not in ("lines", "pages") and (rows := prose.grid(root)):
            return _Body(rows, tuple(notes))
        words = prose.flatten(root)
        if not words and root.role is Role.DOCUMENT and not notes:
            notes.append("The application tells of no text there. If some is drawn, use vue_read.")
        elif root.role is not Role.DOCUMENT and blanks(root):
            notes.append("A large part of the window is only drawn. Use vue_read or vue_snapshot for that.")
        count = words.count(prose.PAGE_BREAK)
        return _Body(words, tuple(notes), {"pages": count + 1} if count else {})

    def _own_text(self, scene: Scene, window: Window, lineage: Lineage, span: Span) -> str | None:
        """Of a field or a cell. What the application hands over in one piece can't be veiled in part."""
        element = lineage[-1]
        is_text = element.role in TEXT_FIELDS | {Role.TERMINAL}
        is_cell = element.role is Role.CELL and bool(element.value or State.EDITABLE in element.states)
        if not is_text and not is_cell:
            return None
        require_readable(scene, lineage)
        if self._holds(window, lineage, scene.rules.secret_roles):
            return None
        if is_cell:
            return self._surveyor.survey(scene, window, element, WHOLE).root.value or None
        if span.kind == "selection":
            caret = self._accessibility.caret(element)
            return self._accessibility.text(element, caret.start, caret.end)
        if element.role is not Role.TERMINAL and State.MULTILINE not in element.states:
            # A date's value is put together from its parts.
            return self._surveyor.survey(scene, window, element, WHOLE).root.value
        return self._accessibility.text(element, 0, _LONGEST_FIELD)

    def _selected(self, survey: Survey, element: Element) -> str:
        """It comes in one piece, so it is given only if all of it is in what may be seen."""
        words = self._accessibility.selection(element)
        shown = "".join(prose.flatten(survey.root).split())
        if not all("".join(line.split()) in shown for line in words.splitlines()):
            raise Refused("The selection takes in something that is not shown as text. Read without a range.")
        return words

    def _table_page(
        self, scene: Scene, window: Window, lineage: Lineage, span: Span, offset: int
    ) -> Fields | None:
        """None if it has to be read as text."""
        element = lineage[-1]
        insists = span.kind in ("cells", "selection")
        if insists or State.EDITABLE in element.states:
            require_readable(scene, lineage)
        if not may_read(scene, lineage):
            return None
        if self._holds(window, lineage, scene.rules.secret_roles):
            if insists:
                raise Refused("That table may hold a role that the person protects. Read it without a range.")
            return None

        def shown(rows: Rows) -> Rows:
            if any(MASK in cell for row in rows for cell in row) and self._holds(
                window, lineage, [Role.PASSWORD]
            ):
                return [[cell.replace(MASK, "") for cell in row] for row in rows]
            return rows

        facts: Fields = {}
        if span.kind == "selection":
            if not (selected := self._accessibility.selection(element)):
                return {"rows": [], "next_offset": None}
            span, facts = parse_span(selected), {"selection": selected}
        try:
            page = tables.Table(self._accessibility, element, shown).page(span, offset) | facts
        except Unsupported:
            if insists:
                raise
            return None
        if span.kind in ("lines", "pages"):
            raise InvalidArguments('That is a table. Give its range as cells, such as "A1:C20".')
        return page

    def _holds(self, window: Window, lineage: Lineage, roles: Collection[str]) -> bool:
        """Whether it may have a descendant of these roles. The rows of a native table are all alike."""
        if not roles:
            return False
        alike = lineage[-1].role in COLLECTIONS
        tree = self._accessibility.tree(window, lineage[-1], SHOWING if alike else WHOLE)
        found = any(has_role(inner, role) for inner in tree.root.walk() for role in roles)
        return found or (bool(tree.cut) and not alike)


def is_sheet(lineage: Lineage) -> bool:
    document = nearest(lineage[:-1], Role.DOCUMENT)
    return document is not None and prose.fills_document(lineage[-1], document)


def _in_document(lineage: Lineage) -> bool:
    """Its cells may hold anything, so they are read as a tree, which can be veiled in part."""
    return nearest(lineage, Role.DOCUMENT) is not None and not is_sheet(lineage)


def _cut_to(body: _Body, span: Span) -> _Body:
    content = body.content
    if span.kind == "cells":
        if isinstance(content, str):
            raise Unsupported("This element has no rows and columns. Read it without a range.")
        rows, columns = tables.within(span, len(content), max(map(len, content)))
        part = [(content[row] + [""] * columns.stop)[columns.start : columns.stop] for row in rows]
        return replace(body, content=part, collectable=False)
    if span.kind not in ("lines", "pages") or not isinstance(content, str):
        return body
    separator = "\n" if span.kind == "lines" else prose.PAGE_BREAK
    parts = (content.replace(prose.PAGE_BREAK, "\n") if span.kind == "lines" else content).split(separator)
    if span.kind == "pages" and len(parts) == 1:
        raise InvalidArguments(
            f"No pages are marked in this text. Ask for lines. {' '.join(body.notes)}".strip()
        )
    if span.numbers.start >= len(parts):
        raise InvalidArguments(f"The text has only {len(parts)} {span.kind}. {' '.join(body.notes)}".strip())
    words = separator.join(parts[span.numbers.start : span.numbers.stop])
    return _Body(words, body.notes, {span.kind: len(parts)})


def _page(body: _Body, offset: int) -> tuple[Fields, int | None]:
    content, notes = body.content, list(body.notes)
    part: str | Rows
    if isinstance(content, str):
        part = clipped(content[offset : offset + CONTENT_BYTES])
    else:
        part = fitting(content[row] for row in range(offset, len(content)))[0]
        if not part and offset < len(content):
            part = [tables.squeezed(content[offset])]
            notes.append(f"Cells that end in {tables.CUT} are cut. Read the document for their text.")
    end = offset + len(part)
    following = end if end < len(content) or (body.collectable and end) else None
    page: Fields = {"text" if isinstance(content, str) else "rows": part, "next_offset": following}
    return page | body.facts | ({"truncated": " ".join(notes)} if notes else {}), following
