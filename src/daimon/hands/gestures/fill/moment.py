"""Sets a date or a time that is entered in parts, in whatever order the person's locale shows them."""

import re
from dataclasses import replace
from datetime import date, time

from daimon.hands.device import Device
from daimon.hands.gestures.fill.field import Field
from daimon.hands.locating import Spot
from daimon.model import timing
from daimon.model.elements import Element, Role
from daimon.model.errors import Failed, InvalidArguments
from daimon.model.keys import Chord
from daimon.model.moments import is_moment, part_indexes
from daimon.policy.fields import in_page

_ISO = re.compile(
    r"(?:(?P<year>\d{4})-(?:W(?P<week>\d\d)|(?P<month>\d\d)(?:-(?P<day>\d\d))?))?[T ]?"
    r"(?:(?P<hour>\d\d):(?P<minute>\d\d)(?::(?P<second>\d\d))?)?",
    re.ASCII,
)
_SHAPES = {"year": "2027", "month": "-01", "week": "-W05", "day": "-31", "hour": "T14", "minute": ":05"}
_HALVES = (("AM", "1"), ("PM", "2"))

Parts = dict[str, Element]


def whole(spot: Spot) -> Spot:
    """A part stands for its date."""
    depths = (depth for depth, above in enumerate(spot.lineage, 1) if is_moment(above))
    return replace(spot, lineage=spot.lineage[: next(depths, None)]) if in_page(spot.lineage) else spot


def parts_of(field: Field, element: Element) -> Parts:
    """By what each stands for. Empty for any other field."""
    if not field.in_page or not is_moment(element):
        return {}
    inside = [e for e in field.showing(element)[1:] if e.role in (Role.SPINBUTTON, Role.TEXTBOX)]
    if any(part.role is Role.SPINBUTTON and not part.limits for part in inside):
        raise Failed("The browser does not say what each part is. Click the first, and type its digits.")
    indexes = part_indexes([part.limits[1] if part.limits else 2 for part in inside])
    return {kind: inside[index] for kind, index in indexes.items()} if len(indexes) > 1 else {}


def fill_moment(field: Field, parts: Parts, value: str) -> None:
    wanted, before = _numbers(value, parts), field.now().value

    def enter(device: Device) -> None:
        if not _entered(field, device, parts, wanted):
            _entered(
                field, device, parts, _numbers(before, parts) if _ISO.fullmatch(before) else _held(parts)
            )
            restored = field.comes_to(lambda now: now.value == before)
            left = "It is as it was." if restored else "Read it before you go on."
            raise Failed(f"The field did not take that value, which may be outside its range. {left}")

    field.run(enter)


def _held(parts: Parts) -> dict[str, int]:
    """The parts that had been entered, of a value that was not complete."""
    numbers = {
        kind: int(part.value) for kind, part in parts.items() if part.value.isdecimal() and kind != "half"
    }
    half = parts["half"].value.upper() if "half" in parts else ""
    return numbers | ({"half": int(half in _HALVES[1])} if any(half in words for words in _HALVES) else {})


def _numbers(value: str, parts: Parts) -> dict[str, int]:
    """Empty for an empty value, which clears the field."""
    found = _ISO.fullmatch(value.strip())
    numbers = {kind: int(text) for kind, text in found.groupdict().items() if text} if found else {}
    if "second" in parts and numbers:
        numbers.setdefault("second", 0)
    elif not numbers.get("second"):
        numbers.pop("second", None)
    try:
        date(numbers.get("year", 1), numbers.get("month", 1), numbers.get("day", 1))
        time(numbers.get("hour", 0), numbers.get("minute", 0), numbers.get("second", 0))
        if value and numbers.keys() != parts.keys() - {"half"}:
            raise ValueError
    except ValueError:
        example = "".join(text for kind, text in _SHAPES.items() if kind in parts).removeprefix("T")
        raise InvalidArguments(
            f"Give that field a value that exists, in ISO 8601, such as {example}."
        ) from None
    if "half" in parts and numbers:
        numbers |= {"half": numbers["hour"] // 12, "hour": (numbers["hour"] - 1) % 12 + 1}
    return numbers


def _entered(field: Field, device: Device, parts: Parts, numbers: dict[str, int]) -> bool:
    for index, (kind, part) in enumerate(parts.items()):
        # A full part passes the focus on, and a request of ours might then take effect after the keys.
        field.focus(device, part, timing.PAGE_QUIET if index else 0)
        if kind not in numbers:
            device.press_keys(Chord("backspace"))
        elif kind == "half":
            # Its words depend on the locale, but from empty the first step up is always the morning.
            device.press_keys(Chord("backspace"), *[Chord("up")] * (numbers[kind] + 1))
        else:
            with device.typing(field.window) as type_text:
                type_text(f"{numbers[kind]:0{4 if kind == 'year' else 2}}")
        # The next part is focused by another channel, which might overtake these keys.
        field.runner.call.poll(lambda: _shows(field, part, kind, numbers), timing.RESPONSE)  # noqa: B023
    return all(_shows(field, part, kind, numbers) for kind, part in parts.items())


def _shows(field: Field, part: Element, kind: str, numbers: dict[str, int]) -> bool:
    shown = field.accessibility.lineage(field.window, part)[-1].value
    if kind not in numbers:
        return not shown.strip("0").isdigit()
    if kind == "half":
        return shown.upper() not in (*_HALVES[1 - numbers[kind]], "--", "0", "")
    return int(shown) == numbers[kind] if shown.isdigit() else not (shown or numbers[kind])
