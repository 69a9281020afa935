"""What the rest of Daimon asks of sight: snapshots, text on the screen, and whether it has changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import takewhile
from typing import TYPE_CHECKING

import numpy as np
import xxhash

from daimon.model.diagnostics import swallowed
from daimon.model.errors import InvalidArguments, OcrUnavailable, Refused
from daimon.model.framing import Framing, display_under, rescale
from daimon.model.geometry import Display, Point, Rect
from daimon.model.text import TextLine
from daimon.model.windows import Window
from daimon.ports import Ocr, Screen
from daimon.sight import drawing, png
from daimon.sight.boxes import field_beside
from daimon.sight.camera import Camera, Censoring, Picture, tint
from daimon.sight.encoder import Encoder
from daimon.sight.exposure import Exposure, Pixels, extent_of
from daimon.sight.images import scaled
from daimon.sight.ink import Ink
from daimon.sight.ocr_secrets import without_secrets
from daimon.touch.scene import PROTECTED, Scene
from daimon.touch.surveyor import Surveyor

if TYPE_CHECKING:
    from daimon.sight.matching import Matches

# A reply stays under 1,000,000 bytes: base64 adds a third, and the text block comes with it.
_IMAGE_BYTES = 740_000
_PORTRAIT_WIDTH = 1100
_TILE = 32
_FAINTEST = 12
_READ_WHOLE = 1920 * 1200
_CUT_MARGIN = 64
"""Lines this near to where a picture is cut may be misread, so a reply must be full without them."""
_LINE_BYTES = 24
"""The least that a line takes in a reply, beside its text."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    png: bytes
    censoring: Censoring


@dataclass(frozen=True, slots=True)
class Reading:
    lines: list[TextLine]
    """In global points, top to bottom."""
    censoring: Censoring
    cut: bool = False
    """Its lower part was not read."""

    def find(self, text: str, min_score: float = 0.6) -> "Matches":
        from daimon.sight.matching import match  # megabytes that a server without OCR never needs

        return match(self.lines, text, min_score)


class Eyes:
    def __init__(self, screen: Screen, ocr: Ocr, surveyor: Surveyor) -> None:
        self.displays = screen.displays
        self._camera = Camera(screen, ocr, surveyor)
        self._encoder = Encoder()
        self._ocr = ocr
        self._surveyor = surveyor
        surveyor.hidden_text.blankness = self.blankness

    def framing_of(self, area: Rect, max_width: int = 0) -> Framing:
        """A global area, on the display that shows most of it."""
        display = display_under(self.displays(), area)
        if display is None:
            raise InvalidArguments("That window is on no display. Bring it back with main_window_place.")
        return Framing.of(display, area.moved(-display.bounds.x, -display.bounds.y), max_width)

    def snapshot(self, framing: Framing, marks: Mapping[str, Rect]) -> Snapshot:
        with self._camera.borrow(framing.display, framing.area) as picture:
            if marks:
                image = png.encode(_drawn(picture, framing, marks))
            else:
                image = self._encoder.encode(picture, *framing.size)
            if framing.max_width and len(image) > _IMAGE_BYTES:
                image = png.reduced(_drawn(picture, framing, marks), _IMAGE_BYTES)
        if framing.max_width and len(image) > _IMAGE_BYTES:
            width, height = framing.size
            # At 16 colours, two pixels take one byte at worst.
            fits = int(width * (1.9 * _IMAGE_BYTES / (width * height)) ** 0.5)
            raise InvalidArguments(
                f"The image would pass 1,000,000 bytes. Use max_width {fits}, or a region."
            )
        return Snapshot(image, picture.censoring)

    def portrait(self, area: Rect, target: Rect | None) -> bytes:
        """A PNG of a window with the target outlined, for the person."""
        framing = self.framing_of(area, _PORTRAIT_WIDTH)
        picture = self._camera.take(framing.display, framing.area)
        pixels = scaled(picture.pixels, *framing.size)
        if target is not None:
            pixels = drawing.with_outline(pixels, rescale(target, picture.area, extent_of(pixels)))
        return png.encode(pixels)

    def read(self, framing: Framing, wanted: str = "", room: int = 0) -> Reading:
        """With `room`, it may stop once the lines from the top weigh more than that in a reply."""
        picture, scale = self._camera.take(framing.display, framing.area), framing.display.scale
        if room and picture.extent.area > _READ_WHOLE * scale**2:
            found, rows = self._top_lines(picture.pixels, scale, room)
        else:
            found, rows = self._ocr.read(picture.pixels, scale, wanted), len(picture.pixels)
        lines = [placed for line in found if (placed := _placed(line, picture))]
        lines.sort(key=lambda line: (line.bounds.centre.y // 10, line.bounds.x))
        lines = without_secrets(lines, self._surveyor.secrets)
        if rows == len(picture.pixels):
            return Reading(lines, picture.censoring)
        bottom = picture.area.y + rows / scale
        return Reading([line for line in lines if line.bounds.bottom < bottom], picture.censoring, cut=True)

    def _top_lines(self, pixels: Pixels, scale: float, room: int) -> tuple[list[TextLine], int]:
        """And how many rows of pixels they cover in full."""
        margin = round(_CUT_MARGIN * scale)
        end = 3 * margin
        while True:
            lines = self._ocr.read(pixels[:end], scale)
            used = sum(len(line.text) + _LINE_BYTES for line in lines if line.bounds.bottom < end - margin)
            if end >= len(pixels):
                return lines, len(pixels)
            if used > room:
                return lines, end - margin
            end = margin + round((end - margin) * min(1.1 * room / max(used, 1), 3))

    def blankness(self, window: Window, rects: Sequence[Rect]) -> list[bool | None]:
        """Whether each is drawn in one flat colour. None where it is covered or out of view."""
        framing, scene = self.framing_of(window.content), self._surveyor.scene()
        with self._camera.borrow(framing.display, framing.area, to_show=False) as picture:
            shot = Exposure(picture.pixels, picture.area)
            covers = [
                *picture.censoring.rects,
                *(w.bounds for w in takewhile(lambda w: w.id != window.id, scene.showing)),
            ]

            def is_blank(rect: Rect) -> bool | None:
                if picture.area.grown(-2).overlap(rect) != rect or any(map(rect.overlap, covers)):
                    return None
                colours = shot.part(rect)
                return all(int(np.ptp(colours[..., channel])) < _FAINTEST for channel in (1, 2, 0))

            return list(map(is_blank, rects))

    def text_in(self, area: Rect) -> list[TextLine]:
        try:
            return self.read(self.framing_of(area)).lines
        except OcrUnavailable:
            swallowed()
            return []  # the guard then cannot tell, and asks

    def words_in(self, area: Rect) -> str:
        return " ".join(line.text for line in self.text_in(area))

    def ink(self, area: Rect) -> Ink:
        framing = self.framing_of(area)
        with self._camera.borrow(framing.display, framing.area, to_show=False) as picture:
            return Ink(scaled(picture.pixels, *picture.area[2:])[..., 1].copy(), picture.area)

    def field_beside(self, area: Rect, label: str, point: Point) -> Rect | None:
        """The box of the field that belongs to the label at that point."""
        framing = self.framing_of(area)
        hits = self.read(framing, label).find(label).hits
        words = next((hit.bounds for hit in hits if hit.bounds.contains(point)), None)
        picture = self._camera.take(framing.display, framing.area)
        scale = max(round(framing.display.scale), 1)
        box = words and field_beside(picture.pixels, rescale(words, picture.area, picture.extent), scale)
        return box and rescale(box, picture.extent, picture.area)

    def require_open(self, scene: Scene, window: Window | None, point: Point) -> None:
        """Refuses a task-bar entry of a protected window, which only its pixels may tell."""
        if window is not None and scene.hidden and scene.is_desktops(window):
            framing = self.framing_of(Rect(*point, 1, 1))
            if self._camera.take(framing.display, framing.area).censoring.rects:
                raise Refused(PROTECTED.format("that element"))

    def tiles(self, display: Display) -> dict[Rect, int]:
        """A checksum for each small square of the display."""
        with self._camera.borrow(display, display.bounds, to_show=False) as picture:
            words = picture.pixels.view("<u4")[..., 0] & 0xFFFFFF
            height, width = words.shape
            # Weighted by position, so that moving something within a tile changes its sum.
            weights = np.arange(1, 2 * width, 2, dtype=np.uint32) * np.uint32(0x9E3779B1)
            rows = np.add.reduceat(words * weights, range(0, width, _TILE), axis=1, dtype=np.uint32)
            rows *= np.arange(1, 2 * height, 2, dtype=np.uint32)[:, None]
            sums = np.add.reduceat(rows, range(0, height, _TILE), axis=0, dtype=np.uint32)
            return {
                rescale(Rect(x * _TILE, y * _TILE, _TILE, _TILE), picture.extent, picture.area): checksum
                for y, row in enumerate(sums.tolist())
                for x, checksum in enumerate(row)
            }

    def fingerprint(self) -> list[int]:
        """Equal for equal pictures of the whole desktop."""
        prints = []
        for display in self.displays():
            with self._camera.borrow(display, display.bounds, to_show=False) as picture:
                prints.append(xxhash.xxh3_64_intdigest(picture.pixels.data))
        return prints


def _drawn(picture: Picture, framing: Framing, marks: Mapping[str, Rect]) -> Pixels:
    pixels, hidden = scaled(picture.pixels, *framing.size), picture.censoring.rects
    tint(pixels, picture.area, hidden)  # scaling blurs its edges
    shown = {ref: rect for ref, rect in marks.items() if not any(h.contains(rect.centre) for h in hidden)}
    places = {ref: rescale(rect, picture.area, extent_of(pixels)) for ref, rect in shown.items()}
    return drawing.with_refs(pixels, places) if places else pixels


def _placed(line: TextLine, picture: Picture) -> TextLine | None:
    """In global points, without any word that touches a censored zone."""
    placed = (replace(word, bounds=rescale(word.bounds, picture.extent, picture.area)) for word in line.words)
    hidden = picture.censoring.rects
    words = tuple(word for word in placed if not any(zone.overlap(word.bounds) for zone in hidden))
    if not words:
        return None
    text = line.text if len(words) == len(line.words) else " ".join(word.text for word in words)
    return replace(line, text=text, bounds=reduce(Rect.hull, (word.bounds for word in words)), words=words)
