"""A socket to the compositor that is always being read, and on which every wait has a deadline."""

import os
import select
import socket
import struct
import threading
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import NoDesktop, NotAnswering

SECONDS = 2.0
_MAX_FDS = 28


class Channel:
    """`_consume` runs under `lock`, on whichever thread reads. A compositor drops a client that doesn't."""

    def __init__(self, peer: str, path: Path) -> None:
        """Raises `OSError`."""
        self.lock = threading.Condition()
        self.open = True
        self._peer = peer
        self._reason = f"{peer} closed the connection, as it does when it ends or restarts. Try again."
        self._inbox = bytearray()
        self._fds: deque[int] = deque()
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.setblocking(False)
        try:
            self._socket.connect(str(path))
        except OSError:
            self._socket.close()
            raise
        credentials = self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        self.pid: int
        self.uid: int
        self.pid, self.uid, _ = struct.unpack("iII", credentials)
        threading.Thread(target=self._read, daemon=True).start()

    def _consume(self) -> None:
        """Takes each whole message off the front of `_inbox`."""
        raise NotImplementedError

    def wait(self, ready: Callable[[], object], seconds: float = SECONDS) -> None:
        with self.lock:
            self.lock.wait_for(lambda: ready() or not self.open, seconds)
            if not ready():
                self.require_open()
                raise NotAnswering(f"{self._peer} did not answer within {seconds:g} s. Try again.")

    def require_open(self) -> None:
        if not self.open:
            raise NoDesktop(self._reason)

    def drain(self) -> None:
        """Takes in all that the peer has sent so far."""
        with self.lock:
            try:
                while self.open:
                    data, fds, _, _ = socket.recv_fds(self._socket, 1 << 16, _MAX_FDS)
                    self._inbox += data
                    self._fds += fds
                    self._consume()
                    if not data:
                        self.close()
            except BlockingIOError:
                pass
            except OSError:
                swallowed()
                self.close()
            finally:
                self.lock.notify_all()

    def close(self) -> None:
        with self.lock:
            self.open = False
            with ignoring(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
            self.lock.notify_all()

    def _write(self, data: bytes | bytearray, fds: Sequence[int] = ()) -> None:
        with self.lock:
            left = memoryview(data)
            while left:
                self.require_open()
                try:
                    sent = socket.send_fds(self._socket, [left], fds) if fds else self._socket.send(left)
                    left, fds = left[sent:], ()
                except BlockingIOError:
                    if not self._ready(select.POLLOUT, SECONDS):
                        self._reason = f"{self._peer} stopped reading. Try again."
                        self.close()
                except OSError:
                    swallowed()
                    self.close()

    def _ready(self, event: int, seconds: float | None) -> bool:
        poll = select.poll()
        poll.register(self._socket, event)
        return bool(poll.poll(None if seconds is None else seconds * 1000))

    def _read(self) -> None:
        try:
            while self.open:
                self._ready(select.POLLIN, None)
                self.drain()
        finally:
            with self.lock:
                self.close()
                self._socket.close()
                while self._fds:
                    os.close(self._fds.pop())
