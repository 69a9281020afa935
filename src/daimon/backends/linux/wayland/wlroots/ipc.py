"""sway's IPC socket. Replies and events share it, so a reply comes after every earlier event."""

import json
import os
import struct
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from daimon.backends.linux.wayland.channel import Channel
from daimon.backends.linux.wayland.wire import Wire

RUN_COMMAND, SUBSCRIBE, GET_TREE, GET_VERSION = 0, 2, 4, 7
WORKSPACE_EVENT, WINDOW_EVENT, BINDING_EVENT = 0x80000000, 0x80000003, 0x80000005
_MAGIC = b"i3-ipc"
_HEADER = struct.Struct("=6sII")


def socket_of(wire: Wire) -> Path | None:
    """Found by the compositor's process, as SWAYSOCK may be missing, or name another sway."""
    usual = wire.path.with_name(f"sway-ipc.{wire.uid}.{wire.pid}.sock")
    return next((path for path in (usual, Path(os.environ.get("SWAYSOCK", ""))) if path.is_socket()), None)


class Ipc(Channel):
    def __init__(self, path: Path, on_event: Callable[[int, Any], None]) -> None:
        self._on_event = on_event
        self._awaited: deque[Callable[[bytes], None]] = deque()
        super().__init__("sway", path)

    def post(self, kind: int, text: str, answered: Callable[[bytes], None]) -> None:
        """`answered` runs under the lock, in the order of the messages."""
        body = text.encode()
        with self.lock:
            self._awaited.append(answered)
            self._write(_HEADER.pack(_MAGIC, len(body), kind) + body)

    def ask(self, kind: int, text: str = "", read: Callable[[bytes], Any] = json.loads) -> Any:
        answers = []
        self.post(kind, text, lambda body: answers.append(read(body)))
        self.wait(lambda: answers)
        return answers[0]

    def _consume(self) -> None:
        while len(self._inbox) >= _HEADER.size:
            _, size, kind = _HEADER.unpack_from(self._inbox)
            if len(self._inbox) < (end := _HEADER.size + size):
                break
            body = bytes(self._inbox[_HEADER.size : end])
            del self._inbox[:end]
            if kind >= WORKSPACE_EVENT:
                self._on_event(kind, parse(body))
            else:
                self._awaited.popleft()(body)


def parse(body: bytes) -> Any:
    # An application may put any bytes in its title.
    return json.loads(body.decode(errors="replace"))
