"""Every place where a window may be in a capture is in its stack or its trail."""

from types import SimpleNamespace

import pytest

from daimon.backends import bracket
from daimon.model.geometry import Rect
from daimon.model.windows import Window


def at(x):
    return [Window(1, "Vault", "vault", 1, Rect(x, 0, 9, 9), Rect(x, 0, 9, 9))]


def places(frame):
    return {window.bounds.x for window in (*frame.stack, *frame.trail)}


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(bracket, "time", clock)
    return clock


def test_a_slow_capture_forgets_nothing(clock):
    def grab():
        for x in (10, 20, 0):
            watch.note(at(x))
            clock.now += 5

    watch = bracket.Bracket(lambda: at(0), lag=0.2)
    assert places(watch.capture(grab)) == {0, 10, 20}
    clock.now += 1
    assert places(watch.capture(list)) == {0}


def test_a_listing_that_an_event_overtook_does_not_replace_it(clock):
    events = [None, at(10)]

    def stack():
        if not events:
            return at(20)
        if event := events.pop(0):
            watch.note(event)
        return at(0)

    watch = bracket.Bracket(stack, lag=0.2)
    watch.capture(list)
    clock.now += 5
    watch.note(at(20))
    assert places(watch.capture(list)) == {10, 20}
