"""Pictures of interfaces, drawn with the system's fonts."""

import functools
import subprocess

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from daimon.model.geometry import Rect

LIGHT = ("#f6f5f4", "#2e3436")
DARK = ("#303030", "#eeeeec")
SELECTED = ("#3584e4", "#ffffff")
DISABLED = ("#faf9f8", "#929595")


@functools.cache
def font(family, size):
    name, path = subprocess.check_output(["fc-match", "-f", "%{family}\n%{file}", family], text=True).split(
        "\n"
    )
    assert family in name, f"Install the font {family}"
    return ImageFont.truetype(path, size)


class Picture:
    def __init__(self, size=(640, 200), theme=LIGHT, text_size=13, family="DejaVu Sans", image=None):
        self.ground, self.ink = theme
        self.image = image or Image.new("RGB", size, self.ground)
        self.draw = ImageDraw.Draw(self.image)
        self.font = font(family, text_size)

    def text(self, x, y, text):
        self.draw.text((x, y), text, self.ink, self.font)
        return Rect.between(*self.draw.textbbox((x, y), text, self.font))

    def button(self, box, text, radius=4):
        self.draw.rounded_rectangle((box.x, box.y, box.right, box.bottom), radius, self.ground, "#888888")
        self.draw.text(box.centre, text, self.ink, self.font, "mm")
        return box

    def buttons(self, labels, columns=4, ems=11):
        width, height = round(ems * self.font.size), round(2.6 * self.font.size)
        return {
            label: self.button(
                Rect(8 + at % columns * width, 8 + at // columns * height, width - 6, height - 5), label
            )
            for at, label in enumerate(labels)
        }

    @property
    def pixels(self):
        return np.ascontiguousarray(np.asarray(self.image.convert("RGBA"))[..., [2, 1, 0, 3]])
