"""When any server last sent input to a desktop, so that the others don't take it for the person's."""

import hashlib
import os
import struct
import sys
import tempfile
import time
import weakref

from daimon.model.diagnostics import ignoring

_STAMP = struct.Struct("=d")
_FURTHEST_AHEAD = 1.0
"""A stamp further in the future is from before the computer restarted."""


def _open(name: str) -> int:
    if sys.platform == "win32":
        return os.open(os.path.join(tempfile.gettempdir(), name), os.O_RDWR | os.O_CREAT | os.O_BINARY)
    # Not in TMPDIR, which differs between clients.
    flags = os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK
    descriptor = os.open(f"/tmp/{name}-{os.getuid()}", flags, 0o600)
    if os.fstat(descriptor).st_uid != os.getuid():
        os.close(descriptor)
        raise PermissionError
    return descriptor


class InputStamp:
    """By `time.monotonic`, which all processes share. Without it, another server passes for the person."""

    def __init__(self, desktop_name: str) -> None:
        digest = hashlib.sha256(desktop_name.encode(errors="replace")).hexdigest()
        self._name = f"daimon-input-{digest[:24]}"
        self._descriptor: int | None = None

    def read(self) -> float:
        with ignoring(OSError):
            data = os.read(self._rewound(), _STAMP.size)
            moment: float = _STAMP.unpack(data)[0] if len(data) == _STAMP.size else 0
            return moment if moment < time.monotonic() + _FURTHEST_AHEAD else 0
        return 0

    def write(self, moment: float) -> None:
        with ignoring(OSError):
            os.write(self._rewound(), _STAMP.pack(moment))

    def _rewound(self) -> int:
        if self._descriptor is None:
            self._descriptor = _open(self._name)
            weakref.finalize(self, os.close, self._descriptor)
        os.lseek(self._descriptor, 0, os.SEEK_SET)
        return self._descriptor
