"""Masks, and the encoder, against Pillow's decoder."""

import io
import zlib

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from daimon.model.geometry import Point, Rect
from daimon.model.windows import Window
from daimon.sight import png
from daimon.sight.camera import TINT, Censoring, Picture, tint
from daimon.sight.encoder import Encoder
from daimon.sight.images import scaled
from daimon.sight.masks import window_masks

seeded = settings(derandomize=True, max_examples=100, deadline=None)
rects = st.builds(Rect, st.integers(0, 20), st.integers(0, 20), st.integers(1, 20), st.integers(1, 20))


def decoded(data):
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGB"))


def noise(height, width, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)


@seeded
@given(st.lists(st.tuples(rects, st.booleans(), st.booleans(), st.booleans()), max_size=6))
def test_a_mask_is_exactly_where_a_protected_window_may_show(layers):
    stack = [
        Window(number, "", "", 0, bounds, bounds, opaque=opaque, minimized=minimized)
        for number, (bounds, opaque, minimized, _) in enumerate(layers)
    ]
    protected = {number for number, layer in enumerate(layers) if layer[3]}
    masks = window_masks(stack, protected)
    for point in (Point(x, y) for x in range(0, 41, 2) for y in range(0, 41, 3)):
        there = [w for w in stack if w.bounds.contains(point) and not w.minimized]
        first = next((w for w in there if w.id in protected or w.opaque), None)
        assert any(mask.contains(point) for mask in masks) == (first is not None and first.id in protected)


@seeded
@given(rects, st.sampled_from([1, 1.25, 1.5, 2]), st.integers(5, 40))
def test_a_scaled_picture_does_not_depend_on_what_was_masked(secret, scale, width):
    area, side = Rect(0, 0, 40, 40), int(40 * scale)
    one, other = noise(side, side), noise(side, side)
    rows = slice(int(secret.y * scale), -int(-secret.bottom * scale // 1))
    columns = slice(int(secret.x * scale), -int(-secret.right * scale // 1))
    other[rows, columns] = ~one[rows, columns]
    for pixels in (one, other):
        tint(pixels, area, [secret])
    assert png.encode(scaled(one, width, width)) == png.encode(scaled(other, width, width))


@seeded
@given(st.lists(st.integers(1, 14), min_size=1, max_size=8), st.integers(1, 9))
def test_encoding_loses_nothing(repeats, width):
    pixels = np.repeat(noise(len(repeats), width), repeats, axis=0)
    assert np.array_equal(decoded(png.encode(pixels)), pixels[..., 2::-1])


@seeded
@given(st.integers(60, 300), st.integers(1, 300), rects, rects)
def test_a_picture_made_of_kept_strips_is_that_of_the_present_pixels(side, size, painted, secret):
    area, size = Rect(0, 0, 40, 40), min(size, side)
    encoder, pixels = Encoder(), noise(side, side)
    for paint, masks in (([], []), ([painted], []), ([secret], []), ([], [secret])):
        tint(pixels, area, paint)
        data = encoder.encode(Picture(pixels, area, Censoring(masks, "zones", True)), size, size)
        zlib.decompress(data[41:-16])  # an image library does not check the stream's sum
        whole = scaled(pixels, size, size)
        tint(whole, area, masks)
        assert np.abs(decoded(data).astype(int) - whole[..., 2::-1]).max() <= 1


def test_noise_gets_fewer_colours_at_the_same_size_with_the_tint_exact():
    pixels = noise(810, 1439)
    tint(pixels, Rect(0, 0, 1439, 810), [Rect(7, 9, 100, 50)])
    data = png.reduced(pixels, 740_000)
    image = decoded(data)
    assert len(data) <= 740_000
    assert image.shape == (810, 1439, 3)
    assert (image[9:59, 7:107] == TINT).all()
    assert len(np.unique(image.reshape(-1, 3), axis=0)) >= 9
