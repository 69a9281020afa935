"""Frames from the portal's streams, which stay open."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from daimon.backends.linux.wayland.outputs import Output, Outputs
from daimon.backends.linux.wayland.parts import Manager
from daimon.backends.linux.wayland.portal import bus
from daimon.backends.linux.wayland.portal.pipewire import Remote, Stream
from daimon.backends.linux.wayland.portal.session import Consent, Session, Source
from daimon.model.errors import CaptureFailed
from daimon.model.geometry import Rect

_FIRST_FRAME_SECONDS = 5.0
_TRIES, _TRY_SECONDS = 4, 0.45


def source_of(consent: Consent, outputs: Outputs, output: Output) -> Source:
    if source := stream_for(output, consent.session().sources, outputs.now()):
        return source
    raise consent.give_up("This display is not among those that the person shared.")


def stream_for(output: Output, sources: Sequence[Source], outputs: Sequence[Output]) -> Source | None:
    """Plasma before 6.6 tells only each stream's size. A wrong guess would misplace the masks."""
    placed = next((source for source in sources if source.position == output.layout[:2]), None)
    unplaced = [source for source in sources if source.position is None]
    if placed or not unplaced or len(outputs) == 1:
        return placed or next(iter(unplaced), None)
    fitting = [source for source in unplaced if source.size in (output.layout[2:], output.pixels)]
    if any(sum(each.size in (o.layout[2:], o.pixels) for o in outputs) > 1 for each in fitting):
        raise CaptureFailed(
            "The desktop does not tell which stream is which display, and two have the same size. "
            "Ask the person to switch one off, or to upgrade to Plasma 6.6."
        )
    return next(iter(fitting), None)


class PortalCamera:
    def __init__(self, consent: Consent, outputs: Outputs, manager: Manager) -> None:
        self._consent = consent
        self._outputs = outputs
        self._manager = manager
        self._pixels = np.empty(0, np.uint8)

    def prepare(self, output: Output) -> None:
        stream = self._stream(output)
        with stream.changed:
            stream.changed.wait_for(lambda: stream.size[0] or stream.ended, _FIRST_FRAME_SECONDS)

    def grab(self, output: Output, box: Rect) -> NDArray[np.uint8]:
        stream = self._stream(output)
        if self._pixels.size < box.area * 4:
            self._pixels = np.empty(box.area * 4, np.uint8)
        pixels = self._pixels[: box.area * 4].reshape(box.height, box.width, 4)
        oldest = self._manager.oldest_fit(output)

        def fit() -> bool:
            return stream.taken is not None and stream.taken >= oldest

        for attempt in range(1 + _TRIES):
            if attempt:
                self._manager.repaint()
            with stream.changed:
                stream.changed.wait_for(lambda: fit() or stream.ended, _TRY_SECONDS * bool(attempt))
                if stream.ended or (fit() and stream.size != output.pixels):
                    break
                if fit():
                    stream.copy(box, pixels)
                    return pixels
        else:
            raise CaptureFailed("The desktop sends no picture. Wake the display, and try again.")
        raise self._consent.give_up("The desktop's stream ended, or no longer fits the display.")

    def _stream(self, output: Output) -> Stream:
        source = source_of(self._consent, self._outputs, output)
        session = self._consent.session()
        remote = session.remote or self._consent.run(_open(session))
        return remote.streams[source.node]


async def _open(session: Session) -> Remote:
    reply = await bus.call(session.bus, f"{bus.SCREEN_CAST}.OpenPipeWireRemote", "oa{sv}", session.handle, {})
    session.remote = Remote(reply.unix_fds[0], [source.node for source in session.sources])
    return session.remote
