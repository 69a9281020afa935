"""Frames on request, by wlr-screencopy."""

from __future__ import annotations

import mmap

import numpy as np
from numpy.typing import NDArray

from daimon.backends.linux.wayland.outputs import Output
from daimon.backends.linux.wayland.wire import Proxy, Wire
from daimon.model.errors import CaptureFailed
from daimon.model.geometry import Rect

MANAGER = "zwlr_screencopy_manager_v1"
_UPSIDE_DOWN = 1
_FLIPPED = 4
_BLUE_FIRST = (0, 1)
# Where the top eight bits of blue, green and red start in a pixel, by DRM format.
_SHIFTS = {
    **dict.fromkeys((b"XB24", b"AB24"), (16, 8, 0)),
    **dict.fromkeys((b"XR30", b"AR30"), (2, 12, 22)),
    **dict.fromkeys((b"XB30", b"AB30"), (22, 12, 2)),
}


class Screencopy:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._manager = wire.bind(MANAGER)
        self._buffers: dict[tuple[int, ...], tuple[Proxy, mmap.mmap]] = {}

    def prepare(self, output: Output) -> None:
        """Nothing takes long."""

    def grab(self, output: Output, box: Rect) -> NDArray[np.uint8]:
        frame = self._manager.create("capture_output", "zwlr_screencopy_frame_v1", 0, output.proxy)
        try:
            self._await(frame, "buffer")
            layout, width, height, stride = shape = tuple(frame.last["buffer"])
            if layout not in _BLUE_FIRST and layout.to_bytes(4, "little") not in _SHIFTS:
                raise CaptureFailed("The display's pixel format is not known. Set its depth to 8 or 10 bits.")
            if shape not in self._buffers:
                self._buffers[shape] = self._wire.buffer(*shape)
                self._forget_old()
            buffer, memory = self._buffers[shape]
            frame.send("copy", buffer)
            self._await(frame, "ready")
        finally:
            frame.send("destroy")
        pixels = np.frombuffer(memory, np.uint32).reshape(height, stride // 4)[:, :width]
        if frame.last["flags"][0] & _UPSIDE_DOWN:
            pixels = pixels[::-1]
        pixels = np.rot90(pixels, -(output.transform % 4))
        if output.transform & _FLIPPED:
            pixels = pixels[:, ::-1]
        if pixels.shape[::-1] != output.pixels:
            raise CaptureFailed("The display changed during the capture. Try again.")
        return blue_first(pixels[box.y : box.bottom, box.x : box.right], layout)

    def _await(self, frame: Proxy, event: str) -> None:
        self._wire.flush()
        self._wire.wait(lambda: event in frame.last or "failed" in frame.last)
        if "failed" in frame.last:
            raise CaptureFailed("The compositor gave no picture. Wake the display, and try again.")

    def _forget_old(self) -> None:
        displays = sum(interface == "wl_output" for interface in list(self._wire.globals.values()))
        for shape in list(self._buffers)[:-displays]:
            self._buffers.pop(shape)[0].send("destroy")


def blue_first(pixels: NDArray[np.uint32], layout: int) -> NDArray[np.uint8]:
    if layout in _BLUE_FIRST:
        return np.ascontiguousarray(pixels).view(np.uint8).reshape(*pixels.shape, 4)
    ordered = np.full((*pixels.shape, 4), 255, np.uint8)
    for channel, shift in enumerate(_SHIFTS[layout.to_bytes(4, "little")]):
        np.right_shift(pixels, shift, out=ordered[..., channel], casting="unsafe")
    return ordered
