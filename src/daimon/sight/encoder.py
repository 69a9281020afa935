"""Scales and encodes a censored picture in strips, and keeps them for the next picture."""

import math
from collections.abc import Hashable

import xxhash

from daimon.model.framing import rescale
from daimon.model.geometry import Rect
from daimon.sight import png
from daimon.sight.camera import Picture, tint
from daimon.sight.images import scaled

_ROWS = 64
"""Of the picture, in one strip."""
_MOST_SIZES = 2


class Encoder:
    """Not for two threads at once."""

    def __init__(self) -> None:
        self._last: dict[Hashable, dict[Hashable, png.Strip]] = {}

    def encode(self, picture: Picture, width: int, height: int) -> bytes:
        pixels, whole = picture.pixels, Rect(0, 0, width, height)
        ratio, sizes = len(pixels) / height, (pixels.shape, width, height)
        reach = 0 if picture.extent == whole else math.ceil(ratio) + 1
        # Scaling blurs the edges of the tint.
        masks = [rescale(rect, picture.area, whole) for rect in picture.censoring.rects] if reach else []
        known, strips = self._last.pop(sizes, {}), {}
        for top in range(0, height, step := math.ceil(_ROWS / ratio)):
            place = Rect(0, top, width, min(step, height - top))
            start, end = top * len(pixels) / height, place.bottom * len(pixels) / height
            first = max(math.floor(start) - reach, 0)
            source = pixels[first : math.ceil(end) + reach]
            hidden = tuple(part for mask in masks if (part := mask.overlap(place)))
            key: Hashable = top, xxhash.xxh3_128_intdigest(source.data), hidden
            if (strip := known.get(key)) is None:
                rows = scaled(source, width, place.height, (start - first, end - first)) if reach else source
                tint(rows, place, hidden)
                strip = png.Strip.of(rows)
            strips[key] = strip
        self._last = dict([*self._last.items(), (sizes, strips)][-_MOST_SIZES:])
        return png.joined(list(strips.values()), width, height)
