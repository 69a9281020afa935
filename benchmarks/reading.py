"""Reads sheets and texts of several sizes whole, and weighs trees and the tool list. Prints Markdown.

Exits with 1 if a reading differs from its file.
"""

import argparse
import sys
import time
from functools import partial
from pathlib import Path

from tests.guard.bench import Bench
from tests.real import documents, sites
from tests.real.browser import Browser
from tests.real.test_reading_documents import opened
from tests.support.applications import furnish
from tests.support.client import Server
from tests.support.x11 import OneDisplay


def options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reading", description=__doc__)
    parser.add_argument("--rows", nargs="*", type=int, default=[2_500, 10_000], help="the sheets' sizes")
    parser.add_argument("--pages", nargs="*", type=int, default=[25, 50], help="the texts' sizes")
    parser.add_argument("--by-range", action="store_true", help="name a sheet's range")
    return parser.parse_args()


def sheet(size, by_range):
    rows = [[str(number), f"n{number}", str(3 * number)] for number in range(1, size + 1)]
    read = partial(documents.whole_rows, range=f"A1:C{size}" if by_range else "")
    return f"Calc, {size:,} rows", "fods", documents.sheets(First=rows), "n2", read, rows


def text(size):
    blocks, words = documents.report(size)
    return (
        f"Writer, {size} pages",
        "fodt",
        documents.text(blocks),
        "Page 1, para",
        documents.whole_text,
        words,
    )


def tree_bytes(daimon):
    return len(daimon.ok("touche_tree").text.encode())


def main():
    chosen, all_equal, weights = options(), True, {}
    with OneDisplay() as rig, Server(rig, "L2") as daimon:
        home, bench = Path(rig.env["HOME"]), Bench(rig, daimon, None)
        furnish(home)
        print("| File | Seconds | Equal to the file |\n|---|---|---|")
        cases = [*(sheet(size, chosen.by_range) for size in chosen.rows), *map(text, chosen.pages)]
        for number, (title, suffix, content, words, read, expected) in enumerate(cases):
            with opened(bench, home, f"file{number}.{suffix}", content, words):
                daimon.ok("vue_wait", stable=True)
                weights.setdefault(f"The tree of {title.partition(',')[0]}", tree_bytes(daimon))
                began = time.monotonic()
                equal = read(daimon) == expected
                print(
                    f"| {title} | {time.monotonic() - began:.1f} | {'Yes' if equal else 'No'} |", flush=True
                )
                all_equal &= equal
        with Browser.started(bench, "chromium") as browser, sites.gitea() as site:
            site.open(browser, "ada/notes")
            assert daimon.ok("vue_wait", text="README.md", timeout=30)["met"]
            daimon.ok("vue_wait", stable=True)
            weights["The tree of a repository's page in Gitea"] = tree_bytes(daimon)
        tools = (tool.model_dump_json(by_alias=True, exclude_none=True) for tool in daimon.tools())
        weights["The tool list"] = len(f'{{"tools":[{",".join(tools)}]}}'.encode())
    print("\n| Reply | Bytes |\n|---|---|")
    for name, size in weights.items():
        print(f"| {name} | {size:,} |")
    return int(not all_equal)


if __name__ == "__main__":
    sys.exit(main())
