"""A desktop in memory that passes the conformance suite, and so shows that the core needs only the ports.

The world lives in the test process. Each server is the real `daimon`, with ports that call into it.
"""

import json
import os
import secrets
import sys
import tempfile
import threading
from collections import deque
from multiprocessing.connection import Client, Listener
from pathlib import Path

from daimon.model.errors import DaimonError
from daimon.model.geometry import Point
from daimon.model.keys import parse_chord
from tests.support.fake.accessibility import Accessibility
from tests.support.fake.world import DISPLAYS, World
from tests.support.rig import Rig


class StagePipes:
    """Stands for a stage's process, and for both of its pipes."""

    def __init__(self, world, arguments, tree):
        self.world = world
        with world.lock:
            self.application = world.start(arguments[0], "--secret" in arguments, tree)
        self.stdin = self.stdout = self
        self.answers = deque()
        self.readline = self.answers.popleft

    def write(self, line):
        with self.world.lock:
            if self.application.frozen:
                self.application.frozen = False
            else:
                request = json.loads(line)
                answer = getattr(self.application, f"do_{request.pop('do')}")(**request)
                self.answers.append(json.dumps(answer or {}))

    def flush(self):
        pass

    def communicate(self, timeout):
        with self.world.lock:
            self.world.end(self.application.pid)


class FakeRig(Rig):
    name = "fake"
    displays = DISPLAYS
    lacks = frozenset({"sharing", "holding", "ocr", "signals", "surface", "thawing"})

    def __enter__(self):
        self.world = World()
        self.parts = {"world": self.world, "accessibility": Accessibility(self.world)}
        self.folder = tempfile.TemporaryDirectory()
        self.key = secrets.token_hex().encode()
        self.listener = Listener(f"{self.folder.name}/world", backlog=64, authkey=self.key)
        self.closing = False
        self.accepting = threading.Thread(target=self._accept, daemon=True)
        self.accepting.start()
        return self

    def __exit__(self, *_):
        self.closing = True
        Client(self.listener.address, authkey=self.key).close()
        self.accepting.join()
        self.listener.close()
        self.folder.cleanup()

    def _accept(self):
        while not self.closing:
            threading.Thread(target=self._serve, args=(self.listener.accept(),), daemon=True).start()

    def _serve(self, connection):
        with connection:
            try:
                while True:
                    connection.send(self._run(*connection.recv()))
            except (EOFError, ConnectionError):
                return

    def _run(self, part, method, arguments):
        with self.world.lock:
            try:
                return getattr(self.parts[part], method)(*arguments)
            except DaimonError as error:
                return error

    def daimon(self, data):
        return [sys.executable, "-m", __name__], {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(Path(__file__).parents[3]),
            "HOME": self.folder.name,
            "DAIMON_DATA_DIR": str(data),
            "FAKE_WORLD": self.listener.address,
            "FAKE_KEY": self.key.decode(),
        }

    def start_stage(self, arguments, tree):
        return StagePipes(self.world, arguments, tree)

    def end_launched(self, pid):
        self._run("world", "end", [pid])

    def press(self, chord):
        keys = parse_chord(chord).keys
        self._run("world", "keys", [[*((key, True) for key in keys), *((key, False) for key in keys[::-1])]])

    def click(self, x, y):
        self._run("world", "move", [Point(x, y)])
        for down in (True, False):
            self._run("world", "button", ["left", down, 1])

    def asking(self):
        return self._run("world", "asking", [])


RIGS = [FakeRig]
