"""A date or time input, which a browser describes only by its parts."""

from __future__ import annotations

from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.node_info import role_name
from daimon.backends.linux.atspi.protocol import ATTRIBUTES, NAME, NUMBER, ROLE, get, matches, method
from daimon.model.moments import part_indexes

_PARTS = matches(frozenset({"spin_button", "entry"}))
_MAXIMUM = get("Value.MaximumValue")
_MOST = {"Year": 9999, "Month": 12, "Day": 31, "Hours": 23, "Minutes": 59, "Seconds": 59}
"""Firefox tells no maximum, so there only English names help."""
_FORMS = {"year": "{:04}", "week": "-W{:02}", "month": "-{:02}", "day": "-{:02}"}
_FORMS |= {"hour": "T{:02}", "minute": ":{:02}", "second": ":{:02}"}
_WORDS = method("Text.GetText", "ii", 0, -1)


async def value_of(field: Node) -> str:
    """In ISO 8601 if it is complete, and its parts can be told apart. Otherwise the parts, by name."""
    nodes = await field.follow_all(_PARTS)
    shown, numbers, half = [], [], ""
    for name, role, attributes, text, number, most in await ask_each(
        nodes, NAME, ROLE, ATTRIBUTES, _WORDS, NUMBER, _MAXIMUM
    ):
        words = (attributes or {}).get("valuetext", text) or ""
        # An empty part shows dashes, and Chromium calls it 0. Midnight is 00.
        if words == "0" or not any(map(str.isalnum, words)):
            continue
        shown.append(f"{name or ''} {words}".strip())
        if role_name(role) == "entry" or most == 2:
            half = words
        else:
            numbers.append(
                (int(words if words.isdecimal() else number or 0), int(most or _MOST.get(name, 0)))
            )
    known = len(shown) == len(nodes) and all(most for _, most in numbers)
    return (known and iso(numbers, half)) or ", ".join(shown)


def limits_by_name(name: str) -> tuple[float, float] | None:
    return (0, _MOST[name]) if name in _MOST else None


def iso(numbers: list[tuple[int, int]], half: str) -> str:
    """Each number comes with its maximum. Empty if in doubt."""
    parts = {kind: numbers[index][0] for kind, index in part_indexes([most for _, most in numbers]).items()}
    is_whole = ("year" in parts) == ("week" in parts or "month" in parts) and ("hour" in parts) == (
        "minute" in parts
    )
    if len(parts) < len(numbers) or not is_whole or half.upper() not in ("", "AM", "PM"):
        return ""
    if half and "hour" in parts:
        parts["hour"] = parts["hour"] % 12 + (12 if half.upper() == "PM" else 0)
    return "".join(form.format(parts[kind]) for kind, form in _FORMS.items() if kind in parts).removeprefix(
        "T"
    )
