"""Every tool is aimed at what is protected, in every way that its schema allows."""

import pytest

from tests.censor.markers import WORD, hued, part, text_in, tinted
from tests.conformance.helpers import answered
from tests.support.client import Server
from tests.support.stage import Stage

_FILLER = {
    "key": "f5",
    "value": "x",
    "path": ["Keys", "Nothing"],
    "app": "no such thing",
    "name": "desk",
    "objective": "Look",
    "scroll_y": -120,
    "timeout": 0,
    "marks": True,
    "maximize": False,
    "steps": [{"tool": "touche_tree"}, {"tool": "touche_windows"}],
}
_TEXT = {"main_type": "x", "main_select": "a", "vue_find": "walnut", "vue_wait": WORD[:4]}
_NEED_NO_DESKTOP = {
    *("daimon_doctor", "main_ceiling", "main_key_up", "main_mouse_up", "vue_displays", "vue_resolve"),
    *("vue_calibrate", "vue_profile", "vue_profile_brief", "vue_pilot_brief"),
}


@pytest.fixture(scope="module")
def vault(rig, running_stage):
    with Stage(rig, WORD.title(), secret=True) as started:
        rig.place(started, 1200, 100)
        yield started


def aims(owner, widget, label, ref):
    x, y = owner.rect(widget).centre
    return [
        {"x": x, "y": y, "label": "Something else"},
        {"x": x, "y": y},
        {"ref": ref},
        {"label": label, "window_pid": owner.pid},
        {"label": f"{label}ish"},
        {"from_ref": ref, "to_x": x, "to_y": y},
    ]


def calls(server, ways):
    """Each tool with each way of aiming that it takes."""
    for tool in server.tools():
        takes = tool.input_schema["properties"].keys()
        filler = {name: value for name, value in _FILLER.items() if name in takes}
        filler |= {"text": _TEXT[tool.name]} if tool.name in _TEXT else {}
        for way in ways:
            if way.keys() <= takes:
                yield tool.name, filler | way


def assert_clean(tool, reply):
    assert WORD not in reply.text.lower(), tool
    assert "hit a fault" not in reply.text, tool
    assert len(reply.result.content) == 1 or hued(reply.pixels) == 0, tool


def ref_of(server, owner, label):
    found = server.ok("touche_find", label=label, role="textbox", window_pid=owner.pid)
    assert WORD in found.text, "The oracle works"
    return found["elements"][0]["ref"]


def test_no_tool_shows_or_touches_a_protected_window(stage, vault, enter):
    vault.reset()
    server = enter(Server(stage.rig, "L4"))
    ways = aims(vault, "secret", "Phrase", ref_of(server, vault, "Phrase"))
    ways += [
        {},
        {"pid": vault.pid},
        {"window_pid": vault.pid},
        {"title": "No such"},
        {"window_title": "alru"},
    ]
    server.configure(exclusions={"window_titles": [WORD]})
    unprotected = len(server.audit())  # the reading above names the application
    swept = set()
    for tool, arguments in calls(server, ways):
        assert_clean(tool, server.call(tool, **arguments))
        swept.add(tool)
    assert len(swept) == len(server.tools()) == 40
    assert vault.events("press", "key_down", "scroll", "activated", "drop", "close") == []
    assert WORD not in server.audit()[unprotected:].lower()


@pytest.mark.parametrize("rule", ["regions", "secret_roles"])
def test_no_tool_shows_a_field_in_a_zone_or_of_a_secret_role(stage, vault, enter, rule):
    stage.show()
    stage.do("set", widget="name", value=WORD)
    server = enter(Server(stage.rig, "L4"))
    ways = aims(stage, "name", "Name", ref_of(server, stage, "Name"))
    field = stage.rect("name")
    # The zone covers the words, and leaves the middle of the field open to clicks.
    rules = {"regions": [field._replace(width=80)._asdict()], "secret_roles": ["AXTextField"]}
    server.configure(exclusions={"apps": [WORD], rule: rules[rule]})
    readings = [(tool, more) for tool, more in calls(server, [{}]) if not tool.startswith("main_")]
    actions = [("main_type", {"text": "x", "observe": True}), ("main_key", {"key": "x", "observe": True})]
    aimed = [call for call in calls(server, ways) if call[0] != "main_window_place"]
    for tool, arguments in (*readings, *actions, *aimed):
        stage.do("set", widget="name", value=WORD)
        assert_clean(tool, server.call(tool, **arguments))
        if tool == "main_mouse_down":
            server.call("main_mouse_up", **field.centre._asdict())
    stage.do("set", widget="name", value=WORD)
    pixels = answered(lambda: server.ok("vue_snapshot", max_width=0)).pixels
    assert tinted(part(pixels, field._replace(width=80).grown(-2))) == 1
    assert "refresh" in text_in(pixels, stage.rect("refresh").grown(-3))
    assert server.ok("touche_read", label="Squares", range="A3:B3")["rows"][0][0].startswith("Row")


def test_the_choices_of_a_drop_down_in_a_zone_are_not_listed(stage, enter):
    stage.show()
    server = enter(Server(stage.rig, "L4"))
    ref = server.ok("touche_find", role="combobox")["elements"][0]["ref"]
    assert "Cobalt" in server.call("main_fill", ref=ref, value="Nothing").text
    server.configure(exclusions={"regions": [stage.rect("choice")._replace(width=80)._asdict()]})
    assert "Cobalt" not in server.call("main_fill", ref=ref, value="Nothing").text


def test_a_title_in_a_zone_is_withheld(stage, enter):
    content = stage.content()
    beside_the_middle = {"x": content.centre.x + 10, "y": content.y - 30, "width": 200, "height": 28}
    server = enter(Server(stage.rig, exclusions={"regions": [beside_the_middle]}))
    titles = {window["pid"]: window["title"] for window in server.ok("touche_windows")["windows"]}
    assert titles[stage.pid] == ""


def test_waiting_is_not_refused_when_only_protected_windows_are_open(stage, enter):
    server = enter(Server(stage.rig, exclusions={"apps": [WORD, "stage"]}))
    assert server.ok("vue_wait", label="Refresh", timeout=0)["met"] is False


def test_a_broken_file_closes_sight_and_hands(stage, enter):
    stage.show()
    server = enter(Server(stage.rig, "L4"))
    ways = [{"ref": server.ok("touche_find", label="Refresh")["elements"][0]["ref"]}, {"pid": stage.pid}]
    ways += [stage.at("refresh"), {"from_label": "Card", "to_label": "Basket"}, {"label": "Refresh"}, {}]
    server.configure(exclusions=f"exclusions:\n  apps: [signal]\n  window_titles: {WORD}\n")
    closed = set()
    for tool, arguments in calls(server, ways):
        reply = server.call(tool, **arguments)
        assert_clean(tool, reply)
        if "exclusions.yaml" in reply.text and "line 3" in reply.text:
            closed.add(tool)
        elif tool not in _NEED_NO_DESKTOP:
            reply.expect("invalid_arguments")
    assert {tool.name for tool in server.tools()} - closed <= _NEED_NO_DESKTOP
    assert stage.events("press", "key_down", "scroll", "activated", "drop", "close") == []
