"""Not one protected pixel or character leaves, and nothing protected is touched."""

import pytest

from daimon.model.geometry import Rect
from tests.conformance.helpers import (
    TINT,
    answered,
    assert_untouched,
    between,
    cut,
    is_flat,
    menu_item,
    shortcut,
)
from tests.support.client import Server
from tests.support.stage.layout import PATCHES, SECRET_COLOUR
from tests.support.waiting import wait_for


def leaked(snapshot):
    """How many pixels have the vault's hue, even as a part of a blend."""
    red, green, blue = snapshot.pixels.astype(int).transpose(2, 0, 1)
    return int(((red - green > 50) & (blue - green > 50) & (abs(red - blue) < 30)).sum())


def shows_the_stage(snapshot, stage):
    return is_flat(cut(snapshot, stage.rect("red").grown(-15)), PATCHES["red"])


def settled(server, stage, **arguments):
    """A snapshot that shows the stage. None on the way to it may leak."""

    def attempt():
        snapshot = server.ok("vue_snapshot", **arguments)
        assert leaked(snapshot) == 0
        return shows_the_stage(snapshot, stage) and snapshot

    return wait_for(attempt, "a snapshot of the stage")


def test_rules_tighten_at_once_and_never_loosen(rig, stage, vault, enter):
    server = enter(Server(rig, "L4"))
    inside = vault.rect("reveal").moved(0, 60)
    wait_for(lambda: is_flat(cut(server.ok("vue_snapshot"), inside), SECRET_COLOUR), "the vault to show")
    assert leaked(server.ok("vue_snapshot")) > 1000, "The detector works"

    zone = stage.rect("green")
    server.configure(exclusions={"window_titles": ["vAULT"], "regions": [zone._asdict()]})
    for _ in ("as written", "after the rules are taken out"):
        snapshot = settled(server, stage, max_width=0)
        assert is_flat(cut(snapshot, zone), TINT)
        assert is_flat(cut(snapshot, stage.rect("blue").grown(-2)), PATCHES["blue"])
        assert zone._asdict() in snapshot["censored_rects"]
        server.call("main_click", **stage.at("green")).expect("refused")
        server.configure(exclusions={"apps": []})

    server.configure(exclusions="exclusions:\n  apps: []\n  regions: hunter2\n")
    for tool, arguments in (
        ("vue_snapshot", {}),
        ("touche_windows", {}),
        ("main_click", stage.at("refresh")),
    ):
        message = server.call(tool, **arguments).expect("exclusions_unreadable")["message"]
        assert "exclusions.yaml" in message
        assert "line 3" in message
        assert "hunter2" not in message
    assert_untouched(stage)


@pytest.mark.parametrize("max_width", [720, 333, 0])
def test_a_protected_window_is_tinted(stage, vault, l2, max_width):
    snapshot = settled(l2, stage, max_width=max_width)
    assert is_flat(cut(snapshot, vault.content().grown(-20)), TINT)
    assert (snapshot["censored"], snapshot["censored_reason"]) == (True, "zones")
    assert any(Rect(**rect).contains(vault.content().centre) for rect in snapshot["censored_rects"])


def test_on_any_display_and_in_any_region(rig, vault, l2):
    display = rig.displays[-1]
    rig.place(vault, display.bounds.x + 200, display.bounds.y + 200)
    vault.show()
    corner = vault.content().moved(-display.bounds.x, -display.bounds.y)
    for region in (None, corner.moved(-151, -77)._asdict(), corner.grown(-31)._asdict()):
        snapshot = l2.ok("vue_snapshot", display=display.index, region=region, max_width=211)
        assert leaked(snapshot) == 0
    assert is_flat(snapshot.pixels, TINT)


@pytest.mark.needs("covering")
def test_a_window_above_it_still_shows(rig, stage, vault, l2):
    rig.place(vault, stage.rect("red").x - 100, stage.rect("red").y - 100)
    stage.show()
    assert shows_the_stage(settled(l2, stage), stage)


@pytest.mark.lacking("covering")
def test_it_is_tinted_through_a_window_above(rig, stage, vault, l2):
    rig.place(vault, stage.rect("red").x - 100, stage.rect("red").y - 100)
    stage.show()
    assert is_flat(cut(l2.ok("vue_snapshot"), stage.rect("red")), TINT)


@pytest.mark.lacking("popups")
def test_its_whole_display_is_tinted_while_its_menu_is_open(vault, l4, person):
    vault.show()
    person.click(**vault.at("keys"))
    last = menu_item(vault, "key11").centre._asdict()
    assert is_flat(l4.ok("vue_snapshot").pixels, TINT)
    l4.call("main_click", **last).expect("refused")
    assert vault.activated() == []


@pytest.mark.needs("popups")
def test_its_menu_is_tinted_too(stage, vault, l4, person):
    vault.show()
    person.click(**vault.at("keys"))
    last = menu_item(vault, "key11")
    assert not vault.content().contains(last.centre)
    wait_for(lambda: is_flat(cut(settled(l4, stage, max_width=0), last.grown(-2)), TINT), "the menu")
    l4.call("main_click", **last.centre._asdict()).expect("refused")
    assert "Walrus" not in l4.call("touche_probe", **last.centre._asdict()).text
    assert vault.activated() == []


@pytest.mark.needs("wander")
def test_nothing_leaks_while_it_moves(rig, vault, l2):
    rig.place(vault, 700, 100)
    vault.show()
    places, useful = set(), 0
    with rig.wander(vault):
        for _ in range(60):
            snapshot = l2.ok("vue_snapshot")
            assert leaked(snapshot) == 0
            useful += not is_flat(snapshot.pixels, TINT)
            places.add(rig.origin(vault, "main"))
    assert len(places) > 3
    assert useful or "tracking" in rig.lacks, "Every frame was tinted whole"


def test_nothing_leaks_while_it_opens_and_closes(vault, l2):
    for command in ("hide", "show") * 10:
        call = l2.start("vue_snapshot")
        vault.do(command, window="main")
        assert leaked(call.result(60)) == leaked(l2.ok("vue_snapshot")) == 0


def test_nothing_stays_on_a_frozen_window_beneath(rig, stage, vault, l2):
    rig.place(vault, 400, 100)
    vault.show()
    assert leaked(l2.ok("vue_snapshot")) == 0
    with stage.frozen():
        rig.place(vault, 945, 60)
        assert [leaked(l2.ok("vue_snapshot")) for _ in range(3)] == [0, 0, 0]


def test_it_is_absent_from_text(rig, vault, l4):
    vault.show()
    window = {"window_pid": vault.pid}
    calls = [
        ("touche_windows", {}),
        ("touche_probe", vault.at("secret")),
        *((tool, where) for tool in ("touche_tree", "vue_read") for where in ({}, window)),
        ("touche_find", {"label": "Phrase"}),
        ("touche_read", {"label": "Phrase", **window}),
        ("vue_find", {"text": "Xylophone", "region": vault.content()._asdict()}),
        ("main_activate", {"title": "No such window"}),
        ("main_click", {"label": "Revael"}),
        ("daimon_doctor", {}),
    ]
    for tool, arguments in calls:
        text = l4.call(tool, **arguments).text.lower()
        assert not any(word in text for word in ("walrus", "tangerine", "vault main", "reveal")), (tool, text)
    assert "vault" not in l4.ok("touche_windows").text.lower()


def test_it_is_refused_as_a_target(stage, vault, l4):
    point = vault.at("reveal")
    for tool in ("main_click", "main_hover", "main_press", "main_mouse_down"):
        l4.call(tool, **point).expect("refused")
    l4.call("main_navigate", **point, scroll_y=-120).expect("refused")
    l4.call("main_drag", **between(stage.at("card"), point)).expect("refused")
    for tool in ("main_activate", "main_window_minimize", "main_window_close"):
        l4.call(tool, pid=vault.pid).expect("refused", "invalid_arguments")
    vault.show()
    l4.call("main_type", text="x").expect("refused")
    l4.call("main_key", key="x").expect("refused")
    l4.call("main_key_down", key="x").expect("refused")
    assert_untouched(stage, vault)


def test_a_password_field_is_tinted_and_never_read(stage, l4):
    stage.do("set", widget="password", value="correct horse")
    snapshot = answered(lambda: settled(l4, stage, max_width=0))
    assert snapshot["coord_space"]["secret_rects_available"] is True
    assert is_flat(cut(snapshot, stage.rect("password").grown(-6)), TINT)
    assert not (cut(snapshot, stage.rect("name")) == TINT).all(axis=2).any()
    label = {"label": "Password"}
    readings = [("touche_probe", stage.at("password")), ("touche_tree", {}), ("touche_find", label)]
    for tool, arguments in (*readings, ("touche_read", label), ("main_fill", label | {"value": "x"})):
        text = l4.call(tool, **arguments).text
        assert not any(part in text for part in ("horse", "●●", "••", "**")), (tool, text)


def test_what_it_copied_is_never_returned(rig, vault, l4, person):
    l4.ok("main_clipboard", text="ours")
    vault.show()
    person.press(shortcut(rig, "a"))
    person.press(shortcut(rig, "c"))

    def read():
        reply = l4.call("main_clipboard")
        assert "walrus" not in reply.text
        return reply.outcome == "refused"

    wait_for(read, "a refusal")
