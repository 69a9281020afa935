"""A scripted person types in an editor, while Daimon does a task of ten steps in each of five applications.

The person pauses only for a step that waits. Prints Markdown, and exits with 1 if any run went wrong.
"""

import argparse
import contextlib
import difflib
import sys
from collections import Counter
from pathlib import Path

from tests.guard.bench import Bench
from tests.real import beside
from tests.real.beside_tasks import TASKS
from tests.support.applications import furnish
from tests.support.client import Server
from tests.support.waiting import wait_for
from tests.support.x11 import OneDisplay
from tests.wayland.rig import GnomeRig, SwayRig

_CHARACTERS = 2000
_SCREEN = ((1600, 1000, 1),)
DESKTOPS = {"x11": OneDisplay, "sway": lambda: SwayRig(_SCREEN), "gnome": lambda: GnomeRig(_SCREEN)}


def run(desktop, names, counts):
    with contextlib.ExitStack() as stack:
        rig = stack.enter_context(DESKTOPS[desktop]())
        furnish(home := Path(rig.env["HOME"]))
        bench = Bench(rig, stack.enter_context(Server(rig, "L2")), None)
        tasks = {name: stack.enter_context(TASKS[name](bench, home)) for name in names}
        person = stack.enter_context(beside.writing(bench, home))
        for name, (steps, is_right) in tasks.items():
            counts[name, "steps"] += len(steps)
            for step in steps:
                if (reply := person.attend(step)).outcome != "done":
                    print(f"{name}: {step}: {reply}", file=sys.stderr)
                    counts[name, "stopped"] += 1
                    break
                counts[name, "behind"] += "background" in reply["result"]
            else:
                with contextlib.suppress(AssertionError):
                    counts[name, "right"] += wait_for(is_right)
        wait_for(lambda: len(person.typed) >= _CHARACTERS, "the letter", 200)
        if (saved := person.saved()) != person.typed:
            print(*difflib.unified_diff(person.typed.split(), saved.split()), file=sys.stderr)
        counts["exact"] += saved == person.typed
        counts["still"] += not person.pointer_moved


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.beside", description=__doc__)
    parser.add_argument("--desktop", choices=DESKTOPS, default="x11")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--only", nargs="+", choices=TASKS, default=list(TASKS))
    options, counts = parser.parse_args(), Counter()
    for number in range(1, options.runs + 1):
        run(options.desktop, options.only, counts)
        print(f"After {number} runs: {dict(counts)}", file=sys.stderr)
    print(f"Of {options.runs} runs, the person's text was exact in {counts['exact']}, ", end="")
    print(f"and their pointer stayed in {counts['still']}.\n")
    print(
        "| Application | Steps in the background | Tasks right | Stopped with an error |\n|---|---|---|---|"
    )
    for name in options.only:
        share = counts[name, "behind"] / counts[name, "steps"]
        print(f"| {name} | {share:.0%} | {counts[name, 'right']} | {counts[name, 'stopped']} |")
    results = [counts["exact"], counts["still"], *(counts[name, "right"] for name in options.only)]
    return min(results) < options.runs


if __name__ == "__main__":
    sys.exit(main())
