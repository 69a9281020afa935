"""Encodes pixels as PNG, several times faster than an imaging library does."""

import struct

import numpy as np
from PIL import Image

from daimon.model.diagnostics import swallowed
from daimon.sight.camera import TINT
from daimon.sight.exposure import Pixels
from daimon.sight.images import to_image

try:
    from isal.isal_zlib import compress, crc32
except ImportError:  # it has no wheel for Windows on ARM
    swallowed()
    from zlib import compress, crc32

_TRUE_COLOUR, _INDEXED = 2, 3
_NO_FILTER, _UP_FILTER = 0, 2
_PALETTES = (256, 64, 16)


def encode(pixels: Pixels) -> bytes:
    height, width = pixels.shape[:2]
    # A row that repeats the one above is all zeros once filtered, and most rows of a desktop do.
    words = pixels.view("<u4").reshape(height, width)
    changed = np.flatnonzero(np.concatenate(([True], (words[1:] != words[:-1]).any(axis=1))))
    rows = np.zeros((height, 1 + 3 * width), np.uint8)
    rows[:, 0] = _UP_FILTER
    for run in np.split(changed, np.flatnonzero(np.diff(changed) > 8) + 1):
        top, bottom = int(run[0]), int(run[-1]) + 1
        steps = pixels[top:bottom].copy()
        steps[top == 0 :] -= pixels[max(top - 1, 0) : bottom - 1]
        colours = rows[top:bottom, 1:].reshape(bottom - top, width, 3)
        for channel in range(3):
            colours[..., channel] = steps[..., 2 - channel]
    return _file(width, height, 8, _TRUE_COLOUR, rows)


def encode_within(pixels: Pixels, limit: int) -> bytes:
    """With fewer colours if need be. The result may still pass the limit."""
    png = encode(pixels)
    for colours in _PALETTES:
        if len(png) > limit:
            png = _indexed(pixels, colours)
    return png


def _indexed(pixels: Pixels, colours: int) -> bytes:
    """The last entry of the palette is the tint, so that censored zones stay exact."""
    height, width = pixels.shape[:2]
    reduced = to_image(pixels).quantize(colours - 1, Image.Quantize.FASTOCTREE)
    palette = bytes(reduced.getpalette() or ()).ljust(3 * colours, b"\0")[: 3 * colours - 3] + bytes(TINT)
    indices = np.array(reduced)
    indices[pixels.view("<u4")[..., 0] & 0xFFFFFF == int.from_bytes(TINT, "big")] = colours - 1
    depth = 8 if colours > 16 else 4
    if depth == 4:
        even = np.pad(indices, ((0, 0), (0, width % 2)))
        indices = even[:, ::2] << 4 | even[:, 1::2]
    rows = np.pad(indices, ((0, 0), (1, 0)), constant_values=_NO_FILTER)
    return _file(width, height, depth, _INDEXED, rows, _chunk(b"PLTE", palette))


def _file(width: int, height: int, depth: int, colour_type: int, rows: Pixels, palette: bytes = b"") -> bytes:
    header = _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0))
    data = _chunk(b"IDAT", compress(rows.data, 1))
    return b"".join((b"\x89PNG\r\n\x1a\n", header, palette, data, _chunk(b"IEND", b"")))


def _chunk(kind: bytes, data: bytes) -> bytes:
    checksum = crc32(data, crc32(kind))
    return b"".join((struct.pack(">I", len(data)), kind, data, struct.pack(">I", checksum)))
