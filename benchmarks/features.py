"""Selecting, filling widgets, reading documents, rules for sites and secrets: small and large, both ways."""

import contextlib
import functools
import itertools
import json
import subprocess
import time

from benchmarks import scene
from benchmarks.browsers import DaimonSeat
from benchmarks.link import Wrong
from benchmarks.measure import alone, heading, ms, row
from benchmarks.tasks import program, widget_page
from tests.real import documents
from tests.real.pages import Pages
from tests.real.test_fill import NATIVE
from tests.real.test_fill_desktop import OFFICE
from tests.support.rig import DAIMON

_CARD = "4242 4242 4242 4242"
_DONE = '"status":"done"'


class Features:
    """Each job is a generator of cases, and keeps their scene up meanwhile."""

    def __init__(self, seat):
        self.seat = seat

    def by_mcp(self, tool, arguments):
        answer = self.seat.link.call(tool, **arguments)
        return answer.seconds, answer.text

    def by_command(self, tool, arguments):
        rig, started = self.seat.rig, time.monotonic()
        argv = [DAIMON, "call", tool, json.dumps(arguments), "--ceiling", "L3"]
        env = rig.env | {"DAIMON_DATA_DIR": str(scene.data_folder(rig))}
        ran = subprocess.run(argv, env=env, input="", capture_output=True, text=True, timeout=120)
        return time.monotonic() - started, ran.stdout

    def call(self, way, tool, says, effect=lambda: True, **arguments):
        seconds, reply = way(tool, arguments | ({"intent": "Time it"} if tool.startswith("main_") else {}))
        if says not in reply or _CARD in reply:
            raise Wrong(reply)
        scene.require(effect, f"the effect of {reply}")
        return seconds

    def widgets(self):
        def fills(page, label, code, *values):
            values = itertools.cycle(values)

            def attempt(way):
                value = next(values)
                holds = lambda: page.js(f"String({code})") == value  # noqa: E731
                return self.call(way, "main_fill", _DONE, holds, label=label, value=value)

            return attempt

        with Pages({"/": NATIVE}) as page:
            self.seat.visit(page.address)
            yield "Fill a date input", fills(page, "Arrival", "arrival.value", "2027-03-09", "1999-12-31")
            yield "Fill a range input", fills(page, "Level", "level.value", "731", "12")
        with widget_page(self.seat, "mui") as page:
            yield "Fill MUI's select", fills(page, "Size", "state().size", "Large", "Medium")
            yield "Fill MUI's autocomplete", fills(page, "Country", "state().country", "Niger", "Norway")
        with widget_page(self.seat, "flatpickr") as page:
            yield "Fill flatpickr", fills(page, "Arrival", "state()", "2026-05-02", "2026-03-11")
        with widget_page(self.seat, "codemirror") as page:
            yield "Fill CodeMirror", fills(page, "Code", "state()", "if a:\n    b()", "c = [1]\nd = 2")
        options = "".join(f"<option>Town {number}" for number in range(1000))
        with Pages({"/": f"<label>Town <select id=town>{options}</select></label>"}) as page:
            self.seat.visit(page.address)
            yield "Fill a select of 1,000", fills(page, "Town", "town.value", "Town 940", "Town 3")

    def pages(self):
        for count in (20, 2000):
            lines = [f"Line {number} of the story." for number in range(count)]
            with Pages({"/": f"<title>Story</title><p>Card {_CARD}<p>{'<p>'.join(lines)}"}) as page:
                self.seat.visit(page.address)
                yield from self._page(page, f"A page of {count:,} paragraphs", lines)

    def _page(self, page, title, lines):
        wanted = itertools.cycle((lines[1], lines[-1]))

        def select(way):
            text = next(wanted)
            return self.call(
                way, "main_select", _DONE, lambda: page.js("`${getSelection()}`") == text, text=text
            )

        yield f"{title} with a card number: read", lambda way: self.call(way, "touche_read", lines[9])
        yield f"{title} with a card number: snapshot", lambda way: self.call(way, "vue_snapshot", '"zones"')
        yield f"{title}: select", select

    def office(self):
        for count in (20, 10_000):
            rows = [[str(number), f"n{number}"] for number in range(1, count + 1)]
            (file := self.seat.home / f"rows{count}.fods").write_text(documents.sheets(First=rows))
            with program(self.seat, *OFFICE, file, label="A1"):
                end = {"range": f"A{count - 19}:B{count}"}
                read = functools.partial(self.call, tool="touche_read", says=f'"n{count}"', **end)
                select = functools.partial(self.call, tool="main_select", says=end["range"], **end)
                yield f"Calc, {count:,} rows: read the last 20", read
                yield f"Calc, {count:,} rows: select them", select
        for count in (2, 25):
            (file := self.seat.home / f"text{count}.fodt").write_text(
                documents.text(documents.report(count)[0])
            )
            with program(self.seat, *OFFICE, file, label="Edit"):
                read = functools.partial(self.call, tool="touche_read", says="After the table")
                yield f"Writer, {count} pages: the first reply of a reading", read

    def sites(self):
        """Last, as a server keeps its stricter rules."""
        self.seat.link.ok("main_activate", intent="Go on", title="Chromium")
        hosts = [f"bank{number}.example" for number in range(200)]
        with Pages({"/": "<title>Shop</title><button id=go>Refresh</button>"}) as page:
            self.seat.visit(page.address)
            scene.write_rules(scene.data_folder(self.seat.rig), scene.RULES | {"sites": hosts})

            def click(way):
                count = len(page.clicks)
                return self.call(way, "main_click", _DONE, lambda: len(page.clicks) > count, label="Refresh")

            yield "200 rules for other sites: click", click
            yield "200 rules for other sites: tree", lambda way: self.call(way, "touche_tree", "Refresh")
            scene.write_rules(
                scene.data_folder(self.seat.rig), scene.RULES | {"sites": [*hosts, "127.0.0.1"]}
            )
            refused = functools.partial(self.call, tool="main_click", says='"refused"', x=700, y=500)
            yield "A protected site: a refused click", refused


JOBS = ("widgets", "pages", "office", "sites")


def run(jobs, rounds):
    heading("Feature, ms", "First by MCP", "Median by MCP", "`daimon call`")
    with contextlib.ExitStack() as stack:
        features = Features(DaimonSeat(stack).start_browser())
        for job in jobs:
            for what, attempt in getattr(features, job)():
                served = functools.partial(attempt, features.by_mcp)
                times = alone(what, served, 0), alone(what, served, rounds, seconds=3)
                called = alone(f"{what}, by command", functools.partial(attempt, features.by_command), 0)
                row(what, *map(ms, (*times, called)))
