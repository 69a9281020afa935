"""What each ceiling lets through, and the record of it."""

import json

from tests.conformance.helpers import assert_untouched, between
from tests.support.client import Server
from tests.support.waiting import wait_for

READINGS = {
    *("vue_displays", "vue_snapshot", "vue_resolve", "vue_find", "vue_read", "vue_wait", "vue_calibrate"),
    *("vue_profile", "vue_profile_brief", "vue_pilot_brief", "daimon_doctor", "main_ceiling"),
    *("touche_probe", "touche_tree", "touche_find", "touche_read", "touche_windows"),
}


def actions(stage):
    """By nominal level, a well-formed call of each tool that acts."""
    point, window = stage.at("refresh"), {"title": stage.title()}
    first = {
        "main_navigate": point | {"scroll_y": -120},
        "main_hover": point,
        "main_window_place": window | {"x": 300, "y": 200},
    } | dict.fromkeys(
        ("main_activate", "main_window_minimize", "main_window_hide", "main_window_show"), window
    )
    second = {
        "main_click": point,
        "main_type": {"text": "a"},
        "main_key": {"key": "a"},
        "main_drag": between(stage.at("card"), stage.at("basket")),
        "main_fill": {"label": "Name", "value": "a"},
        "main_select": {"label": "Name", "text": "a"},
        "main_menu": {"path": ["File", "New"]},
        "main_launch": {"app": "Launched"},
        "main_clipboard": {"text": "a"},
        "main_window_close": window,
        "main_sequence": {"steps": [{"tool": "main_click", "arguments": point}]},
    }
    return {
        1: first,
        2: second,
        3: {"main_press": point},
        4: {"main_mouse_down": point, "main_key_down": {"key": "shift"}},
    }


def assert_refuses_above(ceiling, server, stage):
    before = stage.windows()
    above = {
        tool: call
        for level, calls in actions(stage).items()
        if level > ceiling
        for tool, call in calls.items()
    }
    for tool, arguments in above.items():
        assert f"L{ceiling}" in server.call(tool, **arguments).expect("refused")["reason"], tool
    assert_untouched(stage)
    assert (stage.windows(), stage.value("name")) == (before, "")
    told = server.ok("main_ceiling")
    assert told["ceiling"] == f"L{ceiling}"
    exempt = {"main_sequence", "main_key_up", "main_mouse_up"}
    assert set(told["refused_tools"]) - exempt == above.keys() - exempt


def test_there_are_40_tools(stage, l2):
    acting = {tool for calls in actions(stage).values() for tool in calls} | {"main_key_up", "main_mouse_up"}
    assert len(READINGS | acting) == 40
    assert {tool.name for tool in l2.tools()} == READINGS | acting


def test_by_default_it_only_looks(rig, stage, enter):
    server = enter(Server(rig, mode="legacy"))
    assert_refuses_above(0, server, stage)
    server.ok("vue_snapshot")
    assert all(tool in server.audit() for tool in actions(stage)[1]), "Refusals are recorded too"


def test_the_file_sets_l1_and_a_running_server_only_tightens(rig, stage, enter):
    server = enter(Server(rig, motor={"ceiling": "nondestructive"}))
    assert_refuses_above(1, server, stage)
    server.ok("main_navigate", **stage.at("table"), scroll_y=-120)
    wait_for(lambda: stage.events("scroll"))
    server.configure(motor={"ceiling": "L0"})
    server.call("main_hover", **stage.at("table")).expect("refused")


def test_l2(stage, l2):
    assert_refuses_above(2, l2, stage)


def test_l3(stage, l3):
    assert_refuses_above(3, l3, stage)


def test_the_log_has_the_intent_and_the_target_but_no_text(stage, l2):
    before = len(l2.audit())
    l2.ok("main_type", text="quince jelly", intent="Name the preserve")
    l2.ok("main_click", **stage.at("refresh"))
    added = l2.audit()[before:]
    assert all(isinstance(json.loads(line), dict) for line in added.splitlines())
    assert all(part in added for part in ("main_type", "Name the preserve", "main_click", "Refresh"))
    assert "quince" not in added
    assert l2.command("audit", "--verify").returncode == 0
