"""The person is slow, declines, shares too little, or changes their mind."""

import pytest

from daimon.backends.linux.wayland.gnome.install import UUID
from tests.conformance.helpers import TINT, cut, is_flat
from tests.support.client import Server
from tests.support.stage.layout import PATCHES
from tests.support.waiting import wait_equal, wait_for
from tests.wayland.helpers import all_tint, consented

STOP_SHARING = "Main.panel.statusArea.screenSharing._stopSharing()"


@pytest.fixture(scope="module")
def rig(kind):
    with kind(((1280, 800, 1), (800, 600, 1)), consenting=False) as started:
        yield started


@pytest.fixture(scope="module")
def server(rig):
    with Server(rig, "L4") as started:
        yield started


def answered(rig, how, call):
    """The first reply after the person's answer."""
    person = rig.consent(how)
    reply = wait_for(lambda: "is asking" not in (got := call()).text and got, "the answer", 60)
    assert person.wait(30) == 0
    return reply


def portal_has_a_session(rig):
    where = ("-d", "org.freedesktop.portal.Desktop", "-o", "/org/freedesktop/portal/desktop/session")
    listing = rig.desktop.tool("gdbus", "introspect", "--session", "--xml", *where)
    return "<node name=" in listing


def test_each_answer(rig, server, stage):
    def snapshot(display=0):
        return server.call("vue_snapshot", display=display)

    def click():
        return server.call("main_click", **stage.at("refresh"))

    assert "asks the person each time" in server.ok("daimon_doctor").text
    assert "Ask the person to accept" in snapshot().expect("permission_denied")["message"]
    assert "Remote desktop" not in server.ok("touche_windows").text
    assert "declined" in answered(rig, "deny", snapshot).expect("permission_denied")["message"]

    answered(rig, "screen", snapshot).expect("ok")
    assert "without remote interaction" in click().expect("error").text

    answered(rig, "one", snapshot).expect("ok")
    assert "not among those" in snapshot(1).expect("permission_denied")["message"]
    assert stage.events("press") == []

    answered(rig, "all", snapshot).expect("ok")
    snapshot(1).expect("ok")
    click().expect("done")
    stage.wait_activated("refresh")

    rig.desktop.eval(STOP_SHARING)
    assert "Try again" in wait_for(lambda: (got := snapshot()).is_error and got)["message"]
    answered(rig, "all", snapshot).expect("ok")
    assert portal_has_a_session(rig)
    rig.desktop.eval(STOP_SHARING)
    # Until the portal has heard of it, it accepts input and drops it.
    wait_for(lambda: not portal_has_a_session(rig), "the portal to end the session")
    assert "Try again" in click().expect("error").text
    assert stage.activated() == ["refresh"]


def test_one_server_cannot_consent_for_another(rig, server, enter):
    answered(rig, "all", lambda: server.call("vue_snapshot")).expect("ok")
    call = enter(Server(rig)).start("vue_snapshot")
    wait_equal(rig.focused, "Remote desktop")
    dialog = rig.content("Remote desktop")
    wait_for(lambda: is_flat(cut(server.ok("vue_snapshot"), dialog.grown(-3)), TINT), "the dialog's tint")
    server.call("main_click", x=dialog.right - 45, y=dialog.y + 22).expect("refused")
    server.call("main_key", key="return").expect("refused")
    assert rig.consent("deny").wait(30) == 0
    call.result(60).expect("permission_denied")


def test_without_the_extension_it_is_any_other_compositor(rig, stage, enter):
    stage.show()
    rig.desktop.eval(f"Main.extensionManager.disableExtension('{UUID}')")
    wait_for(lambda: not list(rig.desktop.runtime.glob("daimon-shell.*")), "the extension to stop")
    server = enter(Server(rig, "L4"))
    answered(rig, "all", lambda: server.call("vue_snapshot")).expect("ok")
    red = stage.rect("red").grown(-9)
    wait_for(lambda: is_flat(cut(server.ok("vue_snapshot"), red), PATCHES["red"]), "the stage")
    server.ok("main_click", **stage.at("search"))
    server.ok("main_type", text="Plain, 12!")
    stage.wait_value("search", "Plain, 12!")
    assert "main_fill" in server.call("main_type", text="a保").expect("error").text
    assert stage.value("search") == "Plain, 12!"

    windows = next(check for check in server.ok("daimon_doctor")["checks"] if check["name"] == "windows")
    assert not windows["ok"]
    assert f"gnome-extensions enable {UUID}" in windows["remedy"]
    assert server.call("touche_windows").is_error

    server.configure(exclusions={"apps": ["vault"]})
    snapshot = server.ok("vue_snapshot")
    assert (snapshot["censored_reason"], all_tint(snapshot)) == ("unknown", True)

    rig.desktop.eval(f"Main.extensionManager.enableExtension('{UUID}')")
    wait_for(lambda: is_flat(cut(server.ok("vue_snapshot"), red), PATCHES["red"]), "the stage again")


def test_a_desktop_with_no_keyboard_survives_and_is_typed_into(kind, enter):
    rig = enter(kind(((1280, 800, 1),), keyboard=False))
    consented(server := enter(Server(rig, "L2")))
    (note := rig.desktop.home / "note.txt").touch()
    server.ok("main_launch", app="Mousepad", open=str(note))
    server.ok("main_type", text="hi")
    server.ok("main_key", key="ctrl+s")
    wait_equal(note.read_text, "hi")
