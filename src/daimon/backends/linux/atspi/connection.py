"""One D-Bus connection, on which many requests travel at once.

dbus-fast encodes and decodes. Its own connection class makes a system call for each message, and hangs up
when the socket is full, which a busy application soon causes.
"""

from __future__ import annotations

import asyncio
import os
import socket
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from dbus_fast import Message, MessageType, Variant
from dbus_fast._private.address import parse_address
from dbus_fast._private.unmarshaller import Unmarshaller
from dbus_fast.errors import InvalidAddressError, InvalidMessageError

from daimon.backends.linux.atspi.protocol import DAEMON, DAEMON_PATH, Call
from daimon.model.diagnostics import swallowed

_SERIAL = slice(8, 12)


class _Batch:
    __slots__ = ("answers", "done", "finished", "missing")

    def __init__(
        self, size: int, done: asyncio.Future[list[Any]], finished: Callable[[], None] | None
    ) -> None:
        self.finished = finished
        self.answers: list[Any] = [None] * size
        self.missing = size
        self.done = done

    def finish(self) -> None:
        if self.finished:
            self.finished()
        if not self.done.done():
            self.done.set_result(self.answers)


class Connection:
    def __init__(self, stream: socket.socket) -> None:
        self.open = True
        self.on_signal: Callable[[Message], None] | None = None
        self._socket = stream
        self._loop = asyncio.get_running_loop()
        self._decoder = Unmarshaller(None, stream, False)
        self._outbox = bytearray()
        self._blocked = False
        self._action_ended: asyncio.Future[None] | None = None
        self._serial = 0
        self._awaited: dict[int, tuple[_Batch, int]] = {}
        self._loop.add_reader(stream, self._receive)

    @classmethod
    async def to(cls, address: str, direct: bool = False) -> Connection:
        """Raises `OSError`. A `direct` connection goes to an application, with no bus between."""
        loop = asyncio.get_running_loop()
        stream = socket.socket(socket.AF_UNIX)
        try:
            stream.setblocking(False)
            stream.connect(_socket_name(address))
            stream.send(b"\0AUTH EXTERNAL %s\r\n" % str(os.getuid()).encode().hex().encode())
            if not (await loop.sock_recv(stream, 512)).startswith(b"OK "):
                raise ConnectionRefusedError
            if direct:
                stream.send(b"NEGOTIATE_UNIX_FD\r\n")
                if not (await loop.sock_recv(stream, 512)).startswith(b"AGREE_UNIX_FD"):
                    raise ConnectionRefusedError
            stream.send(b"BEGIN\r\n")
        except BaseException:
            stream.close()
            raise
        connection = cls(stream)
        if not direct:
            connection.send(DAEMON, [(DAEMON_PATH, Call(DAEMON, "Hello"))])
        return connection

    @property
    def idle(self) -> bool:
        return not self._awaited and (self._action_ended is None or self._action_ended.done())

    def send(
        self, peer: str, requests: Sequence[tuple[str, Call]], finished: Callable[[], None] | None = None
    ) -> asyncio.Future[list[Any]]:
        """Each request is a path and a call. One that fails is answered with None.

        `finished` is called when all are answered, even if the caller has given up by then.
        """
        batch = _Batch(len(requests), self._loop.create_future(), finished)
        if not requests or not self.open:
            batch.finish()
            return batch.done
        if not self._outbox:
            self._loop.call_soon(self._flush)
        for index, (path, call) in enumerate(requests):
            self._queue((_encode_again if call.common else _encode)(peer, path, call), batch, index)
        return batch.done

    def act(self, peer: str, path: str, call: Call) -> tuple[asyncio.Future[list[Any]], asyncio.Future[None]]:
        """Sends one request on an idle direct connection. Gives its answer, and the end of its handling.

        ATK runs a dialog inside the request that opened it. If anything else arrives here meanwhile,
        even its closing, the application deadlocks at the next key press. So the request carries this very
        socket, which then stays open however Daimon ends, and a pipe, which closes when the request is freed.
        """
        batch, ended = _Batch(1, self._loop.create_future(), None), self._loop.create_future()
        reader, writer = os.pipe()
        carried = [self._socket.fileno(), writer]
        self._queue(_encode(peer, path, call, carried), batch, 0)
        self._action_ended = ended

        def freed() -> None:
            self._loop.remove_reader(reader)
            os.close(reader)
            ended.set_result(None)

        self._loop.add_reader(reader, freed)
        try:
            del self._outbox[: socket.send_fds(self._socket, [self._outbox[:4096]], carried)]
        except OSError:
            swallowed()
            self.close()
        os.close(writer)
        self._flush()
        return batch.done, ended

    async def ask(self, peer: str, path: str, call: Call) -> Any:
        return (await self.send(peer, [(path, call)]))[0]

    def close(self) -> None:
        if not self.open:
            return
        self.open = False
        self._loop.remove_reader(self._socket)
        self._loop.remove_writer(self._socket)
        self._socket.close()
        for batch, _ in self._awaited.values():
            batch.finish()
        self._awaited.clear()

    def _queue(self, message: bytearray, batch: _Batch, index: int) -> None:
        self._serial = serial = self._serial % 0xFFFFFFFF + 1
        message[_SERIAL] = serial.to_bytes(4, "little")
        self._outbox += message
        self._awaited[serial] = batch, index

    def _flush(self) -> None:
        if not self.open:
            return
        try:
            del self._outbox[: self._socket.send(self._outbox)]
        except BlockingIOError:
            pass
        except OSError:
            swallowed()
            self.close()
            return
        if self._outbox and not self._blocked:
            self._loop.add_writer(self._socket, self._flush)
        elif self._blocked and not self._outbox:
            self._loop.remove_writer(self._socket)
        self._blocked = bool(self._outbox)

    def _receive(self) -> None:
        try:
            while self.open and (message := self._decoder.unmarshall()):
                self._deliver(message)
        except (OSError, EOFError, ValueError, InvalidMessageError):
            swallowed()
            self.close()

    def _deliver(self, message: Message) -> None:
        kind = message.message_type
        if awaited := self._awaited.pop(message.reply_serial, None):
            batch, index = awaited
            if kind is MessageType.METHOD_RETURN:
                body = message.body
                answer = body[0] if len(body) == 1 else body
                batch.answers[index] = answer.value if type(answer) is Variant else answer
            batch.missing -= 1
            if not batch.missing:
                batch.finish()
        elif kind is MessageType.SIGNAL and self.on_signal:
            self.on_signal(message)
        elif kind is MessageType.METHOD_CALL:
            # Tools that list the bus call everyone on it, and wait.
            refusal = Message.new_error(message, "org.freedesktop.DBus.Error.UnknownMethod", "")
            refusal.serial = 1
            self._outbox += refusal._marshall(False)
            self._flush()


def _encode(peer: str, path: str, call: Call, descriptors: Sequence[int] = ()) -> bytearray:
    message = Message(
        peer, path, call.interface, call.member, signature=call.signature, body=[*call.body], validate=False
    )
    message.unix_fds = [*descriptors]
    return message._marshall(bool(descriptors))


_encode_again = lru_cache(maxsize=4096)(_encode)


def _socket_name(address: str) -> str:
    """Only a local socket will do: an application chooses the address of its own."""
    try:
        for transport, options in parse_address(address):
            if transport == "unix" and "path" in options:
                return options["path"]
            if transport == "unix" and "abstract" in options:
                return "\0" + options["abstract"]
    except InvalidAddressError:
        swallowed()
    raise ConnectionRefusedError
