"""Calls to the desktop portal and others on the session bus."""

from typing import Any

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from daimon.backends.linux.sockets import session_bus
from daimon.backends.linux.wayland.channel import SECONDS
from daimon.model.diagnostics import swallowed
from daimon.model.errors import Failed

PORTAL, PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
REMOTE_DESKTOP, SCREEN_CAST = "org.freedesktop.portal.RemoteDesktop", "org.freedesktop.portal.ScreenCast"
DAEMON = {"peer": "org.freedesktop.DBus", "path": "/org/freedesktop/DBus"}
REMEMBERING_VERSION = 2
SILENCE = f"The desktop portal did not answer within {SECONDS:g} s. Try again."
REMEDY = "Install xdg-desktop-portal, your desktop's back end for it and PipeWire, then log in again."


class Rejected(Failed):
    """A call was answered with an error."""


async def connect() -> MessageBus:
    try:
        return await MessageBus(session_bus(), negotiate_unix_fd=True).connect()
    except (OSError, EOFError, ValueError):
        raise Failed(
            "The session bus can't be reached. Pass DBUS_SESSION_BUS_ADDRESS to the server."
        ) from None


async def call(
    bus: MessageBus, method: str, signature: str = "", *body: Any, peer: str = PORTAL, path: str = PATH
) -> Message:
    interface, _, member = method.rpartition(".")
    try:
        reply = await bus.call(Message(peer, path, interface, member, signature=signature, body=[*body]))
    except (OSError, EOFError):
        swallowed()
        reply = None
    if not reply or reply.message_type is MessageType.ERROR:
        reason = reply.error_name if reply else "no connection"
        raise Rejected(f"The desktop portal failed at {member} ({reason}). {REMEDY}")
    return reply


async def version(bus: MessageBus, interface: str) -> int:
    reply = await call(bus, "org.freedesktop.DBus.Properties.Get", "ss", interface, "version")
    return int(reply.body[0].value)
