"""Reads text with Windows.Media.Ocr."""

import sys

assert sys.platform == "win32"

import importlib
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray
from PIL import Image

from daimon.backends.system_ocr import able_to_read, labels, scripts_needed
from daimon.backends.windows import com
from daimon.model.errors import OcrUnavailable
from daimon.model.geometry import Rect
from daimon.model.text import TextLine, Word

_SECONDS = 20
_ZOOM = 2.0
"""The engine is made for scans, and misses text at the size of an interface's."""
_SMALLEST = 64
"""Pixels. The engine reads nothing in a picture with a side under about 40."""
_REMEDY = "Add the language, with its optical character recognition, in Settings > Time & language."


class Ocr:
    def __init__(self) -> None:
        self._last: tuple[object, list[TextLine]] = (None, [])

    def languages(self) -> list[str]:
        return com.bounded(lambda: [language.language_tag for language in _installed()], _SECONDS)

    def read(self, pixels: NDArray[np.uint8], scale: float, wanted: str = "") -> list[TextLine]:
        return com.bounded(lambda: self._read(np.ascontiguousarray(pixels), wanted), _SECONDS)

    def _read(self, pixels: NDArray[np.uint8], wanted: str) -> list[TextLine]:
        languages = _languages_for(wanted)
        key = (
            [language.language_tag for language in languages],
            pixels.shape,
            xxhash.xxh3_128_digest(pixels.data),
        )
        known, lines = self._last
        if key != known:
            found = (line for language in languages for line in _recognise(pixels, language))
            lines = list(dict.fromkeys(found))
            self._last = (key, lines)
        return lines


def _runtime(namespace: str) -> Any:
    """Loaded on first use: most sessions read no text."""
    return importlib.import_module(f"winrt.windows.{namespace}")


def _installed() -> list[Any]:
    """The person's own language first."""
    try:
        engines = _runtime("media.ocr").OcrEngine
        languages = list(engines.available_recognizer_languages)
        own = engines.try_create_from_user_profile_languages()
    except (ImportError, OSError):
        raise OcrUnavailable(
            "This system has no Windows.Media.Ocr. Use touche_tree, or run Daimon on Windows 10 or 11."
        ) from None
    if not languages:
        raise OcrUnavailable(f"Windows has no OCR language. {_REMEDY}")
    tag = own.recognizer_language.language_tag if own else ""
    return sorted(languages, key=lambda language: language.language_tag != tag)


def _languages_for(wanted: str) -> list[Any]:
    """An engine reads one language. Chinese characters may be of any of three, so each gets a turn."""
    needed = scripts_needed(wanted)
    languages = able_to_read(_installed(), lambda language: language.script, needed, _REMEDY)
    if needed == ["LATIN"]:
        languages.sort(key=lambda language: language.script != "Latn")
    return languages if "CJK" in needed else languages[:1]


def _recognise(pixels: NDArray[np.uint8], language: Any) -> Iterator[TextLine]:
    engines, imaging = _runtime("media.ocr").OcrEngine, _runtime("graphics.imaging")
    engine = engines.try_create_from_language(language)
    if engine is None:
        raise OcrUnavailable(f"The OCR language {language.language_tag} did not load. {_REMEDY}")
    if min(pixels.shape[:2]) < _SMALLEST:
        # To the right and below, so that places stay as they are. The corner's colour is the background's.
        padded = np.full((*(max(side, _SMALLEST) for side in pixels.shape[:2]), 4), pixels[-1, -1], np.uint8)
        padded[: pixels.shape[0], : pixels.shape[1]] = pixels
        pixels = padded
    height, width = pixels.shape[:2]
    zoom = min(_ZOOM, engines.max_image_dimension / max(width, height))
    size = (max(int(width * zoom), 1), max(int(height * zoom), 1))
    # A capture's fourth byte is not alpha, and the engine would take zero for transparent.
    blue_first = Image.frombytes("RGB", (width, height), pixels.tobytes(), "raw", "RGBX")
    data = blue_first.resize(size, Image.Resampling.BICUBIC).convert("RGBA").tobytes()
    with imaging.SoftwareBitmap.create_copy_from_buffer(
        data, imaging.BitmapPixelFormat.BGRA8, *size
    ) as bitmap:
        result = engine.recognize_async(bitmap).get()
    angle = math.radians(result.text_angle or 0)
    for line in result.lines:
        yield from labels(
            [Word(word.text, _placed(word.bounding_rect, angle, size, zoom)) for word in line.words]
        )


def _placed(box: Any, angle: float, size: tuple[int, int], zoom: float) -> Rect:
    """The engine straightens the image about its centre, and reports places in the straightened one."""
    dx, dy = box.x + (box.width - size[0]) / 2, box.y + (box.height - size[1]) / 2
    left = dx * math.cos(angle) - dy * math.sin(angle) + (size[0] - box.width) / 2
    top = dx * math.sin(angle) + dy * math.cos(angle) + (size[1] - box.height) / 2
    return Rect.around(left / zoom, top / zoom, box.width / zoom, box.height / zoom)
