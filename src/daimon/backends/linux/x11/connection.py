"""A connection to the X server."""

from __future__ import annotations

import contextlib
import ctypes
import io
import os
import select
import socket
import struct
import weakref
from collections.abc import Iterator, Sequence
from typing import Any

import xcffib
import xcffib.res
import xcffib.xproto

from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import NoDesktop, Unsupported

Cookie = Any
"""A request that is on its way, and whose reply xcffib will parse."""

FROM_PAGER = 2
"""A request on the person's behalf, which focus-stealing prevention lets through."""
SENT = 0x80
"""Marks the type of an event that a client made up."""

_GiveBack = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
_NOTHING_TO_GIVE_BACK = _GiveBack(lambda _: None)
_xcb = ctypes.CDLL("libxcb.so.1")
_xcb.xcb_take_socket.argtypes = [ctypes.c_void_p, _GiveBack, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p]
_xcb.xcb_writev.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int, ctypes.c_uint64]
_xcb.xcb_send_fd.argtypes = [ctypes.c_void_p, ctypes.c_int]


class _Iovec(ctypes.Structure):
    _fields_ = (("base", ctypes.c_char_p), ("length", ctypes.c_size_t))


class BytesCookie(xcffib.Cookie):  # type: ignore[misc]
    reply_type = staticmethod(lambda unpacker: bytes(unpacker.buf))


class _Atoms(dict[str, int]):
    def __init__(self, core: Any) -> None:
        self._core = core

    def __missing__(self, name: str) -> int:
        self.load([name])
        return self[name]

    def load(self, names: Sequence[str]) -> None:
        cookies = {name: self._core.InternAtom(False, len(name), name) for name in names}
        self.update({name: cookie.reply().atom for name, cookie in cookies.items()})


class Connection:
    """xcffib, with a shorter way for events and for requests in bulk, which it packs too slowly."""

    def __init__(self, display: str) -> None:
        try:
            self.x = xcffib.connect(display)
        except xcffib.ConnectionException:
            raise NoDesktop(
                f"The X server at DISPLAY={display} is not running, or refused the connection. Check DISPLAY "
                "and XAUTHORITY, or start the server as `daimon serve --find-desktop`."
            ) from None
        self.core = self.x.core
        self.screen = self.x.setup.roots[self.x.pref_screen]
        self.root: int = self.screen.root
        self.atoms = _Atoms(self.core)
        self.address = int(xcffib.ffi.cast("uintptr_t", self.x._conn))
        self.severed = False
        self._grabs = 0
        self._socket = socket.socket(fileno=os.dup(self.x.get_file_descriptor()))
        # Not in `sever`: a stuck job may still be inside libxcb then.
        weakref.finalize(self, _disconnect, self.x, self._socket).atexit = False

    @property
    def is_local(self) -> bool:
        return self._socket.family == socket.AF_UNIX

    def has(self, key: Any) -> bool:
        return bool(xcffib.lib.xcb_get_extension_data(self.x._conn, key.c_key).present)

    def numbers(self, key: Any) -> tuple[int, int]:
        """An extension's major opcode, and the type of its first event."""
        if not self.has(key):
            raise Unsupported(f"The X server lacks {key.name}. Start it with `+extension {key.name}`.")
        data = xcffib.lib.xcb_get_extension_data(self.x._conn, key.c_key)
        return data.major_opcode, data.first_event

    def extension(self, key: Any) -> Any:
        self.numbers(key)
        return self.x(key)

    def ask(self, key: Any, minor: int, body: bytes) -> Cookie:
        """An extension's request, whose reply is wanted as bytes."""
        return self.x(key).send_request(minor, io.BytesIO(bytes(4) + body), BytesCookie, is_checked=True)

    def send(self, requests: Sequence[bytes]) -> None:
        """Packed requests without replies, in one write: not even a kill can part them."""
        if requests:
            data = b"".join(requests)
            sent = ctypes.c_uint64()
            if _xcb.xcb_take_socket(self.address, _NOTHING_TO_GIVE_BACK, None, 0, ctypes.byref(sent)):
                _xcb.xcb_writev(self.address, ctypes.byref(_Iovec(data, len(data))), 1, len(requests))
            self.x.invalid()

    def send_descriptor(self, descriptor: int) -> None:
        """Goes with the next request."""
        _xcb.xcb_send_fd(self.address, os.dup(descriptor))

    def sync(self) -> None:
        """Returns once the server has carried out every request so far."""
        self.core.GetInputFocus().reply()

    def events(self) -> Iterator[bytes]:
        """Those that have arrived, as on the wire. Errors about windows that are gone are dropped."""
        while event := xcffib.lib.xcb_poll_for_event(self.x._conn):
            data = xcffib.ffi.buffer(event, 32)[:]
            xcffib.c_free(event)
            if data[0]:
                yield data
        self.x.invalid()

    def wait(self, seconds: float | None) -> None:
        """Until the server sends something, or the connection ends. Any thread may wait."""
        poller = select.poll()
        poller.register(self._socket, select.POLLIN)
        poller.poll(None if seconds is None else max(seconds, 0) * 1000)

    def sever(self) -> None:
        """Ends any grab, and makes a job that waits for the server fail."""
        self.severed = True
        with ignoring(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    @contextlib.contextmanager
    def grabbed(self) -> Iterator[None]:
        """Holds every other client still."""
        self.core.GrabServer()
        self._grabs += 1
        try:
            yield
        finally:
            self._grabs -= 1
            if not self._grabs:
                self.core.UngrabServer()
                self.x.flush()

    def listen(self, window: int, mask: int) -> None:
        self.core.ChangeWindowAttributes(window, xcffib.xproto.CW.EventMask, [mask])

    def hidden_window(self, mask: int = 0, *, managed: bool = False) -> int:
        window: int = self.x.generate_id()
        values = xcffib.xproto.CW.OverrideRedirect | xcffib.xproto.CW.EventMask
        input_only = xcffib.xproto.WindowClass.InputOnly
        self.core.CreateWindow(
            0, window, self.root, -1, -1, 1, 1, 0, input_only, 0, values, [not managed, mask]
        )
        return window

    def get(self, window: int, name: str) -> Cookie:
        return self.core.GetProperty(False, window, self.atoms[name], 0, 0, 16384)

    def client_of(self, resource: int) -> int:
        """Equal for all that one connection has created."""
        return resource & ~int(self.x.setup.resource_id_mask)

    def ask_pid(self, window: int) -> Cookie | None:
        """From the socket's credentials, so it holds for a window with no properties."""
        local_pid = xcffib.res.ClientIdMask.LocalClientPID
        known = self.is_local and self.has(xcffib.res.key)
        return self.ask(xcffib.res.key, 4, struct.pack("=3I", 1, window, local_pid)) if known else None


def _disconnect(connection: Any, duplicate: socket.socket) -> None:
    connection.disconnect()
    duplicate.close()


def answer(cookie: Cookie | None) -> Any:
    """The reply, or None if the window has gone meanwhile."""
    try:
        return cookie and cookie.reply()
    except xcffib.Error:
        swallowed()
        return None


def pid_in(cookie: Cookie | None) -> int:
    reply = answer(cookie)
    return int(struct.unpack_from("=I", reply, 44)[0]) if reply and len(reply) >= 48 else 0


def numbers_in(reply: Any) -> tuple[int, ...]:
    return struct.unpack(f"={reply.value_len}I", reply.value.buf()) if reply and reply.format == 32 else ()


def text_in(reply: Any) -> str:
    if not reply or reply.format != 8:
        return ""
    encoding = "latin-1" if reply.type == xcffib.xproto.Atom.STRING else "utf-8"
    return str(reply.value.buf(), encoding, "replace")


def event_request(destination: int, mask: int, event: bytes) -> bytes:
    return struct.pack("=BBHII32s", 25, 0, 11, destination, mask, event)


def client_message(window: int, kind: int, *data: int) -> bytes:
    return struct.pack(f"=BBHII{len(data)}I", 33, 32, 0, window, kind, *data)


def tell_manager(link: Connection, window: int, message: str, *data: int) -> None:
    mask = xcffib.xproto.EventMask.SubstructureRedirect | xcffib.xproto.EventMask.SubstructureNotify
    link.send([event_request(link.root, mask, client_message(window, link.atoms[message], *data))])
