"""The accessibility functions. Each returns its error, then its out-parameter."""

import threading
import time
from types import SimpleNamespace

from daimon.model.geometry import Point, Rect
from tests.macos.standin.world import Ui, mac

_INVALID, _CANNOT, _UNSUPPORTED, _NO_ACTION, _DISABLED = -25202, -25204, -25205, -25206, -25211
_NO_NOTIFICATION = -25207
_POINT, _SIZE, _RANGE, _ERROR = 1, 2, 4, 5
_SYSTEM, _NO_APPLICATION = Ui("SystemWide"), Ui("Application")
_thread = threading.local()


class AXValueRef:
    def __init__(self, kind, value):
        self.kind, self.value = kind, value


def _reach(ref):
    """The error of a message to this element."""
    assert _thread.timed is ref, "A message with no time-out"
    mac.messages += not getattr(_thread, "observes", False)
    if not mac.trusted:
        return _DISABLED
    if ref is _SYSTEM:
        return 0
    if not (app := mac.apps.get(ref.top.pid)):
        return _INVALID
    if app.frozen:
        time.sleep(_thread.seconds)
    return _CANNOT if app.frozen or not app.has_server else _INVALID if ref.gone else 0


def _read(ref, name):
    ref.read.append(name)
    if name in ("AXPosition", "AXSize") and ref.rect:
        return AXValueRef(_POINT, ref.rect[:2]) if name == "AXPosition" else AXValueRef(_SIZE, ref.rect[2:])
    if name == "AXSelectedTextRange" and name in ref.attributes:
        return AXValueRef(_RANGE, ref.attributes[name])
    if name == "AXFocusedApplication":
        return mac.apps[mac.focused_app or mac.front].ui
    if name == "AXWindows":
        return [child for child in ref.children if child.number and not child.gone]
    own = {"AXChildren": ref.children, "AXParent": ref.parent, "AXFrontmost": ref.pid == mac.front}
    return ref.attributes.get(name, own.get(name))


def _answer(ref, read):
    if error := _reach(ref):
        return error, None
    value = read()
    return (_UNSUPPORTED if value is None else 0), value


def _deepest(ref, point):
    inside = (found for child in reversed(ref.children) if (found := _deepest(child, point)))
    return next(inside, ref if ref.rect and ref.rect.contains(point) else None)


def AXIsProcessTrusted():
    return mac.trusted


def AXIsProcessTrustedWithOptions(options):
    mac.prompts += ["Accessibility"] if options == {"kAXTrustedCheckOptionPrompt": True} else []
    return mac.trusted


def AXUIElementCreateApplication(pid):
    return mac.apps[pid].ui if pid in mac.apps else _NO_APPLICATION


def AXUIElementCreateSystemWide():
    return _SYSTEM


def AXUIElementGetPid(ref, _):
    return 0, ref.top.pid


def AXUIElementSetMessagingTimeout(ref, seconds):
    assert seconds > 0, "Zero means the default of six seconds"
    _thread.timed, _thread.seconds = ref, seconds
    return 0


def AXUIElementCopyAttributeValue(ref, name, _):
    return _answer(ref, lambda: _read(ref, name))


def AXUIElementCopyMultipleAttributeValues(ref, names, _options, _):
    missing = AXValueRef(_ERROR, _UNSUPPORTED)
    return _answer(ref, lambda: [missing if (v := _read(ref, name)) is None else v for name in names])


def AXUIElementCopyParameterizedAttributeValue(ref, name, _parameter, _):
    return _answer(ref, lambda: _read(ref, name))


def AXUIElementGetAttributeValueCount(ref, name, _):
    return _answer(ref, lambda: None if (found := _read(ref, name)) is None else len(found))


def AXUIElementCopyAttributeValues(ref, name, start, count, _):
    return _answer(ref, lambda: _read(ref, name)[start : start + count])


def AXUIElementCopyActionNames(ref, _):
    return _answer(ref, lambda: list(ref.actions))


def AXUIElementIsAttributeSettable(ref, name, _):
    return _answer(ref, lambda: name in ref.settable)


def AXUIElementCopyElementAtPosition(ref, x, y, _):
    point = Point(x, y)
    panes = (p for p in mac.panes if p.showing and p.ui and (ref is _SYSTEM or p.app.ui is ref))
    bar = mac.front and mac.apps[mac.front].ui.attributes.get("AXMenuBar")
    hits = (_deepest(top, point) for top in (*[bar] * bool(bar), *(pane.ui for pane in panes)))
    return _answer(ref, lambda: next(filter(None, hits), None))


def AXUIElementSetAttributeValue(ref, name, value):
    mac.orders.append((ref, name, getattr(value, "value", value)))
    if error := _reach(ref) or (name not in ref.settable and _UNSUPPORTED):
        return error
    if name in ("AXPosition", "AXSize"):
        ref.rect = (
            Rect(*value.value, *ref.rect[2:]) if name == "AXPosition" else Rect(*ref.rect[:2], *value.value)
        )
    elif name == "AXSelectedText":
        ref.attributes["AXValue"] += value
    else:
        ref.attributes[name] = value
    return 0


def AXUIElementPerformAction(ref, action):
    mac.orders.append((ref, action))
    if error := _reach(ref) or (action not in ref.actions and _NO_ACTION):
        return error
    if ref.attributes.get("AXBlocks"):
        time.sleep(_thread.seconds)
        return _CANNOT
    return 0


def AXValueCreate(kind, value):
    return AXValueRef(kind, value)


def AXValueGetType(value):
    return value.kind


def AXValueGetValue(value, kind, _):
    return kind == value.kind, value.value


def AXObserverCreate(pid, heard, _):
    assert heard.is_callback
    _thread.observes = True
    return 0, SimpleNamespace(pid=pid, heard=heard, names=set())


def AXObserverAddNotification(observer, ref, name, _):
    observer.names.add(name)
    return _reach(ref) or (_NO_NOTIFICATION if name == "AXLiveRegionCreated" else 0)


def AXObserverGetRunLoopSource(observer):
    return observer
