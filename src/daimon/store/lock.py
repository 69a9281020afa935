"""What the servers on one desktop share: a lock and flags. The system frees each when its holder dies."""

import errno
import hashlib
import os
import sys
import threading
from collections.abc import Callable

from daimon.model.diagnostics import swallowed
from daimon.model.errors import Refused
from daimon.model.polling import BRISK, poll
from daimon.store import files

_Release = Callable[[], object]

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _ALREADY_EXISTS, _ACCESS_DENIED = 183, 5
    _SYNCHRONIZE = 0x100000
    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateMutexW.argtypes = (wintypes.LPVOID, wintypes.BOOL, wintypes.LPCWSTR)
    _kernel.CreateMutexW.restype = wintypes.HANDLE
    _kernel.OpenMutexW.argtypes = (wintypes.DWORD, wintypes.BOOL, wintypes.LPCWSTR)
    _kernel.OpenMutexW.restype = wintypes.HANDLE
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

    def _is_claimed(name: str) -> bool:
        if handle := _kernel.OpenMutexW(_SYNCHRONIZE, False, f"Local\\{name}"):
            _kernel.CloseHandle(handle)
        return bool(handle) or ctypes.get_last_error() == _ACCESS_DENIED

    _claim_flag = _claim

elif sys.platform == "linux":
    import socket

    def _claim(name: str, kind: int = socket.SOCK_STREAM) -> _Release | None:
        # An abstract address leaves no file behind, and reaches into sandboxes with a /tmp of their own.
        holder = socket.socket(socket.AF_UNIX, kind)
        try:
            holder.bind(f"\0{name}-{os.getuid()}")
        except OSError as error:
            holder.close()
            if error.errno == errno.EADDRINUSE:
                return None
            raise
        return holder.close

    def _claim_flag(name: str) -> _Release | None:
        return _claim(name, socket.SOCK_DGRAM)

    def _is_claimed(name: str) -> bool:
        # Nothing is sent: a datagram socket can be aimed only at an address that is held.
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as probe:
            return probe.connect_ex(f"\0{name}-{os.getuid()}") != errno.ECONNREFUSED

else:
    import fcntl

    def _open(name: str) -> int:
        return os.open(f"/tmp/{name}-{os.getuid()}", os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)

    def _claim(name: str) -> _Release | None:
        descriptor = _open(name)
        if not files.try_lock(descriptor):
            os.close(descriptor)
            return None
        os.utime(descriptor)  # The system sweeps old files out of /tmp.
        return lambda: os.close(descriptor)

    def _is_claimed(name: str) -> bool:
        descriptor = _open(name)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        finally:
            os.close(descriptor)
        return False

    _claim_flag = _claim


def _name(purpose: str, desktop_name: str) -> str:
    return f"daimon-{purpose}-{hashlib.sha256(desktop_name.encode(errors='replace')).hexdigest()[:24]}"


class Flag:
    """One server holds it at a time, and every server on the desktop can see that it is held."""

    def __init__(self, purpose: str, desktop_name: str) -> None:
        self._name = _name(purpose, desktop_name)
        self._release: _Release | None = None

    def is_up(self) -> bool:
        try:
            return self._release is not None or _is_claimed(self._name)
        except OSError:
            swallowed()
            return True  # There is no telling.

    def take(self, seconds: float = 0) -> bool:
        """False if another server holds it. On some systems, one that only looks does so for an instant."""
        try:
            poll(self._try, seconds, BRISK)
        except OSError:
            swallowed()
        return self._release is not None

    def _try(self) -> bool:
        self._release = self._release or _claim_flag(self._name)
        return self._release is not None

    def drop(self) -> None:
        release, self._release = self._release, None
        if release:
            release()


class HandsLock:
    """Counted, and re-entrant for all the threads of the server that owns this object."""

    def __init__(self, desktop_name: str) -> None:
        self._name = _name("hands", desktop_name)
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
