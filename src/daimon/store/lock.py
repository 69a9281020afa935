"""One pair of hands on a desktop at a time. The system frees the lock when its holder dies."""

import errno
import hashlib
import os
import sys
import threading
from collections.abc import Callable

from daimon.model.errors import Refused
from daimon.model.polling import BRISK, poll
from daimon.store import files

_Release = Callable[[], object]

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _ALREADY_EXISTS, _ACCESS_DENIED = 183, 5
    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateMutexW.argtypes = (wintypes.LPVOID, wintypes.BOOL, wintypes.LPCWSTR)
    _kernel.CreateMutexW.restype = wintypes.HANDLE
    _kernel.CloseHandle.argtypes = (wintypes.HANDLE,)

    def _claim(name: str) -> _Release | None:
        # The lock is the name's existence: owning the mutex would tie it to one thread.
        ctypes.set_last_error(0)
        handle = _kernel.CreateMutexW(None, False, f"Local\\{name}")
        code = ctypes.get_last_error()
        if handle and code != _ALREADY_EXISTS:
            return lambda: _kernel.CloseHandle(handle)
        if handle:
            _kernel.CloseHandle(handle)
        elif code != _ACCESS_DENIED:  # An elevated server holds it.
            raise ctypes.WinError(code)
        return None

elif sys.platform == "linux":
    import socket

    def _claim(name: str) -> _Release | None:
        # An abstract address leaves no file behind, and reaches into sandboxes with a /tmp of their own.
        holder = socket.socket(socket.AF_UNIX)
        try:
            holder.bind(f"\0{name}-{os.getuid()}")
        except OSError as error:
            holder.close()
            if error.errno == errno.EADDRINUSE:
                return None
            raise
        return holder.close

else:

    def _claim(name: str) -> _Release | None:
        descriptor = os.open(f"/tmp/{name}-{os.getuid()}", os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
        if not files.try_lock(descriptor):
            os.close(descriptor)
            return None
        os.utime(descriptor)  # The system sweeps old files out of /tmp.
        return lambda: os.close(descriptor)


class HandsLock:
    """Counted, and re-entrant for all the threads of the server that owns this object."""

    def __init__(self, desktop_name: str) -> None:
        digest = hashlib.sha256(desktop_name.encode(errors="replace")).hexdigest()
        self._name = f"daimon-hands-{digest[:24]}"
        self._guard = threading.Lock()
        self._count = 0
        self._release: _Release | None = None

    def acquire(self, seconds: float) -> bool:
        try:
            return poll(self._try, seconds, BRISK)
        except OSError as error:
            raise Refused(
                f"The hands lock cannot be taken: {files.cause(error)}. Tell the person."
            ) from error

    def release(self) -> None:
        with self._guard:
            if self._release is None:
                raise RuntimeError("The hands lock is not held.")
            self._count -= 1
            if not self._count:
                self._release()
                self._release = None

    def _try(self) -> bool:
        with self._guard:
            self._release = self._release or _claim(self._name)
            if self._release is None:
                return False
            self._count += 1
            return True
