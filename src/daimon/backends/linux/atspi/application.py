"""One application on the accessibility bus, and its nodes."""

from __future__ import annotations

import asyncio
import time
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from dbus_fast import Message

from daimon.backends.linux.atspi.connection import Connection
from daimon.backends.linux.atspi.page_events import RecentEvents
from daimon.backends.linux.atspi.protocol import (
    DAEMON,
    DAEMON_PATH,
    INTERFACES,
    NAME,
    NULL_PATH,
    PREFIX,
    REGISTRY,
    ROLE,
    ROOT_PATH,
    Call,
    common,
    get,
)
from daimon.backends.linux.atspi.toolkits.default import DEFAULT, Toolkit
from daimon.model.diagnostics import swallowed

_STALLED_SECONDS = 0.1
_NUDGE_SECONDS = 1
_MEMORY_ENTRIES = 256


class Application:
    def __init__(
        self,
        bus: Connection,
        name: str,
        lookup: Callable[[str], Application],
        identify: Callable[[str | None, str | None], Toolkit],
    ) -> None:
        self.name = name
        self.pid = 0
        self.sandboxed = False
        self.root = Node(self, ROOT_PATH)
        self.toolkit = DEFAULT
        self.gone = False
        self.layout = 0
        """Goes up when an event tells of a node that appears or goes."""
        self.shown: deque[Node] = deque(maxlen=32)
        """What appeared last."""
        self.active_descendant: Node | None = None
        self.last_focused: Node | None = None
        self.recent = RecentEvents()
        self.watched: set[str] = set()
        """Paths that are taken out when their node changes."""
        self.fillers: set[str] = set()
        """Paths of nodes with the toolkit's `unplaced_role`, which never changes."""
        self._memory: dict[Hashable, Any] = {}
        self._lookup = lookup
        self._identify = identify
        self._bus = self._connection = bus
        self._address = ""
        self._action_connections: list[Connection] = []
        self._rules: list[str] = []
        self._introduction: asyncio.Task[None] | None = None
        self._unanswered: set[object] = set()
        self._spoke = asyncio.Event()
        self._heard = self._nudged = 0.0

    @property
    def silence(self) -> float:
        """For how long it has owed an answer."""
        return time.monotonic() - self._heard if self._unanswered else 0.0

    async def ready(self) -> None:
        """Waits for what it already owes, so that requests don't pile up in a frozen application."""
        if self._introduction is None:
            self._introduction = asyncio.create_task(self._introduce())
        if not self._introduction.done():
            await asyncio.shield(self._introduction)
        while self.silence > _STALLED_SECONDS:
            self.nudge()
            self._spoke.clear()
            await self._spoke.wait()

    def nudge(self) -> None:
        """Answers come in order, so once this one has come, nothing older is still to be waited for."""
        if time.monotonic() < self._nudged + _NUDGE_SECONDS:
            return
        self._nudged, owed = time.monotonic(), set(self._unanswered)

        def answered() -> None:
            self._unanswered -= owed
            self._answered(None)

        (self._connection if self._connection.open else self._bus).send(
            self.name, [(ROOT_PATH, ROLE)], answered
        )

    def ask(
        self, requests: Sequence[tuple[str, Call]], connection: Connection | None = None
    ) -> asyncio.Future[list[Any]]:
        if not self._unanswered:
            self._heard = time.monotonic()
        self._unanswered.add(debt := object())
        connection = connection or (self._connection if self._connection.open else self._bus)
        return connection.send(self.name, requests, lambda: self._answered(debt))

    def send(self, path: str, call: Call) -> asyncio.Future[list[Any]]:
        """For an action, whose answer may wait for a dialog although the application is well."""
        return self._bus.send(self.name, [(path, call)])

    async def catch_up(self) -> None:
        """Returns once every event that it sent before now has arrived."""
        await self.ask([(ROOT_PATH, ROLE)], self._bus)

    async def await_registry(self) -> None:
        """Returns once the registry has answered all that the application has asked it."""
        await self.catch_up()
        await self._bus.send(REGISTRY, [(ROOT_PATH, ROLE)])

    async def action_connection(self) -> Connection | None:
        """A direct connection that is free for an action, where the application offers them."""
        self._action_connections = [connection for connection in self._action_connections if connection.open]
        for connection in self._action_connections:
            if connection.idle:
                return connection
        if not self._address:
            return None
        try:
            connection = await Connection.to(self._address, direct=True)
        except OSError:
            swallowed()
            return None
        self._action_connections.append(connection)
        # Descriptors that arrive along with the end of the handshake are lost.
        await self.ask([(ROOT_PATH, ROLE)], connection)
        return await self.action_connection() if connection.open else None

    def node(self, reference: Sequence[str] | None) -> Node | None:
        """An embedded page or plug-in may live in another process."""
        if not reference or reference[1] == NULL_PATH:
            return None
        name, path = reference
        return Node(self if name == self.name or not name else self._lookup(name), path)

    def nodes(self, references: Sequence[Sequence[str] | None] | None) -> list[Node]:
        return [node for reference in references or () if (node := self.node(reference))]

    def recall(self, key: Hashable) -> Any:
        return self._memory.get(key)

    def remember(self, key: Hashable, value: Any) -> None:
        """Only for hints, which may be forgotten at any time."""
        self._memory.pop(key, None)
        self._memory[key] = value
        if len(self._memory) > _MEMORY_ENTRIES:
            del self._memory[next(iter(self._memory))]

    def hear(self, event: Message) -> None:
        path, body = event.path or "", event.body
        if self.toolkit.shows_pages:
            self.recent.hear(Node(self, path), event)
        if event.member == "ActiveDescendantChanged":
            self.active_descendant = self.node(body[3].value) if body[3].signature == "(so)" else None
        elif body[0] == "focused":
            self.last_focused = Node(self, path) if body[1] else self.last_focused
        elif event.member == "ChildrenChanged" or body[0] in ("showing", "visible"):
            self.layout += 1
            if body[0] == "showing" and body[1]:
                self.shown.append(Node(self, path))
        else:
            self.watched.discard(path)

    def close(self) -> None:
        self.gone = True
        self._memory.clear()
        self.watched.clear()
        self.fillers.clear()
        for connection in {self._connection, *self._action_connections} - {self._bus}:
            connection.close()
        self._tell_daemon("RemoveMatch")

    def _answered(self, debt: object) -> None:
        self._unanswered.discard(debt)
        self._heard = time.monotonic()
        self._spoke.set()

    async def _introduce(self) -> None:
        toolkit, name = await self.root.ask(get("Application.ToolkitName"), NAME)
        self.toolkit = self._identify(toolkit, name)
        self._rules = [
            f"type='signal',sender='{self.name}',interface='org.a11y.atspi.Event.Object',{event}"
            for event in self.toolkit.events
        ]
        self._tell_daemon("AddMatch")
        await self.toolkit.wake(self.root)
        if not self.toolkit.direct_connection:
            return
        if address := await self.root.get(common("Application.GetApplicationBusAddress")):
            try:
                self._connection, self._address = await Connection.to(address, direct=True), address
            except OSError:
                swallowed()
                # A sandbox keeps its socket to itself.
                return
            if self.gone:
                self._connection.close()

    def _tell_daemon(self, member: str) -> None:
        self._bus.send(DAEMON, [(DAEMON_PATH, Call(DAEMON, member, "s", (rule,))) for rule in self._rules])


class Node(NamedTuple):
    app: Application
    path: str

    def ask(self, *calls: Call) -> asyncio.Future[list[Any]]:
        path = self.path
        return self.app.ask([(path, call) for call in calls])

    async def get(self, call: Call) -> Any:
        return (await self.app.ask([(self.path, call)]))[0]

    async def offers(self, interface: str) -> bool:
        return PREFIX + interface in (await self.get(INTERFACES) or ())

    async def follow(self, call: Call) -> Node | None:
        return self.app.node(await self.get(call))

    async def follow_all(self, call: Call) -> list[Node]:
        return self.app.nodes(await self.get(call))


async def ask_each(nodes: Sequence[Node], *calls: Call) -> list[list[Any]]:
    """The answers of each node to the same calls, in one exchange."""
    if not nodes:
        return []
    app, size = nodes[0].app, len(calls)
    if any(node.app is not app for node in nodes):
        return list(await asyncio.gather(*(node.ask(*calls) for node in nodes)))
    answers = await app.ask([(node.path, call) for node in nodes for call in calls])
    return [answers[start : start + size] for start in range(0, len(answers), size)]
