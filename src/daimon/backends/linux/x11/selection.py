"""Both sides of the selection protocol."""

from __future__ import annotations

import io
import struct
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from xcffib.xproto import EventMask, Property, PropMode

from daimon.backends.linux.x11.connection import SENT, BytesCookie, Connection, answer, event_request, text_in
from daimon.model.diagnostics import ignoring
from daimon.model.errors import Failed, NotAnswering

_DESTROY, _PROPERTY, _CLEAR, _REQUEST, _NOTIFY = 17, 28, 29, 30, 31
_CHUNK = 200_000
"""Under the size of a plain request, and a multiple of every format's unit."""
_MOST_BYTES = 64 * 2**20
_ANSWER_SECONDS = 1.5
_NAMES = "_DAIMON_COPIED_FROM"


class Offer(NamedTuple):
    type: str
    format: int
    data: bytes


Contents = dict[str, Offer]
"""By target."""


def text_contents(text: str) -> Contents:
    data = text.encode(errors="replace")
    contents = {target: Offer(target, 8, data) for target in ("UTF8_STRING", "text/plain;charset=utf-8")}
    contents["TEXT"] = contents["UTF8_STRING"]
    with ignoring(UnicodeEncodeError):
        contents["STRING"] = Offer("STRING", 8, text.encode("latin-1"))
    return contents


class Selection:
    def __init__(self, link: Connection) -> None:
        self.link = link
        self.window = link.hidden_window(EventMask.PropertyChange)
        self.contents: Contents = {}
        self._clipboard = link.atoms["CLIPBOARD"]
        self._since = 0
        self._transfers: dict[tuple[int, int], tuple[Offer, int]] = {}
        self._requests = 0

    def owner(self) -> int:
        owner: int = self.link.core.GetSelectionOwner(self._clipboard).reply().owner
        self.serve()
        return owner

    def inherited_names(self, owner: int) -> list[str]:
        """Whose copy it was, if the owner is a Daimon that borrowed the clipboard and put it back."""
        return text_in(answer(self.link.get(owner, _NAMES))).split("\0")[:-1]

    def hold(self, contents: Contents, names: Sequence[str]) -> None:
        self._put(
            self.window, self.link.atoms[_NAMES], Offer("UTF8_STRING", 8, "\0".join([*names, ""]).encode())
        )
        # Taking a selection needs the server's time, which only an event tells.
        self._since = struct.unpack_from("=I", self._await_property(self.link.atoms[_NAMES]), 12)[0]
        owner = self.window if contents else 0
        self.link.core.SetSelectionOwner(owner, self._clipboard, self._since)
        self.contents = contents
        if contents and self.owner() != owner:
            raise Failed("Another application took the clipboard at the same moment. Try again.")
        self.link.sync()

    def targets(self) -> list[str]:
        offer = self.fetch("TARGETS") if self.owner() else None
        atoms = memoryview(offer.data).cast("I") if offer and offer.format == 32 else ()
        replies = [answer(cookie) for cookie in [self.link.core.GetAtomName(atom) for atom in atoms]]
        return [reply.name.to_string() for reply in replies if reply]

    def fetch(self, target: str) -> Offer | None:
        link = self.link
        # In turn, so that a late answer to an earlier request isn't taken for this one.
        self._requests += 1
        place, wanted = link.atoms[f"_DAIMON_TRANSFER_{self._requests % 8}"], link.atoms[target]
        link.core.ConvertSelection(self.window, self._clipboard, wanted, place, 0)
        endings = (struct.pack("=II", wanted, place), struct.pack("=II", wanted, 0))
        if (
            self._await(lambda event: event[0] & ~SENT == _NOTIFY and event[16:24] in endings)[16:24]
            != endings[0]
        ):
            return None
        offer = self._take(place)
        if offer is None or offer.type != "INCR":
            return offer
        data = bytearray()
        while len(data) <= _MOST_BYTES:
            self._await_property(place)
            if piece := self._take(place):
                if not piece.data:
                    return piece._replace(data=bytes(data))
                data += piece.data
        raise Failed("The clipboard holds more than 64 MB. Copy something smaller.")

    def serve(self) -> None:
        for event in self.link.events():
            self._handle(event)

    def _await_property(self, name: int) -> bytes:
        place = struct.pack("=II", self.window, name)
        return self._await(
            lambda event: (event[0], event[4:12], event[16]) == (_PROPERTY, place, Property.NewValue)
        )

    def _await(self, wanted: Callable[[bytes], bool]) -> bytes:
        deadline = time.monotonic() + _ANSWER_SECONDS
        while (left := deadline - time.monotonic()) > 0:
            self.link.x.flush()
            for event in self.link.events():
                self._handle(event)
                if wanted(event):
                    return event
            self.link.wait(left)
        raise NotAnswering(
            "The application that holds the clipboard doesn't answer. Copy again, or wait for it."
        )

    def _take(self, place: int) -> Offer | None:
        request = io.BytesIO(struct.pack("=xB2x5I", True, self.window, place, 0, 0, _MOST_BYTES // 4))
        reply = self.link.core.send_request(20, request, BytesCookie, is_checked=True).reply()
        bits, kind, _, count = struct.unpack_from("=xB6x3I", reply)
        if not kind:
            return None
        name = self.link.core.GetAtomName(kind).reply().name.to_string()
        return Offer(name, bits, reply[32 : 32 + count * bits // 8])

    def _put(self, window: int, place: int, offer: Offer) -> None:
        data, kind = offer.data + bytes(-len(offer.data) % 4), self.link.atoms[offer.type]
        fields = (window, place, kind, offer.format, len(offer.data) * 8 // offer.format)
        self.link.send([struct.pack("=BBH3IB3xI", 18, PropMode.Replace, 6 + len(data) // 4, *fields) + data])

    def _handle(self, event: bytes) -> None:
        kind = event[0] & ~SENT
        first, second = struct.unpack_from("=II", event, 4)
        if kind == _REQUEST:
            self._answer(event)
        elif (
            kind == _CLEAR and self.link.core.GetSelectionOwner(self._clipboard).reply().owner != self.window
        ):
            self.contents = {}
        elif kind == _DESTROY:
            self._transfers = {key: rest for key, rest in self._transfers.items() if key[0] != second}
        elif kind == _PROPERTY and event[16] == Property.Delete and (first, second) in self._transfers:
            offer, start = self._transfers.pop((first, second))
            self._put(first, second, offer._replace(data=offer.data[start : start + _CHUNK]))
            if start < len(offer.data):
                self._transfers[first, second] = offer, start + _CHUNK

    def _answer(self, request: bytes) -> None:
        link = self.link
        when, _, requestor, selection, target, place = struct.unpack_from("=6I", request, 4)
        place = place or target
        offers = {link.atoms[name]: offer for name, offer in self.contents.items()}
        offers[link.atoms["TIMESTAMP"]] = Offer("INTEGER", 32, struct.pack("=I", self._since))
        listed = (link.atoms["TARGETS"], *offers)
        offers[listed[0]] = Offer("ATOM", 32, struct.pack(f"={len(listed)}I", *listed))
        offer = offers.get(target)
        if offer and len(offer.data) > _CHUNK:
            link.listen(requestor, EventMask.PropertyChange | EventMask.StructureNotify)
            self._transfers[requestor, place] = offer, 0
            offer = Offer("INCR", 32, struct.pack("=I", len(offer.data)))
        if offer:
            self._put(requestor, place, offer)
        notice = struct.pack("=B3x5I", _NOTIFY, when, requestor, selection, target, place if offer else 0)
        link.send([event_request(requestor, 0, notice)])
