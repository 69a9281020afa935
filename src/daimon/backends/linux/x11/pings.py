"""_NET_WM_PING. An application answers one once it has handled every event that came before it."""

import contextlib
import itertools
import secrets
import struct
import threading
from collections.abc import Iterator

from daimon.backends.linux.x11.connection import Connection, client_message, event_request


def ping_request(link: Connection, window: int, token: int) -> bytes:
    message = client_message(window, link.atoms["WM_PROTOCOLS"], link.atoms["_NET_WM_PING"], token, window)
    return event_request(window, 0, message)


def token_in(link: Connection, message: bytes) -> int | None:
    kind, protocol, token = struct.unpack_from("=3I", message, 8)
    return token if (kind, protocol) == (link.atoms["WM_PROTOCOLS"], link.atoms["_NET_WM_PING"]) else None


class Pongs:
    """Hands answers from the thread that reads events to those that wait for them."""

    def __init__(self) -> None:
        # Every server on the desktop hears every answer.
        self._tokens = itertools.count(secrets.randbelow(2**31) + 1)
        self._awaited: dict[int, threading.Event] = {}

    def token(self) -> int:
        return next(self._tokens) % 2**32

    @contextlib.contextmanager
    def awaited(self, count: int) -> Iterator[dict[int, threading.Event]]:
        answers = {self.token(): threading.Event() for _ in range(count)}
        self._awaited.update(answers)
        try:
            yield answers
        finally:
            for token in answers:
                del self._awaited[token]

    def heard(self, token: int) -> None:
        if answered := self._awaited.get(token):
            answered.set()
