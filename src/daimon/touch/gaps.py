"""What an application holds but has not drawn, and so has not described."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from daimon.model.elements import Element, Role, State
from daimon.model.roles import COLLECTIONS
from daimon.touch.prose import rows_of


@dataclass(frozen=True, slots=True)
class Gap:
    kind: Literal["rows", "slides", "paragraphs", "rest"]
    holder: Element
    note: str


def gaps_in(root: Element) -> Iterator[Gap]:
    for element in root.walk():
        if element.role in COLLECTIONS:
            rows = rows_of(element)
            total = total_rows(element)
            if rows and (total > len(rows) or total < 0):
                claim = f"has {total} rows" if total > 0 else "does not tell how many rows it has"
                yield Gap("rows", element, f"A {element.role} {claim}, and {len(rows)} were read.")
            elif State.MORE in element.states:
                yield Gap("rest", element, f"A {element.role} may hold more that is out of view.")
        elif element.role is Role.DOCUMENT and element.total > 1 and element.number:
            yield Gap("slides", element, f"This is only slide {element.number} of {element.total}.")
        elif element.role is Role.DOCUMENT and element.total > max(len(element.children), 1):
            yield Gap("slides", element, f"These are only {len(element.children)} of {element.total} slides.")
        elif element.role is Role.DOCUMENT and State.MORE in element.states:
            yield Gap("paragraphs", element, "Some paragraphs give their text only when they are in view.")


def total_rows(collection: Element) -> int:
    """A list's length is told by its items."""
    return collection.total or next((row.total for row in rows_of(collection)), 0)
