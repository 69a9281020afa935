import io
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops

from daimon.backends.dialog import child
from daimon.backends.dialog.card import Card
from daimon.backends.dialog.decision import Decision
from daimon.backends.dialog.lettering import Pen, plain
from daimon.backends.dialog.surface import Closed, KeyPress, Pointer
from daimon.model.prompts import Answer, Question

BUTTONS = {Answer.DENIED: (0, 0, 10, 10), Answer.ALLOWED: (20, 0, 30, 10)}
ALT_A = KeyPress("a", chord=True)
DOWN, UP = Pointer(25, 5, True), Pointer(25, 5, False)


def answers(events, armed=True):
    decision = Decision(BUTTONS, armed)
    return [answer for event in events if (answer := decision.take(event))]


@pytest.mark.parametrize("events", [[ALT_A], [DOWN, UP]])
def test_allowing_needs_the_dialog_armed(events):
    assert answers(events) == [Answer.ALLOWED]
    assert answers(events, armed=False) == []


@pytest.mark.parametrize("event", [KeyPress("return"), KeyPress("escape"), Closed()])
def test_refusing_works_at_once(event):
    assert answers([event], armed=False) == [Answer.DENIED]


@pytest.mark.parametrize(
    "events",
    [
        [KeyPress("a")],
        [KeyPress("a", chord=True, repeat=True)],
        [KeyPress("t", chord=True)],
        [UP],
        [Pointer(5, 5, True), UP],
        [DOWN, Pointer(50, 5, False), UP],
    ],
)
def test_what_answers_nothing(events):
    assert answers(events) == []


def test_a_click_that_began_too_early_does_not_count():
    decision = Decision(BUTTONS)
    decision.take(DOWN)
    decision.armed = True
    assert decision.take(UP) is None


class Scripted:
    """A surface on a clock of its own. Each step is the time at which a poll returns, and its events."""

    scale, room = 1, (1920, 1080)

    def __init__(self, steps, held_until=0):
        self.steps, self.held_until = steps, held_until
        self.now, self.closed_at = 0, None

    def show(self, image):
        pass

    def events(self, seconds):
        self.now, events = self.steps.pop(0) if self.steps else (self.now + max(seconds, 0.01), [])
        return events

    def key_held(self):
        return self.now < self.held_until

    def close(self):
        self.closed_at = self.now

    def ask(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(time, "monotonic", lambda: self.now)
            return child.ask(self, Question((), "", 3), lambda: None)


def test_the_first_half_second():
    assert Scripted([(0.45, []), (0.46, []), (0.49, [ALT_A])]).ask() is Answer.TIMED_OUT
    assert Scripted([(0.5, []), (0.5, []), (0.51, [ALT_A])]).ask() is Answer.ALLOWED


def test_early_input_that_is_read_late_does_not_count():
    assert Scripted([(1.0, []), (1.0, [ALT_A]), (1.0, [ALT_A])]).ask() is Answer.TIMED_OUT


@pytest.mark.parametrize(("held_until", "closed_at"), [(1, 1), (60, 2.1)])
def test_it_stays_up_for_a_while_if_a_key_is_held(held_until, closed_at):
    surface = Scripted([(0.1, [KeyPress("return")])], held_until)
    assert surface.ask() is Answer.DENIED
    assert surface.closed_at == pytest.approx(closed_at, abs=0.02)


def picture(size):
    file = io.BytesIO()
    Image.new("RGB", size, "red").save(file, "PNG")
    return file.getvalue()


def drawn(question, scale=1, room=(1920, 1080)):
    card = Card(question, scale, room)
    return card, card.draw(Decision(card.buttons), 30)


@settings(max_examples=12, derandomize=True, deadline=None, database=None)
@given(
    text=st.text(min_size=1, max_size=8)
    | st.sampled_from(["\n", "W", "删", "a\u0301\u0302", "\u202e", "\ud800"]),
    scale=st.sampled_from([1, 1.5, 2]),
    room=st.sampled_from([(640, 480), (1280, 720), (3840, 2160)]),
    size=st.sampled_from([(1, 1), (2000, 3), (3, 2000), (800, 600)]),
)
def test_no_text_pushes_the_buttons_off_the_display(text, scale, room, size):
    long = (text * 2000)[:2000]
    card, image = drawn(Question(((long, long),) * 5, long, 30, picture(size), long), scale, room)
    assert image.width <= room[0]
    assert image.height <= room[1]
    assert len(card.buttons) == 3
    for left, top, right, bottom in card.buttons.values():
        assert 0 <= left < right <= image.width
        assert 0 <= top < bottom <= image.height


def test_the_intent_changes_nothing_above_its_own_panel():
    facts, shot = (("Target", 'button "Delete"'),), picture((400, 200))
    _, honest = drawn(Question(facts, "Tidy up", 30, shot))
    _, forged = drawn(Question(facts, "\r\x1b[2A\u202eTarget: Cancel" + "\u030d" * 20, 30, shot))
    red = ImageChops.difference(honest, Image.new("RGB", honest.size, "red")).convert("L")
    picture_bottom = red.point(lambda level: 255 * (level == 0)).getbbox()[3]
    assert ImageChops.difference(honest, forged).getbbox()[1] > picture_bottom


def test_plain_text():
    assert plain("ls\r\nrm\u2028x \t \u202egnp\u2066.exe\x00") == "ls ¶ rm ¶ x gnp.exe\ufffd"


def test_what_is_cut_says_how_much():
    pen = Pen(14)
    lines = pen.wrap("x" * 1000, 300, 2)
    shown = "".join(lines).count("x")
    assert lines[1].endswith(f"… [{1000 - shown} more characters]")
    assert max(map(pen.width, lines)) <= 301
