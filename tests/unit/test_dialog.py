import io
import math
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops

from daimon.backends.dialog import child
from daimon.backends.dialog.card import Card
from daimon.backends.dialog.decision import Decision
from daimon.backends.dialog.lettering import Pen, plain
from daimon.backends.dialog.surface import Closed, KeyPress, Pointer, Strayed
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

    scale, room, opens_quietly = 1, (1920, 1080), True

    def __init__(self, steps=(), held_until=0, typing_until=-math.inf):
        self.steps, self.held_until, self.typing_until = list(steps), held_until, typing_until
        self.now, self.shown_at, self.closed_at = 0, None, None
        self.focused_at, self.is_stray = [], None

    def show(self, image):
        self.shown_at = self.now if self.shown_at is None else self.shown_at

    def describe(self, transcript):
        self.transcript = transcript

    def take_keyboard(self, is_stray, home):
        self.focused_at.append(self.now)
        self.is_stray = is_stray

    def idle_seconds(self):
        return max(self.now - self.typing_until, 0)

    def events(self, seconds):
        self.now, events = self.steps.pop(0) if self.steps else (self.now + max(seconds, 0.01), [])
        return events

    def key_held(self):
        return self.now < self.held_until

    def close(self):
        self.closed_at = self.now

    def ask(self, seconds=3, **more):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(time, "monotonic", lambda: self.now)
            return child.ask(self, Question((), "", seconds, asked_at=0, **more), lambda: None)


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


@pytest.mark.parametrize(
    ("surface", "question", "focused_at"),
    [
        ({}, {}, [0]),
        ({"typing_until": -0.01}, {}, [0]),  # Daimon's own input
        ({}, {"person_at": -0.4}, [0.6]),
        ({"typing_until": 1.5}, {"person_at": 0}, [2.5]),
        ({"typing_until": 9}, {"person_at": 0}, []),
        ({"held_until": 2}, {}, [2]),
        ({"steps": [(0.7, [Strayed()])]}, {}, [0, 1.7]),
        ({}, {"hand_over": True}, []),
    ],
)
def test_it_takes_the_keyboard_only_in_a_pause(surface, question, focused_at):
    scripted = Scripted(**surface)
    assert scripted.ask(**question) is Answer.TIMED_OUT
    assert scripted.shown_at == 0
    assert scripted.focused_at == pytest.approx(focused_at, abs=0.05)


def test_where_it_opens_with_the_keyboard_it_opens_in_a_pause():
    scripted = Scripted(typing_until=1)
    scripted.opens_quietly = False
    scripted.ask(person_at=0)
    assert scripted.shown_at == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize(
    ("surface", "question", "is_sent_back"),
    [
        ({}, {}, False),  # it would press the very button that is in question
        ({}, {"elsewhere": True}, True),
        ({}, {"left_window": 7}, True),
        ({"typing_until": 0.5}, {"person_at": 0}, True),
        ({"steps": [(1, [Pointer(1, 1, True)])]}, {"elsewhere": True}, False),
    ],
)
def test_whose_a_space_is(surface, question, is_sent_back):
    scripted = Scripted(**surface)
    scripted.ask(**question)
    assert scripted.is_stray(KeyPress("")) is is_sent_back
    assert not any(map(scripted.is_stray, [ALT_A, *map(KeyPress, ("return", "escape", "modifier"))]))


@pytest.mark.parametrize("event", [KeyPress("modifier"), Pointer(1, 1)])
@pytest.mark.parametrize(("limit", "closed_at"), [(0, 3), (6, 6), (50, 7)])
def test_input_restarts_the_clock_up_to_the_limit(event, limit, closed_at):
    scripted = Scripted([(2, [event]), (2.9, []), *[(4, [event])] * bool(limit)])
    assert scripted.ask(limit=limit) is Answer.TIMED_OUT
    assert scripted.closed_at == pytest.approx(closed_at, abs=0.05)


def test_a_click_meant_for_what_was_there_answers_nothing():
    decision = Decision(BUTTONS, armed=True, wary=True)
    assert [decision.take(event) for event in (DOWN, UP)] == [None, None]
    assert [decision.take(event) for event in (Pointer(25, 5), DOWN, UP)] == [None, None, Answer.ALLOWED]


def test_return_does_not_cancel_a_hand_over():
    assert Scripted([(1, [KeyPress("return")])]).ask(hand_over=True) is Answer.TIMED_OUT
    assert Scripted([(1, [KeyPress("escape")])]).ask(hand_over=True) is Answer.DENIED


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
