"""Asks mako or dunst what it shows, and listens to what any other daemon is sent.

Neither they nor sway tell where, so a notification may be anywhere.
"""

from typing import Any

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from daimon.backends.linux.loop import Loop
from daimon.backends.linux.wayland.portal import bus
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import Failed, NotAnswering
from daimon.model.geometry import Rect
from daimon.model.windows import Window, WindowKind

_NAME = "org.freedesktop.Notifications"
_SECONDS = 0.1
_FIRST_ID = 1 << 33

_Facts = dict[str, Any]
_UNKNOWN: _Facts = {}


class Notifications:
    def __init__(self) -> None:
        self._loop = Loop("The notification daemon is not answering.")
        self._bus: MessageBus | None = None
        self._overheard = _Overheard()

    def showing(self, screen: Rect) -> list[Window]:
        try:
            found = self._loop.run(self._ask(), _SECONDS)
        except NotAnswering:
            swallowed()
            found = [_UNKNOWN]
        return [_window(facts, screen) for facts in found]

    def close(self) -> None:
        self._loop.close(self._disconnect)

    async def _ask(self) -> list[_Facts]:
        try:
            if not (self._bus and self._bus.connected):
                await self._overheard.listen()
                self._bus = await bus.connect()
            # By its owner, as a call to the name itself would start a daemon.
            owner = await bus.call(self._bus, "org.freedesktop.DBus.GetNameOwner", "s", _NAME, **bus.DAEMON)
        except Failed:
            swallowed()
            return []
        mako = {"peer": owner.body[0], "path": "/fr/emersion/Mako"}
        with ignoring(bus.Rejected):
            listed = await bus.call(self._bus, "fr.emersion.Mako.ListNotifications", **mako)
            return [{key: value.value for key, value in each.items()} for each in listed.body[0]]
        dunst = {"peer": owner.body[0], "path": "/org/freedesktop/Notifications"}
        with ignoring(bus.Rejected):
            count = ("ss", "org.dunstproject.cmd0", "displayedLength")
            shown = await bus.call(self._bus, "org.freedesktop.DBus.Properties.Get", *count, **dunst)
            return [_UNKNOWN] if shown.body[0].value else []
        return self._overheard.shown_by(owner.body[0])

    def _disconnect(self) -> None:
        for connection in filter(None, (self._bus, self._overheard.connection)):
            connection.disconnect()


class _Overheard:
    """The notifications that were sent since it began to listen, and have not been closed."""

    def __init__(self) -> None:
        self.connection: MessageBus | None = None
        self._sent: dict[tuple[str | None, int], _Facts] = {}
        self._open: dict[tuple[str, int], _Facts] = {}
        """By daemon and id."""

    async def listen(self) -> None:
        if self.connection:
            self.connection.disconnect()
        self.connection = await bus.connect()
        with ignoring(bus.Rejected):
            rules = [f"interface={_NAME}", f"type=method_return,sender={_NAME}"]
            monitor = "org.freedesktop.DBus.Monitoring.BecomeMonitor"
            self.connection.add_message_handler(self._hear)
            await bus.call(self.connection, monitor, "asu", rules, 0, **bus.DAEMON)

    def shown_by(self, daemon: str) -> list[_Facts]:
        self._open = {key: facts for key, facts in self._open.items() if key[0] == daemon}
        return list(self._open.values())

    def _hear(self, message: Message) -> bool:
        """True keeps the library from answering, which would cost a monitor its connection."""
        if message.member == "Notify" and message.signature == "susssasa{sv}i":
            name, _, icon, summary, body, _, hints, _ = message.body
            entry = str(hints["desktop-entry"].value) if "desktop-entry" in hints else ""
            facts = {"app-name": name, "desktop-entry": entry, "app-icon": icon, "summary": summary}
            self._sent[message.sender, message.serial] = facts | {"id": 0, "body": body}
        elif message.member == "NotificationClosed" and message.body:
            self._open.pop((message.sender, message.body[0]), None)
        elif (sent := self._sent.pop((message.destination, message.reply_serial), None)) and message.body:
            self._open[message.sender, message.body[0]] = sent | {"id": message.body[0]}
        return message.message_type is MessageType.METHOD_CALL


def _window(facts: _Facts, screen: Rect) -> Window:
    if facts is _UNKNOWN:
        return Window(_FIRST_ID, "", "", 0, screen, screen, kind=WindowKind.NOTIFICATION)
    names = tuple(name for key in ("app-name", "desktop-entry", "app-icon") if (name := facts.get(key)))
    text = f"{facts.get('summary', '')} {facts.get('body', '')}"
    # With its sender and words known, it is judged like a window of that sender's.
    return Window(_FIRST_ID + facts["id"], text, "", 0, screen, screen, names, WindowKind.SPLASH)
