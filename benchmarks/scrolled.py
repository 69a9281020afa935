"""What the search for secrets adds to a snapshot of an editor: `python -m benchmarks.scrolled`."""

import argparse
import contextlib
import inspect
import statistics
import time
from pathlib import Path

from daimon.model.secrets import Secret
from tests.support.client import Server
from tests.support.x11 import OneDisplay

_ROUNDS = 25


def main():
    with OneDisplay() as rig, contextlib.ExitStack() as stack:
        (file := Path(rig.env["HOME"], "long.txt")).write_text(inspect.getsource(argparse))
        rig.desktop.run(["mousepad", "--disable-server", str(file)])
        rig.window_named("long.txt")
        off = {"built_in": {kind.value: False for kind in Secret}}
        servers = [stack.enter_context(Server(rig, exclusions=rules)) for rules in ({}, off)]
        print("| After | With the search | Without |\n|---|---|---|")
        for name, key in (("Nothing", "shift"), ("A page down", "Next"), ("A new line", "Return")):
            times = [[], []]
            for _ in range(_ROUNDS):
                for server, taken in zip(servers, times, strict=True):
                    server.ok("vue_snapshot")
                    rig.press(key)
                    time.sleep(0.3)  # for the editor to scroll and draw
                    began = time.perf_counter()
                    server.ok("vue_snapshot")
                    taken.append(1000 * (time.perf_counter() - began))
            print(f"| {name} | {' | '.join(f'{statistics.median(each):.0f} ms' for each in times)} |")


if __name__ == "__main__":
    main()
