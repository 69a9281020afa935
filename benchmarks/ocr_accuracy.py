"""How often, how fast and in how much memory `vue_find` finds the labels of real applications.

    .venv/bin/python -m benchmarks.ocr_accuracy [--no-speed] [PART_OF_A_SCENE_NAME ...]

The accessibility tree says where each label is. A hit is right if it lies in an element that bears the label.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

from benchmarks.ocr_scenes import HELD_OUT, TUNING, shown
from daimon.model.geometry import Point
from tests.support.client import Server

TIMINGS = {
    "cold": "new frame, nothing cached (engine loaded)",
    "absent": "the same, for an absent label",
    "moved": "new frame: the window has moved, its lines are cached",
    "other": "unchanged screen, another label",
    "again": "unchanged screen, the same label",
}


def timed(action):
    start = time.perf_counter()
    result = action()
    return time.perf_counter() - start, result


def find(server, label, **arguments):
    return timed(lambda: server.call("vue_find", text=label, **arguments).expect("ok", "ocr_unavailable"))


def peak_megabytes(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def accuracy(server, truth, times):
    counts = Counter()
    for key, label in truth.labels.items():
        seconds, reply = find(server, label)
        times["other"].append(seconds)
        times["again"].append(find(server, label)[0])
        outcome = "missed"
        if reply.data.get("found"):
            point = Point(reply["global_x"], reply["global_y"])
            outcome = "right" if any(box.contains(point) for box in truth.places[key]) else "wrong"
        counts.update(("labels", outcome))
        if not key.isascii():
            counts.update(("symbols", f"symbols {outcome}"))
        if outcome != "right":
            print(f"  {outcome}: {label!r} {reply.text[:160]}")
    for label in truth.absent():
        counts["absent"] += 1
        if (reply := find(server, label)[1]).data.get("found"):
            counts["invented"] += 1
            print(f"  invented: {label!r} {reply.text[:160]}")
    return counts


def command_seconds(server):
    """The `tesseract` command on this frame at its fastest: with its default threads, or with one."""
    with tempfile.NamedTemporaryFile(suffix=".png") as file:
        Path(file.name).write_bytes(server.ok("vue_snapshot", max_width=0).png)

        def run(threads):
            argv = ["tesseract", file.name, "-", "tsv"]
            return timed(
                lambda: subprocess.run(argv, env=os.environ | threads, check=True, capture_output=True)
            )

        return min(run(threads)[0] for threads in ({}, {"OMP_THREAD_LIMIT": "1"}) * 2)


def speed(rig, truth, times):
    """Each cold figure takes a new server, which has read only the front window's title."""
    labels = list(truth.labels.values())
    queries = [("cold", labels[len(labels) * sixth // 6]) for sixth in (1, 3, 5)] + [
        ("absent", "Enregistrer")
    ]
    for kind, label in queries:
        with Server(rig) as server:
            bounds = server.ok("touche_windows")["windows"][0]["bounds"]
            find(server, "Loading", region=bounds | {"height": 30})
            times[kind].append(find(server, label)[0])
            if kind == "absent":
                times["command"].append(command_seconds(server))
                for step in (3, -3, 5):
                    rig.tool("xdotool", "getactivewindow", "windowmove", "--relative", "--", step, 0)
                    time.sleep(0.5)
                    times["moved"].append(find(server, labels[0])[0])


def summary(counts):
    return (
        f"{counts['right']}/{counts['labels']} right ({counts['right'] / max(counts['labels'], 1):.1%}), "
        f"{counts['wrong']} wrong, {counts['invented']}/{counts['absent']} absent labels found; "
        f"labels with a character beyond ASCII: {counts['symbols right']}/{counts['symbols']}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--no-speed", action="store_true")
    options = parser.parse_args()
    totals, medians, memory = defaultdict(Counter), [], 0
    for group, scenes in (("Used in tuning", TUNING), ("Held out", HELD_OUT)):
        for scene in scenes:
            if options.names and not any(name in scene.name for name in options.names):
                continue
            if not shutil.which(program := scene.command.split()[0]):
                print(f"{scene.name}: left out, as {program} is not installed")
                continue
            times = defaultdict(list)
            with shown(scene) as (rig, truth):
                with Server(rig) as server:
                    counts = accuracy(server, truth, times)
                    memory = max(memory, peak_megabytes(server))
                if not options.no_speed:
                    speed(rig, truth, times)
            totals[group] += counts
            medians.append({kind: median(values) for kind, values in times.items()})
            taken = ", ".join(f"{kind} {seconds * 1000:.0f}" for kind, seconds in medians[-1].items())
            print(f"{scene.name}: {summary(counts)}; ms: {taken}", flush=True)
    print()
    for group, counts in totals.items():
        print(f"{group}: {summary(counts)}")
    print(f"Peak resident memory of the server: {memory:.0f} MB")
    if medians and not options.no_speed:
        print(
            f"Medians over scenes. Tesseract's command: {median(m['command'] for m in medians) * 1000:.0f} ms"
        )
        for kind, meaning in TIMINGS.items():
            ratios = [scene["command"] / scene[kind] for scene in medians]
            taken = median(scene[kind] for scene in medians) * 1000
            spread = f"{min(ratios):.1f} to {max(ratios):.1f}"
            print(f"  {meaning}: {taken:.0f} ms, {median(ratios):.1f}x ({spread})")


if __name__ == "__main__":
    main()
