"""Hands pixels to the imaging libraries, to be scaled or drawn on."""

import numpy as np
from PIL import Image

from daimon.model.diagnostics import swallowed
from daimon.sight.exposure import Pixels

try:
    from cykooz_resizer import CropBox, FilterType, ResizeAlg, ResizeOptions, Resizer

    _SMOOTH = ResizeAlg.convolution(FilterType.bilinear)
except ImportError:  # it has no wheel for some platforms, where Pillow does the same more slowly
    swallowed()
    _SMOOTH = None


def scaled(pixels: Pixels, width: int, height: int, rows: tuple[float, float] | None = None) -> Pixels:
    """With `rows`, only the part between them. What lies just outside still blends in."""
    if pixels.shape[:2] == (height, width) and rows is None:
        return pixels
    top, bottom = rows or (0, len(pixels))
    # CMYK stands for any four channels without alpha, and shares the buffer rather than copying it.
    source = Image.frombuffer("CMYK", (pixels.shape[1], pixels.shape[0]), pixels, "raw", "CMYK", 0, 1)
    if _SMOOTH is None:
        box = (0, top, source.width, bottom)
        return np.array(source.resize((width, height), Image.Resampling.BILINEAR, box))
    target = Image.new("CMYK", (width, height), None)
    # Rounding must not take the part past the last row.
    part = CropBox(0, top, source.width, min(bottom, len(pixels) - 1e-9) - top)
    Resizer().resize_pil(source, target, ResizeOptions(_SMOOTH, use_alpha=False, crop_box=part))
    return np.array(target)


def to_image(pixels: Pixels) -> Image.Image:
    return Image.frombytes("RGB", (pixels.shape[1], pixels.shape[0]), pixels.tobytes(), "raw", "BGRX")


def from_image(image: Image.Image) -> Pixels:
    return np.frombuffer(image.tobytes("raw", "BGRX"), np.uint8).reshape(image.height, image.width, 4)
