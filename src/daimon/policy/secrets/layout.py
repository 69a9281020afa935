"""Secrets that are spread over elements or cells, or that a label or a heading beside them gives away."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from daimon.model.elements import Element, Lineage, Role, State
from daimon.model.geometry import Rect
from daimon.model.roles import COLLECTIONS, FIELDS, SWITCHES
from daimon.model.secrets import Secret, Span
from daimon.policy.layout import gap_after
from daimon.policy.secrets import cards, merged, names
from daimon.policy.secrets.patterns import pattern

Finder = Callable[[str], list[Span]]
Part = Literal["name", "value", "description"]

HEADING_ROWS = 5
"""A sheet's headings are among its first rows."""
_APART = "\n\0\n"
_CELLS = frozenset({Role.CELL, Role.HEADER})
_DIGITS = pattern(r"[\d\s.-]{3,}")
_CONCEALS = pattern(r"\b(?:hide|mask|conceal|masquer|verbergen|ausblenden|ocultar|nascondi|скрыть)\b")
_CODE_LIKE = pattern(r"\d{3,4}|(?=.*\d)(?=.*[A-Za-z])\S{6,}")
_BESIDE = 60


class Piece(NamedTuple):
    handle: Hashable
    part: Part
    text: str


def in_pieces(texts: Sequence[str], joints: Sequence[str], find: Finder) -> dict[int, list[Span]]:
    """By index, the secrets of texts that are read as one. Each text comes after its joint."""
    spans = find("".join(joint + text for joint, text in zip(joints, texts, strict=True)))
    ends = list(accumulate(len(j) + len(t) for j, t in zip(joints, texts, strict=True))) if spans else []
    found: dict[int, list[Span]] = {}
    for start, end, kind in spans:
        index = bisect_right(ends, start)
        while index < len(texts) and (first := ends[index] - len(texts[index])) < end:
            if texts[index]:
                part = Span(max(start - first, 0), min(end, ends[index]) - first, kind)
                found.setdefault(index, []).append(part)
            index += 1
    return found


def in_elements(
    elements: Sequence[Element], find: Finder, kinds: Collection[Secret]
) -> dict[Piece, list[Span]]:
    """`elements` are in reading order."""
    flow: list[Piece] = []
    aside: list[Piece] = []
    joints: list[str] = []
    last: Element | None = None
    for element in elements:
        said = _said_by(element)
        for part, text in texts_of(element):
            (flow if part == said else aside).append(Piece(element.handle, part, text))
        if said:
            joints.append(_joint(last, element))
            last = element
    pieces = [*flow, *aside]
    by_index = in_pieces([piece.text for piece in pieces], [*joints, *[_APART] * len(aside)], find)
    if "" in joints:
        # Runs that touch may be one word, or two.
        apart = in_pieces([piece.text for piece in flow], [joint or "\n" for joint in joints], find)
        by_index |= {index: merged([*spans, *by_index.get(index, ())]) for index, spans in apart.items()}
    found = {pieces[index]: spans for index, spans in by_index.items()}
    for table in (element for element in elements if element.role in COLLECTIONS):
        _apply_headings(table, found, kinds)
    return found


def in_rows(
    rows: Sequence[Sequence[str]], find: Finder, kinds: Collection[Secret]
) -> dict[tuple[int, int], list[Span]]:
    """By row and column."""
    places = [(y, x) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell]
    joints = ["\t" if n and places[n - 1][0] == y else "\n" for n, (y, _) in enumerate(places)]
    found = {
        places[n]: spans for n, spans in in_pieces([rows[y][x] for y, x in places], joints, find).items()
    }
    for top, x in places:
        if top < HEADING_ROWS and (top, x + 1) not in found and _is_heading(rows[top][x]):
            for y in range(top + 1, len(rows)):
                if x < len(rows[y]):
                    found[y, x] = _under(rows[top][x], rows[y][x], found.get((y, x), []), kinds)
    return found


def texts_of(element: Element) -> Iterator[tuple[Part, str]]:
    if element.name:
        yield "name", element.name
    if element.value:
        yield "value", element.value
    if element.description:
        yield "description", element.description


def is_entry(element: Element) -> bool:
    """A field of one line."""
    is_field = element.role in (Role.TEXTBOX, Role.SPINBUTTON, Role.COMBOBOX)
    return is_field and State.MULTILINE not in element.states and State.SEARCH not in element.states


def holds(kind: Secret, value: str) -> bool:
    """Whether a value under such a label is the secret, and not a choice such as "Visa" or a count."""
    if kind is Secret.CARDS:
        return bool(_DIGITS.fullmatch(value))
    return len(value.strip()) >= (12 if kind is Secret.TOKENS else 1)


def has_hide_button(field: Element, elements: Sequence[Element]) -> bool:
    """A revealed password need not have a label, but has the button that revealed it."""
    for other in elements if field.bounds else ():
        if (other.role is Role.BUTTON or other.role in SWITCHES) and other.bounds and field.bounds:
            label = other.name or other.description
            gap = 0 if field.bounds.contains(other.bounds.centre) else gap_after(field.bounds, other.bounds)
            if gap is not None and gap <= _BESIDE and _CONCEALS.search(label.lower()):
                return len(label.split()) == 1 or names.secret_labelled(label) is not None
    return False


def may_need_label(lineage: Lineage) -> bool:
    """Whether its words could be a card's code or a password, which only their neighbours would show."""
    last = lineage[-1]
    return last.role in (Role.TEXT, Role.CELL) and bool(
        _CODE_LIKE.fullmatch((last.value or last.name).strip())
    )


def _said_by(element: Element) -> Part | None:
    """The part that is drawn in its place. A container's name only repeats what it holds."""
    if element.value:
        return "value"
    is_address = element.role is Role.CELL and State.EDITABLE in element.states
    repeats = element.children and element.role is not Role.TEXT
    return None if not element.name or repeats or is_address or element.role in FIELDS else "name"


def _joint(before: Element | None, after: Element) -> str:
    if before is None:
        return "\n"
    if before.bounds is None or after.bounds is None:
        return "" if State.INLINE in before.states & after.states else "\n"
    gap = gap_after(before.bounds, after.bounds)
    if gap is None:
        return "\n"
    return "" if gap <= 1 and before.role is after.role is Role.TEXT else "\t"


def _apply_headings(table: Element, found: dict[Piece, list[Span]], kinds: Collection[Secret]) -> None:
    cells = [(cell, cell.bounds) for cell in table.walk() if cell.role in _CELLS and cell.bounds]
    tops = sorted({box.y for _, box in cells})[: HEADING_ROWS + 1]
    secret = {piece.handle for piece in found}
    for index, (heading, place) in enumerate(cells):
        label = heading.value or heading.name
        if place.y not in tops or not _is_heading(label):
            continue
        beside = [cell for cell, box in cells[index + 1 : index + 2] if box.y == place.y]
        if "row" in heading.native_role or any(
            one.handle in secret for cell in beside for one in cell.walk()
        ):
            continue  # it labels its row
        for cell in (one for lower, box in cells if _is_below(place, box) for one in lower.walk()):
            if part := _said_by(cell) or (cell.role is Role.CELL and cell.children and "name"):
                piece = Piece(cell.handle, part, getattr(cell, part))
                found[piece] = _under(label, piece.text, found.get(piece, []), kinds)


def _is_below(heading: Rect, cell: Rect) -> bool:
    return cell.y > heading.y and heading.x <= cell.centre.x < heading.right


def _is_heading(label: str) -> bool:
    is_short = 1 < len(label) <= 30 and len(label.split()) <= 3 and not label[0].isdigit()
    return is_short and bool(names.column_labelled(label) or names.ends_in_another_number(label))


def _under(heading: str, text: str, spans: list[Span], kinds: Collection[Secret]) -> list[Span]:
    kind = names.column_labelled(heading)
    if kind is None:
        # Order numbers, unless one is written in a card's groups.
        return [] if text.isdigit() and cards.is_card_number(text) else spans
    return merged([*spans, Span(0, len(text), kind)]) if kind in kinds and holds(kind, text) else spans
