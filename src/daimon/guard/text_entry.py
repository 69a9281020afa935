"""Evidence that keys go into text, in a window where nothing reports the focus."""

from typing import TYPE_CHECKING

from daimon.model import timing
from daimon.model.geometry import Rect
from daimon.model.labels import fold
from daimon.model.polling import poll

if TYPE_CHECKING:
    from daimon.sight.eyes import Eyes
    from daimon.sight.ink import Ink

_BLINKS = 2
"""One change of a thin bar could be a progress bar's."""
_PAUSE = 0.002
_FOOT = 100


class TextEntry:
    """One stretch of typing, which a click or a key that may move the focus ends."""

    def __init__(self, eyes: "Eyes", area: Rect) -> None:
        self._eyes = eyes
        self._area = area
        self._before: Ink | None = None
        self._typed = ""
        self._place: Rect | None = None

    @property
    def is_known(self) -> bool:
        return self._place is not None

    def expect(self) -> None:
        """Looks at the window before anything is typed."""
        if self._before is None and self._place is None:
            self._before, self._typed = self._eyes.ink(self._area), ""

    def note(self, text: str) -> None:
        self._typed += text if self._place is None else ""

    def place(self) -> Rect | None:
        """Where what was typed has appeared, or a caret blinks."""
        if self._place is None:
            self._place = self._echo() or self._caret()
            self._before = None
        return self._place

    def is_in_a_box_at_the_foot(self) -> bool:
        """Where a chat has its box. An editor's last line has nothing drawn between it and the others."""
        place, area = self._place, self._area
        if place is None or area.bottom - place.bottom > _FOOT or place.y < area.centre.y:
            return False
        return self._eyes.ink(area).is_ruled_above(place)

    def _echo(self) -> Rect | None:
        before, typed = self._before, self._typed.strip()
        if before is None or not typed:
            return None
        found: list[Rect] = []

        def appeared() -> bool:
            found.extend(filter(None, [self._eyes.ink(self._area).written_since(before, len(typed))]))
            return bool(found)

        if poll(appeared, timing.LATE, _PAUSE):
            return found[0]
        # Typed over a placeholder or amid other text, it can only be told by reading it.
        changed = self._eyes.ink(self._area).changed_lines(before)[:4] if len(typed) > 2 else []
        wanted = fold(typed)[-12:]
        return next((box for box in changed if wanted in self._read(box)), None)

    def _read(self, box: Rect) -> str:
        return fold(" ".join(line.text for line in self._eyes.text_in(box.grown(12))))

    def _caret(self) -> Rect | None:
        last = [self._eyes.ink(self._area)]
        bars: list[Rect] = []

        def blinked() -> bool:
            now = self._eyes.ink(self._area)
            bars.extend(filter(None, [now.caret_since(last[0])]))
            last[0] = now
            return bool(bars) and bars.count(bars[-1]) >= _BLINKS

        # A caret stays lit for a while after a key.
        seen = poll(blinked, timing.RESPONSE, _PAUSE) or (
            bool(bars) and poll(blinked, timing.RESPONSE, _PAUSE)
        )
        return bars[-1] if seen else None
