"""Sets a slider or a spin button."""

import math

from daimon.hands.device import Device
from daimon.hands.gestures.fill.field import Field
from daimon.hands.gestures.fill.text import fill_text
from daimon.model import timing
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Element, State
from daimon.model.errors import Failed, InvalidArguments, Unsupported
from daimon.model.keys import Chord

_MOST_PRESSES = 1000
_FEW_PRESSES = 30
_MOST_TRIES = 4


def fill_number(field: Field, element: Element, value: str) -> None:
    number = _as_number(value)
    low, high = element.limits or (-math.inf, math.inf)
    if low < high and (number < low or number > high):
        raise InvalidArguments(f"That control goes from {low:g} to {high:g}.")
    if State.EDITABLE in element.states:
        fill_text(field, element, value)
        # A spin button takes its text as a number only when the focus leaves.
        if not field.in_page and math.isfinite(number):
            with ignoring(Unsupported):
                field.run(lambda device: device.set_number(element, number))
    elif not math.isfinite(number):
        raise InvalidArguments(f"A {element.role} takes a number, such as 40 or 0.5.")
    elif field.in_page:
        # Setting it through accessibility would change what the page says of it, and not the page's own data.
        field.run(lambda device: _by_keys(field, device, number))
    else:
        field.run(lambda device: device.set_number(element, number))
        field.require(lambda now: _is_at(now, number))


def _by_keys(field: Field, device: Device, number: float) -> None:
    field.focus(device, field.now())
    start = _as_number(field.now().value)
    if not _step_to(field, device, number):
        nearest = field.now().value
        left = "It is as it was." if _step_to(field, device, start) else "It was left there."
        raise Failed(f"The control does not stop at that number: it came to {nearest}. {left}")


def _step_to(field: Field, device: Device, number: float) -> bool:
    """Learns what one press does, then makes as many as fit: of page keys if it is far, then of arrows."""

    def press(keys: tuple[str, str], count: int, expected: float) -> float:
        seen = field.now().value
        device.press_keys(*[Chord(keys[count < 0])] * min(abs(count), _MOST_PRESSES))
        # For as long as it is still on its way.
        while field.comes_to(lambda now: now.value != seen):  # noqa: B023 - called at once
            seen = field.now().value
            if abs(count) == 1 or math.isclose(_as_number(seen), expected, abs_tol=1e-6):
                break
        return _as_number(seen)

    at, arrows, pages = _as_number(field.now().value), ("up", "down"), ("pageup", "pagedown")
    if _is_at(field.now(), number):
        return True
    step = abs(at - (at := press(arrows, 1 if number > at else -1, math.nan)))
    if not step > 0:
        return False
    # A control with no page keys would let them scroll the page, so they are kept for long ways.
    if abs(number - at) / step > _FEW_PRESSES:
        leap = abs(at - (at := press(pages, 1 if number > at else -1, math.nan)))
        if leap > step and (count := int((number - at) / leap)):
            at = press(pages, count, at + count * leap)
    for _ in range(_MOST_TRIES):
        count = round((number - at) / step)
        if not count or at == (at := press(arrows, count, at + count * step)):
            break
    return _is_at(field.now(), number) and not field.comes_to(
        lambda now: not _is_at(now, number), timing.LATE
    )


def _is_at(element: Element, number: float) -> bool:
    return math.isclose(_as_number(element.value), number, rel_tol=1e-6, abs_tol=1e-6)


def _as_number(text: str) -> float:
    with ignoring(ValueError):
        return float(text)
    return math.nan
