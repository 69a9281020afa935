"""Daimon beside its peers: the same applications and client, a desktop each, in interleaved rounds."""

import contextlib
import functools
import itertools
import json
import os
import re

import numpy as np

from benchmarks import scene
from benchmarks.link import Wrong, children_megabytes
from benchmarks.measure import alone, failures, figure, heading, is_figure, medians, ms, row, verdict
from benchmarks.ocr_accuracy import command_seconds, find, peak_megabytes
from benchmarks.servers import Daimon
from daimon.model.geometry import Point, Rect
from daimon.sight.camera import TINT
from tests.support.client import Server
from tests.support.stage.layout import SECRET_COLOUR
from tests.support.x11 import OneDisplay

ROWS = ("snapshot", "click", "key", "type", "tree", "start", "memory", "list", "ocr")
_COLOURS = ((200, 40, 40), (40, 200, 40), (40, 40, 200))
_LABELS = ("Page 2", "Sans Regular", "Redenbacher", "link button", "Benjamin")
# What any of the servers calls an unnamed control.
_ROLE_WORDS = {
    "combo box": r"combo.?box\b",
    "spin button": "spin|stepper|increment",
    "slider": "slider",
    "text": "text",
    "table cell": "cell|check|radio",
    "toggle button": "toggle|switch|check|button",
    "push button": "button",
}


class Seat:
    """One server on a desktop of its own."""

    def __init__(self, server, stack):
        self.server = server
        self.rig = rig = stack.enter_context(OneDisplay())
        scene.still(rig)
        server.prepare(rig)
        self.factory = rig.desktop.run([scene.FACTORY])
        self.window = scene.find_window(rig, "--name", f"^{scene.FACTORY}$")
        rig.tool("xdotool", "windowmove", self.window, 0, 0, "mousemove", 1450, 900)
        stack.enter_context(scene.vault(rig))
        self.target = stack.enter_context(scene.Target(rig))
        self.link = stack.enter_context(server.start(rig))
        self._colours = itertools.cycle(_COLOURS)

    def snapshot(self, width):
        self.target.do("paint", colour=(colour := next(self._colours)))
        if (answer := self.server.snapshot(self.link, width)) is None:
            return None
        pixels = np.asarray(answer.image).astype(int)

        def shows(widget, wanted):
            x, y = (round(part * width / 1920) for part in self.target.at(widget))
            return np.abs(pixels[y, x] - wanted).max() < 24

        if pixels.shape[1] != width or not shows("patch", colour):
            raise Wrong(f"the image, {pixels.shape[1]} px wide, is not the screen as it is now")
        leaks = (pixels == SECRET_COLOUR).all(axis=2).any() or not shows("password", TINT)
        if isinstance(self.server, Daimon) and leaks:
            raise Wrong("the image shows the protected window or the password field")
        return answer.seconds

    def click(self):
        point = self.target.at("button")
        return self.target.timed(lambda: self.server.click(self.link, *point), clicks=1)

    def key(self):
        return self.target.timed(lambda: self.server.key(self.link, "a"), text="a")

    def type(self, length):
        text = scene.prose(length)
        return self.target.timed(lambda: self.server.type(self.link, text), text=text)

    def tree(self):
        return self.server.tree(self.link, scene.FACTORY, self.factory.pid, self.window)

    def start(self):
        with self.server.start(self.rig) as link:
            return link.start_seconds

    @functools.cached_property
    def controls(self):
        return json.loads(self.rig.tool(*scene.SYSTEM_PYTHON, scene.PROGRAMS / "controls.py", scene.FACTORY))

    def unlisted(self):
        """The showing controls that have no line of their own in the tree, by name or else by role."""
        answer = self.tree()
        lines = (answer.data["tree"] if isinstance(self.server, Daimon) else answer.text).splitlines()
        # A drop-down's name may be its icon's, where a server does better to give the text that shows.
        patterns = [
            re.escape(name) if name and role != "combo box" else _ROLE_WORDS.get(role, role)
            for role, name, _ in self.controls
        ]
        owners = {}

        def seat(control, tried):
            """Finds it a line, moving another control to a different one if need be."""
            for number, line in enumerate(lines):
                if number not in tried and re.search(patterns[control], line):
                    tried.add(number)
                    if number not in owners or seat(owners[number], tried):
                        owners[number] = control
                        return True
            return False

        missing = [str(control) for index, control in enumerate(self.controls) if not seat(index, set())]
        if missing and isinstance(self.server, Daimon):
            failures.append(("Daimon", f"the tree leaves out {', '.join(missing)}"))
        return len(missing)


def _hide_progress_bars(server):
    """They pulse. Under a protected zone, the picture that OCR gets holds still."""
    bars = server.ok("touche_find", role="progressbar", window_bundle=scene.FACTORY)["elements"]
    zones = [bar["position"] | bar["size"] for bar in bars]
    server.configure(exclusions=scene.RULES | {"regions": zones})


class Table:
    def __init__(self, seats, rounds):
        self.seats, self.rounds = seats, rounds
        self.ours = seats["Daimon"]

    def show(self, what, values, goal, met, spell=ms):
        ours, *others = values.values()
        best = min(filter(is_figure, others), default=None)
        ratio = best / ours if is_figure(ours) and ours and best else None
        judged = met(ours, ratio) if is_figure(ours) else False
        cells = (*map(spell, values.values()), f"{ratio:.1f}x" if ratio else "", goal)
        row(what, *cells, "" if judged is None else verdict(judged))

    def race(self, what, attempt, factor):
        attempts = {name: functools.partial(attempt, seat) for name, seat in self.seats.items()}
        values = medians(what, attempts, self.rounds)
        self.show(f"{what}, ms", values, f"{factor}x", lambda _, ratio: ratio and ratio >= factor)

    def size(self, what, read, limit):
        values = medians(what, {name: functools.partial(read, seat) for name, seat in self.seats.items()}, 0)
        goal = f"at most {limit:,}" if limit else "0"
        self.show(what, values, goal, lambda ours, _: ours <= limit, figure)

    def snapshot(self):
        """Twice, as one peer is several times slower once it has acted."""
        for when in ("before any action", "after a click"):
            self.race(f"Snapshot {when}, 720 px", lambda seat: seat.snapshot(720), 10)
            self.race(f"Snapshot {when}, full size", lambda seat: seat.snapshot(1920), 4)
            medians("Click", {name: seat.click for name, seat in self.seats.items()}, 1)

    def click(self):
        for seat in self.seats.values():
            seat.server.snapshot(seat.link, 1920)  # cua-driver counts in the pixels of its last one
        self.race("Click", Seat.click, 6)

    def key(self):
        self.race("Key", Seat.key, 3)

    def type(self):
        self.race("Type 200 characters", lambda seat: seat.type(200), 10)
        self.race("Type 2,000 characters", lambda seat: seat.type(2000), 10)

    def tree(self):
        for seat in self.seats.values():
            scene.activate(seat.rig, scene.FACTORY)
        self.race(f"Tree of {scene.FACTORY}", lambda seat: seat.tree().seconds, 10)
        self.size("That tree, bytes", lambda seat: len(seat.tree().text.encode()), 4000)
        self.size(f"Of its {len(self.ours.controls)} showing controls, left out", Seat.unlisted, 0)

    def start(self):
        """Codex waits a second for a server's tools."""
        attempts = {name: seat.start for name, seat in self.seats.items()}
        for when, load in (("", 0), (" with every core busy", len(os.sched_getaffinity(0)))):
            with scene.busy(load):
                values = medians("Start", attempts, min(self.rounds, 5), seconds=4)
            self.show(f"Start to `tools/list`{when}, ms", values, "at most 1,000", lambda ours, _: ours <= 1)

    def memory(self):
        """After the rows above, none of which uses OCR."""
        self.size("Resident memory, with child processes, MB", lambda seat: seat.link.megabytes(), 150)

    def list(self):
        def size(seat):
            return len(json.dumps(seat.link.tools, separators=(",", ":"), ensure_ascii=False).encode())

        self.size(f"`tools/list`, bytes (Daimon: {len(self.ours.link.tools)} tools)", size, 32_000)

    def ocr(self):
        """No peer reads text as installed. Each new frame takes a new server, with only its engine loaded."""
        labels = itertools.cycle(_LABELS)
        pulsing, unchanged, command, memory = [], [], [], []

        def found(server, label):
            seconds, reply = find(server, label)
            point = Point(reply.data.get("global_x", -1), reply.data.get("global_y", -1))
            named = (box for _, name, box in self.ours.controls if name.casefold() == label.casefold())
            if not any(Rect(*box).contains(point) for box in named):
                raise Wrong(f"{label!r} is not there: {reply}")
            return seconds

        def new_frame():
            with Server(self.ours.rig, "L3", exclusions=scene.RULES) as server:
                find(server, "Loading", region={"x": 1480, "y": 0, "width": 400, "height": 40})
                seconds = found(server, label := next(labels))
                pulsing.extend(found(server, label) for _ in range(5))
                command.append(command_seconds(server))
                _hide_progress_bars(server)
                unchanged.extend([found(server, label) for _ in range(6)][1:])
                if len(memory) < 2:
                    server.ok("vue_read")
                    memory.append(peak_megabytes(server) + children_megabytes(server.process))
                return seconds

        cold = alone("Find text", new_frame, min(self.rounds, len(_LABELS)), seconds=30)
        heading("OCR", "Daimon", "`tesseract` command", "Ratio", "Goal", "Met")
        if not is_figure(cold):
            return row("Find text", ms(cold), "", "", "", verdict(False))
        for what, ours, factor in (("a new", cold, 2), ("an unchanged", float(np.median(unchanged)), 20)):
            ratio = min(command) / ours
            cells = (ms(ours), ms(min(command)), f"{ratio:.1f}x", f"{factor}x", verdict(ratio >= factor))
            row(f"Find text on {what} frame, ms", *cells)
        moved = float(np.median(pulsing))
        row(
            "The same, as a progress bar pulses, ms",
            ms(moved),
            ms(min(command)),
            f"{min(command) / moved:.1f}x",
            "",
            "",
        )
        peak = max(memory)
        return row("Peak resident memory, MB", figure(peak), "", "", "at most 250", verdict(peak <= 250))


def run(peers, rows, rounds):
    for peer in peers:
        peer.install()
    with contextlib.ExitStack() as stack:
        table = Table({server.name: Seat(server, stack) for server in (Daimon(), *peers)}, rounds)
        if rows != ["ocr"]:
            heading("", *table.seats, "Best peer / Daimon", "Goal", "Met")
        for name in rows:
            getattr(table, name)()
