"""A browser's date or time input, which is entered in parts."""

from collections.abc import Sequence

from daimon.model.elements import Element, Role, State


def is_moment(element: Element) -> bool:
    """Asked of an element of a page."""
    is_panel = element.native_role == "panel" and State.MULTILINE not in element.states
    return element.role is Role.TEXTBOX and (element.native_role == "date editor" or is_panel)


def part_indexes(maxima: Sequence[float]) -> dict[str, int]:
    """Which part is the year, the hour and so on. Their greatest values tell in any language."""
    dated = any(most > 1000 for most in maxima)
    found: dict[str, int] = {}
    for index, most in enumerate(maxima):
        kinds = (
            ("year", most > 1000),
            ("week", most in (52, 53)),
            ("day", 28 <= most <= 31),
            ("month", dated and most == 12),
            ("hour", 11 <= most <= 24),
            ("minute", most == 59),
            ("second", most == 59),
            ("half", 0 < most <= 2),
        )
        if kind := next((kind for kind, fits in kinds if fits and kind not in found), None):
            found[kind] = index
    return found
