"""The sign. Only a main thread may open a window, so the companion shows it."""

from daimon.backends.macos.companion import Companion
from daimon.model.geometry import Display, Rect


class Sign:
    def __init__(self, companion: Companion) -> None:
        self._companion = companion

    def show(self, display: Display, place: Rect, text: str) -> None:
        self._companion.sign(place, display.scale, text)

    def hide(self) -> None:
        self._companion.sign()
