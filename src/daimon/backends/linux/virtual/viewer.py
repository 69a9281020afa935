"""A window on the real display that shows a virtual desktop, and passes nothing back to it.

Runs in the virtual desktop's environment. Prints `SHOWN`, or why it can't be.
"""

import os
import struct
import sys
import time

import xcffib
from PIL import Image, ImageDraw, ImageOps
from xcffib import xproto

from daimon.backends.linux.virtual import SHOWN
from daimon.backends.linux.x11.connection import SENT, Connection
from daimon.backends.linux.x11.drawing import DEPTH, put_image, require_depth, set_property
from daimon.model.diagnostics import ignoring
from daimon.model.errors import NoDesktop

TITLE = "Virtual desktop of Daimon (view only)"
_FRAME_SECONDS = 0.1
_EXPOSE, _CONFIGURE, _CLIENT_MESSAGE = 12, 22, 33


class Viewer:
    def __init__(self, source: Connection, real: Connection) -> None:
        require_depth(real)
        self._source, self._real = source, real
        self._full = (source.screen.width_in_pixels, source.screen.height_in_pixels)
        scale = min(1, real.screen.height_in_pixels * 0.6 / self._full[1], 1280 / self._full[0])
        self._size = (max(round(self._full[0] * scale), 1), max(round(self._full[1] * scale), 1))
        self._drawn: object = None
        self._window, self._brush = real.x.generate_id(), real.x.generate_id()
        events = [xproto.EventMask.Exposure | xproto.EventMask.StructureNotify]
        shape = (0, 0, *self._size, 0, xproto.WindowClass.InputOutput)
        real.core.CreateWindow(DEPTH, self._window, real.root, *shape, 0, xproto.CW.EventMask, events)
        real.core.CreateGC(self._brush, self._window, 0, [])
        set_property(real, self._window, "WM_NAME", "STRING", TITLE.encode())
        set_property(real, self._window, "WM_CLASS", "STRING", b"daimon-watch\0daimon-watch\0")
        set_property(real, self._window, "WM_PROTOCOLS", "ATOM", [real.atoms["WM_DELETE_WINDOW"]])
        real.core.MapWindow(self._window)
        real.sync()

    def show_until_closed(self) -> None:
        while True:
            for event in self._real.events():
                kind = event[0] & ~SENT
                if kind == _CLIENT_MESSAGE:
                    return
                if kind == _CONFIGURE:
                    self._size = struct.unpack_from("=HH", event, 20)
                if kind == _EXPOSE:
                    self._drawn = None
            self._draw()
            time.sleep(_FRAME_SECONDS)

    def _draw(self) -> None:
        core, root = self._source.core, self._source.root
        pixels = (
            core.GetImage(xproto.ImageFormat.ZPixmap, root, 0, 0, *self._full, 2**32 - 1).reply().data.buf()
        )
        pointer = core.QueryPointer(root).reply()
        scene = (pixels, pointer.root_x, pointer.root_y, self._size)
        if scene == self._drawn:
            return
        self._drawn = scene
        picture = Image.frombytes("RGB", self._full, pixels, "raw", "BGRX")
        ImageDraw.Draw(picture).circle((pointer.root_x, pointer.root_y), 12, outline="orangered", width=4)
        fitted = ImageOps.pad(picture, self._size, Image.Resampling.BILINEAR)
        put_image(self._real, self._window, self._brush, fitted)
        self._real.sync()


def _watch(display: str, authority: str) -> None:
    try:
        source = Connection(os.environ["DISPLAY"])
        os.environ["XAUTHORITY"] = authority
        viewer = Viewer(source, Connection(display))
    except NoDesktop as error:
        sys.stdout.write(f"{error}\n")
        return
    os.write(sys.stdout.fileno(), f"{SHOWN}\n".encode())
    with ignoring(xcffib.ConnectionException):
        viewer.show_until_closed()


if __name__ == "__main__":
    _watch(*sys.argv[1:])
