"""Displays and their pixels, through ScreenCaptureKit where this process may use it."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import Quartz
import ScreenCaptureKit
from numpy.typing import NDArray

from daimon.backends import overlays
from daimon.backends.macos import capture_tool, session
from daimon.backends.macos.cocoa import Completion, pool
from daimon.backends.macos.companion import Companion, Monitor
from daimon.backends.macos.stack import Stack
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import CaptureFailed, Failed, NotAnswering
from daimon.model.framing import rescale
from daimon.model.geometry import Display, Rect
from daimon.model.windows import Frame, Window, WindowKind

Pixels = NDArray[np.uint8]

_SECONDS = 3.0
_COVER_SECONDS = 0.2
_LOST_SECONDS = 60
"""An answer that has taken this long will never come."""
_PEER = "ScreenCaptureKit"


class Screen:
    def __init__(self, companion: Companion, stack: Stack) -> None:
        self._companion = companion
        self._stack = stack
        self._lock = threading.Lock()
        self._sources: dict[object, Any] = {}
        """ScreenCaptureKit's own displays and windows, which are slow to list."""
        self._last: Completion | None = None
        """The latest request. Two at once queue for a second, or one is never answered."""

    def displays(self) -> list[Display]:
        return [monitor.display for monitor in self._companion.desk().monitors]

    @pool()
    def capture(self, display: Display, area: Rect) -> Frame:
        monitor = next((m for m in self._companion.desk().monitors if m.display == display), None)
        if monitor is None:
            raise CaptureFailed("The displays have just changed. Try again.")
        session.require_screen_recording()
        size = round(area.width * display.scale), round(area.height * display.scale)
        solid: set[int] = set()
        left_out: set[int] = set()

        def grab() -> Pixels:
            if not self._is_free():
                return capture_tool.capture(area, size)
            stack = self._stack.glanced
            try:
                # What is not in the picture needs no tint, so one transparent window can't hide a display.
                veils = {
                    w.id: source for w in stack if _is_veil(w, display) and (source := self._source(w.id))
                }
                pixels = self._shoot_display(monitor, area, size, list(veils.values()))
            except NotAnswering:
                swallowed()
                return capture_tool.capture(area, size)
            left_out.update(veils)
            if (cover := _cover(stack, area)) and self._is_solid(cover):
                solid.add(cover.id)
            return pixels

        with self._lock:
            frame = self._stack.bracket.capture(grab)
        assert frame.stack is not None
        return replace(
            frame,
            stack=tuple(
                replace(w, opaque=w.opaque and w.id in solid) for w in frame.stack if w.id not in left_out
            ),
            trail=tuple(window for window in frame.trail if window.id not in left_out),
        )

    def _is_free(self) -> bool:
        """Whether ScreenCaptureKit may be asked now."""
        last = self._last
        return capture_tool.has_the_framework() and (last is None or last.is_done or last.age > _LOST_SECONDS)

    def _shoot_display(
        self, monitor: Monitor, area: Rect, size: tuple[int, int], without: list[Any]
    ) -> Pixels:
        screen, (width, height) = monitor.display.bounds, size
        source = self._source((monitor.number, screen))
        if source is None:
            raise CaptureFailed("That display is asleep, or has just changed. Wake it, then try again.")
        content = ScreenCaptureKit.SCContentFilter.alloc()
        if without:
            content = content.initWithDisplay_excludingWindows_(source, without)
        else:
            content = content.initWithDisplay_excludingApplications_exceptingWindows_(source, [], [])
        settings = _settings(width, height)
        settings.setSourceRect_(((area.x - screen.x, area.y - screen.y), (area.width, area.height)))
        try:
            pixels = _pixels(_result(self._shoot(content, settings), _SECONDS))
        except CaptureFailed:
            self._sources = {}
            raise
        if pixels.shape[:2] != (height, width):
            raise CaptureFailed("macOS gave a picture of another size than was asked. Try again.")
        return pixels.copy()

    def _is_solid(self, window: Window) -> bool:
        """By the alpha of a picture of that window by itself."""
        with ignoring(Failed, CaptureFailed):
            if (source := self._source(window.id)) is None:
                return False
            settings = _settings(window.bounds.width, window.bounds.height)
            settings.setIgnoreShadowsSingleWindow_(True)
            content = ScreenCaptureKit.SCContentFilter.alloc().initWithDesktopIndependentWindow_(source)
            image = _result(self._shoot(content, settings), _COVER_SECONDS)
            pixels = _pixels(image)
            part = rescale(window.bounds.grown(-window.rim), window.bounds, Rect(0, 0, *pixels.shape[1::-1]))
            alpha = pixels[part.y : part.bottom, part.x : part.right, 3]
            has_alpha = Quartz.CGImageGetAlphaInfo(image) == Quartz.kCGImageAlphaPremultipliedFirst
            return bool(has_alpha and alpha.size and alpha.min() == 255)
        return False

    def _shoot(self, content: Any, settings: Any) -> Completion:
        self._last = taken = Completion(_PEER)
        manager = ScreenCaptureKit.SCScreenshotManager
        manager.captureImageWithFilter_configuration_completionHandler_(content, settings, taken.handler)
        return taken

    def _source(self, key: object) -> Any:
        if key not in self._sources:
            # Connects to the window server, without which a filter for a window aborts the process.
            Quartz.CGMainDisplayID()
            self._last = listed = Completion(_PEER)
            shareable = ScreenCaptureKit.SCShareableContent
            shareable.getShareableContentExcludingDesktopWindows_onScreenWindowsOnly_completionHandler_(
                True, True, listed.handler
            )
            content = _result(listed, _SECONDS)
            self._sources = {(one.displayID(), _frame(one)): one for one in content.displays()}
            self._sources |= {window.windowID(): window for window in content.windows()}
        return self._sources.get(key)


def _is_veil(window: Window, display: Display) -> bool:
    return window.kind is WindowKind.OVERLAY and overlays.is_large(window.bounds, display.bounds)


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
