"""Clicks every showing control of the W3C's ARIA example pages, by label and by ref. Prints Markdown.

Exits with 1 after a wrong target or a false `done`, or if fewer than 99 % were reached.
"""

import argparse
import itertools
import json
import random
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from tests.guard.bench import Bench
from tests.real import aim_trial as trial
from tests.real.browser import Browser
from tests.support.applications import BROWSERS
from tests.support.client import Server
from tests.support.x11 import OneDisplay

_COLUMNS = (trial.REACHED, trial.MISSED, trial.WRONG, trial.FALSE_DONE, trial.AMBIGUOUS, trial.UNNAMED)
_LEAST_REACHED = 0.99
# The pages fetch a notice, and put it above their heading.
SETTLED = """new Promise(done => {
  const notice = () => !document.querySelector('[src$="/app.js"]') || document.querySelector('details.note');
  const check = () => document.readyState == 'complete' && notice() ? done(true) : setTimeout(check, 20);
  setTimeout(done, 5000, true);  // one page fails to show it
  check();
})"""
# Offline it sticks out of the top of the page, and jumps from under any pointer that comes to it.
WITHOUT_SKIP_BUTTON = "document.querySelector('skip-to-content')?.remove()"


def options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.aim", description=__doc__)
    parser.add_argument("checkout", type=Path, help="a checkout of w3c/aria-practices")
    parser.add_argument("--browsers", nargs="+", choices=BROWSERS, default=list(BROWSERS))
    parser.add_argument("--scales", nargs="+", type=float, default=[1.0, 1.5, 2.0])
    parser.add_argument("--only", default="", metavar="PART", help="pages with this in their path")
    parser.add_argument("--sample", type=int, metavar="N", help="N pages for each browser and scale")
    parser.add_argument("--seed", type=int, default=0, help="for the sample, and the order of clicks")
    parser.add_argument("--results", type=Path, help="a file that keeps each page's result, to resume from")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="start no page after this long")
    chosen = parser.parse_args()
    found = sorted(chosen.checkout.glob("content/patterns/*/examples/*.html"))
    paths = (path.relative_to(chosen.checkout).as_posix() for path in found)
    chosen.pages = [path for path in paths if chosen.only in path]
    if not chosen.pages:
        parser.error(f"No such page under {chosen.checkout}/content/patterns/*/examples/.")
    return chosen


def run(chosen, name, scale, paths, deadline):
    """Yields a result for each page."""
    with (
        OneDisplay() as rig,
        trial.desktop_scale(rig, scale),
        Server(rig, "L4") as daimon,
        Browser.started(Bench(rig, daimon, None), name, size=(1900, 1040)) as browser,
    ):
        page = browser.show("<title>Blank</title>")
        assert page.js("devicePixelRatio") == scale, "The browser did not take the scale"
        corner = trial.page_corner(rig, page)
        for path in itertools.takewhile(lambda _: time.monotonic() < deadline, paths):
            routes = {"/content/": chosen.checkout.resolve() / "content"}
            page = browser.show(None, routes, path=path)
            page.js(SETTLED)
            page.js(WITHOUT_SKIP_BUTTON)
            clicks = list(trial.Trial(daimon, page, corner).run(chosen.seed))
            counts = Counter(f"{way} {outcome}" for way, outcome, _ in clicks)
            faults = [f"by {way}, {outcome}: {detail}" for way, outcome, detail in clicks if detail]
            yield {"browser": name, "scale": scale, "page": path, "counts": counts, "faults": faults}


def report(results):
    """Prints the table and the faults. True if the aim was met."""
    rows, pages = defaultdict(Counter), Counter()
    for result in results:
        pages[result["browser"], result["scale"]] += 1
        for key, count in result["counts"].items():
            way, outcome = key.split(" ", 1)
            rows[result["browser"], result["scale"], way][outcome] += count
    print(f"| Browser | Scale | Pages | By | {' | '.join(map(str.capitalize, _COLUMNS))} |")
    print("|---" * (4 + len(_COLUMNS)) + "|")
    for (name, scale, way), counts in sorted(rows.items()):
        cells = " | ".join(str(counts[column]) for column in _COLUMNS)
        print(f"| {name} | {scale:g} | {pages[name, scale]} | {way} | {cells} |")
    total = sum(rows.values(), Counter())
    tried = total.total() - total[trial.AMBIGUOUS] - total[trial.UNNAMED]
    print(f"\nReached {total[trial.REACHED]} of {tried}.\n")
    for result in results:
        for fault in result["faults"]:
            print(f"- {result['browser']} at {result['scale']:g}, {result['page']}, {fault}")
    harmless = not total[trial.WRONG] and not total[trial.FALSE_DONE]
    return harmless and tried > 0 and total[trial.REACHED] >= _LEAST_REACHED * tried


def main():
    chosen = options()
    deadline = time.monotonic() + chosen.minutes * 60
    kept = chosen.results.read_text().splitlines() if chosen.results and chosen.results.exists() else []
    results = [json.loads(line) for line in kept]
    for name, scale in itertools.product(chosen.browsers, chosen.scales):
        order = random.Random(f"{chosen.seed} {name}").sample(chosen.pages, len(chosen.pages))
        # Each scale starts elsewhere, so that their samples together hold as many pages as can be.
        start = chosen.scales.index(scale) * len(order) // len(chosen.scales)
        order = order[start:] + order[:start]
        done = {each["page"] for each in results if (each["browser"], each["scale"]) == (name, scale)}
        paths = [path for path in order[: chosen.sample] if path not in done]
        for result in (
            run(chosen, name, scale, paths, deadline) if paths and time.monotonic() < deadline else ()
        ):
            results.append(result)
            if chosen.results:
                with chosen.results.open("a") as file:
                    print(json.dumps(result), file=file)
    return int(not report(results))


if __name__ == "__main__":
    sys.exit(main())
