"""Draws the sign, in Pillow's own font, so that no search for fonts holds it up."""

from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from daimon.model.sign import COLOUR, TEXT_SHARE


@lru_cache(maxsize=1)
def draw(text: str, width: int, height: int) -> Image.Image:
    image = Image.new("RGB", (width, height), COLOUR)
    font = ImageFont.load_default(round(height * TEXT_SHARE))
    ImageDraw.Draw(image).text((width / 2, height / 2), text, fill="white", font=font, anchor="mm")
    return image
