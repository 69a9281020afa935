"""The few values that a video stream negotiates, in PipeWire's own encoding."""

import struct

_ID, _INT, _FRACTION, _OBJECT, _CHOICE = 3, 4, 11, 15, 19
_FORMAT, _BUFFERS, _META = 0x40003, 0x40004, 0x40005
_OFFERED_FORMATS, CHOSEN_FORMAT, _WANTED_BUFFERS, _WANTED_META = 3, 4, 5, 6
_MEDIA_TYPE, _MEDIA_SUBTYPE, _VIDEO, _RAW = 1, 2, 2, 1
_PIXEL_FORMAT, _SIZE, _MAX_FRAME_RATE = 0x20001, 0x20003, 0x20005
_BGRX, _BGRA = 8, 12
_RANGE, _ONE_OF = 1, 3
_DATA_TYPE, _PLAIN_MEMORY = 6, 0b110
_META_TYPE, _META_SIZE = 1, 2
HEADER, HEADER_SIZE = 1, 32
_FRAMES_A_SECOND = 30
"""The compositor copies each frame for us, whether or not we look at it."""


def offer() -> bytes:
    """Raw video with blue first, at any size."""
    return _object(
        _FORMAT,
        _OFFERED_FORMATS,
        {
            _MEDIA_TYPE: _pod(_ID, _VIDEO),
            _MEDIA_SUBTYPE: _pod(_ID, _RAW),
            _PIXEL_FORMAT: _pod(_CHOICE, _ONE_OF, 0, 4, _ID, _BGRX, _BGRX, _BGRA),
            _MAX_FRAME_RATE: _pod(
                _CHOICE, _RANGE, 0, 8, _FRACTION, _FRAMES_A_SECOND, 1, 0, 1, _FRAMES_A_SECOND, 1
            ),
        },
    )


def wishes() -> list[bytes]:
    """Memory that we can read, and the time of each frame."""
    return [
        _object(_BUFFERS, _WANTED_BUFFERS, {_DATA_TYPE: _pod(_INT, _PLAIN_MEMORY)}),
        _object(_META, _WANTED_META, {_META_TYPE: _pod(_ID, HEADER), _META_SIZE: _pod(_INT, HEADER_SIZE)}),
    ]


def size_in(chosen: bytes) -> tuple[int, int]:
    offset = 16
    while offset < len(chosen):
        key, _, size, kind = struct.unpack_from("4I", chosen, offset)
        if key == _SIZE:
            # A choice that was settled has its value first.
            width, height = struct.unpack_from("2I", chosen, offset + (32 if kind == _CHOICE else 16))
            return width, height
        offset += 16 + size + -size % 8
    return 0, 0


def _pod(kind: int, *words: int) -> bytes:
    return struct.pack(f"{2 + len(words)}I", 4 * len(words), kind, *words) + bytes(4 * (len(words) % 2))


def _object(kind: int, role: int, properties: dict[int, bytes]) -> bytes:
    body = b"".join(struct.pack("2I", key, 0) + value for key, value in properties.items())
    return struct.pack("4I", 8 + len(body), _OBJECT, kind, role) + body
