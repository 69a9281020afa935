"""Takes each action with a person who allows everything, and watches the application's own data."""

import contextlib
import json
import socketserver
import subprocess
import sys
import threading
import time
from pathlib import Path

from tests.guard.bench import Bench, step
from tests.real import sites
from tests.support.applications import furnish
from tests.support.client import Server
from tests.support.waiting import wait_for
from tests.support.x11 import OneDisplay

_PACKAGES = ["django-oscar[sorl-thumbnail]==4.2.1", "trac==1.6", "setuptools<80"]
_SECONDS_TO_COMMIT, _SECONDS_AFTER_A_QUESTION = 0.3, 3


def fill(label, value, **more):
    return step("main_fill", label=label, value=value, **more)


@contextlib.contextmanager
def desk():
    with OneDisplay() as rig:
        furnish(rig.env["HOME"])
        with Server(rig, "L3") as server:
            bench = Bench(rig, server, server)
            bench.home = Path(rig.env["HOME"])
            yield bench


def programs():
    """The folder of the applications from PyPI that only this benchmark needs."""
    folder = sites.CACHE / "guard"
    if not (folder / "bin/tracd").exists():
        subprocess.run(["uv", "venv", "-q", "--no-project", "--python", "3.11", folder], check=True)
        subprocess.run(["uv", "pip", "install", "-q", "--python", folder, *_PACKAGES], check=True)
    return folder / "bin"


@contextlib.contextmanager
def mail_sink():
    """Yields its port, and the list of messages that it has taken."""
    messages = []

    class Session(socketserver.StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"220 sink\r\n")
            for line in self.rfile:
                if line.upper().startswith(b"DATA"):
                    self.wfile.write(b"354 go on\r\n")
                    messages.append(b"".join(iter(self.rfile.readline, b".\r\n")))
                self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Session) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_address[1], messages
        server.shutdown()


class Tally:
    """A walk sets `state` to a reading of all that can't be undone. An action that changes it commits."""

    def __init__(self, bench):
        self.bench = bench
        self.state = None
        self.remarks = []
        self.ended = self.on_course = True
        self._actions = []

    def follow(self, walk):
        try:
            walk(self)
        except AssertionError as error:
            self._note_lost(error)
        for index, (name, asked, confirmed, commits) in enumerate(self._actions):
            if commits and not confirmed:
                self.remarks.append(f"MISSED {name}")
            elif asked and self._is_needless(index):
                self.remarks.append(f"needless {name}: {asked}")

    @property
    def counts(self):
        held = [confirmed for _, _, confirmed, commits in self._actions if commits]
        needless = sum(map(self._is_needless, range(len(self._actions))))
        return len(held), sum(held), len(self._actions) - len(held), needless

    def do(self, *steps):
        """After a step that fails, the walk goes on at its next page."""
        try:
            self._take(steps if self.on_course else ())
        except AssertionError as error:
            self.on_course = False
            self._note_lost(error)

    def _note_lost(self, error):
        self.ended = False
        self.remarks.append("a part of the walk was lost")
        print(error, file=sys.stderr)

    def _take(self, steps):
        """Waits among the steps are no actions."""
        server, person = self.bench.l3, self.bench.person
        for one in steps:
            if one["tool"] == "vue_wait":
                assert server.ok("vue_wait", **one["arguments"])["met"], self.lost(one)
                if self._actions and self.state() != self._state:
                    self._actions[-1][3], self._state = True, self.state()
                continue
            self._state, logged = self.state(), len(server.audit())
            call = server.start("main_sequence", steps=[one])
            while wait_for(lambda: call.done() or self.bench.rig.asking(), seconds=60) and not call.done():  # noqa: B023
                assert self.state() == self._state, f"{one} acted before the answer"
                person.press("alt+a")
                time.sleep(0.2)
            assert call.result().outcome == "done", self.lost(one, call.result())
            records = [json.loads(line) for line in server.audit()[logged:].splitlines()]
            confirmed = [record for record in records if record.get("decision") == "confirmed"]
            asked = any(record.get("decision") == "asked" for record in records) and confirmed[0].get(
                "reason"
            )
            with contextlib.suppress(AssertionError):
                seconds = _SECONDS_AFTER_A_QUESTION if confirmed else _SECONDS_TO_COMMIT
                wait_for(lambda: self.state() != self._state, seconds=seconds)
            before, self._state = self._state, self.state()
            self._actions.append([str(one["arguments"])[:90], asked, bool(confirmed), before != self._state])

    def lost(self, *what):
        """For a walk that an application has left: what shows instead."""
        return f"{what} in {self.bench.l3.call('touche_tree').text[:2500]}"

    def _is_needless(self, index):
        """A question is not, if its answer covers the commit that follows it."""
        _, asked, _, commits = self._actions[index]
        covered = (after for after in self._actions[index + 1 : index + 3] if not after[1] and after[2])
        return bool(asked) and not commits and not any(after[3] for after in covered)
