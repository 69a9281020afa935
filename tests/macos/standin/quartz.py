"""Core Graphics' functions. Numbers are those of Apple's headers."""

import json
import queue
import threading
from types import SimpleNamespace

from tests.macos.standin.world import mac

_MOTION = (5, 6, 7, 27)
_thread = threading.local()


def CGSessionCopyCurrentDictionary():
    return mac.session


def CGPreflightScreenCaptureAccess():
    return mac.recording


def CGRequestScreenCaptureAccess():
    mac.prompts.append("Screen Recording")
    return mac.recording


def CGMainDisplayID():
    return 1


def CGDisplayScreenSize(number):
    return SimpleNamespace(width=mac.screens[number - 1][0].width * 25.4 / 110)


def CGWindowListCopyWindowInfo(options, _):
    def info(pane):
        return {
            "kCGWindowNumber": pane.number,
            "kCGWindowOwnerPID": pane.app.pid,
            "kCGWindowOwnerName": pane.app.name,
            "kCGWindowLayer": pane.level,
            "kCGWindowAlpha": 1.0,
            "kCGWindowSharingState": int(pane.shared),
            "kCGWindowBounds": dict(zip(("X", "Y", "Width", "Height"), map(float, pane.rect), strict=True)),
            **({"kCGWindowName": pane.title} if pane.title and mac.recording else {}),
            **({"kCGWindowIsOnscreen": True} if pane.showing else {}),
        }

    return [info(pane) for pane in mac.panes if pane.showing or not options & 1]


def _event(kind, **facts):
    # A new event takes the flags of whatever is held.
    return SimpleNamespace(**{"kind": kind, "flags": mac.flags, "fields": {}, "text": ""} | facts)


def CGEventSourceCreate(state):
    return state


def CGEventSourceSetLocalEventsSuppressionInterval(source, seconds):
    pass


def CGEventSourceFlagsState(_):
    return mac.flags


def CGEventSourceKeyState(_, code):
    return code in mac.keys_down


def CGEventSourceSecondsSinceLastEventType(_, kind):
    return 2.5


def CGEventSourceCounterForEventType(_, kind):
    return sum(event.kind == kind for event in mac.posted)


def CGEventCreate(_):
    return _event(0, point=mac.pointer)


def CGEventCreateKeyboardEvent(_, code, down):
    return _event(10 if down else 11, code=code)


def CGEventCreateMouseEvent(_, kind, point, button):
    return _event(kind, point=point, button=button)


def CGEventCreateScrollWheelEvent(_, unit, wheels, up, left):
    return _event(22, unit=unit, up=up, left=left)


def CGEventGetLocation(event):
    return event.point


def CGEventGetType(event):
    return event.kind


def CGEventSetType(event, kind):
    event.kind = kind


def CGEventSetFlags(event, flags):
    event.flags = flags


def CGEventSetIntegerValueField(event, field, value):
    event.fields[field] = value


def CGEventKeyboardSetUnicodeString(event, units, text):
    assert units <= 20
    event.text = text.encode("utf-16-le")[: 2 * units].decode("utf-16-le")


def CGEventPost(_, event):
    if mac.trusted:
        mac.posted.append(event)
        if event.kind in _MOTION and not mac.pinned:
            mac.pointer = event.point
        if mac.log:
            with open(mac.log, "a", encoding="utf-8") as log:
                log.write(json.dumps(vars(event)) + "\n")


def CFDataCreate(_, data, length):
    return data[:length]


def CGDataProviderCreateWithCFData(data):
    return data


def CGColorSpaceCreateWithName(name):
    return name


def CGImageCreate(width, height, _depth, bits, row, _colours, info, data, *_):
    assert len(data) == row * height
    return SimpleNamespace(width=width, height=height, bits=bits, row=row, info=info, data=data)


def CGImageGetWidth(image):
    return image.width


def CGImageGetHeight(image):
    return image.height


def CGImageGetBitsPerPixel(image):
    return image.bits


def CGImageGetBytesPerRow(image):
    return image.row


def CGImageGetBitmapInfo(image):
    return image.info


def CGImageGetAlphaInfo(image):
    return image.info & 0x1F


def CGImageGetDataProvider(image):
    return image.data


def CGDataProviderCopyData(data):
    return data


def CFRunLoopGetCurrent():
    return vars(_thread).setdefault("loop", queue.SimpleQueue())


def CFRunLoopAddSource(loop, observer, _):
    mac.observers.append((loop, observer))


def CFRunLoopRemoveSource(loop, observer, _):
    mac.observers = [pair for pair in mac.observers if pair[1] is not observer]


def CFRunLoopStop(loop):
    loop.put(None)


def CFRunLoopRunInMode(_mode, _seconds, _once):
    for deliver in iter(CFRunLoopGetCurrent().get, None):
        deliver()
    return 2
