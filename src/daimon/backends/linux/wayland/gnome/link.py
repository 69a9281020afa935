"""The connection to the extension: a JSON object on each line."""

import itertools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from daimon.backends.linux.wayland.channel import Channel
from daimon.model.errors import Failed

PROTOCOL = 4
"""As in service.js."""


class ExtensionChannel(Channel):
    def __init__(self, path: Path, on_news: Callable[[dict[str, Any]], None]) -> None:
        self._on_news = on_news
        self._numbers = itertools.count()
        self._replies: dict[int, dict[str, Any] | None] = {}
        self._searched = 0
        super().__init__("GNOME Shell", path)

    def ask(self, request: str, **arguments: object) -> Any:
        number = next(self._numbers)
        self._replies[number] = None
        try:
            self._write(json.dumps({"id": number, "do": request, **arguments}).encode() + b"\n")
            self.wait(lambda: self._replies[number])
        finally:
            with self.lock:
                reply = self._replies.pop(number)
        assert reply
        if "error" in reply:
            raise Failed(f"GNOME Shell could not do it: {reply['error']}")
        return reply["result"]

    def _consume(self) -> None:
        while (end := self._inbox.find(b"\n", self._searched)) >= 0:
            message = json.loads(self._inbox[:end])
            del self._inbox[: end + 1]
            self._searched = 0
            if "id" not in message:
                self._on_news(message)
            elif message["id"] in self._replies:
                self._replies[message["id"]] = message
        self._searched = len(self._inbox)
