"""Messages to an application's accessibility server. Each waits only until its thread's deadline."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from ctypes import c_uint32, pointer
from typing import Any

import ApplicationServices as Services
import objc

from daimon.backends.macos import native, session
from daimon.backends.macos.cocoa import pool
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import Failed, NotAnswering, NoTree, StaleRef, Unsupported
from daimon.model.geometry import Point, Rect

Ref = Any
"""An AXUIElementRef. Two that name one element are equal."""

FROZEN = "The application is not answering. Wait, then try again."
GONE = "That element or window is gone. Look again."
FRAME = ("AXPosition", "AXSize")

_ABSENT = (
    Services.kAXErrorNoValue,
    Services.kAXErrorAttributeUnsupported,
    Services.kAXErrorParameterizedAttributeUnsupported,
    Services.kAXErrorIllegalArgument,
    # What AppKit answers for an attribute that a control declares and does not provide.
    Services.kAXErrorFailure,
)
_SHORTEST_WAIT = 0.01
_SYSTEM_SECONDS = 1.0
_PING_SECONDS = 1.0
_PRESS_SECONDS = 0.5
_thread = threading.local()


@contextlib.contextmanager
def within(seconds: float) -> Iterator[None]:
    """Every message is sent inside one of these. An inner one can only bring the deadline forward."""
    outer = getattr(_thread, "deadline", math.inf)
    _thread.deadline = min(outer, time.monotonic() + seconds)
    try:
        with pool():
            yield
    finally:
        _thread.deadline = outer


@contextlib.contextmanager
def awake(pid: int, seconds: float) -> Iterator[None]:
    """Pings first: an order to a frozen application would wait in its queue, and run when it wakes."""
    session.require_accessibility()
    with within(seconds):
        if not responds(pid, _PING_SECONDS):
            raise NotAnswering(FROZEN)
        yield


def application(pid: int) -> Ref:
    return Services.AXUIElementCreateApplication(pid)


def pid_of(ref: Ref) -> int:
    error, pid = Services.AXUIElementGetPid(ref, None)
    return 0 if error else int(pid)


def responds(pid: int, seconds: float) -> bool:
    """An application answers on its main thread. True for one that has no accessibility server."""
    try:
        with within(seconds):
            get(application(pid), "AXRole")
    except NotAnswering:
        swallowed()
        return False
    except (Failed, StaleRef):
        swallowed()
    return True


def get(ref: Ref, name: str) -> Any:
    """None where it has no such attribute."""
    return _value(*Services.AXUIElementCopyAttributeValue(_timed(ref), name, None))


def get_many(ref: Ref, names: Sequence[str]) -> dict[str, Any]:
    """In one message."""
    values = _value(*Services.AXUIElementCopyMultipleAttributeValues(_timed(ref), list(names), 0, None))
    if values is None:
        return {name: get(ref, name) for name in names}
    return dict(zip(names, map(_unwrapped, values), strict=True))


def get_for(ref: Ref, name: str, parameter: object) -> Any:
    return _value(*Services.AXUIElementCopyParameterizedAttributeValue(_timed(ref), name, parameter, None))


def count(ref: Ref, name: str) -> int | None:
    found: int | None = _value(*Services.AXUIElementGetAttributeValueCount(_timed(ref), name, None))
    return found


def some(ref: Ref, name: str, indices: range) -> list[Ref]:
    """A part of a long array."""
    found = Services.AXUIElementCopyAttributeValues(_timed(ref), name, indices.start, len(indices), None)
    return list(_value(*found) or ())


def actions(ref: Ref) -> list[str]:
    return list(_value(*Services.AXUIElementCopyActionNames(_timed(ref), None)) or ())


def settable(ref: Ref, name: str) -> bool:
    return bool(_value(*Services.AXUIElementIsAttributeSettable(_timed(ref), name, None)))


def window_number(ref: Ref) -> int | None:
    number = c_uint32()
    error = native.call("_AXUIElementGetWindow", objc.pyobjc_id(_timed(ref)), pointer(number))
    return _value(error, number.value) or None


def element_at(pid: int, point: Point) -> Ref:
    """Among that application's windows."""
    return _value(*Services.AXUIElementCopyElementAtPosition(_timed(application(pid)), *point, None))


def reached_at(point: Point) -> Ref:
    """What a click there would reach, whichever application it belongs to."""
    return _value(*Services.AXUIElementCopyElementAtPosition(_system(), *point, None))


def focused_pid() -> int:
    found = _value(*Services.AXUIElementCopyAttributeValue(_system(), "AXFocusedApplication", None))
    return pid_of(found) if found else 0


def observer(pid: int, heard: Callable[..., None], notifications: Sequence[str]) -> Any:
    """For those that the application offers. It hears nothing until its source is on a run loop."""
    error, found = Services.AXObserverCreate(pid, heard, None)
    _raise_for(error)
    for name in notifications:
        error = Services.AXObserverAddNotification(found, _timed(application(pid)), name, None)
        _raise_for(0 if error == Services.kAXErrorNotificationUnsupported else error)
    return found


def put(ref: Ref, name: str, value: object) -> None:
    _require_done(Services.AXUIElementSetAttributeValue(_timed(ref), name, value))


def perform(ref: Ref, action: str) -> None:
    _require_done(Services.AXUIElementPerformAction(_timed(ref), action))


def press(ref: Ref, pid: int) -> None:
    """A button that opens a menu or a dialog answers only when that closes."""
    if "AXPress" not in actions(ref):
        raise Unsupported("That element has no action of its own. Use main_click.")
    try:
        with within(_PRESS_SECONDS):
            perform(ref, "AXPress")
    except (Failed, StaleRef) as error:
        # An application may report an error and act all the same, so this must not invite a second try.
        if not isinstance(error, NotAnswering) or not responds(pid, _PING_SECONDS):
            raise Failed("The application did not confirm the press. Look before pressing again.") from None


def enhance(application: Ref, on: bool) -> None:
    """As VoiceOver does. AppKit takes the value, and answers that it is not implemented."""
    with ignoring(Unsupported):
        put(application, "AXEnhancedUserInterface", on)


def place(ref: Ref, bounds: Rect) -> None:
    corner = Services.AXValueCreate(Services.kAXValueTypeCGPoint, bounds[:2])
    size = Services.AXValueCreate(Services.kAXValueTypeCGSize, bounds[2:])
    # A window is kept on its display, so its size limits its place and its place limits its size.
    for name, value in (("AXSize", size), ("AXPosition", corner), ("AXSize", size)):
        with ignoring(Unsupported):
            put(ref, name, value)


def frame(values: dict[str, Any]) -> Rect | None:
    """From the attributes of `FRAME`. None for what takes no room."""
    corner, size = values["AXPosition"], values["AXSize"]
    if corner is None or size is None or not all(map(math.isfinite, (*corner, *size))) or min(size) <= 0:
        return None
    return Rect.around(*corner, *size)


def frame_of(ref: Ref) -> Rect | None:
    return frame(get_many(ref, FRAME))


def _timed(ref: Ref) -> Ref:
    left = _thread.deadline - time.monotonic()
    if left <= 0:
        raise NotAnswering(FROZEN)
    return _waiting(ref, max(left, _SHORTEST_WAIT))


def _system() -> Ref:
    """Its time-out is the whole process's default, so every thread gives it the same."""
    return _waiting(Services.AXUIElementCreateSystemWide(), _SYSTEM_SECONDS)


def _waiting(ref: Ref, seconds: float) -> Ref:
    Services.AXUIElementSetMessagingTimeout(ref, seconds)
    _thread.overdue = time.monotonic() + seconds / 2
    return ref


def _value(error: int, value: Any) -> Any:
    if error in _ABSENT:
        return None
    _raise_for(error)
    return _unwrapped(value)


def _require_done(error: int) -> None:
    if error in (*_ABSENT, Services.kAXErrorActionUnsupported, Services.kAXErrorNotImplemented):
        raise Unsupported("The application does not offer that through accessibility. Use clicks or keys.")
    _raise_for(error)


def _raise_for(error: int) -> None:
    if error == Services.kAXErrorInvalidUIElement:
        raise StaleRef(GONE)
    if error == Services.kAXErrorAPIDisabled:
        session.require_accessibility()
    # The same code comes at once from a process that has no server, and late from a frozen one.
    if error == Services.kAXErrorCannotComplete and time.monotonic() > _thread.overdue:
        raise NotAnswering(FROZEN)
    if error:
        raise NoTree(f"The application does not answer accessibility requests (error {error}).")


def _unwrapped(value: Any) -> Any:
    """A point, size or range becomes a pair. Among several values, an error stands for a missing one."""
    if not isinstance(value, Services.AXValueRef):
        return value
    kind = Services.AXValueGetType(value)
    if kind not in (
        Services.kAXValueTypeCGPoint,
        Services.kAXValueTypeCGSize,
        Services.kAXValueTypeCFRange,
    ):
        return None
    found, pair = Services.AXValueGetValue(value, kind, None)
    return tuple(pair) if found else None
