"""Calls to the desktop portal and others on the session bus, from any thread."""

import asyncio
import os
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar
from urllib.parse import quote

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from daimon.backends.linux.wayland.channel import SECONDS
from daimon.backends.linux.wayland.wire import runtime_folder
from daimon.model.errors import Failed, NotAnswering

Result = TypeVar("Result")
PORTAL, PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
REMOTE_DESKTOP, SCREEN_CAST = "org.freedesktop.portal.RemoteDesktop", "org.freedesktop.portal.ScreenCast"
DAEMON = {"peer": "org.freedesktop.DBus", "path": "/org/freedesktop/DBus"}
REMEMBERING_VERSION = 2
REMEDY = "Install xdg-desktop-portal, your desktop's back end for it and PipeWire, then log in again."


class Rejected(Failed):
    """A call was answered with an error."""


class Loop:
    """The thread that the bus lives on."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._serve, daemon=True).start()

    def start(self, job: Coroutine[Any, Any, Result]) -> Future[Result]:
        return asyncio.run_coroutine_threadsafe(job, self._loop)

    def run(self, job: Coroutine[Any, Any, Result], seconds: float = SECONDS) -> Result:
        future = self.start(job)
        try:
            return future.result(seconds)
        except TimeoutError:
            future.cancel()
            raise NotAnswering(
                f"The desktop portal did not answer within {seconds:g} s. Try again."
            ) from None

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _serve(self) -> None:
        # On leaving, the runner cancels what is left and closes the loop.
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.get_loop().run_forever()


async def connect() -> MessageBus:
    address = os.environ.get("DBUS_SESSION_BUS_ADDRESS") or f"unix:path={quote(str(runtime_folder()))}/bus"
    try:
        return await MessageBus(address, negotiate_unix_fd=True).connect()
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
        reply = None
    if not reply or reply.message_type is MessageType.ERROR:
        reason = reply.error_name if reply else "no connection"
        raise Rejected(f"The desktop portal failed at {member} ({reason}). {REMEDY}")
    return reply


async def version(bus: MessageBus, interface: str) -> int:
    reply = await call(bus, "org.freedesktop.DBus.Properties.Get", "ss", interface, "version")
    return int(reply.body[0].value)
