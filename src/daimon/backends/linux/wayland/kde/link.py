"""Loads script.js into KWin, and talks to it over the session bus."""

import asyncio
import json
import secrets
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from daimon.backends.linux.wayland.portal import bus as session
from daimon.model.diagnostics import ignoring
from daimon.model.errors import Failed, NotAnswering

KWIN = "org.kde.KWin"
_SHORTCUTS = {"peer": "org.kde.kglobalaccel", "path": "/kglobalaccel"}
_STOP_ACTION = ["daimon", "stop", "Daimon", "Stop the assistant"]
_CONTROL_ALT_SHIFT_S = 0x0E00_0053
_PRESENT_AND_AS_GIVEN = 6
_PULSE_SECONDS = 10
"""KWin gives up a call after 25."""


class Link:
    """Lives on one event loop."""

    _bus: MessageBus

    def __init__(self, on_scene: Callable[[str], None]) -> None:
        self._on_scene = on_scene
        self._on_stop: Callable[[], None] = lambda: None
        self._name = f"daimon-{secrets.token_hex(8)}"
        self._owner = ""
        self._calls: asyncio.Queue[Message] = asyncio.Queue()
        self._turn = asyncio.Lock()

    async def start(self) -> None:
        self._bus = await session.connect()
        self._bus.add_message_handler(self._heard)
        self._owner = await self._call("org.freedesktop.DBus.GetNameOwner", "s", KWIN, **session.DAEMON)
        head = f"const PEER = {json.dumps(self._bus.unique_name)}, NAME = {json.dumps(self._name)};\n"
        with tempfile.NamedTemporaryFile("w", suffix=".js", encoding="utf-8") as file:
            file.write(head + Path(__file__).with_name("script.js").read_text(encoding="utf-8"))
            file.flush()
            await self._scripting("loadScript", file.name, self._name)
            await self._scripting("start")
            self._open_call = await self._calls.get()
        self._pulse = asyncio.create_task(self._keep_alive())

    async def ask(self, request: str, window: int = 0, at: object = None) -> Any:
        """Once it is cancelled, the link is out of step, and must be closed."""
        async with self._turn:
            text = json.dumps({"do": request, "window": window, "at": at})
            try:
                await self._bus.send(Message.new_method_return(self._open_call, "s", [text]))
            except OSError:
                raise NotAnswering("The session bus was lost. Try again.") from None
            self._open_call = await self._calls.get()
        reply = json.loads(self._open_call.body[0])
        if "error" in reply:
            raise Failed(f"KWin could not do it: {reply['error']}. See touche_windows for what is open now.")
        return reply.get("result")

    async def effects(self) -> list[str]:
        """Those that are drawing now."""
        asked = ("org.kde.kwin.Effects", "activeEffects")
        found = await self._call(
            "org.freedesktop.DBus.Properties.Get", "ss", *asked, peer=KWIN, path="/Effects"
        )
        return list(found.value)

    async def watch_stop_key(self, pressed: Callable[[], None]) -> bool:
        """Every server hears the one shortcut. False if something else has the keys."""
        self._on_stop = pressed
        rule = "type='signal',member='globalShortcutPressed',arg0='daimon'"
        await self._call("org.freedesktop.DBus.AddMatch", "s", rule, **session.DAEMON)
        await self._call("org.kde.KGlobalAccel.doRegister", "as", _STOP_ACTION, **_SHORTCUTS)
        wish = (_STOP_ACTION, [_CONTROL_ALT_SHIFT_S], _PRESENT_AND_AS_GIVEN)
        given = await self._call("org.kde.KGlobalAccel.setShortcut", "asaiu", *wish, **_SHORTCUTS)
        return _CONTROL_ALT_SHIFT_S in given

    async def close(self) -> None:
        self._pulse.cancel()
        try:
            await self._scripting("unloadScript", self._name)
        finally:
            self._bus.disconnect()

    async def _call(self, method: str, signature: str, *body: object, peer: str, path: str) -> Any:
        reply = await session.call(self._bus, method, signature, *body, peer=peer, path=path)
        return next(iter(reply.body), None)

    async def _scripting(self, method: str, *words: str) -> None:
        name = f"org.kde.kwin.Scripting.{method}"
        await self._call(name, "s" * len(words), *words, peer=KWIN, path="/Scripting")

    async def _keep_alive(self) -> None:
        while True:
            await asyncio.sleep(_PULSE_SECONDS)
            with ignoring(Failed):
                await self.ask("pointer")

    def _heard(self, message: Message) -> Message | bool:
        if message.message_type is MessageType.SIGNAL and message.member == "globalShortcutPressed":
            self._on_stop()
        if message.message_type is not MessageType.METHOD_CALL or message.sender != self._owner:
            return False
        if message.member == "Scene":
            self._on_scene(message.body[0])
            return Message.new_method_return(message)
        self._calls.put_nowait(message)
        return True
