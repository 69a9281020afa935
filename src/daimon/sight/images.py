"""Hands pixels to the imaging libraries, to be scaled or drawn on."""

import numpy as np
from PIL import Image

from daimon.model.diagnostics import swallowed
from daimon.sight.exposure import Pixels

try:
    from cykooz_resizer import FilterType, ResizeAlg, ResizeOptions, Resizer

    _SMOOTH = ResizeOptions(ResizeAlg.convolution(FilterType.bilinear), use_alpha=False)
except ImportError:  # it has no wheel for some platforms, where Pillow does the same more slowly
    swallowed()
    _SMOOTH = None


def scaled(pixels: Pixels, width: int, height: int) -> Pixels:
    if pixels.shape[:2] == (height, width):
        return pixels
    # CMYK stands for any four channels without alpha, and shares the buffer rather than copying it.
    source = Image.frombuffer("CMYK", (pixels.shape[1], pixels.shape[0]), pixels, "raw", "CMYK", 0, 1)
    if _SMOOTH is None:
        return np.array(source.resize((width, height), Image.Resampling.BILINEAR))
    target = Image.new("CMYK", (width, height), None)
    Resizer().resize_pil(source, target, _SMOOTH)
    return np.array(target)


def to_image(pixels: Pixels) -> Image.Image:
    return Image.frombytes("RGB", (pixels.shape[1], pixels.shape[0]), pixels.tobytes(), "raw", "BGRX")


def from_image(image: Image.Image) -> Pixels:
    return np.frombuffer(image.tobytes("raw", "BGRX"), np.uint8).reshape(image.height, image.width, 4)
