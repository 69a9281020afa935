"""Whether an application has read what the compositor sent it. Wayland lets no client ping another."""

import os
import socket
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from daimon.backends.linux.processes import is_stopped
from daimon.model.diagnostics import ignoring
from daimon.model.polling import poll

_SOCK_DIAG, _BY_FAMILY, _REQUEST = 4, 20, 1
_SHOW_NAME, _SHOW_PEER, _SHOW_QUEUES = 0x01, 0x04, 0x10
_NAME, _PEER, _QUEUES = 0, 2, 4
_HEADERS = 32


def caught_up(pid: int, compositor: Path, seconds: float) -> bool:
    """True too where the kernel or the process doesn't tell."""
    return poll(lambda: not is_stopped(pid) and not _unread(pid, compositor), seconds)


def _unread(pid: int, compositor: Path) -> bool:
    with ignoring(OSError), socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _SOCK_DIAG) as kernel:
        for inode in _sockets(pid):
            found = _describe(kernel, inode)
            if _PEER in found and any(found.get(_QUEUES, b"")[:4]):
                peer = _describe(kernel, struct.unpack("I", found[_PEER])[0])
                if peer.get(_NAME, b"").rstrip(b"\0") == bytes(compositor):
                    return True
    return False


def _sockets(pid: int) -> Iterator[int]:
    for fd in os.listdir(f"/proc/{pid}/fd"):
        with suppress(FileNotFoundError):
            if (target := os.readlink(f"/proc/{pid}/fd/{fd}")).startswith("socket:["):
                yield int(target[8:-1])


def _describe(kernel: socket.socket, inode: int) -> dict[int, bytes]:
    """A Unix socket's attributes, as `ss` reads them. Empty for any other socket."""
    show = _SHOW_NAME | _SHOW_PEER | _SHOW_QUEUES
    request = struct.pack("BxxxiIIii", socket.AF_UNIX, -1, inode, show, -1, -1)
    kernel.send(struct.pack("IHHII", 16 + len(request), _BY_FAMILY, _REQUEST, 0, 0) + request)
    reply = kernel.recv(4096)
    found = {}
    offset = _HEADERS if struct.unpack_from("H", reply, 4)[0] == _BY_FAMILY else len(reply)
    while offset < len(reply):
        size, kind = struct.unpack_from("HH", reply, offset)
        found[kind] = reply[offset + 4 : offset + size]
        offset += size + -size % 4
    return found
