"""Times a warm default snapshot of a changing 1920x1080 screen on X11, sway and GNOME, in one run.

Run from the checkout: .venv/bin/python -m benchmarks.wayland
"""

import random
import statistics
import time

from tests.support.client import Server
from tests.support.stage import Stage
from tests.support.x11 import OneDisplay
from tests.wayland.helpers import consented
from tests.wayland.rig import GnomeRig, SwayRig

OUTPUTS = ((1920, 1080, 1),)
CALLS = 100
GOAL = 2


def measure(rig):
    """Milliseconds for each call, through a real client, with a rule set and a password field showing."""
    pauses = random.Random(0)
    with rig, Stage(rig) as stage, Server(rig, exclusions={"apps": ["vault"]}) as server:
        rig.place(stage, 100, 100)
        consented(server)
        stage.show()
        times, images = [], set()
        for number in range(-10, CALLS):
            stage.do("set", widget="name", value=f"Frame {number}")
            # Uneven, so that calls don't fall into step with the display's refresh.
            time.sleep(pauses.uniform(0.1, 0.12))
            started = time.perf_counter()
            snapshot = server.ok("vue_snapshot")
            if number >= 0:
                times.append((time.perf_counter() - started) * 1000)
                images.add(snapshot.png)
    return times, len(images)


def main():
    print(f"{'':6} {'median':>8} {'fastest':>8} {'90 %':>8} {'to X11':>7}  distinct images")
    base = None
    for rig in (OneDisplay(), SwayRig(OUTPUTS), GnomeRig(OUTPUTS)):
        times, distinct = measure(rig)
        median = statistics.median(times)
        base = base or median
        figures = " ".join(
            f"{ms:5.1f} ms" for ms in (median, min(times), statistics.quantiles(times, n=10)[-1])
        )
        verdict = "" if median <= GOAL * base else f"  (over the goal of {GOAL}x)"
        print(f"{rig.name:6} {figures} {median / base:6.2f}x  {distinct} of {CALLS}{verdict}", flush=True)


if __name__ == "__main__":
    main()
