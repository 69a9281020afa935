"""What some accessibility back ends can tell of how text is drawn."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from daimon.model.elements import Element
from daimon.model.geometry import Rect
from daimon.model.windows import Window


@runtime_checkable
class TextLooks(Protocol):
    def span_boxes(self, window: Window, element: Element, spans: Sequence[tuple[int, int]]) -> list[Rect]:
        """Where these stretches of the element's text are drawn. `Unsupported` if that is not known."""

    def faint_runs(self, elements: Sequence[Element]) -> list[list[str]]:
        """For each, the runs of its text that are tiny, or have the colour of their background."""
