"""A small trained network's opinion of a label: whether it reads like an irreversible command.

Each word is the sum of vectors for its pieces, found by hash. The vectors stay on disk, as a label needs a
few dozen of them. `training/` makes both files.
"""

import zlib
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from daimon.policy.wordmatch import Words

ROWS = 2**17
VECTORS = Path(__file__).with_name("weights") / "vectors.int8"
LAYERS = VECTORS.with_name("layers.npz")

_PIECE_LENGTHS = (3, 4, 5, 6)

_Numbers = NDArray[np.float32]


def odds(words: Words) -> float:
    """The log odds, averaged over the members, which were trained apart. `words` must not be empty."""
    scale = _layers()["scale"]
    vectors = np.stack(_vectors(pieces(words), scale.size)).reshape(-1, *scale.shape) * scale
    triples = np.concatenate([vectors[:-2], vectors[1:-1], vectors[2:]], axis=-1)
    phrases = np.maximum(_apply("phrase", triples), 0)
    label = np.maximum(_apply("label", np.concatenate([phrases.max(0), phrases.mean(0)], axis=-1)), 0)
    return float(_apply("risk", np.maximum(_apply("judge", label), 0)).mean())


def pieces(words: Words) -> list[list[int]]:
    """The rows of each word, between those of a start and an end mark. The last row is of two words."""
    marked = ("^", *words, "$")
    pairs = zip(marked, (*marked[1:], ""), strict=True)
    return [[*_spelling(word), _row(f"{word} {following}")] for word, following in pairs]


def _spelling(word: str) -> list[int]:
    whole = f"<{word}>"
    lengths = (length for length in _PIECE_LENGTHS if length < len(whole))
    parts = (whole[start : start + length] for length in lengths for start in range(len(whole) - length + 1))
    return [_row(whole), *map(_row, parts)]


def _row(piece: str) -> int:
    return zlib.crc32(piece.encode()) % ROWS


def _vectors(words: list[list[int]], width: int) -> list[_Numbers]:
    with VECTORS.open("rb", buffering=0) as file:

        def read(row: int) -> bytes:
            file.seek(row * width)
            return file.read(width)

        found = [
            np.frombuffer(b"".join(map(read, rows)), np.int8).reshape(len(rows), width) for rows in words
        ]
    return [rows.sum(0, dtype=np.float32) / len(rows) ** 0.5 for rows in found]


def _apply(layer: str, inputs: _Numbers) -> _Numbers:
    # einsum leaves BLAS asleep, with its threads and buffers.
    outputs: _Numbers = np.einsum("...mi,moi->...mo", inputs, _layers()[f"{layer}.weight"])
    return outputs + _layers()[f"{layer}.bias"]


@cache
def _layers() -> dict[str, _Numbers]:
    with np.load(LAYERS) as stored:
        return dict(stored)
