"""Reads a whole picture: the likeliest lines first, on two threads, and nothing twice."""

import threading
import time
import unicodedata
from collections import OrderedDict
from collections.abc import Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
import xxhash
from numpy.typing import NDArray
from PIL import Image

from daimon.backends.linux.ocr.crops import label_widths
from daimon.backends.linux.ocr.engine import Engine
from daimon.backends.linux.ocr.languages import Model
from daimon.backends.linux.ocr.layout import Grey, bands, find_large_lines, find_lines, with_margin
from daimon.backends.linux.ocr.recognition import moved, read_line
from daimon.model.errors import Failed
from daimon.model.geometry import Rect
from daimon.model.labels import fold
from daimon.model.text import TextLine

Value = TypeVar("Value")

_SECONDS = 18.0
_BATCH = 24
"""Lines queued at once, so that the guard's small reading never waits for a whole screen."""


class _Recent(Generic[Value]):
    """A cache that forgets what was used longest ago."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: OrderedDict[Hashable, Value] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
            return self._values.get(key)

    def put(self, key: Hashable, value: Value) -> Value:
        with self._lock:
            self._values[key] = value
            if len(self._values) > self._size:
                self._values.popitem(last=False)
        return value


@dataclass(frozen=True, slots=True)
class _Place:
    """Where there may be a line."""

    box: Rect
    """With its margin."""
    digest: int
    widths: tuple[float, ...]
    """Of each stretch that could be a label of its own, in line heights."""
    large: bool


class Reader:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(2, "ocr")
        self._engine = Engine()
        self._frames: _Recent[list[_Place]] = _Recent(8)
        self._lines: _Recent[list[TextLine]] = _Recent(6000)

    def try_model(self, model: Model) -> None:
        self._threads.submit(lambda: self._engine.load(model)).result()

    def read(
        self, pixels: NDArray[np.uint8], scale: float, model: Model, wanted: str
    ) -> tuple[list[TextLine], bool]:
        """The lines in reading order, and whether `wanted` is among them. If not, none is left out."""
        deadline = time.monotonic() + _SECONDS
        pixels = np.ascontiguousarray(pixels)
        frame = (_digest(pixels), scale)
        places = self._frames.get(frame)
        if places is None:
            places = self._frames.put(frame, self._places(_grey(pixels), scale))
        target = _packed(wanted)
        read: dict[_Place, list[TextLine]] = {}
        whole, longer, shorter = _by_promise(places, target)
        found = False
        for group in (whole, longer, shorter):
            read |= self._read_places(pixels, group, model, deadline)
            lines = _assembled(read)
            # Once a whole label is seen, no longer line can be as good.
            if target and (found := any(_holds(line, target, group is whole) for line in lines)):
                break
        return lines, found

    def _places(self, grey: Grey, scale: float) -> list[_Place]:
        found = self._threads.map(lambda rows: find_lines(grey, rows, scale), bands(grey, scale))
        boxes = [box for band in found for box in band]
        large = find_large_lines(grey, boxes, scale)
        places = []
        for at, box in enumerate(large + boxes):
            framed, crop = with_margin(grey, box)
            places.append(_Place(framed, _digest(crop), label_widths(crop), at < len(large)))
        return places

    def _read_places(
        self, pixels: NDArray[np.uint8], places: list[_Place], model: Model, deadline: float
    ) -> dict[_Place, list[TextLine]]:
        def read(place: _Place) -> list[TextLine]:
            box = place.box
            grey = _grey(pixels[box.y : box.bottom, box.x : box.right])
            lines = read_line(grey, lambda image: self._engine.read(image, model))
            return self._lines.put((place.digest, model), lines)

        known = {place.digest: self._lines.get((place.digest, model)) for place in places}
        unread = {place.digest: place for place in places if known[place.digest] is None}
        queue = sorted(unread.values(), key=lambda place: -place.box.width / place.box.height)
        for start in range(0, len(queue), _BATCH):
            if time.monotonic() > deadline:
                raise Failed(
                    f"There is too much on the screen to read in {_SECONDS:g} s. "
                    "Give a region or a window, or try again: what was read is remembered."
                )
            batch = queue[start : start + _BATCH]
            known.update(zip((place.digest for place in batch), self._threads.map(read, batch), strict=True))
        return {place: [moved(line, place.box) for line in known[place.digest] or ()] for place in places}


def _digest(pixels: NDArray[np.uint8]) -> int:
    return xxhash.xxh3_128_intdigest(pixels.data, seed=pixels.shape[1])


def _grey(pixels: NDArray[np.uint8]) -> Grey:
    height, width = pixels.shape[:2]
    grey = np.empty((height, width), np.uint8)
    # In strips, so as to hold no second copy of a large frame.
    for top in range(0, height, 128):
        strip = np.ascontiguousarray(pixels[top : top + 128])
        image = Image.frombytes("RGB", (width, len(strip)), strip.data, "raw", "BGRX")
        grey[top : top + 128] = np.asarray(image.convert("L"))
    return grey


def _packed(text: str) -> str:
    return fold(text).replace(" ", "")


def _holds(line: TextLine, target: str, whole: bool) -> bool:
    if whole or _packed(line.text) == target:
        return _packed(line.text) == target
    if any(unicodedata.east_asian_width(char) == "W" for char in target):
        return target in _packed(line.text)
    words = [_packed(word.text) for word in line.words]
    starts = (at for at, word in enumerate(words) if target.startswith(word))
    return any("".join(words[at:end]) == target for at in starts for end in range(at + 1, len(words) + 1))


def _by_promise(places: Iterable[_Place], target: str) -> tuple[list[_Place], list[_Place], list[_Place]]:
    """Places that are as wide as `target` would be, those that could hold it among more, and the rest."""
    width = sum(map(_advance, target))
    narrowest, widest = 0.62 * width - 0.3, 1.55 * width + 1.2
    groups: tuple[list[_Place], list[_Place], list[_Place]] = ([], [], [])
    for place in places:
        if not target or place.large or any(narrowest <= each <= widest for each in place.widths):
            groups[0].append(place)
        else:
            groups[1 if max(place.widths) > widest else 2].append(place)
    return groups


def _advance(char: str) -> float:
    """About how many line heights wide a character is."""
    if unicodedata.east_asian_width(char) == "W":
        return 1.05
    return 0.35 if char in "iljtfr.,:;'!|()/" else 0.95 if char in "mw%@" else 0.68


def _assembled(read: dict[_Place, list[TextLine]]) -> list[TextLine]:
    """In rows from the top, each from the left, without the pieces of large letters."""
    large = [line for place, lines in read.items() if place.large for line in lines]
    small = [line for place, lines in read.items() if not place.large for line in lines]
    small = [line for line in small if not any(big.bounds.contains(line.bounds.centre) for big in large)]
    rows: list[list[TextLine]] = []
    for line in sorted(large + small, key=lambda line: line.bounds.centre.y):
        if not rows or line.bounds.y >= rows[-1][0].bounds.centre.y:
            rows.append([])
        rows[-1].append(line)
    return [line for row in rows for line in sorted(row, key=lambda line: line.bounds.x)]
