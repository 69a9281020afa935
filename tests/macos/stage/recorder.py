"""Notes each event as the application takes it from its queue, which a control's own loop does too."""

import time

import AppKit
import objc
import Quartz

_POINTER = {
    AppKit.NSEventTypeLeftMouseDown: ("press", "left"),
    AppKit.NSEventTypeLeftMouseUp: ("release", "left"),
    AppKit.NSEventTypeRightMouseDown: ("press", "right"),
    AppKit.NSEventTypeRightMouseUp: ("release", "right"),
    AppKit.NSEventTypeOtherMouseDown: ("press", "middle"),
    AppKit.NSEventTypeOtherMouseUp: ("release", "middle"),
}
_DRAGS = (
    AppKit.NSEventTypeLeftMouseDragged,
    AppKit.NSEventTypeRightMouseDragged,
    AppKit.NSEventTypeOtherMouseDragged,
)
_MODIFIERS = {
    "alt": AppKit.NSEventModifierFlagOption,
    "cmd": AppKit.NSEventModifierFlagCommand,
    "ctrl": AppKit.NSEventModifierFlagControl,
    "shift": AppKit.NSEventModifierFlagShift,
}
_MODIFIER_KEYS = {55: "cmd", 56: "shift", 58: "alt", 59: "ctrl"}
# By AppKit's characters rather than by key code, so that the back end's table is not its own witness.
_NAMES = {
    **dict(
        zip(
            "\r\t\x19 \x1b\x7f\x03",
            ("return", "tab", "tab", "space", "escape", "backspace", "kpenter"),
            strict=True,
        )
    ),
    **dict(
        zip("\uf700\uf701\uf702\uf703\uf728", ("up", "down", "left", "right", "forwarddelete"), strict=True)
    ),
    **dict(
        zip("\uf729\uf72b\uf72c\uf72d\uf746", ("home", "end", "pageup", "pagedown", "insert"), strict=True)
    ),
    **{chr(0xF703 + number): f"f{number}" for number in range(1, 25)},
}
_NOTCH = 120


class StageApplication(AppKit.NSApplication):
    stage = None

    def nextEventMatchingMask_untilDate_inMode_dequeue_(self, mask, until, mode, dequeue):
        event = objc.super(StageApplication, self).nextEventMatchingMask_untilDate_inMode_dequeue_(
            mask, until, mode, dequeue
        )
        if event is not None and dequeue and self.stage:
            _record(self.stage, event)
        return event


def _record(stage, event):
    kind = event.type()
    modifiers = [name for name, flag in _MODIFIERS.items() if event.modifierFlags() & flag]
    if kind in (AppKit.NSEventTypeKeyDown, AppKit.NSEventTypeKeyUp):
        key, down = str(event.charactersIgnoringModifiers()), kind == AppKit.NSEventTypeKeyDown
        stage.note("key_down" if down else "key_up", key=_NAMES.get(key, key), modifiers=modifiers)
        if down and stage.focused() == "slow":
            time.sleep(0.02)
    elif kind == AppKit.NSEventTypeFlagsChanged and (key := _MODIFIER_KEYS.get(event.keyCode())):
        stage.note("key_down" if key in modifiers else "key_up", key=key, modifiers=modifiers)
    elif kind in _POINTER:
        name, button = _POINTER[kind]
        for each in (name, *["double"] * (name == "press" and event.clickCount() == 2)):
            stage.note(each, button=button, modifiers=modifiers, **_where(stage, event))
    elif kind == AppKit.NSEventTypeMouseMoved or kind in _DRAGS:
        stage.note("motion", held=kind in _DRAGS, **_where(stage, event))
    elif kind == AppKit.NSEventTypeScrollWheel:
        place = _where(stage, event)
        point = (place["x"], place["y"])
        under = (name for name in stage.widgets.scrollers if _holds(stage.describe(name)["rect"], *point))
        stage.note(
            "scroll",
            widget=next(under, None),
            dx=-event.scrollingDeltaX() / _NOTCH,
            dy=event.scrollingDeltaY() / _NOTCH,
        )


def _holds(rect, x, y):
    return 0 <= x - rect[0] < rect[2] and 0 <= y - rect[1] < rect[3]


def _where(stage, event):
    key = next((key for key, window in stage.windows.items() if window == event.window()), "main")
    (x, y), (left, top) = Quartz.CGEventGetLocation(event.CGEvent()), stage.origin(key)
    return {"window": key, "x": round(x - left), "y": round(y - top)}
