"""A tree as the text that a person would read in it, and a table in it as rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from daimon.model.cells import TICKED, UNTICKED
from daimon.model.elements import Element, Role, State
from daimon.model.geometry import Rect
from daimon.model.labels import fold
from daimon.model.roles import COMMANDS, FIELDS, SURFACES, SWITCHES, is_control
from daimon.policy.layout import gap_after

PAGE_BREAK = "\f"
CELL_BREAK = " | "

_CELLS = (Role.CELL, Role.HEADER)
_ROWS = (Role.ROW, Role.LISTITEM, Role.TREEITEM)
_IN_SENTENCES = FIELDS | SWITCHES | {Role.BUTTON, Role.IMAGE}
_TITLED = SURFACES | {Role.WINDOW, Role.TABLE, Role.LIST, Role.TREE, Role.SCROLLBAR}
"""Their name is not what they hold."""
_TOUCHING = 2
_LONGEST_CELL = 300
"""A table with a longer cell of several lines lays a page out."""


def flatten(root: Element) -> str:
    writer = _Writer(
        {fold(each.name) for each in root.walk() if each.role is Role.TEXT and len(each.name) < 200}
    )
    writer.write(root)
    return "".join(writer.parts).rstrip(" ")


def joiner(before: Element, after: Element) -> str:
    """What stands between two runs of text. Without white space of their own, their places tell."""
    first, second = before.bounds, after.bounds
    if not first or not second or before.name[-1:].isspace() or after.name[:1].isspace():
        return ""
    if second.y >= first.bottom - _TOUCHING:
        return "\n"
    return " " if (gap_after(first, second) or 0) > _TOUCHING else ""


def rows_of(collection: Element) -> list[Element]:
    """Its rows or items. One that draws only some keeps them in any order, so their places decide."""
    rows = list(_outermost(collection, _ROWS))
    if collection.total:
        # A grid may draw a row some time before its cells.
        rows = [row for row in rows if row.role is not Role.ROW or cells_of(row)]
    if collection.total and all(row.number or is_heading(row) for row in rows):
        return _renumbered(sorted(rows, key=lambda row: row.number))
    if collection.total > len(rows) and all(row.bounds for row in rows):
        # The heading stays where it is while rows pass behind it.
        return sorted(rows, key=lambda row: (not is_heading(row), row.bounds.y if row.bounds else 0))
    return rows


def _renumbered(rows: list[Element]) -> list[Element]:
    """Chromium raises a number that is below the last, as are those of rows added on the way up."""
    placed = [(row.bounds, row) for row in rows if row.bounds and not is_heading(row)]
    if not any(after.centre.y < before.y for (before, _), (after, _) in pairwise(placed)):
        return rows
    placed.sort(key=lambda pair: pair[0].y)
    first = min(row.number - index for index, (_, row) in enumerate(placed))
    touch = all(below.y <= above.bottom + 2 for (above, _), (below, _) in pairwise(placed))
    body = (replace(row, number=first + index if touch else 0) for index, (_, row) in enumerate(placed))
    return [*filter(is_heading, rows), *body]


def is_paragraph(element: Element) -> bool:
    """Of a word processor."""
    return element.role is Role.TEXTBOX and element.native_role in ("paragraph", "heading")


def fills_document(table: Element, document: Element) -> bool:
    """As an editable table does only if it is a sheet."""
    if table.role is not Role.TABLE or State.EDITABLE not in table.states or not table.bounds:
        return False
    return bool(document.bounds and table.bounds.area > 0.9 * document.bounds.area)


def sentences(elements: Sequence[Element], longest: int) -> list[Element]:
    """With runs of plain text that flow on from each other joined, up to that length."""
    joined: list[Element] = []
    last: Element | None = None
    for element in elements:
        run = element
        while run.role is Role.GROUP and not run.name and len(run.children) == 1 and not is_control(run):
            run = run.children[0]
        if run.role is not Role.TEXT or run.children or is_control(run) or State.INLINE not in run.states:
            joined.append(element)
            last = None
        elif last and _flows(last, run, element) and len(joined[-1].name + run.name) < longest:
            joined[-1], last = replace(joined[-1], name=joined[-1].name + joiner(last, run) + run.name), run
        else:
            joined.append(run)
            last = run
    return joined


def _flows(before: Element, after: Element, holder: Element) -> bool:
    """A block of its own flows on only if it touches what is before it."""
    spaced = before.name[-1:].isspace() or after.name[:1].isspace()
    if not (before.bounds and after.bounds):
        return holder is after
    gap = gap_after(before.bounds, after.bounds)
    return (spaced and holder is after) or (gap is not None and gap <= _TOUCHING)


def is_heading(row: Element) -> bool:
    roles = [cell.role for cell in cells_of(row)]
    return 2 * roles.count(Role.HEADER) > len(roles)


def cells_of(row: Element) -> list[Element]:
    return list(_outermost(row, _CELLS))


def grid(table: Element) -> list[list[str]]:
    """Each cell is in the column in which it starts, so one that spans several leaves blanks."""
    rows = [cells for row in rows_of(table) if (cells := cells_of(row))]
    widest = max(rows, key=len, default=[])
    edges = [cell.bounds.x for cell in widest if cell.bounds]
    placed = len(edges) == len(widest) and edges == sorted(edges)
    found = []
    for cells in rows:
        words: list[str] = []
        for cell in cells:
            if placed and cell.bounds and len(cells) < len(widest):
                words += [""] * (sum(edge < cell.bounds.x - _TOUCHING for edge in edges) - len(words))
            words.append(_in_cell(cell))
        found.append(words)
    return found


def _in_cell(cell: Element) -> str:
    writer = _Writer(None)
    writer.write(cell)
    return "".join(writer.parts).strip()


def _outermost(element: Element, roles: tuple[Role, ...]) -> Iterator[Element]:
    for child in element.children:
        if child.role in roles:
            yield child
        else:
            yield from _outermost(child, roles)


class _Writer:
    def __init__(self, said: set[str] | None) -> None:
        """`said` are the labels that stand as text. In a cell it is None: a box's label there is unseen."""
        self.parts: list[str] = []
        self._said = said
        self._run: Element | None = None
        """The last run of text, unless a block has begun or ended since."""
        self._place: Rect | None = None
        self._break = ""

    def write(self, element: Element, in_sentence: bool = False) -> None:
        role, inline = element.role, State.INLINE in element.states
        if is_paragraph(element):
            # It counts even if it is empty, and may go on in the next.
            if State.MORE not in element.states:
                self._line(element.value, "" if inline else "\n")
        elif role is Role.TABLE and (lines := self._table(element)):
            self._line("\n".join(lines), "\n")
        elif (words := self._words(element)) is not None:
            if not inline and in_sentence and role in _IN_SENTENCES:
                words, inline = f" {words} ", True
            if inline:
                self._flow(replace(element, name=words))
            elif words.strip():
                self._block(element, words)
        else:
            self._holder(element, inline)

    def _holder(self, element: Element, inline: bool) -> None:
        if not inline:
            self._run = None
        known = len(self.parts)
        in_sentence = any(State.INLINE in child.states for child in element.children)
        for child in element.children:
            if child.native_role == "page":
                self.parts += [PAGE_BREAK] * (child is not element.children[0])
                self._run, self._place, self._break = None, None, ""
            self.write(child, in_sentence)
        own = element.value or element.name
        if len(self.parts) == known and own.strip() and element.role not in _TITLED:
            self._block(element, own)
        if not inline:
            self._run = None

    def _words(self, element: Element) -> str | None:
        """What stands for it with all that it holds, or None if its children speak for it."""
        role = element.role
        if role in (Role.CHECKBOX, Role.RADIO):
            mark = "[-]" if State.MIXED in element.states else UNTICKED
            mark = TICKED if State.CHECKED in element.states else mark
            is_said = self._said is None or fold(element.name) in self._said
            return mark if is_said else f"{mark} {element.name}".strip()
        if role in FIELDS or role is Role.PROGRESSBAR:
            if element.value or not element.children or element.native_role in ("date editor", "panel"):
                return element.value
            return (
                None if role is not Role.COMBOBOX else next((c.value for c in element.walk() if c.value), "")
            )
        if role in COMMANDS or role is Role.TEXT:
            covers = all(
                each.name.strip() in element.name for each in element.walk() if each.role is Role.TEXT
            )
            plain = not any(each.role in FIELDS | SWITCHES for each in element.children)
            return element.name if element.name and covers and plain else None
        return None

    def _table(self, table: Element) -> list[str]:
        rows = grid(table)
        if any(len(cell) > _LONGEST_CELL and "\n" in cell for row in rows for cell in row):
            return []
        captions = [
            child.name or flatten(child) for child in table.children if child.native_role == "caption"
        ]
        lines = [CELL_BREAK.join(cell.replace("\n", " ") for cell in row) for row in rows]
        return captions + lines if lines else []

    def _flow(self, run: Element) -> None:
        if self._run is None:
            if run.name.strip():
                self._block(run, run.name)
                self._run = run
            return
        words = joiner(self._run, run) + run.name
        if words := words.lstrip(" ") if self.parts[-1].endswith(" ") and words.startswith(" ") else words:
            self.parts.append(words)
        self._run, self._place = run, run.bounds or self._place

    def _block(self, element: Element, words: str) -> None:
        """Pieces on one row are joined by a space, and others by a line break."""
        place = element.bounds
        same_row = self._place and place and gap_after(self._place, place) is not None
        self._start(self._break or (" " if same_row else "\n"))
        self.parts.append(words if "\n" in words.strip() else words.lstrip(" "))
        self._run, self._place, self._break = None, place, ""

    def _line(self, words: str, following: str) -> None:
        runs_on = self._run is not None and self._run.role is Role.TEXTBOX
        if not runs_on and self.parts and self.parts[-1] != PAGE_BREAK:
            self.parts.append("\n")
        self.parts.append(words)
        self._run = None if following else Element(None, Role.TEXTBOX)
        self._place, self._break = None, following

    def _start(self, separator: str) -> None:
        if self.parts and self.parts[-1] != PAGE_BREAK:
            self.parts[-1] = self.parts[-1].rstrip(" ")
            self.parts += [] if self.parts[-1].endswith("\n") else [separator]
