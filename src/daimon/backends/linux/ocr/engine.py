"""Tesseract itself: an image of one line in, its words out."""

import re
import threading
from typing import Any, NamedTuple

import tesserocr
from PIL import Image

from daimon.backends.heap import release_memory
from daimon.backends.linux.ocr.languages import Model
from daimon.model.errors import OcrUnavailable

_ECHO = re.compile("(W(?=w)|X(?=x)|V(?=v)).")
"""Unsure of a letter's case, Tesseract may give both."""


class Reading(NamedTuple):
    text: str
    left: float
    right: float
    confidence: float
    """From 0 to 100."""


class Engine(threading.local):
    """Each thread has its own, with one model at a time: a model takes tens of megabytes."""

    _model: Model | None = None
    _api: Any = None

    def load(self, model: Model) -> None:
        if model == self._model:
            return
        if self._api is not None:
            self._api.End()
            release_memory()
        self._model = self._api = None
        damaged = OcrUnavailable(
            f"Tesseract could not load {model.languages} from {model.folder}. Reinstall that language data."
        )
        try:
            self._api = tesserocr.PyTessBaseAPI(
                path=model.folder,
                lang=model.languages,
                psm=tesserocr.PSM.SINGLE_LINE,
                oem=tesserocr.OEM.LSTM_ONLY,
                # Lines arrive dark on light, so a second try in negative would be wasted.
                variables={"tessedit_do_invert": "0", "user_defined_dpi": "300", "debug_file": "/dev/null"},
            )
        except RuntimeError:
            raise damaged from None
        # It starts as long as any one of the languages loads.
        if not set(model.languages.split("+")) <= set(self._api.GetLoadedLanguages()):
            raise damaged
        self._model = model

    def read(self, image: Image.Image, model: Model) -> list[Reading]:
        self.load(model)
        self._api.SetImageBytes(image.tobytes(), image.width, image.height, 1, image.width)
        self._api.Recognize()
        level = tesserocr.RIL.WORD
        words = []
        if results := self._api.GetIterator():
            for word in tesserocr.iterate_level(results, level):
                if not word.Empty(level) and (text := word.GetUTF8Text(level).strip()):
                    left, _, right, _ = word.BoundingBox(level)
                    words.append(Reading(_ECHO.sub(r"\1", text), left, right, word.Confidence(level)))
        return words
