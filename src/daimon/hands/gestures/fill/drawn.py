"""Fills the field beside a label in a window that has no tree."""

from daimon.hands.gestures import keyboard, pointer
from daimon.hands.gestures.fill.text import require_one_line
from daimon.hands.gestures.typing import Typist
from daimon.hands.locating import Spot
from daimon.hands.probe import Claim
from daimon.hands.runner import Result, Runner, done
from daimon.model import timing
from daimon.model.errors import Failed
from daimon.model.geometry import Point, Rect
from daimon.model.keys import Chord
from daimon.model.labels import fold


def fill_drawn(runner: Runner, spot: Spot, label: str, value: str) -> Result:
    require_one_line(value)
    eyes, window = runner.hands.eyes, spot.window
    box = eyes.field_beside(window.content, label, spot.point) if window and spot.point else None
    if box is None:
        raise Failed(
            "That window has no tree, and no field shows beside the label. Click it, and use main_type."
        )

    def shown() -> str:
        return eyes.words_in(inside)

    inside: Rect = box.grown(-2)
    previous, before = shown(), eyes.portrait(inside, None)
    point = Point(box.x + min(box.height, box.width // 2), box.centre.y)
    target = pointer.click(runner, Spot(point, window, ocr_text=label))
    # If the click has missed, these keys reach one line at most. Select All would reach a whole document.
    for chord in (Chord("end"), Chord("home", frozenset({"shift"})), *[Chord("backspace")] * (not value)):
        keyboard.strike(runner, chord, window)
    Typist(runner, window, value, literal=True).run(Claim())
    if runner.call.poll(lambda: _bare(shown()) == _bare(value), timing.LATE):
        return done("fill", target, previous=previous)
    if eyes.portrait(inside, None) == before:
        raise Failed("The text was typed, but the field looks as before. See a snapshot for where it went.")
    return done("fill", target, previous=previous, read_back=f"not confirmed; OCR reads: {shown()}")


def _bare(text: str) -> str:
    """The caret is often read as a bar."""
    return fold(text).strip("| ").replace(" ", "")
