"""What stands next to what, for labels and for buttons that belong to a field."""

from collections.abc import Hashable, Iterable
from itertools import islice

from daimon.model.elements import Element, Role, State
from daimon.model.geometry import Rect
from daimon.model.moments import is_moment
from daimon.model.roles import FIELDS, is_control

_SLACK = 4
_TALL = 100
_FEW_PARTS = 30


def gap_after(first: Rect, second: Rect) -> int | None:
    """How far `second` lies to the right of `first`, if it does so on the same row."""
    shared = min(first.bottom, second.bottom) - max(first.y, second.y)
    gap = second.x - first.right
    return max(gap, 0) if gap >= -_SLACK and 2 * shared >= min(first.height, second.height) else None


def gap_below(first: Rect, second: Rect) -> int | None:
    """How far `second` lies below `first`, if it does so in the same column."""
    gap = second.y - first.bottom
    return max(gap, 0) if gap >= -_SLACK and second.x < first.right and first.x < second.right else None


def captions(elements: Iterable[Element]) -> dict[Hashable, str]:
    """By each field's handle, the static text that is its nearest neighbour to the left, or just above."""
    elements = list(elements)
    placed = [(e, e.bounds) for e in elements if e.bounds and (is_control(e) or _is_caption(e))]
    parts = {part.handle for e, _ in placed if is_moment(e) for part in e.walk() if part is not e}
    found = {}
    fields = [(e, box) for e, box in placed if e.role in FIELDS or (e.role is Role.CHECKBOX and not e.name)]
    fields += [(e, e.bounds) for e in elements if e.bounds and e.bounds.height <= _TALL and _holds_choices(e)]
    for field, bounds in fields:
        if field.handle in parts:
            continue
        # Many rows of other things stand to the left of a tall field.
        for measure, reach in ((gap_after, 300 if bounds.height <= _TALL else 30), (gap_below, 30)):
            gaps = ((gap, other) for other, place in placed if (gap := measure(place, bounds)) is not None)
            gap, other = min(gaps, key=lambda pair: pair[0], default=(0, field))
            if gap <= reach and _is_caption(other):
                # Gecko's text takes in the field that it labels.
                if any(inner.role in FIELDS for inner in other.walk()):
                    break
                found[field.handle] = _with_its_start(other, placed)
                break
    return found


def _with_its_start(last: Element, placed: list[tuple[Element, Rect]]) -> str:
    """A page gives each change of style in a label as a text of its own."""
    words, first = last.name, last.bounds
    if State.INLINE in last.states:
        runs = [(each, place) for each, place in placed if State.INLINE in each.states and _is_caption(each)]
        for run, place in reversed(runs):
            if first and place.x < first.x and gap_after(place, first) in (0, 1):
                words, first = run.name + words, place
    return words


def _holds_choices(element: Element) -> bool:
    """A row of radio buttons, which a page may hide behind their labels."""
    if element.role not in (Role.GROUP, Role.LIST):
        return False
    if element.name and element.native_role == "panel":
        return all(each.role is Role.RADIO for each in filter(is_control, islice(element.walk(), _FEW_PARTS)))
    radios = (any(each.role is Role.RADIO for each in islice(child.walk(), 5)) for child in element.children)
    return len(element.children) > 1 and all(radios)


def _is_caption(element: Element) -> bool:
    return element.role in (Role.TEXT, Role.HEADER) and 0 < len(element.name.strip()) <= 60
