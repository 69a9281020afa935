"""Reads a whole picture: the likeliest lines first, on two threads, and nothing twice."""

import threading
import time
import unicodedata
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np
import xxhash
from numpy.typing import NDArray
from PIL import Image
from rapidfuzz.distance import Indel

from daimon.backends.heap import release_memory
from daimon.backends.linux.ocr import glyphs
from daimon.backends.linux.ocr.crops import possible_labels
from daimon.backends.linux.ocr.engine import Engine
from daimon.backends.linux.ocr.languages import Model
from daimon.backends.linux.ocr.layout import (
    Grey,
    bands,
    find_large_lines,
    find_lines,
    surroundings,
    with_margin,
)
from daimon.backends.linux.ocr.recognition import Recognise, moved, read_line, read_quickly
from daimon.model.errors import Failed
from daimon.model.geometry import Rect
from daimon.model.labels import fold
from daimon.model.text import TextLine

Value = TypeVar("Value")

_SECONDS = 18.0
_HEADING = 24
_CONTRAST = 60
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
    labels: tuple[tuple[int, float], ...] = field(compare=False)
    """The first column, and the width in line heights, of each stretch that may be a label."""
    large: bool


@dataclass(frozen=True, slots=True)
class _Job:
    pixels: NDArray[np.uint8]
    model: Model
    deadline: float


class Reader:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(2, "ocr")
        self._engine = Engine()
        glyphs.load()
        self._frames: _Recent[list[_Place]] = _Recent(8)
        self._bands: _Recent[list[tuple[Rect, _Place]]] = _Recent(64)
        self._lines: _Recent[list[TextLine]] = _Recent(6000)
        self._glances: _Recent[str] = _Recent(6000)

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
            release_memory()
        job = _Job(pixels, model, deadline)
        target = _packed(wanted)
        if target:
            lines = self._read_places(job, self._likely(job, places, target))
            # Once it is seen as a whole label, no longer line can be as good a match.
            if any(_packed(line.text) == target for line in lines):
                return lines, True
        lines = self._read_places(job, places)
        if not target:
            return [line for line in lines if not _may_be_icon(line)], False
        return lines, any(target in _packed(line.text) for line in lines)

    def _places(self, grey: Grey, scale: float) -> list[_Place]:
        def place(box: Rect, *, large: bool) -> _Place:
            framed, crop = with_margin(grey, box)
            return _Place(framed, _digest(crop), possible_labels(crop), large)

        def in_band(rows: range) -> list[tuple[Rect, _Place]]:
            # A clock or a caret changes one band, and the others need no new search.
            key = (_digest(grey[surroundings(rows, scale)]), rows, scale)
            if (known := self._bands.get(key)) is not None:
                return known
            return self._bands.put(
                key, [(box, place(box, large=False)) for box in find_lines(grey, rows, scale)]
            )

        found = [pair for band in self._threads.map(in_band, bands(grey, scale)) for pair in band]
        large = find_large_lines(grey, [box for box, _ in found], scale)
        return [*(place(box, large=True) for box in large), *(small for _, small in found)]

    def _likely(self, job: _Job, places: list[_Place], target: str) -> list[_Place]:
        """The places with a stretch that is about as wide as `target`, and does not begin otherwise."""
        width = sum(map(_advance, target))
        fitting = dict.fromkeys(
            (place, left)
            for place in places
            for left, each in place.labels
            if 0.6 * width - 0.3 <= each <= 1.55 * width + 1.2
        )
        # A glance saves nothing on a label that is short, or already read.
        unread = [
            (place, left)
            for place, left in fitting
            if width > 2 and self._lines.get((place.digest, 0, job.model)) is None
        ]
        for spot, seen in zip(unread, self._each(job, unread, _glance, self._glances), strict=True):
            start = _packed(seen)[:3]
            # An outline does not tell a Latin letter from its Cyrillic twin.
            telling = len(start) > 1 or (start + target[0]).isascii()
            if telling and Indel.distance(start, target[: len(start)]) > 2 * max(len(start) - 2, 0):
                del fitting[spot]
        chosen = {place for place, _ in fitting}
        return [place for place in places if place.large or place in chosen]

    def _read_places(self, job: _Job, places: list[_Place]) -> list[TextLine]:
        read = self._each(job, [(place, 0) for place in places], _read_in_colour, self._lines)
        return _assembled(
            [
                (moved(line, place.box), place.large)
                for place, lines in zip(places, read, strict=True)
                for line in lines
            ]
        )

    def _each(
        self,
        job: _Job,
        spots: Sequence[tuple[_Place, int]],
        look: Callable[[NDArray[np.uint8], Recognise], Value],
        cache: _Recent[Value],
    ) -> list[Value]:
        """Looks at each place from the given column on, unless it has seen the same pixels before."""
        keys = [(place.digest, left, job.model) for place, left in spots]
        known = {key: value for key in keys if (value := cache.get(key)) is not None}
        boxes = {key: place.box for key, (place, _) in zip(keys, spots, strict=True) if key not in known}

        def work(key: tuple[int, int, Model]) -> Value:
            if time.monotonic() > job.deadline:
                raise Failed(
                    f"There is too much on the screen to read in {_SECONDS:g} s. "
                    "Give a region or a window, or try again: what was read is remembered."
                )
            box = boxes[key]
            pixels = job.pixels[box.y : box.bottom, box.x + key[1] : box.right]
            return cache.put(key, look(pixels, lambda image: self._engine.read(image, job.model)))

        queue = sorted(boxes, key=lambda key: -boxes[key].width / boxes[key].height)
        for start in range(0, len(queue), _BATCH):
            batch = queue[start : start + _BATCH]
            known.update(zip(batch, self._threads.map(work, batch), strict=True))
        return [known[key] for key in keys]


def _glance(pixels: NDArray[np.uint8], recognise: Recognise) -> str:
    return read_quickly(_grey(pixels), recognise)


def _read_in_colour(pixels: NDArray[np.uint8], recognise: Recognise) -> list[TextLine]:
    """In grey, a light shadow may outweigh its dark text. Then the text is also read without it."""
    grey = _grey(pixels)
    lines, ground = read_line(grey, recognise), int(grey[0, 0])
    if int(grey.max()) - ground < _CONTRAST or np.ptp(pixels[0, 0, :3]) < _CONTRAST:
        return lines
    # A colour is lightest in its strongest channel, where dark text stands out most.
    channel = pixels[..., int(pixels[0, 0, :3].argmax())]
    if int(channel[0, 0]) - int(channel.min()) < _CONTRAST:
        return lines
    return max(lines, read_line(np.minimum(channel, channel[0, 0]), recognise), key=_worth)


def _worth(lines: list[TextLine]) -> float:
    return min((word.confidence for line in lines for word in line.words), default=0)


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


def _advance(char: str) -> float:
    """About how many line heights wide a character is."""
    if unicodedata.east_asian_width(char) == "W":
        return 1.05
    return 0.35 if char in "iljtfr.,:;'!|()/" else 0.95 if char in "mw%@" else 0.68


def _may_be_icon(line: TextLine) -> bool:
    """A Send arrow or a tick is no text unless it is sought: the guard would judge it as a harmless label."""
    return len(line.text) <= 2 and not set(line.text).isdisjoint("←→↑↓⇆⌫√^θ°@")


def _is_piece(line: TextLine, heading: TextLine) -> bool:
    tall = line.bounds.height >= 0.35 * heading.bounds.height
    return heading.bounds.contains(line.bounds.centre) and (tall or not any(map(str.isalnum, line.text)))


def _is_other_mark(line: TextLine, lone: list[Rect]) -> bool:
    """Only the characters beside it tell an apostrophe from a comma, or an underscore from a dash."""
    if line.text not in (".", ",", "-"):
        return False
    x, y = line.bounds.centre
    drops = [(y - box.centre.y) / box.height for box in lone if abs(x - box.centre.x) <= 4.5 * box.height]
    drops = [drop for drop in drops if abs(drop) <= 0.9]
    return bool(drops) and (min(drops) > 0.4 if line.text == "-" else max(drops) < -0.15)


def _assembled(read: list[tuple[TextLine, bool]]) -> list[TextLine]:
    """In rows from the top, each from the left, without the pieces of large letters."""
    small = [line for line, is_large in read if not is_large]
    # What reads as small text, or as a mere shape, in a large place is no heading.
    large = [
        line
        for line, is_large in read
        if is_large and line.bounds.height >= _HEADING and any(map(str.isalnum, line.text))
    ]
    small = [line for line in small if not any(_is_piece(line, big) for big in large)]
    # Dots in a row or a column are the grip of a divider.
    dots = {line.bounds for line in small if line.text == "."}
    grips = {dot for dot in dots if sum(dot.distance_to(other.centre) <= 8 for other in dots) > 1}
    small = [line for line in small if line.bounds not in grips]
    lone = [line.bounds for line in small if len(line.text) == 1 and line.bounds.height >= 7]
    small = [line for line in small if not _is_other_mark(line, lone)]
    rows: list[list[TextLine]] = []
    for line in sorted(large + small, key=lambda line: line.bounds.centre.y):
        if not rows or line.bounds.y >= rows[-1][0].bounds.centre.y:
            rows.append([])
        rows[-1].append(line)
    return [line for row in rows for line in sorted(row, key=lambda line: line.bounds.x)]
