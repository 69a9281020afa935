"""Whether new letters may have been drawn in a window, at a small part of the cost of reading it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from daimon.model.framing import rescale
from daimon.model.geometry import Rect
from daimon.sight.exposure import Exposure, extent_of

_BAND = 16
_FEWEST_EDGES = 9
"""A caret, a highlight or a flat patch has two upright edges or four. Two digits have more than this."""


@dataclass(frozen=True, slots=True)
class Lettering:
    """The sum of each column of pixels, in bands about one line high."""

    sums: NDArray[np.uint32]
    area: Rect
    extent: Rect

    @classmethod
    def of(cls, shot: Exposure, area: Rect) -> "Lettering":
        place = rescale(area, shot.area, extent_of(shot.pixels))
        words = shot.pixels.view("<u4")[place.y : place.bottom, place.x : place.right, 0]
        height, width = words.shape
        whole = height - height % _BAND
        sums = np.empty((height // _BAND + 1, width), np.uint32)
        words[:whole].reshape(-1, _BAND, width).sum(axis=1, dtype=np.uint32, out=sums[:-1])
        words[whole:].sum(axis=0, dtype=np.uint32, out=sums[-1])
        return cls(sums, area, Rect(0, 0, width, height))

    def share_changed(self, earlier: "Lettering") -> float:
        """Of the bands, those in which much has changed."""
        if self.extent != earlier.extent:
            return 1
        return float((np.count_nonzero(self.sums != earlier.sums, axis=1) > 4 * _FEWEST_EDGES).mean())

    def differs(self, earlier: "Lettering", ignored: Iterable[Rect], *, at_all: bool) -> bool:
        if self.extent != earlier.extent:
            return True
        change = self.sums - earlier.sums
        if not change.any():
            return False
        edges = change[:, 1:] != change[:, :-1]
        for rect in ignored:
            if inside := rect.overlap(self.area):
                part = rescale(inside, self.area, self.extent)
                # A band that only touches it is ignored too, unless a whole line could fit in the rest.
                bands = slice((part.y + _BAND // 4) // _BAND, (part.bottom - _BAND // 4) // _BAND + 1)
                edges[bands, max(part.x - 1, 0) : part.right] = False
        return int(np.count_nonzero(edges, axis=1).max()) >= (1 if at_all else _FEWEST_EDGES)
