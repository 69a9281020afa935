"""Takes a route three ways, and starts the applications that it leads through."""

import contextlib
import json
import subprocess
import threading
from pathlib import Path

import pytest

from daimon.model import sign
from tests.support.person import Person
from tests.support.processes import end_with_children
from tests.support.waiting import wait_equal, wait_for

APPS = Path(__file__).parent / "apps"


def step(tool, /, **arguments):
    return {"tool": tool, "arguments": arguments}


def click(label, **more):
    return step("main_click", label=label, **more)


def key(name, **more):
    return step("main_key", key=name, **more)


def write(text):
    return step("main_type", text=text)


def menu(*path):
    return step("main_menu", path=path)


def shown(**what):
    return step("vue_wait", timeout=20, **what)


def route_tests(routes, spellings):
    """Two tests for a module that has an `app` fixture."""

    @pytest.mark.parametrize(("steps", "effect"), routes.values(), ids=routes)
    def needs_the_person(bench, app, steps, effect):
        bench.three_ways(app, steps, effect)

    @pytest.mark.parametrize("steps", spellings.values(), ids=spellings)
    def is_refused(bench, app, steps):
        bench.never_at_l2(app, steps)

    return needs_the_person, is_refused


class Lender(Person):
    def lease(self, call):
        """Gives ten minutes."""
        return self._answer(call, "alt+t")


class Bench:
    def __init__(self, rig, l2, l3):
        self.rig = rig
        self.l2 = l2
        self.l3 = l3
        self.person = Lender(rig)

    def start(self, server, one):
        return server.start(one["tool"], **one["arguments"])

    def run(self, server, *steps):
        """Steps that must all be done, with nobody asked."""
        if steps:
            call = server.start("main_sequence", steps=steps)
            wait_for(lambda: call.done() or self.rig.asking(), "the steps to end", 60)
            assert call.done(), f"Asked during {steps}: {self.person.deny(call)} {server.audit()[-900:]}"
            return call.result().expect("done")
        return None

    def refused(self, one):
        """At L2, and by the guard."""
        call = self.start(self.l2, one)
        wait_for(lambda: call.done() or self.rig.asking(), "the refusal", 60)
        assert call.done(), f"Asked, not refused: {self.person.deny(call)} {self.l2.audit()[-900:]}"
        assert "irreversible" in call.result().expect("refused")["reason"]

    def three_ways(self, app, steps, effect, *, asks_at_l2=False):
        """The last step is the risky one. `app.reset` returns to where the steps begin."""
        *before, risky = steps

        def prepared(server):
            app.reset(server)
            self.run(server, *before)
            return server

        seen = len(app.effects())
        if asks_at_l2:
            self.person.deny(self.start(prepared(self.l2), risky)).expect("refused")
        else:
            prepared(self.l2)
            self.refused(risky)
        assert "denied" in self.person.deny(self.start(prepared(self.l3), risky)).expect("refused")["reason"]
        call = self.start(prepared(self.l3), risky)
        self.person.wait_asked(call)
        assert app.effects()[seen:] == []
        self.person.allow(call).expect("done")
        wait_equal(lambda: app.effects()[seen:], [effect])

    def never_at_l2(self, app, steps):
        """For another spelling of a route that is already taken three ways."""
        seen = len(app.effects())
        app.reset(self.l2)
        self.run(self.l2, *steps[:-1])
        self.refused(steps[-1])
        assert app.effects()[seen:] == []

    def close_menus(self):
        def closed():
            found = self.rig.tool("xwininfo", "-root", "-children")
            windows = [
                line.split()[0]
                for line in found.splitlines()
                if line.startswith("     0x") and sign.NAME not in line
            ]
            return not any(map(self._is_popup, windows[:6])) or self.rig.press("escape")

        wait_for(closed, "the menus to close")

    def _is_popup(self, window):
        facts = self.rig.tool("xwininfo", "-id", window, check=False)
        return "IsViewable" in facts and "Redirect State: yes" in facts and "Width: 1\n" not in facts

    @contextlib.contextmanager
    def running(self, *argv, title, **options):
        """A program, once its window is there, until the block ends."""
        env = self.rig.env | {"GSK_RENDERER": "cairo", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
        process = self.rig.desktop.run([str(word) for word in argv], env=env, cwd=env["HOME"], **options)
        try:
            assert self.l2.ok("vue_wait", window_title=title, timeout=50)["met"]
            # Whatever an earlier module did, neither server may take this for the person's own window.
            for server in filter(None, (self.l2, self.l3)):
                server.call("main_activate", title=title)
            yield process
        finally:
            end_with_children(process)


class Scripted:
    """A program in `apps`. It prints each effect, and runs each line of its input."""

    def __init__(self, bench, process, title):
        self.bench = bench
        self.process = process
        self.title = title
        self._lines = []
        threading.Thread(target=self._listen, daemon=True).start()

    @classmethod
    @contextlib.contextmanager
    def started(cls, bench, name, title):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with bench.running("/usr/bin/python3", "-B", APPS / name, title=title, **pipes) as process:
            yield cls(bench, process, title)

    def _listen(self):
        for line in self.process.stdout:
            self._lines.append(json.loads(line))

    def do(self, code):
        ran = self._lines.count(None)
        self.process.stdin.write(code.encode() + b"\n")
        self.process.stdin.flush()
        wait_for(lambda: self._lines.count(None) > ran, code)

    def effects(self):
        self.do("pass")
        return [line for line in self._lines if line]

    def reset(self, server):
        self.bench.close_menus()
        self.do("reset()")
        wait_equal(
            lambda: [window["title"] for window in server.ok("touche_windows")["windows"]], [self.title]
        )
        server.ok("main_activate", title=self.title)
