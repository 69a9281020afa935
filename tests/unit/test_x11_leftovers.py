"""What is reported as left over is, point for point, what a model of the screen shows."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from daimon.backends.linux.x11.leftovers import Leftovers, as_sources
from daimon.model.geometry import Rect
from daimon.model.windows import Window

places, sizes = st.integers(-6, 6), st.integers(1, 9)
rects = st.builds(Rect, places, places, sizes, sizes)


def points(*areas):
    return {(x, y) for area in areas for x in range(area.x, area.right) for y in range(area.y, area.bottom)}


def window(number, bounds, opaque=True):
    return Window(number, f"window {number}", "app", 0, bounds, bounds, opaque=opaque)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(rects, rects, places, places, st.lists(st.tuples(rects, st.booleans()), max_size=4))
def test_leftovers_move_with_their_holder_until_it_has_drawn(secret, holder, dx, dy, fronts):
    leftovers = Leftovers(ping=lambda _: 7)
    leftovers.filled(window(2, holder), as_sources([window(1, secret)]), now=0)
    moved = replace(window(2, holder), bounds=holder.moved(dx, dy))
    stack = [*(window(10 + index, *front) for index, front in enumerate(fronts)), moved]
    copied = {(x + dx, y + dy) for x, y in points(secret) & points(holder)}
    visible = copied - points(*(bounds for bounds, opaque in fronts if opaque))

    leftovers.expire({2}, now=1000)
    leftovers.answered(7, now=1000)
    leftovers.expire({2}, now=1000)
    shown = leftovers.showing(stack)
    assert points(*(piece.bounds for piece in shown)) == visible
    assert {piece.title for piece in shown} <= {"window 1"}

    leftovers.expire({2}, now=1001)
    assert leftovers.showing(stack) == []
