"""Daimon alone on large jobs, under the same rules. Each result is checked against the application."""

import contextlib
import functools
import itertools
import shlex
from pathlib import Path
from pydoc_data.topics import topics

from benchmarks import scene
from benchmarks.link import Wrong
from benchmarks.measure import alone, heading, is_figure, ms, row, verdict
from benchmarks.ocr_scenes import CHROMIUM
from benchmarks.servers import Daimon
from daimon.model.geometry import Display, Rect
from tests.support.stage import Stage
from tests.support.stage.layout import ROWS as LIST_ROWS
from tests.support.waiting import wait_for
from tests.support.x11 import OneDisplay

ROWS = ("page", "rows", "long-text", "ocr-4k")
_OCR_GOAL = 3
_ENTRIES = 500
"""Each is six nodes: an item, a link and its text, a check box, a button and its text."""
_MOST_GROWTH = 15


def holding(link, wanted, tool, **arguments):
    answer = link.ok(tool, **arguments)
    if wanted not in answer.text:
        raise Wrong(f"no {wanted!r} in {answer.text}")
    return answer.seconds


def show(title, attempts, rounds):
    for what, attempt in attempts.items():
        row(f"{title}: {what}", ms(alone(f"{title}: {what}", attempt, rounds)), "", "")


def page(rig, link, rounds):
    entry = (
        "<li><a href='#{0}'>Entry {0}</a><input type=checkbox aria-label='Pick {0}'>"
        "<button type=button onclick=\"document.title = 'Opened {0} ' + ++clicks\">Open {0}</button>"
    )
    path = Path(rig.env["HOME"], "page.html")
    entries = "".join(map(entry.format, range(1, _ENTRIES + 1)))
    path.write_text(f"<title>Entries</title><script>clicks = 0</script><ul>{entries}</ul>")
    command = CHROMIUM.replace("--start-maximized", "--window-position=0,0 --window-size=1400,1000")
    browser = rig.desktop.run(shlex.split(command.replace("about:blank", path.as_uri())))
    window = scene.find_window(rig, "--name", "^Entries")
    wait_for(lambda: "Entry 1" in link.call("touche_tree").text, "the page's tree", 60)
    clicks = []

    def click():
        clicks.append(number := 1 if len(clicks) % 2 else _ENTRIES)
        seconds = holding(link, '"done"', "main_click", intent="Open an entry", label=f"Open {number}")
        title = f"Opened {number} {len(clicks)} "
        scene.require(lambda: rig.tool("xdotool", "getwindowname", window).startswith(title), title)
        return seconds

    attempts = {
        "tree": lambda: holding(link, "Open 10", "touche_tree"),
        "find": lambda: holding(link, "Open 10", "touche_find", label="Open 10"),
        "read": lambda: holding(link, "Entry 100", "touche_read"),
        "snapshot": lambda: holding(link, '"secret_rects_available":true', "vue_snapshot"),
        "click a label at the far end": click,
    }
    show(f"Chromium, {6 * _ENTRIES:,} nodes", attempts, rounds)
    browser.terminate()
    browser.wait()


def rows(rig, link, rounds):
    with Stage(rig) as stage:
        stage.reset()
        end = {"label": "Squares", "range": f"A{LIST_ROWS - 19}:B{LIST_ROWS}"}
        attempts = {
            "tree": lambda: holding(link, "Row 5", "touche_tree"),
            "find": lambda: holding(link, "Row 5", "touche_find", label="Row 5"),
            "read the last 20": lambda: holding(link, str(LIST_ROWS**2), "touche_read", **end),
            "snapshot": lambda: holding(link, '"secret_rects_available":true', "vue_snapshot"),
        }
        show(f"A list of {LIST_ROWS:,} rows", attempts, rounds)


def long_text(rig, link, rounds):
    for tree in (True, False):
        with scene.Target(rig, tree=tree) as target:
            if not tree:
                target.do("hoard")

            def attempt(length, target=target):
                text = scene.prose(length)
                return target.timed(lambda: Daimon().type(link, text), text=text)

            short, long = (
                f"Type {n:,} characters, with{'' if tree else 'out'} a tree" for n in (2000, 20_000)
            )
            few = alone(short, functools.partial(attempt, 2000), rounds)
            many = alone(long, functools.partial(attempt, 20_000), rounds)
        linear = is_figure(few) and is_figure(many) and many <= _MOST_GROWTH * few
        row(short, ms(few), "exact", verdict(is_figure(few)))
        row(long, ms(many), f"exact, in at most {_MOST_GROWTH}x that time", verdict(linear))


class Wide(OneDisplay):
    displays = (Display(0, Rect(0, 0, 3840, 2160)),)


def ocr_4k(rounds):
    """At scale 1. Each quarter has gtk3-widget-factory and an editor; then the editors fill the screen."""
    words = iter(" ".join(topics[name] for name in sorted(topics)).split())
    corners = [*itertools.product((0, 1920), (0, 1080))]

    def cold(wanted, tool, **arguments):
        with scene.serve(rig) as link:
            link.ok("vue_read", region={"x": 1480, "y": 0, "width": 400, "height": 40})
            return holding(link, wanted, tool, **arguments)

    def measure(title, count):
        for editor in editors:
            editor.do("write", text=" ".join(itertools.islice(words, count)))
        for what, attempt in {
            "read": lambda: cold("Refresh", "vue_read"),
            "find a label": lambda: cold('"found":true', "vue_find", text="Refresh"),
            "find that a text is absent": lambda: cold('"found":false', "vue_find", text="Wombat quarry"),
        }.items():
            seconds = alone(what, attempt, min(rounds, 2), seconds=4)
            met = verdict(is_figure(seconds) and seconds <= _OCR_GOAL)
            row(f"OCR of a new 4K screen {title}: {what}", ms(seconds), f"at most {ms(_OCR_GOAL)}", met)

    with Wide() as rig, contextlib.ExitStack() as stack:
        scene.still(rig)
        Daimon().prepare(rig)
        for x, y in corners:
            program = rig.desktop.run([scene.FACTORY])
            window = scene.find_window(rig, "--all", "--pid", program.pid, "--name", scene.FACTORY)
            rig.tool("xdotool", "windowmove", window, x, y)
        editors = [stack.enter_context(scene.Target(rig, f"notes{x}-{y}", x + 1480, y)) for x, y in corners]
        measure("of eight windows", 200)
        for editor, corner in zip(editors, corners, strict=True):
            window = scene.find_window(rig, "--name", f"^{editor.name}$")
            rig.tool("xdotool", "windowmove", window, *corner, "windowsize", "--sync", window, 1900, 1040)
        measure("of 4,000 words", 1000)


def run(names, rounds):
    heading("Large jobs", "Daimon, ms", "Goal", "Met")
    with OneDisplay() as rig, scene.vault(rig):
        Daimon().prepare(rig)
        with scene.serve(rig) as link:
            for name, job in zip(ROWS, (page, rows, long_text), strict=False):
                if name in names:
                    job(rig, link, rounds)
    if "ocr-4k" in names:
        ocr_4k(rounds)
