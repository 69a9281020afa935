"""Raw pixels on their way through the censor. They go no further than the camera."""

from dataclasses import dataclass

import numpy as np
import xxhash
from numpy.typing import NDArray

from daimon.model.framing import rescale
from daimon.model.geometry import Rect

Pixels = NDArray[np.uint8]


def extent_of(pixels: Pixels) -> Rect:
    return Rect(0, 0, pixels.shape[1], pixels.shape[0])


@dataclass(frozen=True, slots=True)
class Exposure:
    pixels: Pixels
    area: Rect

    def part(self, rect: Rect) -> Pixels:
        """What shows a rectangle of global points inside `area`."""
        place = rescale(rect, self.area, extent_of(self.pixels))
        return np.ascontiguousarray(self.pixels[place.y : place.bottom, place.x : place.right])

    def digest(self, rect: Rect) -> int:
        return xxhash.xxh3_64_intdigest(self.part(rect).data)
