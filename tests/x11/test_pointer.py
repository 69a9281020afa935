import pytest

from daimon.model.errors import Failed
from daimon.model.geometry import Point
from tests.support.waiting import wait_equal, wait_for
from tests.x11.helpers import click, press


@pytest.fixture(params=["default", "3 2 1 5 4 7 6"])
def mapping(rig, request):
    rig.tool("xmodmap", "-e", f"pointer = {request.param}")
    yield
    rig.tool("xmodmap", "-e", "pointer = default")


def test_buttons_arrive_as_named_even_when_swapped(ports, stage, mapping):
    point = stage.rect("canvas").centre
    for button in ("left", "middle", "right"):
        click(ports, point, button)
    wait_equal(lambda: [event["button"] for event in stage.events("release")], ["left", "middle", "right"])
    assert stage.points() == [point] * 3
    assert ports.input.pointer() == point


def test_scrolling_moves_whole_notches_the_right_way(ports, stage, mapping):
    ports.input.move(stage.rect("table").centre)
    for dx, dy in ((0, -360), (0, 120), (0, -1), (0, 0), (240, 0), (-1, 0)):
        ports.input.scroll(dx, dy)
    expected = [(0, -1)] * 3 + [(0, 1), (0, -1), (1, 0), (1, 0), (-1, 0)]
    wait_equal(lambda: [(event["dx"], event["dy"]) for event in stage.events("scroll")], expected)


def test_a_point_that_the_pointer_cannot_reach_is_an_error(ports, monkeypatch):
    monkeypatch.setattr("daimon.backends.linux.x11.pointer._WAIT_SECONDS", 0.1)
    with pytest.raises(Failed, match="can't go there"):
        ports.input.move(Point(5000, 10))


def test_idle_time_grows_until_the_next_event(ports, stage):
    idle = wait_for(lambda: (seconds := ports.input.idle_seconds()) > 0.3 and seconds)
    wait_for(lambda: press(ports, "shift") or ports.input.idle_seconds() < idle)
