"""The confirmation dialog's window."""

import time
from typing import Any

import AppKit
import Quartz
from PIL.Image import Image

from daimon.backends.dialog.surface import (
    Closed,
    Event,
    IsStray,
    KeyPress,
    Pointer,
    Strayed,
    Surface,
    Transcript,
    corner_of,
)
from daimon.backends.macos import events, keyboard, session
from daimon.backends.macos.cocoa import pool
from daimon.backends.macos.images import image_of
from daimon.model.geometry import Rect
from daimon.model.prompts import DIALOG_TITLE

_KEYS = {
    keyboard.NAMED["return"].code: "return",
    keyboard.NAMED["kpenter"].code: "return",
    keyboard.NAMED["escape"].code: "escape",
    keyboard.NAMED["tab"].code: "tab",
}
_ANSI_LETTERS = {0: "a", 17: "t"}
"""The dialog's two, for a layout that has no Latin ones even under Command."""
_POINTER = {
    AppKit.NSEventTypeMouseMoved: None,
    AppKit.NSEventTypeLeftMouseDown: True,
    AppKit.NSEventTypeLeftMouseUp: False,
}
_MODIFIERS = (
    AppKit.NSEventModifierFlagCommand
    | AppKit.NSEventModifierFlagControl
    | AppKit.NSEventModifierFlagOption
    | AppKit.NSEventModifierFlagShift
)
_KEY_CODES, _CAPS_LOCK = 128, 57
_SETTLE_SECONDS = 0.05


def open_surface(title: str = DIALOG_TITLE, aside: bool = False) -> Surface:
    session.require_on_screen()
    return _Panel(title, aside)


class _Panel:
    """A panel can take the keyboard without its process becoming active, which macOS 14 may refuse."""

    opens_quietly = True

    def __init__(self, title: str, aside: bool) -> None:
        self._title, self._aside = title, aside
        self._is_stray: IsStray = lambda key: False
        self._application = AppKit.NSApplication.sharedApplication()
        self._application.setActivationPolicy_(AppKit.NSApplicationActivationPolicyAccessory)
        self._application.finishLaunching()
        self._screen = AppKit.NSScreen.screens()[0]
        self.scale = float(self._screen.backingScaleFactor())
        width, height = self._screen.visibleFrame().size
        self.room = (round(width * self.scale), round(height * self.scale))
        self._panel: Any = None
        self._view: Any = None
        self._height = 0.0
        self._events: list[Event] = []

    @pool()
    def show(self, image: Image) -> None:
        size = (image.width / self.scale, image.height / self.scale)
        first = self._panel is None
        if first:
            self._open(*size)
        picture = image_of(image.tobytes("raw", "BGRX"), *image.size)
        self._view.setImage_(AppKit.NSImage.alloc().initWithCGImage_size_(picture, size))
        if first:
            self._panel.orderFrontRegardless()
            self._run(_SETTLE_SECONDS)

    @pool()
    def describe(self, transcript: Transcript) -> None:
        self._view.setAccessibilityElement_(True)
        self._view.setAccessibilityRole_("AXStaticText")
        self._view.setAccessibilityLabel_(
            " ".join([*transcript.lines, *(f"{b}." for b in transcript.buttons)])
        )

    @pool()
    def take_keyboard(self, is_stray: IsStray, home: int = 0) -> None:
        # Only the active application can be given the keyboard from here.
        self._is_stray = (lambda key: False) if home else is_stray
        self._panel.makeKeyWindow()

    def idle_seconds(self) -> float | None:
        return float(
            Quartz.CGEventSourceSecondsSinceLastEventType(events.SESSION, Quartz.kCGAnyInputEventType)
        )

    @pool()
    def events(self, seconds: float) -> list[Event]:
        deadline = time.monotonic() + seconds
        while self._take(0 if self._events else deadline - time.monotonic()):
            pass
        found, self._events = self._events, []
        return found

    def key_held(self) -> bool:
        codes = (code for code in range(_KEY_CODES) if code != _CAPS_LOCK)
        return any(Quartz.CGEventSourceKeyState(events.SESSION, code) for code in codes)

    @pool()
    def close(self) -> None:
        self._panel.orderOut_(None)
        self._run(_SETTLE_SECONDS)

    def _open(self, width: float, height: float) -> None:
        (left, bottom), (across, up) = self._screen.visibleFrame()
        x, y = corner_of((round(width), round(height)), Rect(0, 0, round(across), round(up)), self._aside)
        content = ((round(left + x), round(bottom + up - y - height)), (width, height))
        style = AppKit.NSWindowStyleMaskTitled | AppKit.NSWindowStyleMaskClosable
        panel = self._panel = AppKit.NSPanel.alloc().initWithContentRect_styleMask_backing_defer_(
            content, style | AppKit.NSWindowStyleMaskNonactivatingPanel, AppKit.NSBackingStoreBuffered, False
        )
        panel.setTitle_(self._title)
        panel.setLevel_(AppKit.NSStatusWindowLevel)
        panel.setCollectionBehavior_(
            AppKit.NSWindowCollectionBehaviorCanJoinAllSpaces
            | AppKit.NSWindowCollectionBehaviorFullScreenAuxiliary
        )
        panel.setAnimationBehavior_(AppKit.NSWindowAnimationBehaviorNone)
        panel.setHidesOnDeactivate_(False)
        panel.setReleasedWhenClosed_(False)
        panel.setAcceptsMouseMovedEvents_(True)
        self._view = AppKit.NSImageView.alloc().initWithFrame_(((0, 0), (width, height)))
        self._height = height
        panel.setContentView_(self._view)

    def _run(self, seconds: float) -> None:
        """AppKit draws, and orders windows, only as its loop turns."""
        deadline = time.monotonic() + seconds
        while self._take(deadline - time.monotonic()):
            pass

    def _take(self, seconds: float) -> bool:
        until = AppKit.NSDate.dateWithTimeIntervalSinceNow_(max(seconds, 0))
        event = self._application.nextEventMatchingMask_untilDate_inMode_dequeue_(
            AppKit.NSEventMaskAny, until, AppKit.NSDefaultRunLoopMode, True
        )
        if event is not None:
            self._receive(event)
        if not self._panel.isVisible() and Closed() not in self._events:
            self._events.append(Closed())
        return event is not None

    def _route(self, press: KeyPress, event: Any) -> None:
        follows_one = Strayed() in self._events
        if not (follows_one or self._is_stray(press)):
            self._events.append(press)
            return
        if not follows_one:
            # A panel gives the keyboard back to the active application only by leaving the screen.
            self._panel.orderOut_(None)
            self._panel.orderFrontRegardless()
        self._events.append(Strayed())
        if front := AppKit.NSWorkspace.sharedWorkspace().frontmostApplication():
            Quartz.CGEventPostToPid(front.processIdentifier(), event.CGEvent())

    def _receive(self, event: Any) -> None:
        kind = event.type()
        if kind == AppKit.NSEventTypeKeyDown:
            chord = event.modifierFlags() & _MODIFIERS == AppKit.NSEventModifierFlagCommand
            self._route(KeyPress(_key_name(event), chord, bool(event.isARepeat())), event)
            return
        if kind == AppKit.NSEventTypeFlagsChanged:
            self._events.append(KeyPress("modifier"))
        if kind in _POINTER and event.window() == self._panel:
            x, y = event.locationInWindow()
            self._events.append(
                Pointer(round(x * self.scale), round((self._height - y) * self.scale), _POINTER[kind])
            )
            # An image view would keep the release for itself.
            if y < self._height:
                if _POINTER[kind]:
                    self._panel.makeKeyWindow()
                return
        self._application.sendEvent_(event)


def _key_name(event: Any) -> str:
    if event.keyCode() in _KEYS:
        return _KEYS[event.keyCode()]
    text = str(event.characters() or "").lower()
    if not text.isascii():
        return _ANSI_LETTERS.get(event.keyCode(), "")
    return text if len(text) == 1 and text.isalpha() else ""
