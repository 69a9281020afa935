"""The oracles: a colour and a word that only protected things show, and the screen as it really is."""

import contextlib
import io
import subprocess

import numpy as np
import psutil
from PIL import Image, ImageGrab

from daimon.model.geometry import Rect
from tests.conformance.helpers import TINT
from tests.support.waiting import wait_for

HUE = "#ff00ff"
WORD = "walrus"


def hued(pixels):
    """How many pixels have the marker's hue, even faded or blended."""
    red, green, blue = pixels.astype(np.int16).transpose(2, 0, 1)
    trace = (red - green > 24) & (blue - green > 24) & (abs(red - blue) < 8)
    # Coloured edges of letters come in single columns.
    return int((trace[:, 2:] & trace[:, 1:-1] & trace[:, :-2]).sum())


def tinted(pixels):
    """The share of them that is tinted."""
    return float((pixels == TINT).all(axis=2).mean())


def screen(rig):
    """Uncensored, and not through Daimon."""
    return np.asarray(ImageGrab.grab(xdisplay=rig.env["DISPLAY"]))


def text_in(pixels, rect):
    """By the `tesseract` command, which shares no cache or layout with Daimon's reading."""
    image, file = Image.fromarray(part(pixels, rect)).convert("L"), io.BytesIO()
    image.resize((image.width * 3, image.height * 3), Image.Resampling.BICUBIC).save(file, "BMP")
    argv, env = ["/usr/bin/tesseract", "-", "-", "--psm", "11"], {"OMP_THREAD_LIMIT": "1"}
    done = subprocess.run(argv, input=file.getvalue(), env=env, capture_output=True, check=True)
    return done.stdout.decode().lower()


def part(pixels, rect):
    return pixels[max(rect.y, 0) : rect.bottom, max(rect.x, 0) : rect.right]


def windows(rig, *search):
    """Where the showing windows are that `xdotool search` finds."""
    found = []
    for window in rig.tool("xdotool", "search", "--onlyvisible", *search, check=False).split():
        lines = rig.tool("xwininfo", "-id", window, check=False).splitlines()
        facts = dict(line.strip().partition(":")[::2] for line in lines)
        names = ("Absolute upper-left X", "Absolute upper-left Y", "Width", "Height")
        if "Width" in facts and int(facts["Width"]) > 10:
            found.append(Rect(*(int(facts[name]) for name in names)))
    return found


def window(rig, *search):
    return wait_for(lambda: windows(rig, *search), f"a window for {search}", 40)[0]


@contextlib.contextmanager
def running(rig, *argv, stdin="", **env):
    process = rig.desktop.run([str(word) for word in argv], env=rig.env | env, stdin=subprocess.PIPE)
    with process.stdin:
        process.stdin.write(stdin.encode())
    try:
        yield process
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):
            for member in [
                psutil.Process(process.pid),
                *psutil.Process(process.pid).children(recursive=True),
            ]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    member.kill()
        process.wait()
