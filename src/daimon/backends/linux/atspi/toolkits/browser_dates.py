"""A date or time input, which a browser describes only by its parts."""

from __future__ import annotations

from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.node_info import role_name
from daimon.backends.linux.atspi.protocol import ATTRIBUTES, NAME, NUMBER, ROLE, get, matches, method

_PARTS = matches(frozenset({"spin_button", "entry"}))
_MAXIMUM = get("Value.MaximumValue")
_MOST = {"Year": 9999, "Month": 12, "Day": 31, "Hours": 23, "Minutes": 59, "Seconds": 59}
"""Firefox tells no maximum, so there only English names help."""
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
    """Each number comes with its maximum, which tells what it is in any language. Empty if in doubt."""
    rest = list(numbers)

    def take(least: int, most: int) -> int | None:
        found = next((pair for pair in rest if least <= pair[1] <= most), None)
        return rest.pop(rest.index(found))[0] if found else None

    date = ""
    if (year := take(1000, 1 << 30)) is not None:
        week, month, day = take(52, 53), take(12, 12), take(28, 31)
        if week is None and month is None:
            return ""
        date = f"{year:04}-W{week:02}" if week else f"{year:04}-{month:02}" + (f"-{day:02}" if day else "")
    clock = [number for number, _ in rest]
    if len(clock) not in (0, 2, 3) or half.upper() not in ("", "AM", "PM"):
        return ""
    if clock and half:
        clock[0] = clock[0] % 12 + (12 if half.upper() == "PM" else 0)
    return "T".join(filter(None, (date, ":".join(f"{number:02}" for number in clock))))
