"""Reads the screen's pixels, through shared memory where the server can reach ours."""

from __future__ import annotations

import io
import mmap
import os
import struct

import numpy as np
import xcffib.shm
from numpy.typing import NDArray
from xcffib.xproto import ImageFormat, ImageOrder

from daimon.backends.linux.x11.connection import BytesCookie, Connection
from daimon.model.diagnostics import swallowed
from daimon.model.errors import CaptureFailed
from daimon.model.geometry import Rect

_ALL_PLANES = 0xFFFFFFFF
_USUAL_MASKS = (0xFF, 0xFF00, 0xFF0000)


class Pixels:
    def __init__(self, link: Connection) -> None:
        self._link = link
        self.shared = link.is_local and link.has(xcffib.shm.key)
        self._memory: mmap.mmap | None = None
        self._segment = 0
        screen, setup = link.screen, link.x.setup
        visuals = (visual for depth in screen.allowed_depths for visual in depth.visuals)
        visual = next(visual for visual in visuals if visual.visual_id == screen.root_visual)
        self._masks = (visual.blue_mask, visual.green_mask, visual.red_mask)
        self._bits = next(
            form.bits_per_pixel for form in setup.pixmap_formats if form.depth == screen.root_depth
        )
        self._order = "<" if setup.image_byte_order == ImageOrder.LSBFirst else ">"

    def read(self, area: Rect) -> NDArray[np.uint8]:
        if self._bits not in (16, 32):
            raise CaptureFailed("The screen has too few colours. Start the X server with a depth of 24.")
        stride = (area.width * self._bits + 31) // 32 * 4
        try:
            data = self._fetch(area, stride * area.height)
        except xcffib.xproto.MatchError:
            raise CaptureFailed("The displays changed during the capture. Try again.") from None
        rows = np.frombuffer(data, np.uint8, stride * area.height).reshape(area.height, stride)
        if (self._bits, self._masks, self._order) == (32, _USUAL_MASKS, "<"):
            return rows.reshape(area.height, area.width, 4)
        values = rows.view(f"{self._order}u{self._bits // 8}")[:, : area.width]
        pixels = np.zeros((area.height, area.width, 4), np.uint8)
        for channel, mask in enumerate(self._masks):
            pixels[..., channel] = np.rint((values & mask) * (255 / mask))
        return pixels

    def _fetch(self, area: Rect, size: int) -> mmap.mmap | bytearray:
        link = self._link
        if self.shared and (self._memory is None or len(self._memory) < size):
            self._share(size)
        if self._memory is None:
            request = io.BytesIO(
                struct.pack("=xB2xIhhHHI", ImageFormat.ZPixmap, link.root, *area, _ALL_PLANES)
            )
            return bytearray(
                memoryview(link.core.send_request(73, request, BytesCookie, is_checked=True).reply())[32:]
            )
        shm = link.x(xcffib.shm.key)
        shm.GetImage(link.root, *area, _ALL_PLANES, ImageFormat.ZPixmap, self._segment, 0).reply()
        return self._memory

    def _share(self, size: int) -> None:
        """By descriptor: in another container, a System V id could name a stranger's memory."""
        link, shm = self._link, self._link.x(xcffib.shm.key)
        if self._memory is not None:
            shm.Detach(self._segment)
            self._memory = None
        version = shm.QueryVersion().reply()
        self.shared = (version.major_version, version.minor_version) >= (1, 2)
        if not self.shared:
            return
        with open(os.memfd_create("daimon-capture"), "r+b") as file:
            file.truncate(size)
            self._segment = link.x.generate_id()
            link.send_descriptor(file.fileno())
            try:
                shm.AttachFd(self._segment, False, is_checked=True).check()
                self._memory = mmap.mmap(file.fileno(), size)
            except xcffib.Error:
                swallowed()
                self.shared = False
