"""The selection through data-control, which needs no focus. KDE offers it too."""

import os
import select
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import replace

from daimon.backends.linux.wayland.channel import SECONDS
from daimon.backends.linux.wayland.clipboard import MAX_BYTES, Offer
from daimon.backends.linux.wayland.wire import Proxy, Wire
from daimon.model.diagnostics import ignoring
from daimon.model.errors import Failed, NotAnswering

MANAGERS = ("ext_data_control_manager_v1", "zwlr_data_control_manager_v1")


class DataControl:
    def __init__(self, wire: Wire, focused: Callable[[], tuple[str, ...]]) -> None:
        self._wire = wire
        self._focused = focused
        self._types: dict[int, list[str]] = {}
        self._current: Proxy | None = None
        # The first offer is of an earlier copy, by who knows whom.
        self._names: tuple[str, ...] | None = None
        self._source: tuple[Proxy, Offer] | None = None
        self._manager = wire.bind(next(filter(wire.offers, MANAGERS)), like=MANAGERS[1])
        self._device = self._manager.create(
            "get_data_device",
            "zwlr_data_control_device_v1",
            wire.bind("wl_seat"),
            data_offer=self._introduced,
            selection=self._selected,
        )
        wire.flush()

    def offer(self) -> Offer:
        with self._wire.lock:
            self._wire.sync()
            types = tuple(self._types[self._current.number]) if self._current else ()
            return (
                replace(self._source[1], types=types)
                if self._source
                else Offer(types, False, self._names or ())
            )

    def receive(self, kind: str) -> bytes:
        source, sink = os.pipe()
        with open(source, "rb", buffering=0) as pipe:
            with open(sink, "wb"), self._wire.lock:
                if self._current:
                    self._current.send("receive", kind, sink)
            data = bytearray()
            deadline = time.monotonic() + SECONDS
            while select.select([pipe], [], [], max(0, deadline - time.monotonic()))[0]:
                if not (part := pipe.read(1 << 16)):
                    return bytes(data)
                data += part
                if len(data) > MAX_BYTES:
                    raise Failed("The clipboard holds too much to read. Copy a smaller part.")
        raise NotAnswering("The application that filled the clipboard doesn't answer. Copy it again.")

    def write(self, contents: Mapping[str, bytes]) -> None:
        self._serve(contents, Offer(ours=True))

    def lend(self, contents: Mapping[str, bytes]) -> Callable[[], None]:
        earlier = self.offer()
        kept = {kind: self.receive(kind) for kind in earlier.types if "/" in kind or kind.endswith("STRING")}
        self.write(contents)
        return lambda: self._serve(kept, earlier)

    def _serve(self, contents: Mapping[str, bytes], origin: Offer) -> None:
        def send(kind: str, fd: int) -> None:
            arguments = (os.dup(fd), contents.get(kind, b""))
            threading.Thread(target=_pour, args=arguments, daemon=True).start()

        def cancelled() -> None:
            assert source
            del source.handlers["cancelled"]  # KWin may tell twice
            source.send("destroy")
            if self._source and self._source[0] is source:
                self._source = None

        source = None
        with self._wire.lock:
            if contents:
                interface = "zwlr_data_control_source_v1"
                source = self._manager.create("create_data_source", interface, send=send, cancelled=cancelled)
                self._source = source, origin
                for kind in contents:
                    source.send("offer", kind)
            self._device.send("set_selection", source)
            self._wire.sync()

    def _introduced(self, number: int) -> None:
        types = self._types[number] = []
        self._wire.adopt("zwlr_data_control_offer_v1", number, offer=types.append)

    def _selected(self, number: int) -> None:
        if self._current:
            self._current.send("destroy")
        self._current = self._wire.objects.get(number)
        self._names = () if self._names is None else self._focused()


def _pour(fd: int, data: bytes) -> None:
    os.set_blocking(fd, True)
    with ignoring(OSError), open(fd, "wb") as pipe:
        pipe.write(data)
