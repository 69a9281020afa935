"""What a client sees of the server, with no desktop at all."""

import json
import os
import subprocess

import jsonschema
import pytest

from tests.support.client import Server
from tests.support.rig import DAIMON

SPEC_DEFAULTS = {
    "vue_snapshot": {"display": 0, "max_width": 720},
    "vue_resolve": {"display": 0, "max_width": 720, "source": "probe"},
    "vue_find": {"display": 0, "max_width": 720, "min_score": 0.6, "source": "probe"},
    "main_click": {
        "space": "global",
        "max_width": 720,
        "reversible": True,
        "button": "left",
        "count": 1,
        "modifiers": [],
        "role": "",
        "label": "",
        "window_pid": 0,
        "ensure_focus": True,
    },
    "main_press": {"reversible": False},
    "main_key": {"count": 1, "modifiers": [], "reversible": True},
    "main_navigate": {"scroll_y": 0},
    "vue_wait": {"timeout": 10},
}


class Nowhere:
    """What many clients pass: no display, and no language."""

    def daimon(self, data):
        return [DAIMON], {"HOME": str(data), "PATH": os.environ["PATH"], "DAIMON_DATA_DIR": str(data)}


@pytest.fixture(scope="module", params=["legacy", "auto"])
def server(request):
    with Server(Nowhere(), "L3", mode=request.param) as started:
        yield started


def schemas(schema):
    yield schema
    for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        yield from schemas(inner)


def test_the_list_is_small_and_its_schemas_are_flat(server):
    tools = server.tools()
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    assert len(tools) == 40
    assert len(json.dumps(listed)) < 32_000
    for tool in tools:
        assert tool.description
        assert tool.output_schema is None
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
        for schema in schemas(tool.input_schema):
            assert isinstance(schema["type"], str)
            assert not schema.keys() & {"$ref", "anyOf", "oneOf", "allOf"}
            assert (schema["type"] == "array") == ("items" in schema)
            assert all(isinstance(choice, str) for choice in schema.get("enum", ()))
            assert not any("minimum" in schema.get("properties", {}).get(axis, {}) for axis in "xy")


def test_defaults_and_annotations(server):
    tools = {tool.name: tool for tool in server.tools()}
    for name, defaults in SPEC_DEFAULTS.items():
        properties = tools[name].input_schema["properties"]
        assert {key: properties[key]["default"] for key in defaults} == defaults
    acting = {name for name in tools if name.startswith("main_")} - {"main_ceiling"}
    assert {name for name, tool in tools.items() if not tool.annotations.read_only_hint} == {
        *acting,
        "vue_calibrate",
        "touche_read",
    }
    assert tools["main_navigate"].annotations.destructive_hint
    assert not tools["touche_read"].annotations.destructive_hint
    assert all("intent" in tools[name].input_schema["required"] for name in acting)
    assert tools["main_sequence"].annotations.destructive_hint
    assert not tools["main_hover"].annotations.destructive_hint


def test_without_a_desktop_the_error_names_the_variable_and_the_fix(server):
    for reply in (
        server.call("vue_snapshot").expect("capture_failed"),
        server.call("touche_windows").expect("capture_failed"),
        server.call("main_key", key="a").expect("motor_unavailable"),
    ):
        assert "DISPLAY" in reply["message"]
        assert "--find-desktop" in reply["message"]
        assert reply.result.structured_content is None
    assert server.ok("main_ceiling")["ceiling"] == "L3"
    doctor = server.ok("daimon_doctor")
    assert not doctor["ok"]
    assert all(check["remedy"] for check in doctor["checks"] if not check["ok"])


@pytest.mark.parametrize(
    ("tool", "arguments", "hint"),
    [
        ("main_clik", {}, "main_click"),
        ("vue_snapshot", {"maxwidth": 3}, "max_width"),
        ("main_click", {"x": 1, "y": 1, "intent": None}, "intent"),
        ("main_click", {"x": 1, "y": 1, "space": "image"}, "display"),
        ("main_click", {"x": 1}, "x and y"),
        ("main_click", {"x": True, "y": 1}, "integer"),
        ("main_click", {"x": "1e999", "y": 1}, "range"),
        ("main_click", {"label": "Save", "role": "knob"}, "textbox"),
        ("main_type", {"text": "a" * 100_001}, "100000"),
        ("main_type", {"text": "a\x1b[2J"}, "U+001B"),
        ("main_key", {"key": "a", "intent": "i" * 2_001}, "2000"),
        ("main_key", {"key": "a", "count": 101}, "100"),
        ("main_key", {"key": "ctrl+nosuch"}, "nosuch"),
        ("main_navigate", {"scroll_y": -100_001}, "100000"),
        ("main_sequence", {"steps": [{"tool": "touche_windows"}] * 51}, "50"),
        ("main_sequence", {"steps": [{"tool": "main_sequence"}]}, "No step ran"),
        ("vue_wait", {"stable": True, "timeout": 51}, "50"),
        ("touche_read", {"range": "A0"}, "A1:C20"),
    ],
)
def test_bad_arguments_are_refused_before_any_desktop_is_needed(server, tool, arguments, hint):
    reply = server.call(tool, **arguments).expect("invalid_arguments")
    assert hint in reply["message"]
    assert len(reply.text) < 1000


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["main_ceiling"], 0),
        (["vue_displays"], 1),
        (["vue_displays", "{"], 2),
        (["vue_displays", "[]"], 2),
        (["vue_displays", '{"x": 1}'], 2),
        (["main_ceiling", "--ceiling", "L9"], 2),
    ],
)
def test_the_exit_status_of_a_call(tmp_path, words, status):
    command, env = Nowhere().daimon(tmp_path)
    ended = subprocess.run([*command, "call", *words], env=env, capture_output=True, text=True)
    assert ended.returncode == status
    assert "Traceback" not in ended.stderr


def test_the_argument_that_gemini_adds_is_ignored(server):
    assert server.ok("main_ceiling", wait_for_previous=True).data == server.ok("main_ceiling").data
