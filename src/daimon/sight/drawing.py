"""Marks drawn on a censored picture."""

from collections.abc import Iterable, Mapping

from daimon.model.geometry import Rect
from daimon.sight.exposure import Pixels
from daimon.sight.images import from_image, to_image

_MARK = (220, 20, 60)


def with_refs(pixels: Pixels, places: Mapping[str, Rect]) -> Pixels:
    return _drawn(pixels, places.values(), 1, places)


def with_outline(pixels: Pixels, rect: Rect) -> Pixels:
    thickness = max(3, pixels.shape[1] // 200)
    return _drawn(pixels, [rect.grown(thickness)], thickness, {})


def _drawn(pixels: Pixels, frames: Iterable[Rect], thickness: int, tags: Mapping[str, Rect]) -> Pixels:
    from PIL import ImageDraw, ImageFont  # megabytes that most servers never need

    image = to_image(pixels)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(10)
    for rect in frames:
        pen.rectangle((rect.x, rect.y, rect.right - 1, rect.bottom - 1), outline=_MARK, width=thickness)
    for tag, rect in tags.items():
        pen.rectangle((rect.x, rect.y, rect.x + pen.textlength(tag, font) + 1, rect.y + 9), fill=_MARK)
        pen.text((rect.x + 1, rect.y - 2), tag, fill="white", font=font)
    return from_image(image)
