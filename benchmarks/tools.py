"""Every tool, through MCP and through `daimon call`, and every command."""

import contextlib
import functools
import json
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import psutil

from benchmarks import large, scene
from benchmarks.link import Wrong
from benchmarks.measure import alone, heading, ms, row
from tests.support.rig import DAIMON
from tests.support.stage import Stage
from tests.support.x11 import OneDisplay

SCENES = ("small", "large")
_COMMANDS = (
    *("--help", "doctor", "doctor --self-test", "ceiling", "ceiling L2", "protect signal", "stop", "resume"),
    *("audit", "audit --verify", "setup cursor --dry-run", "setup cursor", "setup cursor --remove"),
)
# These would ask, or be refused, at L3.
_AT_L4 = ("main_press", "main_mouse_down", "main_mouse_up", "main_key_down", "main_key_up")


@dataclass(frozen=True)
class Case:
    arguments: dict = field(default_factory=dict)
    says: str = ""
    """Part of a right reply."""
    effect: Callable[[], object] = lambda: True
    before: Callable[[], object] = lambda: None
    after: Callable[[], object] = lambda: None


def readings(stage):
    return {
        "daimon_doctor": Case(says='"checks"'),
        "main_ceiling": Case(says="L3"),
        "touche_windows": Case(says="Stage main"),
        "touche_tree": Case(says="Refresh"),
        "touche_find": Case({"label": "Refresh"}, "Refresh"),
        "touche_probe": Case(stage.at("refresh"), "Refresh"),
        "touche_read": Case({"label": "Squares", "range": "A1:B20"}, "Row 19"),
        "vue_displays": Case(says=str(stage.rig.displays[0].bounds.width)),
        "vue_snapshot": Case(says='"censored_reason":"zones"'),
        "vue_snapshot max_width=1920": Case({"max_width": 1920}, '"censored_reason":"zones"'),
        "vue_snapshot max_width=0": Case({"max_width": 0}, '"censored_reason":"zones"'),
        "vue_snapshot marks=true": Case({"marks": True}, '"censored_reason":"zones"'),
        "vue_resolve": Case({"image_x": 10, "image_y": 10}, "global_x"),
        "vue_find": Case({"text": "Supprimer"}, '"found":true'),
        "vue_read": Case(says="Supprimer"),
        "vue_wait": Case({"label": "Refresh"}, '"met":true'),
        "vue_calibrate": Case({"name": "desk"}, '"saved"'),
        "vue_profile": Case(says='"signature"'),
        "vue_profile_brief": Case({"expected": "desk"}, '"signature"'),
        "vue_pilot_brief": Case({"objective": "Refresh the list"}, '"gate"'),
    }


def actions(stage, link):
    """`link` is at L4, and presses or lets go around the calls that need it."""
    main, canvas = {"title": "Stage main"}, stage.at("canvas")
    fill = {"label": "Name", "value": "Ada"}
    full_name = fill | {"value": "Ada Lovelace"}
    steps = [
        {"tool": "main_fill", "arguments": fill},
        {"tool": "main_click", "arguments": stage.at("refresh")},
    ]

    def acts(arguments, effect, **around):
        return Case({"intent": "Time the tool", **arguments}, '"status":"done"', effect, **around)

    def call(tool, **arguments):
        return lambda: link.call(tool, intent="Prepare", **arguments)

    def activated(widget):
        return lambda: stage.activated() == [widget]

    def named(value):
        return lambda: stage.value("name") == value

    def saw(event):
        return lambda: stage.events(event)

    def minimized():
        return stage.windows()["main"]["minimized"]

    def launched():
        return stage.rig.tool("xdotool", "search", "--name", "^Launched main$", check=False).split()

    def end_launched():
        for window in launched():
            psutil.Process(int(stage.rig.tool("xdotool", "getwindowpid", window))).kill()
        scene.require(lambda: not launched(), "the launched window to close")

    def copied():
        return stage.rig.tool("xclip", "-o", "-selection", "clipboard", check=False) == "Ada"

    def selected():
        return stage.rig.tool("xclip", "-o", "-selection", "primary", check=False) == "Love"

    def second():
        stage.show("second")

    def away():
        stage.rig.tool("xdotool", "mousemove", 0, 0)

    mouse_down, mouse_up = call("main_mouse_down", **canvas), call("main_mouse_up", **canvas)
    key_down, key_up = call("main_key_down", key="shift"), call("main_key_up", key="shift")
    return {
        "main_click": acts(stage.at("refresh"), activated("refresh")),
        "main_click observe=true": acts({"label": "Refresh", "observe": True}, activated("refresh")),
        "main_press": acts({"label": "Refresh"}, activated("refresh")),
        "main_hover": acts(canvas, saw("motion"), before=away),
        "main_navigate": acts({**stage.at("buttons"), "scroll_y": -240}, saw("scroll")),
        "main_drag": acts({"from_label": "Card", "to_label": "Basket"}, saw("drop")),
        "main_mouse_down": acts(canvas, saw("press"), after=mouse_up),
        "main_mouse_up": acts(canvas, saw("release"), before=mouse_down),
        "main_key": acts({"key": "a"}, named("a")),
        "main_key_down": acts({"key": "shift"}, saw("key_down"), after=key_up),
        "main_key_up": acts({"key": "shift"}, saw("key_up"), before=key_down),
        "main_type": acts({"text": "Ada Lovelace"}, named("Ada Lovelace")),
        "main_fill": acts(fill, named("Ada")),
        "main_select": acts(
            {"label": "Name", "text": "Love"}, selected, before=call("main_fill", **full_name)
        ),
        "main_menu": acts({"path": ["View", "Zoom in"]}, activated("zoom")),
        "main_sequence": acts({"steps": steps}, activated("refresh")),
        "main_clipboard": acts({"text": "Ada"}, copied, before=lambda: stage.do("copy", text="old")),
        "main_launch": acts({"app": "Launched"}, launched, after=end_launched),
        "main_activate": acts(main, lambda: stage.windows()["main"]["active"], before=second),
        "main_window_minimize": acts(main, minimized),
        "main_window_hide": acts(main, minimized),
        "main_window_show": acts(main, lambda: not minimized(), before=call("main_window_minimize", **main)),
        "main_window_place": acts({**main, "width": 1000}, lambda: stage.windows()["main"]["size"][0] > 950),
        "main_window_close": acts({"title": "Stage second"}, saw("close"), before=second),
    }


class Bench:
    def __init__(self, name, stack):
        self.rig = rig = stack.enter_context(OneDisplay() if name == "small" else large.ThreeDisplays())
        scene.write_rules(scene.data_folder(rig), scene.RULES if name == "small" else large.RULES)
        if name == "large":
            large.furnish(rig, stack)
        stack.enter_context(scene.vault(rig, 100, 800))
        self.stage = stack.enter_context(Stage(rig))
        rig.place(self.stage, 100, 100)
        self.links = {level: stack.enter_context(scene.serve(rig, level)) for level in ("L3", "L4")}
        self.cases = readings(self.stage) | actions(self.stage, self.links["L4"])
        if untimed := {tool["name"] for tool in self.links["L3"].tools} - self.cases.keys():
            raise Wrong(f"No case for {', '.join(untimed)}")

    def attempt(self, name, way):
        case, tool = self.cases[name], name.split()[0]
        self.stage.reset()
        case.before()
        try:
            seconds, reply = way(tool, "L4" if tool in _AT_L4 else "L3", case.arguments)
            if case.says not in reply:
                raise Wrong(reply)
            scene.require(case.effect, f"the effect of {reply}")
        finally:
            case.after()
        return seconds

    def by_mcp(self, tool, level, arguments):
        answer = self.links[level].ok(tool, **arguments)
        return answer.seconds, answer.text

    def by_command(self, tool, level, arguments):
        return self.command("call", tool, json.dumps(arguments), "--ceiling", level)

    def command(self, *words):
        env = self.rig.env | {"DAIMON_DATA_DIR": str(scene.data_folder(self.rig))}
        started = time.monotonic()
        ran = subprocess.run([DAIMON, *words], env=env, input="", capture_output=True, text=True, timeout=120)
        if ran.returncode:
            raise Wrong(f"exit {ran.returncode}: {ran.stdout[-300:]} {ran.stderr[-300:]}")
        return time.monotonic() - started, ran.stdout

    def start(self):
        with scene.serve(self.rig) as link:
            return link.start_seconds

    def tool_cells(self, tool, rounds):
        served = functools.partial(self.attempt, tool, self.by_mcp)
        first, later = alone(tool, served, 0), alone(tool, served, rounds, seconds=3)
        # What a command holds is let go when it ends, so a later one has nothing to release.
        if tool in ("main_mouse_up", "main_key_up"):
            return [ms(first), ms(later), "none"]
        called = alone(f"daimon call {tool}", lambda: self.attempt(tool, self.by_command), 0)
        return [ms(first), ms(later), ms(called)]


def run(scenes, parts, rounds):
    def chosen(names):
        return [name for name in names if any(part in name for part in parts)]

    tools, commands = {}, {}
    for name in scenes:
        with contextlib.ExitStack() as stack:
            print(f"Timing the {name} scene", file=sys.stderr)
            bench = Bench(name, stack)
            for tool in chosen(bench.cases):
                tools.setdefault(tool, []).extend(bench.tool_cells(tool, rounds))
            attempts = {"serve": bench.start}
            for words in _COMMANDS:
                attempts[words] = lambda words=words, run=bench.command: run(*words.split())[0]
            for words in chosen(attempts):
                commands.setdefault(words, []).append(ms(alone(words, attempts[words], rounds, seconds=2)))
    ways = ("first by MCP", "median by MCP", "`daimon call`")
    print("\nMedians are on an unchanged screen. `daimon call` is one sample, and includes its start.")
    heading("Tool, ms", *(f"{name.capitalize()}: {way}" for name in scenes for way in ways))
    for tool, cells in tools.items():
        row(f"`{tool}`", *cells)
    heading("Command, ms", *map(str.capitalize, scenes))
    for words, cells in commands.items():
        row(f"`daimon {words}`", *cells)
