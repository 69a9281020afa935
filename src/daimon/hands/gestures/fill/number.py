"""Sets a slider or a spin button."""

import math
import re
from collections.abc import Callable

from daimon.hands.device import Device
from daimon.hands.gestures.fill.behind import fill_plain
from daimon.hands.gestures.fill.field import Field
from daimon.model import timing
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Element, Role, State
from daimon.model.errors import Failed, InvalidArguments, Unsupported
from daimon.model.keys import Chord

_MOST_PRESSES = 1000
_FEW_PRESSES = 30
_MOST_TRIES = 4
_NEAR = 80
_READOUTS = (Role.TEXT, Role.TEXTBOX, Role.STATUSBAR)
_NUMBER = re.compile(r"(?:(?<!\S)-)?\d+(?:,\d{3})*(?:\.\d+)?")

Reading = Callable[[], float]


def fill_number(field: Field, element: Element, value: str) -> None:
    if element.role is Role.SLIDER and field.in_page and element.value.endswith("%") and not element.limits:
        _fill_knob(field, value)
        return
    number = _as_number(value)
    low, high = element.limits or (-math.inf, math.inf)
    if low < high and (number < low or number > high):
        raise InvalidArguments(f"That control goes from {low:g} to {high:g}.")
    if State.EDITABLE in element.states:
        fill_plain(field, element, value)
        # A spin button takes its text as a number only when the focus leaves.
        if not field.in_page and math.isfinite(number):
            with ignoring(Unsupported):
                field.run(lambda device: device.set_number(element, number))
    elif not math.isfinite(number):
        raise InvalidArguments(f"A {element.role} takes a number, such as 40 or 0.5.")
    elif field.in_page:
        # Setting it through accessibility would change what the page says of it, and not the page's own data.
        field.run(lambda device: _by_keys(field, device, number, lambda: _as_number(field.now().value)))
    else:
        field.run(lambda device: device.set_number(element, number))
        field.require(lambda now: _is_at(_as_number(now.value), number))


def _fill_knob(field: Field, value: str) -> None:
    """A slider that tells only where its knob is. A number must be one that the page writes beside it."""
    if not math.isfinite(number := _as_number(value.removesuffix("%"))):
        raise InvalidArguments('That slider takes a number, or a share of its track such as "40%".')

    def send(device: Device) -> None:
        field.focus(device, field.now())
        if not value.endswith("%"):
            return _by_keys(field, device, number, _readout(field, device))
        field.report["read_back"] = "by the position of its knob"
        return _by_keys(field, device, number, lambda: _as_number(field.now().value.removesuffix("%")))

    field.run(send)


def _readout(field: Field, device: Device) -> Reading:
    """The one number near the slider that a step changes."""
    slider, call = field.now(), field.runner.call
    assert slider.bounds
    around = slider.bounds.grown(_NEAR)

    def numbers() -> list[float]:
        near = (each for each in field.showing() if each.bounds and each.bounds.overlap(around))
        words = " ".join(each.value or each.name for each in near if each.role in _READOUTS)
        return [float(found.replace(",", "")) for found in _NUMBER.findall(words)]

    before, keys = numbers(), ("down", "up") if slider.value == "100%" else ("up", "down")
    if before:
        device.press_keys(Chord(keys[0]))
        call.poll(lambda: numbers() != before, timing.RESPONSE)
        changed = [
            index for index, (old, new) in enumerate(zip(before, numbers(), strict=False)) if old != new
        ]
        device.press_keys(Chord(keys[1]))
        if call.poll(lambda: numbers() == before, timing.RESPONSE) and len(changed) == 1:
            return lambda: next(iter(numbers()[changed[0] :]), math.nan)
    raise InvalidArguments('That slider tells no number. Give a share of its track, such as "40%".')


def _by_keys(field: Field, device: Device, number: float, read: Reading) -> None:
    field.focus(device, field.now())
    if not math.isfinite(start := read()):
        raise Failed("The control does not tell its number. Step it with main_key, and look.")
    if not _step_to(field, device, number, read):
        nearest = read()
        left = "It is as it was." if _step_to(field, device, start, read) else "It was left there."
        raise Failed(f"The control does not stop at that number: it came to {nearest:g}. {left}")


def _step_to(field: Field, device: Device, number: float, read: Reading) -> bool:
    """Learns what one press does, then makes as many as fit: of page keys if it is far, then of arrows."""
    poll = field.runner.call.poll

    def press(keys: tuple[str, str], count: int, expected: float) -> float:
        seen = read()
        device.press_keys(*[Chord(keys[count < 0])] * min(abs(count), _MOST_PRESSES))
        # For as long as it is still on its way.
        while poll(lambda: abs(read() - seen) > 0, timing.RESPONSE):  # noqa: B023 - called at once
            seen = read()
            if abs(count) == 1 or _is_at(seen, expected):
                break
        return seen

    at, arrows, pages = read(), ("up", "down"), ("pageup", "pagedown")
    if _is_at(at, number) or not math.isfinite(at + number):
        return _is_at(at, number)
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
    return _is_at(read(), number) and not poll(lambda: not _is_at(read(), number), timing.LATE)


def _is_at(shown: float, number: float) -> bool:
    return math.isclose(shown, number, rel_tol=1e-6, abs_tol=1e-6)


def _as_number(text: str) -> float:
    with ignoring(ValueError):
        return float(text)
    return math.nan
