"""Pixels as Core Graphics takes them."""

from typing import Any

import Quartz


def image_of(data: bytes, width: int, height: int) -> Any:
    """From four bytes a pixel: blue, green, red, and one that is ignored."""
    provider = Quartz.CGDataProviderCreateWithCFData(Quartz.CFDataCreate(None, data, len(data)))
    colours = Quartz.CGColorSpaceCreateWithName(Quartz.kCGColorSpaceSRGB)
    layout = Quartz.kCGBitmapByteOrder32Little | Quartz.kCGImageAlphaNoneSkipFirst
    intent = Quartz.kCGRenderingIntentDefault
    return Quartz.CGImageCreate(
        width, height, 8, 32, 4 * width, colours, layout, provider, None, False, intent
    )
