"""OCR by Tesseract, inside this process. Nothing is loaded before the first use."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING

from daimon.backends.linux.ocr.languages import Languages
from daimon.model.errors import OcrUnavailable
from daimon.model.system import Check
from daimon.model.text import TextLine

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from daimon.backends.linux.ocr.reader import Reader


class Tesseract:
    def __init__(self) -> None:
        self._reader: Reader | None = None
        self._lock = threading.Lock()

    def read(self, pixels: NDArray[np.uint8], scale: float, wanted: str = "") -> list[TextLine]:
        # Looked up each time, so that a language installed on our advice works without a restart.
        languages = Languages.installed()
        for model in languages.models_for(wanted):
            lines, found = self._loaded().read(pixels, scale, model, wanted)
            if found:
                return lines
        languages.require_letters(wanted)
        return lines

    def checks(self) -> list[Check]:
        try:
            languages = Languages.installed()
            self._loaded().try_model(next(languages.models_for("")))
            languages.require_own()
        except OcrUnavailable as error:
            detail, _, remedy = str(error).partition(". ")
            return [Check("ocr", False, detail, remedy)]
        return [Check("ocr", True, f"Tesseract, with {', '.join(sorted(languages.names))}")]

    def _loaded(self) -> Reader:
        with self._lock:
            if self._reader is None:
                try:
                    from daimon.backends.linux.ocr.reader import Reader
                except ImportError as error:
                    raise OcrUnavailable(
                        f"The OCR engine did not load ({error}). "
                        "Install the Python package tesserocr where Daimon is installed."
                    ) from error
                self._reader = Reader()
            return self._reader
