"""Asks mako or dunst what it shows. Neither they nor sway tell where, so a notification may be anywhere."""

from typing import Any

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
        return []

    def _disconnect(self) -> None:
        if self._bus:
            self._bus.disconnect()


def _window(facts: _Facts, screen: Rect) -> Window:
    if facts is _UNKNOWN:
        return Window(_FIRST_ID, "", "", 0, screen, screen, kind=WindowKind.NOTIFICATION)
    names = tuple(name for key in ("app-name", "desktop-entry", "app-icon") if (name := facts.get(key)))
    text = f"{facts.get('summary', '')} {facts.get('body', '')}"
    # With its sender and words known, it is judged like a window of that sender's.
    return Window(_FIRST_ID + facts["id"], text, "", 0, screen, screen, names, WindowKind.SPLASH)
