"""Counts snapshots that show any of a protected window in motion: `python -m benchmarks.leaks [FRAMES]`."""

import contextlib
import itertools
import sys
from typing import NamedTuple

from benchmarks import measure
from tests.censor.markers import hued, running
from tests.conformance.helpers import cut, is_flat
from tests.support.client import Server
from tests.support.stage import Stage
from tests.support.stage.layout import PATCHES
from tests.support.waiting import wait_for
from tests.support.x11 import OneDisplay

COMPOSITORS = {"none": (), "xcompmgr, fading": ("xcompmgr", "-f")}
_WIDTHS = (720, 1440, 333, 0)
_BLINK = 20
"""The window also closes and opens once in this many frames."""


class Count(NamedTuple):
    leaking: int
    useful: int
    """Frames that show the window beside it."""
    pictures: int
    """How many different sets of rectangles were tinted, which shows that the window moved."""


def count(frames, compositor):
    with contextlib.ExitStack() as stack:
        enter = stack.enter_context
        rig = enter(OneDisplay())
        if compositor:
            enter(running(rig, *compositor))
        stage, vault = enter(Stage(rig)), enter(Stage(rig, "Vault", secret=True))
        rig.place(stage, 20, 60)
        rig.place(vault, 800, 100)
        patch = stage.rect("red").grown(-20)
        server = enter(Server(rig))
        wait_for(lambda: hued(server.ok("vue_snapshot").pixels) > 1000, "the window to show, with no rule")
        wait_for(lambda: is_flat(cut(server.ok("vue_snapshot"), patch), PATCHES["red"]), "the stage")
        server.configure(exclusions={"apps": ["vault"]})
        leaking, useful, pictures = 0, 0, set()
        with rig.wander(vault):
            for number, width in zip(range(frames), itertools.cycle(_WIDTHS)):
                call = server.start("vue_snapshot", max_width=width)
                if number % _BLINK >= _BLINK - 3 and number % 2:
                    vault.do("hide" if number % _BLINK == _BLINK - 3 else "show", window="main")
                snapshot = call.result(60).expect("ok")
                leaking += hued(snapshot.pixels) > 0
                useful += is_flat(cut(snapshot, patch), PATCHES["red"])
                pictures.add(str(snapshot["censored_rects"]))
        return Count(leaking, useful, len(pictures))


def main(frames=1000):
    print(measure.machine())
    measure.heading("Compositor", "Frames", "Leaking", "Showing the rest", "Different masks")
    counts = {name: count(int(frames), compositor) for name, compositor in COMPOSITORS.items()}
    for name, found in counts.items():
        measure.row(name, str(frames), *map(str, found))
    return int(any(found.leaking or found.useful < 0.95 * int(frames) for found in counts.values()))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
