"""Displays and their pixels, through ScreenCaptureKit."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import Quartz
import ScreenCaptureKit
from numpy.typing import NDArray

from daimon.backends.macos import session
from daimon.backends.macos.cocoa import Completion, pool
from daimon.backends.macos.companion import Companion, Monitor
from daimon.backends.macos.stack import Stack
from daimon.model.diagnostics import ignoring
from daimon.model.errors import CaptureFailed, Failed
from daimon.model.framing import rescale
from daimon.model.geometry import Display, Rect
from daimon.model.windows import Frame, Window, WindowKind

Pixels = NDArray[np.uint8]

_SECONDS = 3.0
_COVER_SECONDS = 0.2
_PEER = "ScreenCaptureKit"


class Screen:
    def __init__(self, companion: Companion, stack: Stack) -> None:
        self._companion = companion
        self._stack = stack
        self._lock = threading.Lock()
        self._sources: dict[object, Any] = {}
        """ScreenCaptureKit's own displays and windows, which are slow to list."""

    def displays(self) -> list[Display]:
        return [monitor.display for monitor in self._companion.desk().monitors]

    @pool()
    def capture(self, display: Display, area: Rect) -> Frame:
        monitor = next((m for m in self._companion.desk().monitors if m.display == display), None)
        if monitor is None:
            raise CaptureFailed("The displays have just changed. Try again.")
        session.require_screen_recording()
        solid: set[int] = set()

        def grab() -> Pixels:
            cover = _cover(self._stack.glanced, area)
            alone = cover and self._shoot_alone(cover)
            pixels = self._shoot_display(monitor, area)
            if cover and alone and _is_solid(alone, cover):
                solid.add(cover.id)
            return pixels

        with self._lock:
            frame = self._stack.bracket.capture(grab)
        assert frame.stack is not None
        return replace(frame, stack=tuple(replace(w, opaque=w.opaque and w.id in solid) for w in frame.stack))

    def _shoot_display(self, monitor: Monitor, area: Rect) -> Pixels:
        screen, scale = monitor.display.bounds, monitor.display.scale
        source = self._source((monitor.number, screen))
        if source is None:
            raise CaptureFailed("That display is asleep, or has just changed. Wake it, then try again.")
        content = ScreenCaptureKit.SCContentFilter.alloc()
        content = content.initWithDisplay_excludingApplications_exceptingWindows_(source, [], [])
        width, height = round(area.width * scale), round(area.height * scale)
        settings = _settings(width, height)
        settings.setSourceRect_(((area.x - screen.x, area.y - screen.y), (area.width, area.height)))
        try:
            pixels = _pixels(_result(_shoot(content, settings), _SECONDS))
        except CaptureFailed:
            self._sources = {}
            raise
        if pixels.shape[:2] != (height, width):
            raise CaptureFailed("macOS gave a picture of another size than was asked. Try again.")
        return pixels.copy()

    def _shoot_alone(self, window: Window) -> Completion | None:
        if (source := self._source(window.id)) is None:
            return None
        settings = _settings(window.bounds.width, window.bounds.height)
        settings.setIgnoreShadowsSingleWindow_(True)
        return _shoot(
            ScreenCaptureKit.SCContentFilter.alloc().initWithDesktopIndependentWindow_(source), settings
        )

    def _source(self, key: object) -> Any:
        if key not in self._sources:
            # Connects to the window server, without which a filter for a window aborts the process.
            Quartz.CGMainDisplayID()
            listed = Completion(_PEER)
            shareable = ScreenCaptureKit.SCShareableContent
            shareable.getShareableContentExcludingDesktopWindows_onScreenWindowsOnly_completionHandler_(
                True, True, listed.handler
            )
            content = _result(listed, _SECONDS)
            self._sources = {(one.displayID(), _frame(one)): one for one in content.displays()}
            self._sources |= {window.windowID(): window for window in content.windows()}
        return self._sources.get(key)


def _cover(stack: Sequence[Window], area: Rect) -> Window | None:
    """The front window, if it may hide another. macOS does not say whether a window can be seen through."""
    inside = [
        w
        for w in stack
        if not w.minimized and (w.private or w.kind is not WindowKind.DESKTOP) and w.bounds.overlap(area)
    ]
    for depth, window in enumerate(inside):
        if window.opaque:
            return (
                window if any(window.bounds.overlap(other.bounds) for other in inside[depth + 1 :]) else None
            )
    return None


def _is_solid(alone: Completion, window: Window) -> bool:
    """By the alpha of a picture of that window by itself."""
    with ignoring(Failed, CaptureFailed):
        image = _result(alone, _COVER_SECONDS)
        pixels = _pixels(image)
        part = rescale(window.bounds.grown(-window.rim), window.bounds, Rect(0, 0, *pixels.shape[1::-1]))
        alpha = pixels[part.y : part.bottom, part.x : part.right, 3]
        has_alpha = Quartz.CGImageGetAlphaInfo(image) == Quartz.kCGImageAlphaPremultipliedFirst
        return bool(has_alpha and alpha.size and alpha.min() == 255)
    return False


def _frame(display: Any) -> Rect:
    corner, size = display.frame()
    return Rect(*map(round, (*corner, *size)))


def _settings(width: int, height: int) -> Any:
    settings = ScreenCaptureKit.SCStreamConfiguration.alloc().init()
    settings.setWidth_(width)
    settings.setHeight_(height)
    settings.setShowsCursor_(False)
    settings.setPixelFormat_(Quartz.kCVPixelFormatType_32BGRA)
    settings.setColorSpaceName_(Quartz.kCGColorSpaceSRGB)
    return settings


def _shoot(content: Any, settings: Any) -> Completion:
    taken = Completion(_PEER)
    manager = ScreenCaptureKit.SCScreenshotManager
    manager.captureImageWithFilter_configuration_completionHandler_(content, settings, taken.handler)
    return taken


def _result(completion: Completion, seconds: float) -> Any:
    result, code = completion.wait(seconds)
    if code == ScreenCaptureKit.SCStreamErrorUserDeclined:
        raise session.missing("Screen Recording")
    if result is None:
        raise CaptureFailed(f"macOS gave no picture of the screen (error {code}). Try again.")
    return result


def _pixels(image: Any) -> Pixels:
    """A view of its bytes, without the padding that ends each row."""
    order = Quartz.CGImageGetBitmapInfo(image) & Quartz.kCGBitmapByteOrderMask
    if (Quartz.CGImageGetBitsPerPixel(image), order) != (32, Quartz.kCGBitmapByteOrder32Little):
        raise CaptureFailed("macOS gave a picture in an unknown format. Report it, with `daimon doctor`.")
    shape = (Quartz.CGImageGetHeight(image), Quartz.CGImageGetWidth(image), 4)
    data = Quartz.CGDataProviderCopyData(Quartz.CGImageGetDataProvider(image))
    return np.ndarray(shape, np.uint8, memoryview(data), strides=(Quartz.CGImageGetBytesPerRow(image), 4, 1))
