import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daimon.model.errors import InvalidArguments
from daimon.model.framing import Framing, rescale
from daimon.model.geometry import Display, Point, Rect

seeded = settings(derandomize=True, max_examples=200, deadline=None)
rects = st.builds(Rect, st.integers(-60, 60), st.integers(-60, 60), st.integers(1, 40), st.integers(1, 40))
displays = st.builds(
    Display,
    st.just(0),
    st.builds(
        Rect,
        st.integers(-4000, 4000),
        st.integers(-4000, 4000),
        st.integers(320, 8000),
        st.integers(240, 8000),
    ),
    st.sampled_from([1.0, 1.25, 1.5, 2.0]),
)


def cells(rect):
    return {(x, y) for x in range(rect.x, rect.right) for y in range(rect.y, rect.bottom)}


@pytest.mark.parametrize(
    ("bounds", "scale", "pixel", "point"),
    [
        (Rect(0, 0, 1920, 1080), 1, (360, 200), (960, 533)),
        (Rect(0, 0, 1440, 900), 2, (360, 200), (720, 400)),
        (Rect(-1920, -200, 1920, 1080), 1, (360, 200), (-960, 333)),
        (Rect(1920, 0, 1280, 1024), 1, (360, 288), (2560, 512)),
    ],
)
def test_a_pixel_of_the_default_snapshot(bounds, scale, pixel, point):
    assert Framing.of(Display(0, bounds, scale), None, 720).to_global(*pixel) == point


def test_a_tall_display_is_capped_by_its_height():
    assert Framing.of(Display(0, Rect(0, 0, 2160, 3840)), None, 1440).size == (1125, 2000)


def test_a_region_outside_its_display_is_an_error():
    with pytest.raises(InvalidArguments, match="outside"):
        Framing.of(Display(0, Rect(-100, 0, 100, 100)), Rect(100, 0, 5, 5), 720)


@seeded
@given(displays, st.integers(0, 3000), st.floats(0, 1), st.floats(0, 1))
def test_a_point_survives_the_round_trip_within_a_pixel(display, max_width, across, down):
    framing = Framing.of(display, Rect(10, 20, 5000, 5000), max_width)
    area = framing.area
    point = Point(area.x + int(across * (area.width - 1)), area.y + int(down * (area.height - 1)))
    back = framing.to_global(*framing.to_image(*point))
    assert max(abs(back.x - point.x), abs(back.y - point.y)) <= 0.5 / framing.scale + 0.5
    assert display.bounds.overlap(area) == area
    assert not max_width or (framing.size[0] <= max_width and framing.size[1] <= 2000)


@seeded
@given(rects, rects)
def test_subtraction_leaves_exactly_the_rest(one, other):
    pieces = one.without(other)
    assert set().union(*map(cells, pieces)) == cells(one) - cells(other)
    assert sum(piece.area for piece in pieces) == len(cells(one) - cells(other))


@seeded
@given(rects, st.integers(1, 500), st.integers(1, 500))
def test_rescaling_rounds_outward(part, width, height):
    source, target = Rect(-60, -60, 160, 160), Rect(0, 0, width, height)
    back = rescale(rescale(part, source, target), target, source)
    assert back.overlap(part) == part
