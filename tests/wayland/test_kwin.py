"""KWin's effects, its shortcuts, and real applications."""

import pytest

from tests.support.client import Server
from tests.support.stage import Stage
from tests.support.waiting import wait_equal, wait_for
from tests.wayland.helpers import all_tint, leaked


@pytest.fixture
def server(rig):
    with Server(rig, "L2", exclusions={"apps": ["vault"]}) as started:
        yield started


def test_nothing_leaks_while_a_protected_window_is_animated(rig, server, stage, enter):
    vault = enter(Stage(rig, "Vault", secret=True))
    for minimized in ("true", "false") * 2:
        rig.desktop.eval(f"titled('{vault.title()}').minimized = {minimized}")
        assert [leaked(server.ok("vue_snapshot")) for _ in range(4)] == [0] * 4
    wait_for(lambda: not all_tint(server.ok("vue_snapshot")), "a calm screen")


def test_a_zoomed_screen_is_tinted_and_takes_no_click(rig, server, stage):
    def invoke(shortcut):
        method = "org.kde.kglobalaccel.Component.invokeShortcut"
        rig.desktop.dbus("org.kde.kglobalaccel", "/component/kwin", method, shortcut)

    invoke("view_zoom_in")
    try:
        wait_for(lambda: all_tint(server.ok("vue_snapshot")), "the tint")
        server.call("main_click", **stage.at("canvas")).expect("refused")
    finally:
        invoke("view_actual_size")
    wait_for(lambda: not all_tint(server.ok("vue_snapshot")), "the screen")
    assert stage.points() == []


def test_a_text_is_written_and_saved_in_mousepad(rig, server):
    path = rig.desktop.home / "letter.txt"
    path.write_text("")
    rig.desktop.run(["mousepad", path])
    assert server.ok("vue_wait", window_title="letter.txt", timeout=30)["met"]
    server.ok("main_type", text="Dear Zoë,\nthank you.", window_title="letter.txt")
    server.ok("main_menu", path=["File", "Save"])
    wait_equal(path.read_text, "Dear Zoë,\nthank you.")


def test_its_script_ends_with_the_server(rig):
    def scripts():
        listing = rig.desktop.tool("gdbus", "introspect", "--session", "-d", "org.kde.KWin", "-o", "/")
        return listing.count("node")

    before = scripts()
    with Server(rig) as server:
        server.ok("touche_windows")
        assert scripts() > before
    wait_equal(scripts, before)
