"""The accessibility bus, and who is on it."""

from __future__ import annotations

import os
import time
from pathlib import Path

from dbus_fast import Message, Variant

from daimon.backends.linux.atspi.application import Application
from daimon.backends.linux.atspi.connection import Connection
from daimon.backends.linux.atspi.protocol import (
    CHILDREN,
    DAEMON,
    DAEMON_PATH,
    PROPERTIES,
    REGISTRY,
    ROOT_PATH,
    Call,
    method,
)
from daimon.backends.linux.atspi.toolkits.registry import toolkit_for
from daimon.backends.linux.sockets import session_bus
from daimon.model.changes import Changes
from daimon.model.diagnostics import swallowed
from daimon.model.errors import NoAccessibility

BUS_REMEDY = (
    "Install at-spi2-core, and pass the login's DBUS_SESSION_BUS_ADDRESS and XDG_RUNTIME_DIR to the server."
)
_LAUNCHER, _LAUNCHER_PATH = "org.a11y.Bus", "/org/a11y/bus"
_EVENTS = (
    "object:children-changed",
    "object:state-changed:showing",
    "object:state-changed:focused",
    "object:text-changed",
    "object:active-descendant-changed",
)


class Bus:
    def __init__(self, connection: Connection, changes: Changes) -> None:
        self._changes = changes
        self.connection = connection
        self.listening_since = 0.0
        self._applications: dict[str, Application] = {}
        connection.on_signal = self._hear
        rule = f"type='signal',sender='{DAEMON}',member='NameOwnerChanged'"
        connection.send(DAEMON, [(DAEMON_PATH, Call(DAEMON, "AddMatch", "s", (rule,)))])
        self._listen()

    @classmethod
    async def connect(cls, changes: Changes) -> Bus:
        try:
            return cls(await Connection.to(os.environ.get("AT_SPI_BUS_ADDRESS") or await _address()), changes)
        except OSError:
            why = f"There is no accessibility bus. {BUS_REMEDY} Meanwhile, use vue_read."
            raise NoAccessibility(why) from None

    async def applications(self) -> list[Application]:
        """Asks no application anything, so a frozen one costs nothing."""
        listed = await self.connection.ask(REGISTRY, ROOT_PATH, CHILDREN) or ()
        applications = [self._named(name) for name, _ in listed]
        unknown = [app for app in applications if not app.pid]
        calls = [Call(DAEMON, "GetConnectionUnixProcessID", "s", (app.name,)) for app in unknown]
        pids = await self.connection.send(DAEMON, [(DAEMON_PATH, call) for call in calls])
        for app, pid in zip(unknown, pids, strict=True):
            if pid is None:
                self._forget(app.name)
            else:
                app.pid, app.sandboxed = pid, _is_sandboxed(pid)
        return [app for app in applications if not app.gone]

    def known(self, pid: int) -> list[Application]:
        return [app for app in self._applications.values() if pid and app.pid == pid]

    def pids(self) -> set[int]:
        return {app.pid for app in self._applications.values() if app.pid}

    def close(self) -> None:
        for name in list(self._applications):
            self._forget(name)
        self.connection.close()

    def _named(self, name: str) -> Application:
        if name not in self._applications:
            self._applications[name] = Application(self.connection, name, self._named, toolkit_for)
        return self._applications[name]

    def _forget(self, name: str) -> None:
        if app := self._applications.pop(name, None):
            app.close()

    def _listen(self) -> None:
        """Qt sends no event until somebody registers for it."""
        calls = [method("Registry.RegisterEvent", "s", event) for event in _EVENTS]
        self.connection.send(REGISTRY, [("/org/a11y/atspi/registry", call) for call in calls])
        self.listening_since = time.monotonic()

    def _hear(self, signal: Message) -> None:
        if signal.sender == DAEMON and signal.member == "NameOwnerChanged":
            name, _, owner = signal.body
            if not owner:
                self._forget(name)
            elif name == REGISTRY:
                self._listen()
        elif signal.signature.startswith("siiv") and (app := self._applications.get(signal.sender or "")):
            app.hear(signal)
            focused = app.last_focused and app.last_focused.path
            is_typing = signal.member == "TextChanged" and signal.path == focused
            self._changes.announce(reshapes=not is_typing and signal.body[0] != "focused")


async def _address() -> str:
    session = await Connection.to(session_bus())
    try:
        switch = ("org.a11y.Status", "IsEnabled")
        calls = (Call(_LAUNCHER, "GetAddress"), Call(PROPERTIES, "Get", "ss", switch))
        address, enabled = await session.send(_LAUNCHER, [(_LAUNCHER_PATH, call) for call in calls])
        if enabled is False:
            # Qt and Firefox wait for this. Its neighbour, ScreenReaderEnabled, would make GNOME speak.
            switch_on = Call(PROPERTIES, "Set", "ssv", (*switch, Variant("b", True)))
            await session.ask(_LAUNCHER, _LAUNCHER_PATH, switch_on)
        return address or ""
    finally:
        session.close()


def _is_sandboxed(pid: int) -> bool:
    """Whether its windows may bear another pid: it speaks through a proxy, or has pids of its own."""
    try:
        lines = Path(f"/proc/{pid}/status").read_bytes().splitlines()
    except OSError:
        swallowed()
        return True
    return lines[0].endswith(b"xdg-dbus-proxy") or any(
        line.startswith(b"NSpid:") and len(line.split()) > 2 for line in lines
    )
