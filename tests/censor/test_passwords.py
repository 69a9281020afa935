"""Password fields in GTK and Qt: at rest, new, scrolling and frozen."""

from pathlib import Path

import pytest

from tests.censor.markers import WORD, hued, part, running, screen, tinted, window
from tests.conformance.helpers import answered
from tests.support.client import Server
from tests.support.waiting import wait_for
from tests.x11.helpers import stopped


@pytest.fixture(scope="module")
def server(rig):
    with Server(rig) as started:
        yield started


@pytest.mark.parametrize("toolkit", ["gtk", "qt"])
def test_a_password_field_never_shows(rig, server, enter, toolkit):
    program = enter(running(rig, "/usr/bin/python3", "-B", Path(__file__).with_name("form.py"), toolkit))
    place = window(rig, "--name", "^Form$")

    def shot():
        snapshot = server.ok("vue_snapshot", max_width=0, region=place._asdict())
        assert hued(snapshot.pixels) == 0, snapshot
        return snapshot

    def real():
        return part(screen(rig), place)

    wait_for(lambda: hued(real()) and server.ok("vue_wait", role="password")["met"], "the field")
    wait_for(lambda: 0 < tinted(shot().pixels) < 0.1, "only the field to be tinted")
    assert WORD not in server.ok("touche_tree").text

    for _ in range(3):
        before = hued(real())
        rig.press("F2")
        wait_for(lambda: shot() and hued(real()) > before, "a new field")  # noqa: B023
        shot()

    rig.press("F3")
    pictures = {real().tobytes() for _ in range(3) if shot()}
    wait_for(lambda: len(pictures) > 1 or (shot() and pictures.add(real().tobytes())), "it to scroll")
    rig.press("F3")
    wait_for(lambda: 0 < tinted(answered(shot).pixels) < 0.3, "the window to show again")

    with stopped(program.pid):
        frozen = shot()
    assert frozen["coord_space"]["secret_rects_available"] is False
    assert tinted(frozen.pixels) < 0.3


def test_a_frozen_window_that_was_never_read_is_tinted_for_a_secret_role(rig, stage, enter):
    server = enter(Server(rig))
    server.ok("vue_snapshot", region={"x": 1900, "y": 1060, "width": 10, "height": 10})
    content = stage.content()
    server.configure(exclusions={"secret_roles": ["textbox"]})
    with stage.frozen():
        assert tinted(server.ok("vue_snapshot", region=content._asdict()).pixels) == 1
    wait_for(lambda: tinted(server.ok("vue_snapshot", region=content._asdict()).pixels) < 0.3)
