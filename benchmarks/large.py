"""The large scene: three displays, one of them 4K, 50 windows, 200 rules, a photograph and a long log."""

import os
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import scene
from daimon.model.geometry import Display, Rect
from daimon.store import audit_format as log
from daimon.store.paths import LOGS
from tests.support.x11 import X11Rig

RULES = {
    "apps": ["vault", *(f"org.example.private{number}" for number in range(89))],
    "window_titles": [f"Account {number} statement" for number in range(90)],
    "regions": [{"x": 190 * number, "y": 2120, "width": 150, "height": 30} for number in range(20)],
}
_RECORDS, _RECORDS_A_FILE = 1_000_000, 50_000
_RECORD = {
    "time": "2026-01-01T00:00:00.000+00:00",
    "client": "benchmark",
    "tool": "main_click",
    "intent": "Refresh the list",
    "target": {"app": "stage", "role": "button"},
    "decision": "allowed",
}


class ThreeDisplays(X11Rig):
    displays = (
        Display(0, Rect(0, 0, 3840, 2160)),
        Display(1, Rect(3840, 0, 1920, 1080)),
        Display(2, Rect(3840, 1080, 1920, 1080)),
    )


def furnish(rig, stack):
    path = Path(rig.env["HOME"], "wallpaper.bmp")
    photograph(5760, 2160).save(path)
    crowd = stack.enter_context(scene.Target(rig, "crowd", 3400, 40))
    crowd.do("wallpaper", path=str(path))
    crowd.do("open", rects=[(1200 + n % 10 * 440, 720 + n // 10 * 270, 380, 200) for n in range(47)])
    scene.find_window(rig, "--name", "^Note 46$")
    write_log(scene.data_folder(rig) / LOGS)


def photograph(width, height):
    """Detail at every scale, down to grain, so that it compresses as badly as a real one."""
    random = np.random.default_rng(1)
    picture = np.zeros((height, width, 3), np.uint8)
    for step, strength in ((600, 150), (60, 60), (8, 30), (1, 12)):
        noise = random.integers(strength, size=(height // step + 1, width // step + 1, 3), dtype=np.uint8)
        picture += np.asarray(Image.fromarray(noise).resize((width, height), Image.Resampling.BILINEAR))
    return Image.fromarray(picture)


def write_log(folder):
    """A chain that verifies, written without the lock that each append takes."""
    folder.mkdir(parents=True, exist_ok=True)
    digest = log.Head().hash
    for last in range(_RECORDS_A_FILE, _RECORDS + 1, _RECORDS_A_FILE):
        with (folder / (log.CURRENT if last == _RECORDS else log.rotated_name(last))).open("wb") as file:
            for seq in range(last - _RECORDS_A_FILE + 1, last + 1):
                line, digest = log.seal({"v": log.VERSION, "seq": seq, **_RECORD, "prev": digest})
                file.write(line)
    with (folder / log.HEAD).open("wb") as head:
        log.write_head(head.fileno(), log.Head(_RECORDS, digest, os.path.getsize(folder / log.CURRENT)))
