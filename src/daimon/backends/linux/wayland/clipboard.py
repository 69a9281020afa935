"""The clipboard, over whichever selection the compositor offers."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from daimon.model.errors import Unsupported
from daimon.model.system import ClipboardOrigin

TEXT_TYPES = ("text/plain;charset=utf-8", "UTF8_STRING", "text/plain")
MAX_BYTES = 32 << 20
_PASSWORD_HINT = "x-kde-passwordManagerHint"


@dataclass(frozen=True, slots=True)
class Offer:
    types: tuple[str, ...] = ()
    ours: bool = False
    names: tuple[str, ...] = ()
    """Wayland doesn't name the owner, but only the application with the keyboard can copy."""


class Selection(Protocol):
    def offer(self) -> Offer: ...

    def receive(self, kind: str) -> bytes: ...

    def write(self, contents: Mapping[str, bytes]) -> None:
        """By type. Empty clears the clipboard."""

    def lend(self, contents: Mapping[str, bytes]) -> Callable[[], None]:
        """Writes, and returns what puts the earlier contents back, with their origin."""


class WaylandClipboard:
    def __init__(self, selection: Callable[[], Selection]) -> None:
        self._selection = selection

    def origin(self) -> ClipboardOrigin:
        offer = self._selection().offer()
        return ClipboardOrigin(offer.ours, _PASSWORD_HINT in offer.types, offer.names)

    def read(self) -> str:
        selection = self._selection()
        types = selection.offer().types
        kind = next((kind for kind in TEXT_TYPES if kind in types), None)
        return selection.receive(kind).decode(errors="replace") if kind else ""

    def write(self, text: str) -> None:
        self._selection().write(_contents(text))

    @contextmanager
    def borrowed(self, text: str) -> Iterator[None]:
        selection = self._selection()
        if _PASSWORD_HINT in selection.offer().types:
            raise Unsupported("The clipboard holds a password, which its manager must stay able to clear.")
        put_back = selection.lend(_contents(text))
        try:
            yield
        finally:
            # What the person copied meanwhile is newer.
            if selection.offer().ours:
                put_back()


def _contents(text: str) -> dict[str, bytes]:
    return dict.fromkeys(TEXT_TYPES, text.encode())
