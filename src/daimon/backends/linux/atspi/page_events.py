"""What an application's events have lately said of its content."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from dbus_fast import Message

if TYPE_CHECKING:
    from daimon.backends.linux.atspi.application import Node

_REMEMBERED = 64
_INCIDENTAL = frozenset({"visited", "busy", "active", "focusable", "accessible-parent"})
"""These follow a click or a query, whatever the page makes of it."""


class RecentEvents:
    def __init__(self) -> None:
        self.changed: dict[Node, float] = {}
        """When each did, the latest last."""
        self.focused: tuple[Node, float] | None = None

    def hear(self, source: Node, event: Message) -> None:
        detail, number, _, data, *_ = event.body
        now = time.monotonic()
        if detail == "focused":
            self.focused = (source, now) if number else self.focused
        elif detail not in _INCIDENTAL:
            added = detail.startswith("add") and data.signature == "(so)"
            for node in filter(None, (source, source.app.node(data.value) if added else None)):
                self.changed.pop(node, None)
                self.changed[node] = now
            while len(self.changed) > _REMEMBERED:
                del self.changed[next(iter(self.changed))]
