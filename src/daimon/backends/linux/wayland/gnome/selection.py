"""The selection through the extension: GNOME shows it to no client without the focus."""

import base64
import secrets
from collections.abc import Callable, Mapping

from daimon.backends.linux.processes import names_of
from daimon.backends.linux.wayland.clipboard import MAX_BYTES, TEXT_TYPES, Offer
from daimon.backends.linux.wayland.gnome.shell import Shell
from daimon.model.errors import Failed, Unsupported


class ShellSelection:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._origin = {"names": [], "pid": 0, "types": [], "writer": secrets.token_hex(8)}

    def offer(self) -> Offer:
        found = self._shell.ask("offer")
        origin = found["origin"]
        # A mark of a password is among the types that it was copied with.
        marks = [kind for kind in origin["types"] if "/" not in kind and kind not in TEXT_TYPES]
        names = (*origin["names"], *names_of(origin["pid"]))
        return Offer((*found["types"], *marks), origin.get("writer") == self._origin["writer"], names)

    def receive(self, kind: str) -> bytes:
        data = base64.b64decode(self._shell.ask("receive", type=kind, limit=MAX_BYTES + 1))
        if len(data) > MAX_BYTES:
            raise Failed("The clipboard holds too much to read. Copy a smaller part.")
        return data

    def write(self, contents: Mapping[str, bytes]) -> None:
        self._write(contents[TEXT_TYPES[0]], self._origin)

    def lend(self, contents: Mapping[str, bytes]) -> Callable[[], None]:
        found = self._shell.ask("offer")
        if any("/" in kind and not kind.startswith("text/plain") for kind in found["types"]):
            raise Unsupported("The clipboard holds more than plain text, which could not be put back.")
        kept = next((self.receive(kind) for kind in TEXT_TYPES if kind in found["types"]), b"")
        self.write(contents)
        return lambda: self._write(kept, found["origin"])

    def _write(self, text: bytes, origin: object) -> None:
        self._shell.ask("write", type=TEXT_TYPES[0], data=base64.b64encode(text).decode(), origin=origin)
