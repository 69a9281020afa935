"""Builds and posts Quartz events. Each carries its own flags, so what the person holds changes none."""

import time
from collections.abc import Sequence
from functools import cache
from typing import Any

import AppKit
import Quartz

from daimon.backends.macos.keyboard import MODIFIER_KEYS, Key
from daimon.model.geometry import Point
from daimon.model.polling import poll

Event = Any

SESSION = Quartz.kCGEventSourceStateCombinedSessionState
_BUTTONS = {
    "left": (Quartz.kCGEventLeftMouseDown, Quartz.kCGEventLeftMouseUp, Quartz.kCGEventLeftMouseDragged),
    "right": (Quartz.kCGEventRightMouseDown, Quartz.kCGEventRightMouseUp, Quartz.kCGEventRightMouseDragged),
    "middle": (Quartz.kCGEventOtherMouseDown, Quartz.kCGEventOtherMouseUp, Quartz.kCGEventOtherMouseDragged),
}
_MEDIA_SUBTYPE, _MEDIA_DOWN, _MEDIA_UP = 8, 0xA00, 0xB00
_GAP_SECONDS = 0.001
"""The window server has no back-pressure, and drops events from a queue that overflows."""
_TAKEN_SECONDS = 0.05


@cache
def _source() -> Any:
    source = Quartz.CGEventSourceCreate(Quartz.kCGEventSourceStatePrivate)
    # The person's keyboard, with its stop key, must stay live.
    Quartz.CGEventSourceSetLocalEventsSuppressionInterval(source, 0.0)
    return source


def key(pressed: Key, down: bool, flags: int) -> Event:
    """`flags` are those of the modifiers that are down once it has happened."""
    if pressed.media:
        state = _MEDIA_DOWN if down else _MEDIA_UP
        make = AppKit.NSEvent.otherEventWithType_location_modifierFlags_timestamp_windowNumber_context_subtype_data1_data2_  # noqa: E501
        data = pressed.code << 16 | state
        return make(
            AppKit.NSEventTypeSystemDefined, (0, 0), state, 0, 0, None, _MEDIA_SUBTYPE, data, -1
        ).CGEvent()
    event = Quartz.CGEventCreateKeyboardEvent(_source(), pressed.code, down)
    if pressed in MODIFIER_KEYS.values():
        Quartz.CGEventSetType(event, Quartz.kCGEventFlagsChanged)
        # Left out, Caps Lock would seem to have been switched off.
        flags |= Quartz.CGEventSourceFlagsState(SESSION) & Quartz.kCGEventFlagMaskAlphaShift
    elif down:
        # Not on the release, whose flags the session keeps as though those keys were still held.
        flags |= pressed.flags
    Quartz.CGEventSetFlags(event, flags)
    if pressed.text:
        Quartz.CGEventKeyboardSetUnicodeString(
            event, len(pressed.text.encode("utf-16-le")) // 2, pressed.text
        )
    return event


def press_number() -> int:
    """For the next press. Its drags and its release must carry the same, or newer systems drop the drag."""
    counts = (Quartz.CGEventSourceCounterForEventType(SESSION, down) for down, _, _ in _BUTTONS.values())
    return int(sum(counts)) + 1


def button(name: str, down: bool, point: Point, clicks: int, flags: int, number: int) -> Event:
    event = _mouse(_BUTTONS[name][not down], point, name, flags)
    Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventNumber, number)
    Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventClickState, clicks)
    return event


def motion(start: Point, end: Point, dragging: str | None, flags: int, number: int) -> Event:
    event = _mouse(
        _BUTTONS[dragging][2] if dragging else Quartz.kCGEventMouseMoved, end, dragging or "left", flags
    )
    if dragging:
        Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventNumber, number)
    Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventDeltaX, end.x - start.x)
    Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventDeltaY, end.y - start.y)
    return event


def wheel(right: int, up: int, flags: int) -> Event:
    # Not CGEventCreateScrollWheelEvent2, which pyobjc wrongly takes for variadic.
    event = Quartz.CGEventCreateScrollWheelEvent(_source(), Quartz.kCGScrollEventUnitPixel, 2, up, -right)
    Quartz.CGEventSetFlags(event, flags)
    return event


def pointer() -> Point:
    x, y = Quartz.CGEventGetLocation(Quartz.CGEventCreate(None))
    return Point(round(x), round(y))


def post(batch: Sequence[Event]) -> None:
    """Posting only queues an event, so this waits a little for the window server to have counted the last."""
    if not batch:
        return
    kind = Quartz.CGEventGetType(batch[-1])
    counted = Quartz.CGEventSourceCounterForEventType(SESSION, kind)
    expected = sum(Quartz.CGEventGetType(event) == kind for event in batch)
    for event in batch:
        Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
        time.sleep(_GAP_SECONDS)
    poll(lambda: Quartz.CGEventSourceCounterForEventType(SESSION, kind) - counted >= expected, _TAKEN_SECONDS)


def _mouse(kind: int, point: Point, name: str, flags: int) -> Event:
    event = Quartz.CGEventCreateMouseEvent(_source(), kind, tuple(point), list(_BUTTONS).index(name))
    Quartz.CGEventSetFlags(event, flags)
    return event
