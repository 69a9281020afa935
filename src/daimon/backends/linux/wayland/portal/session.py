"""One session for the screen, the pointer and the keyboard, which the person must allow."""

from __future__ import annotations

import asyncio
import os
import secrets
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

from daimon.backends.linux.loop import Loop
from daimon.backends.linux.wayland.channel import SECONDS
from daimon.backends.linux.wayland.parts import Manager, Relays
from daimon.backends.linux.wayland.portal import bus as portal
from daimon.backends.linux.wayland.portal.bus import REMOTE_DESKTOP, SCREEN_CAST
from daimon.backends.linux.wayland.portal.pipewire import Remote
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import DaimonError, PermissionDenied, Unsupported
from daimon.model.polling import poll

Result = TypeVar("Result")

KEYBOARD_AND_POINTER = 3
_MONITORS, _UNTIL_REVOKED = 1, 2
_FIRST_PATIENCE, _PATIENCE = 8.0, 1.5
"""The portal may have to start before it asks, or restores an earlier consent."""
_DIALOG_SECONDS = 1.0
_ASK_AGAIN = "Try again, and the desktop will ask the person anew."


@dataclass(frozen=True, slots=True)
class Source:
    node: int
    position: tuple[int, int] | None
    size: tuple[int, int] | None


class Session:
    """Its own connection to the bus, so that however this process ends, the session and its keys end too."""

    bus: MessageBus
    handle: str
    devices: int
    sources: list[Source]

    def __init__(self, relays: Relays) -> None:
        self.relays = relays
        self.ended = False
        self.remote: Remote | None = None
        self._responses: dict[str, asyncio.Future[list[Any]]] = {}

    async def start(self) -> Session:
        self.bus = await portal.connect()
        try:
            await self._negotiate()
        except BaseException:
            self.bus.disconnect()
            raise
        return self

    async def close(self) -> None:
        self.ended = True
        self.bus.disconnect()
        if remote := self.remote:
            self.remote = None
            remote.close()

    async def _negotiate(self) -> None:
        self.bus.add_message_handler(self._signalled)
        rules = (f"sender='{portal.PORTAL}'", f"member='NameOwnerChanged',arg0='{portal.PORTAL}'")
        remembers = await portal.version(self.bus, REMOTE_DESKTOP) >= portal.REMEMBERING_VERSION
        for rule in rules:
            await portal.call(self.bus, "org.freedesktop.DBus.AddMatch", "s", rule, **portal.DAEMON)
        created = await self._request(f"{REMOTE_DESKTOP}.CreateSession", "", session_handle_token=_token())
        self.handle = created["session_handle"]
        memory: dict[str, Variant] = {"persist_mode": Variant("u", _UNTIL_REVOKED)} if remembers else {}
        if remembers and (kept := _take_token()):
            memory["restore_token"] = Variant("s", kept)
        types = Variant("u", KEYBOARD_AND_POINTER)
        await self._request(f"{REMOTE_DESKTOP}.SelectDevices", "o", self.handle, types=types, **memory)
        sources = {"types": Variant("u", _MONITORS), "multiple": Variant("b", True)}
        await self._request(f"{SCREEN_CAST}.SelectSources", "o", self.handle, **sources)
        granted = await self._request(f"{REMOTE_DESKTOP}.Start", "os", self.handle, "")
        _keep_token(granted.get("restore_token", ""))
        self.devices = granted.get("devices", 0)
        self.sources = [
            Source(node, *(tuple(facts[key].value) if key in facts else None for key in ("position", "size")))
            for node, facts in granted.get("streams", [])
        ]

    async def _request(self, method: str, signature: str, *body: Any, **options: Variant) -> dict[str, Any]:
        """A call that is answered later, by a signal."""
        token = _token()
        response = self._responses[token.value] = asyncio.get_running_loop().create_future()
        await portal.call(self.bus, method, signature + "a{sv}", *body, {"handle_token": token, **options})
        code, results = await response
        if code:
            raise PermissionDenied(f"Sharing the screen with Daimon was declined or cut short. {_ASK_AGAIN}")
        return {key: value.value for key, value in results.items()}

    def _signalled(self, message: Message) -> None:
        if message.message_type is not MessageType.SIGNAL:
            return
        if message.member == "Response":
            if response := self._responses.pop(str(message.path).rpartition("/")[2], None):
                response.set_result(message.body)
        elif message.member in ("Closed", "NameOwnerChanged"):
            self.ended = True
            while self._responses:
                self._responses.popitem()[1].set_result([2, {}])


class Consent:
    """Asks for a session when one is needed, and never waits long for the person."""

    def __init__(self, manager: Manager) -> None:
        self._loop = Loop(portal.SILENCE)
        self._manager = manager
        self._asking: Future[Session] | None = None
        self._lock = threading.Lock()

    @property
    def granted(self) -> Session | None:
        """The session, if there is one now."""
        asking = self._asking
        if asking and asking.done() and not asking.exception() and not asking.result().ended:
            return asking.result()
        return None

    def session(self) -> Session:
        with self._lock:
            patience = _PATIENCE if self._asking else _FIRST_PATIENCE
            if not self._asking:
                self._asking = self._loop.start(Session(self._manager.relays).start())
            asking = self._asking
        waited = not asking.done()
        try:
            session = asking.result(patience)
        except TimeoutError:
            raise PermissionDenied(
                "The desktop is asking whether to share the screen with Daimon. Ask the person to accept, "
                "with every display and remote interaction switched on. Then try again."
            ) from None
        except DaimonError:
            self._forget(asking)
            raise
        if session.ended or not session.bus.connected:
            raise self.give_up("Screen sharing was stopped, by the person, a screen lock or a new layout.")
        if waited:
            self._let_dialog_close()
        return session

    def _let_dialog_close(self) -> None:
        """It answers first, and still covers the screen and has the keyboard for a moment."""
        with ignoring(Unsupported):
            poll(lambda: not any(window.private for window in self._manager.stack()), _DIALOG_SECONDS)

    def give_up(self, reason: str) -> PermissionDenied:
        """Ends the session. What the person stopped or limited is not restored without them."""
        _take_token()
        self.drop()
        return PermissionDenied(f"{reason} {_ASK_AGAIN}")

    def run(self, job: Coroutine[Any, Any, Result]) -> Result:
        """On the thread that the session's bus lives on."""
        return self._loop.run(job, SECONDS)

    def portal_version(self, interface: str) -> int:
        return self.run(_version(interface))

    def drop(self) -> None:
        self._forget(self._asking)

    def close(self) -> None:
        self.drop()
        self._loop.close()

    def _forget(self, asking: Future[Session] | None) -> None:
        with self._lock:
            if not asking or self._asking is not asking:
                return
            self._asking = None
        if not asking.cancel() and not asking.exception():
            self.run(asking.result().close())


async def _version(interface: str) -> int:
    bus = await portal.connect()
    try:
        return await portal.version(bus, interface)
    finally:
        bus.disconnect()


def _token() -> Variant:
    return Variant("s", f"daimon{secrets.token_hex(8)}")


def _token_file() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "daimon/portal-consent"


def _take_token() -> str:
    """A token restores consent once."""
    try:
        token = _token_file().read_text(encoding="ascii", errors="ignore")
        _token_file().unlink()
    except OSError:
        swallowed()
        return ""
    return token


def _keep_token(token: str) -> None:
    # Without it, the person is merely asked again.
    with ignoring(OSError):
        if token:
            _token_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with open(_token_file(), "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(token)
