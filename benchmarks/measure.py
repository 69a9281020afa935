"""Taking samples, and printing them."""

import functools
import platform
import time
from pathlib import Path
from statistics import median

import psutil

from benchmarks.link import Wrong

failures = []
"""Each is a server and what it did wrong, to be printed under the tables."""


def medians(what, attempts, rounds, seconds=6):
    """Runs each attempt in turn, round after round, and gives the median of each by its key.

    The first round is a warm-up. An attempt that has used up its `seconds` sits the other rounds out, so a
    very slow one has a single sample. One that returns None is not offered; one that fails gives its `Wrong`.
    """
    samples = {key: [] for key in attempts}
    spent, found = dict.fromkeys(attempts, 0.0), {}
    for _ in range(rounds + 1):
        for key, attempt in attempts.items():
            if key in found or spent[key] > seconds:
                continue
            started = time.monotonic()
            try:
                samples[key].append(attempt())
            except Wrong as error:
                failures.append((key, f"{what}: {' '.join(str(error).split())[:400]}"))
                found[key] = error
            spent[key] += time.monotonic() - started
            if samples[key] == [None]:
                found[key] = None
    return {key: found[key] if key in found else median(taken[1:] or taken) for key, taken in samples.items()}


def alone(what, attempt, rounds, seconds=6):
    return medians(what, {"Daimon": attempt}, rounds, seconds)["Daimon"]


def is_figure(value):
    return isinstance(value, int | float)


def figure(value, scale=1):
    if not is_figure(value):
        return "none" if value is None else "**failed**"
    return (
        f"{value * scale:,.1f}"
        if isinstance(value, float) and value * scale < 20
        else f"{value * scale:,.0f}"
    )


ms = functools.partial(figure, scale=1000)


def verdict(met):
    return "yes" if met else "**no**"


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def machine():
    models = (line for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line)
    model = next(models, platform.machine()).rpartition(": ")[2]
    cores, load = len(psutil.Process().cpu_affinity()), psutil.getloadavg()[0]
    return f"{model}, {cores} cores, load {load:.1f} at the start, Python {platform.python_version()}."
