"""Where the fast scaler and compressor have no wheel, pictures come out the same."""

import importlib.util
import io
import sys

import numpy as np
import pytest
from PIL import Image

from daimon.sight import images, png


@pytest.fixture
def without(monkeypatch):
    def load(module):
        for name in ("cykooz_resizer", "isal", "isal.isal_zlib"):
            monkeypatch.setitem(sys.modules, name, None)
        copy = importlib.util.module_from_spec(module.__spec__)
        module.__spec__.loader.exec_module(copy)
        return copy

    return load


PIXELS = np.random.default_rng(0).integers(0, 256, (90, 160, 4), np.uint8)


@pytest.mark.parametrize("size", [(80, 45), (53, 31), (1, 1), (200, 113)])
def test_pillow_scales_as_the_fast_scaler_does(without, size):
    slow = without(images).scaled(PIXELS, *size)
    assert (slow.shape, slow.flags.writeable, slow.flags.c_contiguous) == ((*size[::-1], 4), True, True)
    assert np.abs(slow.astype(int) - images.scaled(PIXELS, *size)).max() <= 2


def test_zlib_encodes_the_same_picture(without):
    decoded = Image.open(io.BytesIO(without(png).encode(PIXELS)))
    assert np.array_equal(np.asarray(decoded), PIXELS[..., 2::-1])
