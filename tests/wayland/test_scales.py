"""Two outputs, at scale 2 and 1.5."""

import pytest

from daimon.model.geometry import Rect
from tests.conformance.helpers import bounds_of, cut, is_flat
from tests.support.client import Server
from tests.support.stage import Stage
from tests.support.stage.layout import PATCHES
from tests.support.waiting import wait_equal, wait_for
from tests.wayland.helpers import all_tint, consented, leaked

OUTPUTS = ((2048, 1440, 2), (1440, 1080, 1.5))


@pytest.fixture(scope="module")
def server(rig):
    with Server(rig, "L3", exclusions={"apps": ["vault"]}) as started:
        consented(started)
        yield started


@pytest.fixture(params=[0, 1], ids=["2", "1.5"])
def display(request, rig, server, stage):
    display = rig.displays[request.param]
    rig.place(stage, display.bounds.x + 31, 61)
    server.ok("main_activate", title=stage.title())
    return display


def test_displays_are_in_points(server):
    found = [(each["origin"]["x"], each["width"], each["height"]) for each in server.ok("vue_displays").data]
    assert found == [(0, 1024, 720), (1024, 960, 720)]


def test_pixels_elements_and_clicks_agree(server, stage, display):
    def showing():
        snapshot = server.ok("vue_snapshot", display=display.index, max_width=0)
        return is_flat(cut(snapshot, stage.rect("green").grown(-2)), PATCHES["green"]) and snapshot

    snapshot = wait_for(showing, "the green patch")
    assert snapshot["coord_space"]["backing_scale"] == display.scale
    assert snapshot.pixels.shape[1::-1] == OUTPUTS[display.index][:2]
    assert not is_flat(cut(snapshot, stage.rect("green").grown(2)), PATCHES["green"])

    assert bounds_of(server.ok("touche_probe", **stage.at("refresh"))) == stage.rect("refresh")
    canvas = stage.rect("canvas")
    corners = [(canvas.x + 1, canvas.y + 1), (canvas.right - 2, canvas.bottom - 2)]
    for x, y in corners:
        server.ok("main_click", x=x, y=y)
    wait_equal(stage.points, corners)


def test_no_edge_of_a_protected_window_shows(rig, server, stage, display, enter):
    vault = enter(Stage(rig, "Vault", secret=True))
    for offset in range(2):
        rig.place(vault, display.bounds.x + 301 + offset, 301 + offset)
        stage.show()
        rig.move(stage.title(), rig.displays[1 - display.index].bounds.x + 20, 60)
        wait_for(lambda: not all_tint(server.ok("vue_snapshot", display=display.index)), "a calm screen")
        for region in (None, Rect(251, 251, 500, 400)._asdict(), Rect(250, 250, 333, 333)._asdict()):
            snapshot = server.ok("vue_snapshot", display=display.index, max_width=0, region=region)
            assert snapshot["censored"]
            assert leaked(snapshot) == 0


def test_the_dialog_takes_the_persons_answer(server, stage, display, person):
    person.allow(server.start("main_click", **stage.at("delete"))).expect("done")
    stage.wait_activated("delete")
