"""Real applications, and windows that draw their own title bar and shadow."""

import pytest

from daimon.model.geometry import Point
from tests.conformance.helpers import bounds_of, cut, is_flat
from tests.support.client import Server
from tests.support.waiting import wait_for
from tests.wayland.helpers import all_tint, consented, leaked, open_note


@pytest.fixture(scope="module")
def server(rig):
    with Server(rig, "L3") as started:
        consented(started)
        yield started


@pytest.fixture(params=["3", "4"], ids=["GTK 3", "GTK 4"])
def note(request, rig, server):
    started = open_note(rig, request.param)
    wait_for(lambda: rig.move("Note", 500, 200) or rig.content("Note")[:2] == (500, 200))
    yield started
    started.communicate()
    rig.point(5, 700)


def peek(server):
    found = wait_for(lambda: server.call("touche_find", label="Peek").data.get("elements"), "the button")
    return bounds_of(found[0])


def test_the_editor_task(rig, server):
    text = "Déjà vu: naïve café, ½ price.\nСохранить 保存"
    path = rig.desktop.home / "résumé.txt"
    server.ok("main_launch", app="Mousepad")
    server.ok("main_type", text=text)
    server.ok("main_menu", path=["File", "Save As"])
    assert server.ok("vue_wait", window_title="Save As")["met"]
    server.ok("main_fill", label="Name", value=str(path))
    server.ok("main_click", label="Save", role="button")
    wait_for(lambda: path.exists() and path.read_text(encoding="utf-8").rstrip("\n") == text, "the file")
    assert server.ok("vue_wait", window_title="Save As", gone=True)["met"]
    server.ok("main_window_close", bundle="mousepad")


def test_an_element_is_where_it_is_drawn(server, note):
    # Its top left, which is clear of the label.
    corner = peek(server).grown(-4)._replace(width=3, height=3)
    wait_for(lambda: is_flat(cut(server.ok("vue_snapshot", max_width=0), corner), (0, 255, 0)), "its colour")
    server.ok("main_click", label="Peek")
    assert b"pressed\n" in iter(note.stdout.readline, b"")


def test_a_menu_item_is_where_it_is_drawn(server, stage):
    def last_row():
        """The next one is in "Delete all". The menu has no place until it has been drawn."""
        for item in map(bounds_of, server.ok("touche_find", label="New")["elements"][:1]):
            row = {"x": item.centre.x, "y": item.bottom - 1}
            return server.call("touche_probe", **row).data.get("title") == "New" and row
        return None

    server.ok("main_click", **stage.at("file"))
    server.ok("main_click", **wait_for(last_row, "the item"))
    stage.wait_activated("new")


def test_a_tooltip_is_protected_with_its_window(rig, server, stage, note, enter):
    guarded = enter(Server(rig, exclusions={"apps": ["note"]}))
    consented(guarded)
    rig.focus("Note")
    x, y = peek(server).centre
    window = rig.content("Note")

    def tooltip_reaches_out():
        snapshot = server.ok("vue_snapshot", max_width=0, region=window.moved(window.width, 0)._asdict())
        return leaked(snapshot) > 500

    for point in (Point(x, y), Point(x + 1, y)):
        rig.point(*point)
    wait_for(tooltip_reaches_out, "the tooltip")
    assert leaked(guarded.ok("vue_snapshot", max_width=0)) == 0

    def calm():
        snapshot = guarded.ok("vue_snapshot", max_width=0)
        assert leaked(snapshot) == 0
        return not all_tint(snapshot)

    # The pointer stays, so the application keeps its tooltip.
    stage.show()
    wait_for(calm, "the rest of the screen")
