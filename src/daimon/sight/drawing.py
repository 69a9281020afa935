"""Marks drawn on a censored picture."""

from collections.abc import Mapping

from PIL import ImageDraw, ImageFont

from daimon.model.geometry import Rect
from daimon.sight.exposure import Pixels
from daimon.sight.png import from_image, to_image

_MARK = (220, 20, 60)


def with_refs(pixels: Pixels, places: Mapping[str, Rect]) -> Pixels:
    image = to_image(pixels)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(10)
    for rect in places.values():
        pen.rectangle((rect.x, rect.y, rect.right - 1, rect.bottom - 1), outline=_MARK)
    for ref, rect in places.items():
        pen.rectangle((rect.x, rect.y, rect.x + pen.textlength(ref, font) + 1, rect.y + 9), fill=_MARK)
        pen.text((rect.x + 1, rect.y - 2), ref, fill="white", font=font)
    return from_image(image)


def with_outline(pixels: Pixels, rect: Rect) -> Pixels:
    image = to_image(pixels)
    thickness = max(3, image.width // 200)
    frame = rect.grown(thickness)
    ImageDraw.Draw(image).rectangle(
        (frame.x, frame.y, frame.right, frame.bottom), outline=_MARK, width=thickness
    )
    return from_image(image)
