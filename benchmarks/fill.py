"""Sets each value widget of the W3C's ARIA examples and of widget libraries with one `main_fill`.

The page says what the widget then holds. Prints Markdown, and exits with 1 unless all were set.
"""

import argparse
import contextlib
import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.aim import SETTLED, WITHOUT_SKIP_BUTTON
from benchmarks.fill_cases import HELD_OUT, LIBRARIES
from daimon.model.roles import FILLABLE
from tests.guard.bench import Bench
from tests.real import sites
from tests.real.aim_trial import page_corner
from tests.real.browser import Browser
from tests.real.test_fill import CODE
from tests.support.applications import BROWSERS
from tests.support.client import Server
from tests.support.waiting import wait_for
from tests.support.x11 import OneDisplay

SET, FAILED, FALSE_DONE = "set", "error", "false done"
_SCRIPT = Path(__file__).with_name("fill.js").read_text()
_HAS_WIDGETS = (
    "<input",
    "<select",
    "<textarea",
    "aria-checked=",
    "aria-pressed=",
    "aria-valuenow=",
    "listbox",
)


def options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fill", description=__doc__)
    parser.add_argument("--aria", type=Path, metavar="CHECKOUT", help="a checkout of w3c/aria-practices")
    parser.add_argument("--held-out", type=Path, metavar="FOLDER", help="benchmarks/held_out, bundled")
    parser.add_argument("--browsers", nargs="+", choices=BROWSERS, default=list(BROWSERS))
    parser.add_argument(
        "--only", nargs="+", default=[""], metavar="PART", help="pages with this in their name"
    )
    return parser.parse_args()


def attempt(daimon, held, expected, tool="main_fill", **arguments):
    """The outcome, and what went wrong."""
    reply = daimon.call(tool, **arguments)
    with contextlib.suppress(AssertionError):
        wait_for(lambda: held() == expected, seconds=2)
    now = held()
    if reply.outcome == "done" and now == expected:
        return SET, ""
    return FALSE_DONE if reply.outcome == "done" else FAILED, f"{arguments} left {now!r}: {reply.text}"


def aria_page(daimon, browser, checkout, path):
    page = browser.show(None, {"/content/": checkout.resolve() / "content"}, path=path)
    for script in (SETTLED, WITHOUT_SKIP_BUTTON, _SCRIPT + "0"):
        page.js(script)
    corner = page_corner(browser.bench.rig, page)
    for number in range(page.js("widgets.count")):
        if plan := page.js(f"widgets.plan({number})"):
            address = {"label": plan["label"]}
            if plan["namesakes"] or not plan["label"]:
                address = {"ref": _ref_at(daimon, corner, page.js(f"widgets.bringIn({number})"))}
            if address == {"ref": None}:
                yield FAILED, f"{plan} is not found at its place"
                continue
            held = f"widgets.held({number})"
            yield attempt(daimon, lambda: page.js(held), plan["value"], value=plan["value"], **address)  # noqa: B023


def _ref_at(daimon, corner, point):
    """Once the page has told where it has scrolled to."""
    x, y = (round(start + along) for start, along in zip(corner, point, strict=True))

    def field():
        found = daimon.call("touche_probe", x=x, y=y).data
        return found.get("role") in FILLABLE and found["ref"]

    with contextlib.suppress(AssertionError):
        return wait_for(field, seconds=5)


def library_page(daimon, browser, html, routes, cases):
    page = browser.show(html, routes)
    for address, value, code, *expected in cases:
        if not isinstance(address, str):
            address = {"ref": daimon.ok("touche_find", **address)["elements"][-1]["ref"]}
        arguments = {"label": address} if isinstance(address, str) else address
        yield attempt(daimon, lambda: page.js(code), (*expected, value)[0], value=value, **arguments)  # noqa: B023


def notebook(daimon, browser):
    """Code typed into a cell of JupyterLab, and then filled in. The saved file is the oracle."""
    with sites.jupyterlab() as site:
        cell = {"cell_type": "code", "source": "", "metadata": {}, "outputs": [], "execution_count": None}
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        file = site.folder / "sums.ipynb"
        file.write_text(json.dumps({"cells": [cell], "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}))
        site.open(browser, "lab/tree/sums.ipynb")
        assert daimon.ok("vue_wait", text="| Idle", timeout=50)["met"]

        def saved():
            daimon.ok("main_key", key="ctrl+s")
            with contextlib.suppress(ValueError):
                return "".join(json.loads(file.read_text())["cells"][0]["source"])

        fields = daimon.ok("touche_find", role="textbox")["elements"]
        ref = next(each["ref"] for each in fields if "multiline" in each["states"])
        daimon.ok("main_click", ref=ref)
        yield attempt(daimon, saved, CODE, "main_type", text=CODE)
        yield attempt(daimon, saved, CODE * 2, ref=ref, value=CODE * 2)


def pages(chosen, daimon, browser):
    """Each page's set, its name, and its outcomes, which are made as they are asked for."""
    for file in sorted(chosen.aria.glob("content/patterns/*/examples/*.html")) if chosen.aria else ():
        if any(mark in file.read_text() for mark in _HAS_WIDGETS):
            path = file.relative_to(chosen.aria).as_posix()
            yield "ARIA examples", path, aria_page(daimon, browser, chosen.aria, path)
    for name, cases in LIBRARIES.items():
        html = Path(sites.__file__).with_name("widgets") / f"{name}.html"
        yield "Libraries", f"library/{name}", library_page(daimon, browser, html, sites.libraries(), cases)
    yield "JupyterLab", "jupyterlab", notebook(daimon, browser)
    for name, cases in HELD_OUT.items() if chosen.held_out else ():
        html, routes = Path(__file__).with_name("held_out") / f"{name}.html", {"/lib/": chosen.held_out}
        yield "Held out", f"held-out/{name}", library_page(daimon, browser, html, routes, cases)


def main():
    chosen, rows = options(), defaultdict(Counter)
    for name in chosen.browsers:
        with (
            OneDisplay() as rig,
            Server(rig, "L4") as daimon,
            Browser.started(Bench(rig, daimon, None), name) as browser,
        ):
            for group, path, outcomes in pages(chosen, daimon, browser):
                for outcome, detail in outcomes if any(part in path for part in chosen.only) else ():
                    rows[group, name][outcome] += 1
                    if detail:
                        print(f"- {name}, {path}, {outcome}: {detail}", flush=True)
    print("\n| Widgets | Browser | Set | Error | False done |\n|---|---|---|---|---|")
    for (group, name), counts in sorted(rows.items()):
        print(f"| {group} | {name} | {counts[SET]} | {counts[FAILED]} | {counts[FALSE_DONE]} |")
    return int(set(sum(rows.values(), Counter())) != {SET})


if __name__ == "__main__":
    sys.exit(main())
