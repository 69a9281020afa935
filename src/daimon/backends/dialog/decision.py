"""Which keys and clicks answer the dialog."""

from collections.abc import Mapping
from dataclasses import dataclass

from daimon.backends.dialog.surface import Closed, Event, KeyPress, Pointer
from daimon.model.prompts import Answer

Box = tuple[int, int, int, int]
"""Left, top, right and bottom."""

CHORDS = {Answer.ALLOWED: "a", Answer.LEASED: "t"}


@dataclass(slots=True)
class Decision:
    buttons: Mapping[Answer, Box]
    armed: bool = False
    """Until then only a refusal counts: the person's input was meant for another window."""
    by_return: bool = True
    """Return refuses. In a hand-over it is more likely meant for the form that is being filled in."""
    wary: bool = False
    """It opened while the person was at work, so no click counts until they have moved the pointer in it."""
    hovered: Answer | None = None
    pressed: Answer | None = None

    def offers(self, answer: Answer) -> bool:
        return answer in self.buttons and (self.armed or answer is Answer.DENIED)

    def take(self, event: Event) -> Answer | None:
        match event:
            case Closed() | KeyPress(key="escape"):
                return Answer.DENIED
            case KeyPress(key="return") if self.by_return:
                return Answer.DENIED
            case KeyPress(key=key, chord=True, repeat=False):
                return next((each for each in CHORDS if CHORDS[each] == key and self.offers(each)), None)
            case Pointer():
                return self._point(event)
        return None

    def _point(self, event: Pointer) -> Answer | None:
        self.wary &= not (self.armed and event.down is None)
        self.hovered = None
        if self.wary:
            return None
        for answer, (left, top, right, bottom) in self.buttons.items():
            if left <= event.x < right and top <= event.y < bottom and self.offers(answer):
                self.hovered = answer
        if event.down is None:
            return None
        clicked = None if event.down or self.pressed is not self.hovered else self.pressed
        self.pressed = self.hovered if event.down else None
        return clicked
