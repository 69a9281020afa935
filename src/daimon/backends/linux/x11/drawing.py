"""What a window of Daimon's own needs: properties, and a picture."""

import struct

from PIL.Image import Image
from xcffib.xproto import ImageFormat, PropMode

from daimon.backends.linux.x11.connection import Connection
from daimon.model.errors import NoDesktop

DEPTH = 24
_REQUEST_BYTES = 250_000


def require_depth(link: Connection) -> None:
    if link.screen.root_depth != DEPTH:
        raise NoDesktop(f"The X display must have a colour depth of {DEPTH} bits.")


def set_property(link: Connection, window: int, name: str, kind: str, value: bytes | list[int]) -> None:
    bits, data = (8, value) if isinstance(value, bytes) else (32, struct.pack(f"={len(value)}i", *value))
    link.core.ChangeProperty(
        PropMode.Replace, window, link.atoms[name], link.atoms[kind], bits, len(value), data
    )


def put_image(link: Connection, drawable: int, brush: int, image: Image) -> None:
    """In bands, as a request has a size limit."""
    pixels, stride = image.tobytes("raw", "BGRX"), 4 * image.width
    rows = max(_REQUEST_BYTES // stride, 1)
    for top in range(0, image.height, rows):
        band = pixels[top * stride : (top + rows) * stride]
        place = (image.width, len(band) // stride, 0, top)
        link.core.PutImage(ImageFormat.ZPixmap, drawable, brush, *place, 0, DEPTH, len(band), band)
