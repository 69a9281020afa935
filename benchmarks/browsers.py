"""Daimon and Playwright MCP, each with a Chromium on a desktop of its own, taking the same steps."""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks import scene
from benchmarks.link import Link, Wrong
from benchmarks.servers import CACHE
from daimon.model.stopwatch import SPLIT
from daimon.store.paths import DIAGNOSTICS
from tests.guard.bench import step
from tests.real.pages import Pages
from tests.support.applications import QUIET_CHROMIUM, chromium, furnish
from tests.support.x11 import OneDisplay

THINKING = 0.8
"""The pause before each of a model's calls. It is not timed."""
_SPLIT = re.compile(SPLIT.replace("%s", r"(\w+)").replace("%.0f", r"(-?\d+)"))


class Fill(NamedTuple):
    label: str
    value: str
    role: str = "textbox"
    by_clicks: bool = False
    """A list that a page has built, which Playwright opens and picks from."""


class Click(NamedTuple):
    label: str
    role: str = "button"


class Seat:
    def __init__(self, stack):
        self.stack = stack
        self.rig = stack.enter_context(OneDisplay())
        self.calls = 0

    def visit(self, address, first=""):
        """As the tests' `Browser.visit`. `first` is JavaScript to await on the way."""
        if first:
            with Pages({"/": "<title>Gate</title>"}) as gate:
                self.go(gate.address)
                gate.js(f"({first}).then(() => 0)")
        self.go(address)

    def _turn(self, tool, /, **arguments):
        time.sleep(THINKING)
        self.calls += 1
        return self.link.ok(tool, **arguments)


class DaimonSeat(Seat):
    name = "Daimon"

    def __init__(self, stack):
        super().__init__(stack)
        self.home = Path(self.rig.env["HOME"])
        furnish(self.home)
        scene.still(self.rig)
        scene.write_rules(scene.data_folder(self.rig))
        self.link = stack.enter_context(scene.serve(self.rig, "L3", "--verbose"))
        self._log = scene.data_folder(self.rig) / DIAGNOSTICS
        self.splits = []
        """For each timed step, its name and its milliseconds of work and of both kinds of waiting."""

    def start_browser(self):
        command = self.stack.enter_context(chromium(self.home))
        place = ["--window-position=0,0", "--window-size=1400,1000", "--test-type"]
        self.browser = self.rig.desktop.run([*command, *place, f"--user-data-dir={self.home}/profile"])
        scene.find_window(self.rig, "--name", "Chromium$")
        self.wait(label="Address and search bar")
        return self

    def go(self, address):
        self.done(self.link.ok("main_navigate", intent="Open a page", url=address))
        self.link.ok("touche_tree")

    def wait(self, **what):
        if not (answer := self.link.ok("vue_wait", timeout=50, **what)).data["met"]:
            raise Wrong(f"{what} did not come: {answer.text}")

    def done(self, answer):
        if answer.data["status"] != "done":
            raise Wrong(answer.text)
        return answer

    def take(self, steps):
        """Seconds in the tools, and the last reply, which tells what changed."""
        before = self._log.stat().st_size if self._log.exists() else 0
        steps = [self._step(each) for each in steps]
        answer = self.done(self._turn("main_sequence", intent="Do a task", steps=steps, observe=True))
        found = _SPLIT.findall(self._log.read_bytes()[before:].decode())
        self.splits += [(name, *map(int, parts)) for name, *parts in found]
        return answer.seconds, answer.text

    def _step(self, one):
        if isinstance(one, Click):
            return step("main_click", label=one.label, role=one.role)
        return step("main_fill", label=one.label, value=one.value) if isinstance(one, Fill) else one


class PlaywrightSeat(Seat):
    """Its targets are selectors, so it is spared the snapshots from which a model would take refs."""

    name = "Playwright MCP"
    _PACKAGE = "@playwright/mcp@0.0.88"
    _FOLDER = CACHE / "playwright-mcp"

    @classmethod
    def install(cls):
        marker = cls._FOLDER / "installed"
        if not (marker.exists() and marker.read_text() == cls._PACKAGE):
            print(f"Installing {cls.name} in {cls._FOLDER}", file=sys.stderr)
            cls._FOLDER.mkdir(parents=True, exist_ok=True)
            options = ["--prefix", cls._FOLDER, "--silent", "--no-audit", "--no-fund", "--ignore-scripts"]
            subprocess.run(["npm", "install", *options, cls._PACKAGE], check=True)
            marker.write_text(cls._PACKAGE)

    def start_browser(self):
        self.install()
        settings = Path(self.rig.env["HOME"], "playwright.json")
        settings.write_text(json.dumps({"browser": {"launchOptions": {"args": QUIET_CHROMIUM}}}))
        argv = [
            *(
                str(self._FOLDER / "node_modules/.bin/playwright-mcp"),
                "--isolated",
                "--config",
                str(settings),
            ),
            *("--executable-path", shutil.which("chromium"), "--viewport-size", "1400x910"),
            *["--no-sandbox"] * (os.geteuid() == 0),
        ]
        self.link = self.stack.enter_context(Link(self.rig.desktop, argv, {}))
        return self

    def go(self, address):
        self.link.ok("browser_navigate", url=address)

    def take(self, steps):
        answers = []
        for is_plain, some in itertools.groupby(steps, lambda s: isinstance(s, Fill) and not s.by_clicks):
            if is_plain:
                answers.append(self._turn("browser_fill_form", fields=[*map(self._field, some)]))
                continue
            for one in some:
                clicks = [one, Click(one.value, "option")] if isinstance(one, Fill) else [one]
                answers += [self._turn("browser_click", target=self._selector(each)) for each in clicks]
        if "Snapshot changes" not in answers[-1].text:  # many changes come only as a file's name
            answers.append(self._turn("browser_snapshot"))
        return sum(answer.seconds for answer in answers), answers[-1].text

    def _field(self, one):
        return {"name": one.label, "type": one.role, "value": one.value, "target": self._selector(one)}

    def _selector(self, one):
        return rf"role={one.role}[name=/^\W*{one.label}\b[\W\d]*$/i] >> nth=0"
