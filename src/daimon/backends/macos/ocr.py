"""Reads text with Apple Vision."""

import importlib
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray
from PIL import Image

from daimon.backends.macos.cocoa import pool
from daimon.backends.macos.images import image_of
from daimon.backends.system_ocr import able_to_read, labels, scripts_needed
from daimon.backends.worker import Worker
from daimon.model.errors import Failed, OcrUnavailable
from daimon.model.geometry import Rect
from daimon.model.text import TextLine, Word

_SECONDS = 20
_PIXELS_A_POINT = 2
"""Smaller pictures are enlarged to a Retina display's size."""
_SMALLEST = 3
"""Vision refuses a picture of two pixels or fewer."""
_SCRIPT_OF = {
    "ru": "Cyrl",
    "uk": "Cyrl",
    "el": "Grek",
    "ar": "Arab",
    "ars": "Arab",
    "th": "Thai",
    "hi": "Deva",
    "mr": "Deva",
    "ja": "Jpan",
    "ko": "Kore",
    "zh": "Hans",
    "yue": "Hant",
}


class Ocr:
    def __init__(self) -> None:
        # Loaded on first use: most sessions read no text.
        self._worker = Worker("Apple Vision", lambda: importlib.import_module("Vision"), lambda _: None)
        self._last: tuple[object, list[TextLine]] = (None, [])

    def languages(self) -> list[str]:
        return self._worker.call(_supported, _SECONDS)

    def read(self, pixels: NDArray[np.uint8], scale: float, wanted: str = "") -> list[TextLine]:
        return self._worker.call(lambda vision: self._read(vision, pixels, scale, wanted), _SECONDS)

    @pool()
    def _read(self, Vision: Any, pixels: NDArray[np.uint8], scale: float, wanted: str) -> list[TextLine]:
        choices = _languages_for(Vision, wanted)
        (height, width), data = pixels.shape[:2], pixels.tobytes()
        key = (choices, width, scale, xxhash.xxh3_128_digest(data))
        if key != self._last[0]:
            zoom = max(_PIXELS_A_POINT / scale, 1)
            size = max(round(width * zoom), _SMALLEST), max(round(height * zoom), _SMALLEST)
            picture = Image.frombytes("RGBX", (width, height), data).resize(size, Image.Resampling.BICUBIC)
            image = image_of(picture.tobytes(), *size)
            found = (
                line for language in choices for line in _recognise(Vision, image, language, width, height)
            )
            self._last = (key, list(dict.fromkeys(found)))
        return self._last[1]


def _request(Vision: Any) -> Any:
    request = Vision.VNRecognizeTextRequest.alloc().init()
    request.setRecognitionLevel_(Vision.VNRequestTextRecognitionLevelAccurate)
    # File names and codes must not be corrected into words.
    request.setUsesLanguageCorrection_(False)
    request.setMinimumTextHeight_(0.0)
    return request


@pool()
def _supported(Vision: Any) -> list[str]:
    languages, _ = _request(Vision).supportedRecognitionLanguagesAndReturnError_(None)
    if not languages:
        raise OcrUnavailable("Apple Vision offers no language here. Use touche_tree.")
    return [str(language) for language in languages]


def _languages_for(Vision: Any, wanted: str) -> list[str | None]:
    """One reading for each. None lets Vision tell the language."""
    needed = [script for script in scripts_needed(wanted) if script != "LATIN"]
    if not needed:
        return [None]
    languages = able_to_read(_supported(Vision), _script_of, needed, "Use touche_find.")
    # Chinese characters may be Japanese, or of either Chinese script.
    return [tag for tag in languages if tag.startswith(("zh", "ja"))] if "CJK" in needed else [languages[0]]


def _script_of(tag: str) -> str:
    return _SCRIPT_OF.get(tag.split("-")[0], "Latn")


def _recognise(Vision: Any, image: Any, language: str | None, width: int, height: int) -> Iterator[TextLine]:
    def placed(observation: Any) -> Rect:
        """Vision counts in fractions of the picture, from its bottom left corner."""
        (x, y), (across, up) = observation.boundingBox()
        return Rect.around(x * width, (1 - y - up) * height, across * width, up * height)

    request = _request(Vision)
    request.setAutomaticallyDetectsLanguage_(language is None)
    if language:
        request.setRecognitionLanguages_([language])
    handler = Vision.VNImageRequestHandler.alloc().initWithCGImage_options_(
        image, Vision.NSDictionary.dictionary()
    )
    done, error = handler.performRequests_error_([request], None)
    if not done:
        raise Failed(f"Apple Vision could not read the picture (error {error and error.code()}). Try again.")
    for observation in request.results() or ():
        for candidate in observation.topCandidates_(1):
            text, words = str(candidate.string()), []
            for word in re.finditer(r"\S+", text):
                span = [len(part.encode("utf-16-le")) // 2 for part in (text[: word.start()], word[0])]
                box, _ = candidate.boundingBoxForRange_error_(tuple(span), None)
                words.append(Word(word[0], placed(box or observation)))
            yield from labels(words)
