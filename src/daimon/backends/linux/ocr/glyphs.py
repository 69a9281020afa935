"""Tells a character by its outline, beside specimens of it in the installed fonts."""

import string
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daimon.backends.linux.ocr.components import Numbers
from daimon.backends.linux.ocr.fonts import specimens

Floats = NDArray[np.float32]

CHARACTERS = (
    *string.digits,
    *string.ascii_letters,
    *"!#$%&()*+,-./:;<=>?@[\\]^{|}~",
    *"×÷±√∛∑∫≈≠≤≥¬°€£¥∗←→↑↓⇆⌫πτθφσµαβλΔΩ",
    "x̄",
)
_NAMES = np.array(CHARACTERS, object)
_POINTS = np.linspace(-2.4, 2.4, 18, dtype=np.float32)
"""Where the outline is sampled, in standard deviations of the ink from its centre."""
_ZONES = np.exp(-(((_POINTS - np.linspace(-1.8, 1.8, 6, dtype=np.float32)[:, None]) / 0.5) ** 2))
_TURNS = np.arange(8, dtype=np.float32)[:, None, None] * np.float32(np.pi / 4)


class _Specimens(NamedTuple):
    characters: Numbers
    outlines: Floats
    aspects: Floats


def distances(ink: Floats) -> dict[str, float]:
    """How unlike the ink each character is, from 0 up, the likest first."""
    known = load()
    (outline,), (aspect,) = _outlines(ink[None])
    # Not by BLAS, which would start threads for it.
    apart = 1 - np.einsum("ij,j->i", known.outlines, outline) + 0.12 * (known.aspects - aspect) ** 2
    least = np.ones(len(CHARACTERS), np.float32)
    np.minimum.at(least, known.characters, apart)
    order = least.argsort()
    return dict(zip(_NAMES[order].tolist(), least[order].tolist(), strict=True))


@cache
def load() -> _Specimens:
    sheets = [(characters, *_outlines(inks)) for characters, inks in specimens(CHARACTERS)]
    return _Specimens(*map(np.concatenate, zip(*sheets, strict=True)))


def _outlines(inks: Floats) -> tuple[Floats, Floats]:
    """For each glyph, how much of its edge faces each way in each zone, and the log of its aspect."""
    (y, tall), (x, wide) = _moments(inks.sum(axis=2)), _moments(inks.sum(axis=1))
    # Stretched to a square, a thin stroke would be all noise.
    least = 0.25 * np.maximum(tall, wide)
    tall, wide = np.hypot(tall, least), np.hypot(wide, least)
    (rows, row_slopes), (columns, column_slopes) = (
        _kernels(inks.shape[1], y, tall),
        _kernels(inks.shape[2], x, wide),
    )
    across, down = rows @ inks @ column_slopes.mT, row_slopes @ inks @ columns.mT
    facing = np.cos(_TURNS) * across[:, None] + np.sin(_TURNS) * down[:, None]
    facing = np.maximum(facing - 0.7 * np.hypot(across, down)[:, None], 0)
    outlines = (_ZONES @ facing @ _ZONES.T).reshape(len(inks), -1) ** 0.6
    return outlines / np.linalg.norm(outlines, axis=1, keepdims=True), np.log(wide / tall)


def _moments(profiles: Floats) -> tuple[Floats, Floats]:
    """The centre of the ink along one axis, and its standard deviation."""
    at = np.arange(profiles.shape[1], dtype=np.float32)
    shares = profiles / profiles.sum(axis=1, keepdims=True)
    centre = shares @ at
    return centre, np.sqrt(np.maximum(shares @ at**2 - centre**2, 0) + 1 / 12)


def _kernels(length: int, centre: Floats, spread: Floats) -> tuple[Floats, Floats]:
    """Weights that give the blurred ink at each of the points, and its slope."""
    blur = np.maximum(0.19 * spread, 0.55)[:, None, None]
    points = centre[:, None] + spread[:, None] * _POINTS
    away = (np.arange(length, dtype=np.float32) - points[..., None]) / blur
    weights = np.exp(-np.minimum(away**2 / 2, 20))
    return weights, weights * away * spread[:, None, None] / blur
