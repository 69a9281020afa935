"""The self-test's window, in its own process. It reports each click and key, and shows the letters."""

import importlib
import json
import os
import sys
import threading

from PIL import Image, ImageDraw, ImageFont

from daimon.backends.dialog.surface import Closed, KeyPress, Pointer, Surface

TITLE = "Self-test of Daimon"
PATCH = (32, 128, 64)
"""The colour of the right-hand third."""
LABEL = "Click here"

_SIZE = (420, 160)


def _draw(scale: float, letters: str) -> Image.Image:
    width, height = (round(side * scale) for side in _SIZE)
    image = Image.new("RGB", (width, height), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(22 * scale)
    pen.rectangle((2 * width // 3, 0, width, height), fill=PATCH)
    pen.text((width // 3, height // 3), LABEL, fill="black", font=font, anchor="mm")
    pen.text((width // 3, 2 * height // 3), letters, fill="black", font=font, anchor="mm")
    return image


def _report(**event: object) -> None:
    os.write(sys.stdout.fileno(), json.dumps(event).encode() + b"\n")


def _run(surface: Surface, ended: threading.Thread) -> None:
    letters = ""
    surface.show(_draw(surface.scale, letters))
    surface.take_keyboard(lambda key: False)
    _report(shown=os.getpid())
    while ended.is_alive():
        for event in surface.events(0.05):
            match event:
                case Pointer(x, y, down=False):
                    _report(click=[x / surface.scale / _SIZE[0], y / surface.scale / _SIZE[1]])
                case KeyPress(key) if len(key) == 1:
                    letters += key
                    surface.show(_draw(surface.scale, letters))
                    _report(letters=letters)
                case Closed():
                    return


if __name__ == "__main__":
    parent = threading.Thread(target=os.read, args=(sys.stdin.fileno(), 1), daemon=True)
    parent.start()
    _run(importlib.import_module(sys.argv[1]).open_surface(TITLE), parent)
