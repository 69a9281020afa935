"""A Wayland client: objects, requests and events on the compositor's socket."""

from __future__ import annotations

import mmap
import os
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from daimon.backends.linux.sockets import runtime_folder
from daimon.backends.linux.wayland.channel import Channel
from daimon.backends.linux.wayland.protocol import EVENTS, REQUESTS
from daimon.model.errors import NoDesktop, Unsupported

Handler = Callable[..., None]
XRGB8888 = 1
_HEADER = struct.Struct("IHH")


def socket_path() -> Path:
    return runtime_folder() / (os.environ.get("WAYLAND_DISPLAY") or "wayland-0")


@contextmanager
def memory_file(size: int) -> Iterator[tuple[int, mmap.mmap]]:
    """Memory to share with the compositor. The mapping outlives the descriptor."""
    fd = os.memfd_create("daimon")
    try:
        os.ftruncate(fd, size)
        yield fd, mmap.mmap(fd, size)
    finally:
        os.close(fd)


def read_keymap(fd: int, size: int) -> bytes:
    return os.pread(fd, size, 0)


class Proxy:
    """`last` holds each event's latest arguments. A file that comes with one lasts for its handler only."""

    def __init__(self, wire: Wire, number: int, interface: str, handlers: dict[str, Handler]) -> None:
        self.wire = wire
        self.number = number
        self.interface = interface
        self.handlers = handlers
        self.last: dict[str, list[Any]] = {}

    def send(self, request: str, *arguments: Any) -> None:
        """Queues a request until the next `flush` or `sync`."""
        self.wire.queue(self, request, arguments)

    def create(self, request: str, interface: str, *arguments: Any, **handlers: Handler) -> Proxy:
        """`arguments` leave out the new object."""
        with self.wire.lock:
            child = self.wire.adopt(interface, 0, **handlers)
            place = REQUESTS[self.interface][request][1].index("n")
            self.send(request, *arguments[:place], child, *arguments[place:])
        return child


class Wire(Channel):
    def __init__(self) -> None:
        self.objects: dict[int, Proxy] = {}
        self.globals: dict[int, str] = {}
        self._versions: dict[int, int] = {}
        self._spare: list[int] = []
        self._highest = 0
        self._outbox = bytearray()
        self.path = socket_path()
        try:
            super().__init__("The compositor", self.path)
        except OSError as error:
            raise NoDesktop(
                f"No Wayland compositor answers at {self.path} ({error.strerror}). If it is restarting, try "
                "again. Otherwise pass WAYLAND_DISPLAY and XDG_RUNTIME_DIR to the server, or run "
                "`daimon serve --find-desktop`."
            ) from None
        self._display = self.adopt("wl_display", error=self._rejected, delete_id=self._deleted)
        handlers: dict[str, Handler] = {"global": self._announced, "global_remove": self._withdrawn}
        self.registry = self._display.create("get_registry", "wl_registry", **handlers)
        try:
            self.sync()
        finally:
            if not self.globals:
                self.close()

    def offers(self, *interfaces: str) -> bool:
        with self.lock:
            return set(interfaces) <= set(self.globals.values())

    def version(self, interface: str) -> int:
        with self.lock:
            return max(self._versions[name] for name, offered in self.globals.items() if offered == interface)

    def bind(self, interface: str, version: int = 1, name: int = 0, like: str = "") -> Proxy:
        """The global with that `name`, or else the first. `like` is a known interface with its messages."""
        with self.lock:
            name = name or next((key for key, offered in self.globals.items() if offered == interface), 0)
            if not name:
                raise Unsupported(f"This compositor lacks {interface}. `daimon doctor` says what works here.")
            version = min(version, self._versions[name])
            return self.registry.create("bind", like or interface, name, interface, version)

    def adopt(self, interface: str, number: int = 0, **handlers: Handler) -> Proxy:
        """A new object of ours, or the one that the compositor made under `number`."""
        if not number and not self._spare:
            self._highest += 1
            self._spare.append(self._highest)
        proxy = Proxy(self, number or self._spare.pop(), interface, handlers)
        self.objects[proxy.number] = proxy
        return proxy

    def buffer(self, layout: int, width: int, height: int, stride: int) -> tuple[Proxy, mmap.mmap]:
        """Pixels that both sides can reach."""
        with memory_file(stride * height) as (fd, memory):
            pool = self.bind("wl_shm").create("create_pool", "wl_shm_pool", fd, len(memory))
        buffer = pool.create("create_buffer", "wl_buffer", 0, width, height, stride, layout)
        pool.send("destroy")
        return buffer, memory

    def queue(self, proxy: Proxy, request: str, arguments: tuple[Any, ...]) -> None:
        opcode, kinds = REQUESTS[proxy.interface][request]
        pairs = list(zip(kinds, arguments, strict=True))
        body = b"".join(_encode(kind, value) for kind, value in pairs if kind != "h")
        message = _HEADER.pack(proxy.number, opcode, _HEADER.size + len(body)) + body
        with self.lock:
            self._outbox += message
            # At once, so that the caller may close the file.
            if fds := [value for kind, value in pairs if kind == "h"]:
                self.flush(*fds)

    def flush(self, *fds: int) -> None:
        with self.lock:
            data, self._outbox = self._outbox, bytearray()
            self._write(data, fds)

    def sync(self) -> None:
        """Returns once the compositor has handled every request so far."""
        callback = self._display.create("sync", "wl_callback")
        self.flush()
        self.wait(lambda: callback.last)

    def _consume(self) -> None:
        while len(self._inbox) >= _HEADER.size:
            number, opcode, size = _HEADER.unpack_from(self._inbox)
            if len(self._inbox) < size:
                break
            body = bytes(self._inbox[_HEADER.size : size])
            del self._inbox[:size]
            proxy = self.objects.get(number)
            if proxy and opcode < len(EVENTS[proxy.interface]):
                event, kinds = EVENTS[proxy.interface][opcode]
                self._deliver(proxy, event, kinds, body)

    def _deliver(self, proxy: Proxy, event: str, kinds: str, body: bytes) -> None:
        arguments = _decode(kinds.replace("h", ""), body)
        if "h" in kinds:
            arguments.insert(kinds.index("h"), self._fds.popleft())
        proxy.last[event] = arguments
        try:
            if handler := proxy.handlers.get(event):
                handler(*arguments)
        finally:
            if "h" in kinds:
                os.close(arguments[kinds.index("h")])

    def _announced(self, name: int, interface: str, version: int) -> None:
        self.globals[name], self._versions[name] = interface, version

    def _withdrawn(self, name: int) -> None:
        del self.globals[name], self._versions[name]

    def _deleted(self, number: int) -> None:
        del self.objects[number]
        self._spare.append(number)

    def _rejected(self, _number: int, _code: int, message: str) -> None:
        self._reason = f"The compositor rejected a request ({message}). Try again, or run `daimon doctor`."
        self.close()


def _encode(kind: str, value: Any) -> bytes:
    if kind == "s":
        text: bytes = value.encode() + b"\0"
        return struct.pack("I", len(text)) + text + bytes(-len(text) % 4)
    if kind in "on":
        return struct.pack("I", value.number if value else 0)
    return struct.pack("I" if kind == "u" else "i", round(value * 256) if kind == "f" else value)


def _decode(kinds: str, body: bytes) -> list[Any]:
    values, offset = [], 0
    for kind in kinds:
        (value,) = struct.unpack_from("i" if kind in "if" else "I", body, offset)
        offset += 4
        if kind in "sa":
            data = body[offset : offset + value]
            offset += value + -value % 4
            value = data[:-1].decode(errors="replace") if kind == "s" else data
        values.append(value / 256 if kind == "f" else value)
    return values
