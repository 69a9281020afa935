"""Encodes pixels as PNG, several times faster than an imaging library does."""

import struct
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from daimon.model.diagnostics import swallowed
from daimon.sight.camera import TINT
from daimon.sight.exposure import Pixels
from daimon.sight.images import to_image

try:
    from isal.isal_zlib import adler32, compress, compressobj, crc32
except ImportError:  # it has no wheel for Windows on ARM
    swallowed()
    from zlib import adler32, compress, compressobj, crc32  # type: ignore[assignment]

_TRUE_COLOUR, _INDEXED = 2, 3
_NO_FILTER, _UP_FILTER = 0, 2
_PALETTES = (256, 64, 16)
_ZLIB_HEADER, _LAST_BLOCK, _ADLER_BASE = b"\x78\x01", b"\x03\x00", 65521


class Strip(NamedTuple):
    """Rows of a picture, compressed so that they depend on no others."""

    deflated: bytes
    checksum: int
    length: int

    @classmethod
    def of(cls, pixels: Pixels) -> "Strip":
        height, width = pixels.shape[:2]
        # A row that repeats the one above is all zeros once filtered, and most rows of a desktop do.
        words = pixels.view("<u4").reshape(height, width)
        changed = np.flatnonzero(np.concatenate(([True], (words[1:] != words[:-1]).any(axis=1))))
        rows = np.zeros((height, 1 + 3 * width), np.uint8)
        rows[1:, 0] = _UP_FILTER
        for run in np.split(changed, np.flatnonzero(np.diff(changed) > 8) + 1):
            top, bottom = int(run[0]), int(run[-1]) + 1
            steps = pixels[top:bottom].copy()
            steps[top == 0 :] -= pixels[max(top - 1, 0) : bottom - 1]
            colours = rows[top:bottom, 1:].reshape(bottom - top, width, 3)
            for channel in range(3):
                colours[..., channel] = steps[..., 2 - channel]
        stream = compressobj(1, zlib.DEFLATED, -zlib.MAX_WBITS)
        return cls(
            stream.compress(rows.data) + stream.flush(zlib.Z_SYNC_FLUSH), adler32(rows.data), rows.size
        )


def encode(pixels: Pixels) -> bytes:
    return joined([Strip.of(pixels)], pixels.shape[1], pixels.shape[0])


def joined(strips: Sequence[Strip], width: int, height: int) -> bytes:
    low, high = 1, 0
    for _, checksum, length in strips:  # Adler-32 of them all, from that of each
        high = (high + (checksum >> 16) + length * (low - 1)) % _ADLER_BASE
        low = (low + (checksum & 0xFFFF) - 1) % _ADLER_BASE
    parts = (_ZLIB_HEADER, *(strip.deflated for strip in strips), _LAST_BLOCK, struct.pack(">HH", high, low))
    return _file(width, height, 8, _TRUE_COLOUR, b"".join(parts))


def reduced(pixels: Pixels, limit: int) -> bytes:
    """With as many colours as fit. The result may still pass the limit."""
    for colours in _PALETTES:
        if len(png := _indexed(pixels, colours)) <= limit:
            break
    return png


def _indexed(pixels: Pixels, colours: int) -> bytes:
    """The last entry of the palette is the tint, so that censored zones stay exact."""
    height, width = pixels.shape[:2]
    few = to_image(pixels).quantize(colours - 1, Image.Quantize.FASTOCTREE)
    palette = bytes(few.getpalette() or ()).ljust(3 * colours, b"\0")[: 3 * colours - 3] + bytes(TINT)
    indices = np.array(few)
    indices[pixels.view("<u4")[..., 0] & 0xFFFFFF == int.from_bytes(TINT, "big")] = colours - 1
    depth = 8 if colours > 16 else 4
    if depth == 4:
        even = np.pad(indices, ((0, 0), (0, width % 2)))
        indices = even[:, ::2] << 4 | even[:, 1::2]
    rows = np.pad(indices, ((0, 0), (1, 0)), constant_values=_NO_FILTER)
    return _file(width, height, depth, _INDEXED, compress(rows.data, 1), _chunk(b"PLTE", palette))


def _file(width: int, height: int, depth: int, colour_type: int, data: bytes, palette: bytes = b"") -> bytes:
    header = _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0))
    return b"".join((b"\x89PNG\r\n\x1a\n", header, palette, _chunk(b"IDAT", data), _chunk(b"IEND", b"")))


def _chunk(kind: bytes, data: bytes) -> bytes:
    checksum = crc32(data, crc32(kind))
    return b"".join((struct.pack(">I", len(data)), kind, data, struct.pack(">I", checksum)))
