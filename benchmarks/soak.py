"""Mixed calls to one server while applications open, freeze and close, and parts of the desktop restart."""

import contextlib
import random
import shlex
import signal
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from benchmarks import scene
from benchmarks.link import Wrong
from benchmarks.measure import failures, heading, row, verdict
from benchmarks.servers import Daimon
from tests.support.stage.layout import SECRET_COLOUR
from tests.support.waiting import wait_for
from tests.support.x11 import OneDisplay

_CALLS_A_CYCLE = 500
_WEIGHTS = {
    "click": 15,
    "key": 20,
    "type": 10,
    "sequence": 3,
    "hover": 5,
    "snapshot": 8,
    "tree": 8,
    "find": 5,
    "read": 8,
    "probe": 5,
    "windows": 5,
    "protected": 4,
    "invalid": 3,
    "ocr": 1,
}


class Use(NamedTuple):
    megabytes: float
    threads: int
    descriptors: int
    processes: int


ALLOWED_GROWTH = Use(megabytes=25, threads=3, descriptors=3, processes=0)
"""From the end of the first cycle, which loads everything, to the end of the last."""


class Soak:
    """Each method that `_WEIGHTS` names makes one call, and checks it against the application."""

    def __init__(self, rig, link):
        self.rig, self.link = rig, link
        self.random = random.Random(1)
        self.calls, self.wrong = 0, []
        self.applications = contextlib.ExitStack()

    def cycle(self, count):
        """Returns what the server uses at its end."""
        with self.applications:
            self.vault = self.applications.enter_context(scene.vault(self.rig, 100, 700))
            self.target = self.applications.enter_context(scene.Target(self.rig, x=600))
            self.text, self.clicks = "", 0
            names = [*_WEIGHTS, *self.random.choices([*_WEIGHTS], [*_WEIGHTS.values()], k=count)][: count - 2]
            third = len(names) // 3
            self.work(names[:third])
            with scene.Target(self.rig, "visitor", 1200) as visitor:
                self.target.ready(clear=False)
                self.work(["windows"])
                self.attempt(lambda: self.frozen(visitor), "frozen")
            self.work(names[third : 2 * third])
            self.restart_manager()
            self.work(names[2 * third :])
            process = self.link.process
            use = Use(
                self.link.megabytes(), process.num_threads(), process.num_fds(), len(self.link.family())
            )
        # An application does not rejoin a new bus, so each cycle starts its own.
        self.restart_bus()
        return use

    def work(self, names):
        self.target.ready(clear=False)
        for name in names:
            if len(self.text) > 1500:
                self.clear()
            self.attempt(getattr(self, name), name)

    def attempt(self, call, name):
        self.calls += 1
        try:
            call()
        except Wrong as error:
            self.wrong.append(f"call {self.calls}, {name}: {error}"[:400])
            self.clear()

    def clear(self):
        self.target.ready()
        self.text, self.clicks = "", 0

    def says(self, wanted, tool, **arguments):
        answer = self.link.call(tool, **arguments)
        if wanted not in answer.text or "walrus" in answer.text.lower() or "correct horse" in answer.text:
            raise Wrong(f"wanted {wanted} and no secret, got {answer.text}")
        return answer

    def acts(self, tool, text_after="", clicks_after=0, **arguments):
        self.says('{"status":"done"', tool, intent="Keep going", **arguments)
        self.text, self.clicks = self.text + text_after, self.clicks + clicks_after
        self.target.require(self.text, self.clicks)

    def click(self):
        self.acts("main_click", "", 1, **self.random.choice((self.button, {"label": "Refresh"})))

    def key(self):
        self.acts("main_key", letter := self.random.choice("abcxyz"), key=letter)

    def type(self):
        text = self.random.choice(("plain words ", "déjà vu ", scene.prose(200)))
        self.acts("main_type", text, text=text)

    def sequence(self):
        steps = [
            {"tool": "main_key", "arguments": {"key": "q"}},
            {"tool": "main_click", "arguments": self.button},
        ]
        self.acts("main_sequence", "q", 1, steps=steps)

    def hover(self):
        self.acts("main_hover", **self.target.at("patch")._asdict())

    def snapshot(self):
        self.target.do("paint", colour=(colour := self.random.choices(range(200), k=3)))
        width = self.random.choice((720, 1920))
        pixels = np.asarray(self.says('"censored":true', "vue_snapshot", max_width=width).image)
        x, y = (round(part * width / 1920) for part in self.target.at("patch"))
        if pixels[y, x].tolist() != colour:
            raise Wrong(f"the patch is {pixels[y, x]}, not {colour}")
        if (pixels[pixels[..., 1] == 0] == SECRET_COLOUR).all(axis=1).any():
            raise Wrong("the protected window shows")

    def tree(self):
        self.says('button \\"Refresh\\"', "touche_tree")

    def find(self):
        self.says('"title":"Refresh"', "touche_find", label="Refresh")

    def read(self):
        self.says(f'"text":"{self.text}"', "touche_read", label="Notes")

    def probe(self):
        self.says('"title":"Refresh"', "touche_probe", **self.button)

    def windows(self):
        if "Vault" in (listed := self.says('"title":"target"', "touche_windows").text):
            raise Wrong(f"the protected window is in {listed}")

    def protected(self):
        self.says('"refused"', "main_click", intent="Keep going", **self.vault.at("reveal"))
        if self.vault.events("press"):
            raise Wrong("the protected window was clicked")

    def invalid(self):
        self.says('"invalid_arguments"', "main_click", intent="Keep going", x=-50, y="far")

    def ocr(self):
        self.says('"found":true', "vue_find", text="Refresh", window_title="target")

    @property
    def button(self):
        return self.target.at("button")._asdict()

    def frozen(self, visitor):
        point = visitor.at("button")._asdict()
        visitor.process.send_signal(signal.SIGSTOP)
        try:
            self.says('"status":"error"', "main_click", intent="Keep going", **point)
        finally:
            visitor.process.send_signal(signal.SIGCONT)
        visitor.do("show")
        visitor.require("", 0)

    def restart_manager(self):
        ready = Path(self.rig.env["HOME"], f"managing-{self.calls}")
        self.rig.desktop.run(
            ["openbox", "--replace", "--sm-disable", "--startup", f"touch {shlex.quote(str(ready))}"]
        )
        wait_for(ready.exists, "the new window manager", 60)
        scene.activate(self.rig, "target")

    def restart_bus(self):
        ask = (
            "dbus-send",
            "--session",
            "--print-reply",
            "--dest=org.freedesktop.DBus",
            "/org/freedesktop/DBus",
        )

        def about(question):
            return self.rig.tool(*ask, f"org.freedesktop.DBus.{question}", "string:org.a11y.Bus").split()[-1]

        launcher = psutil.Process(int(about("GetConnectionUnixProcessID")))
        program = launcher.exe()
        launcher.terminate()
        wait_for(lambda: about("NameHasOwner") == "false", "the accessibility bus to end")
        self.rig.desktop.run([program, "--launch-immediately", "--a11y=1"])
        wait_for(lambda: about("NameHasOwner") == "true", "the new accessibility bus")


def soak(count):
    """Returns what went wrong, and what the server used after each cycle."""
    cycles = max(2, count // _CALLS_A_CYCLE)
    with OneDisplay() as rig:
        scene.still(rig)
        Daimon().prepare(rig)
        with scene.serve(rig) as link:
            run = Soak(rig, link)
            uses = [run.cycle(max(count // cycles, len(_WEIGHTS) + 2)) for _ in range(cycles)]
            if "Traceback" in (said := link.stderr()):
                run.wrong.append(f"on standard error: {said[-1000:]}")
    return run.calls, run.wrong, uses


def grown(uses):
    """The names of what has grown by more than is allowed."""
    return [
        name
        for name, first, last, allowed in zip(Use._fields, uses[0], uses[-1], ALLOWED_GROWTH, strict=True)
        if last - first > allowed
    ]


def report(count):
    calls, wrong, uses = soak(count)
    print(f"\n{calls:,} calls in {len(uses)} cycles: {len(wrong)} wrong or missing replies.")
    heading("After", "The first cycle", "Half of them", "The last", "Most", "Allowed growth", "Flat")
    for name, values, allowed in zip(Use._fields, zip(*uses, strict=True), ALLOWED_GROWTH, strict=True):
        shown = (values[0], values[len(values) // 2], values[-1], max(values), allowed)
        row(name.capitalize(), *(f"{value:.0f}" for value in shown), verdict(name not in grown(uses)))
    failures.extend(("Daimon", what) for what in (*wrong[:50], *(f"{name} grew" for name in grown(uses))))
