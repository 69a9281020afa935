"""Runs and connected components of a bitmap, in whole-array steps."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.intp]
Mask = NDArray[np.bool_]
Boxes = NDArray[np.intp]
"""Four rows: left, top, right and bottom, the last two exclusive."""


class Runs(NamedTuple):
    """Stretches of set pixels along rows, in reading order."""

    row: Numbers
    start: Numbers
    end: Numbers

    def where(self, keep: Mask) -> "Runs":
        return Runs(self.row[keep], self.start[keep], self.end[keep])

    def pixels(self) -> tuple[Numbers, Numbers]:
        run, column = spread(self.start, self.end)
        return self.row[run], column


def runs(mask: Mask) -> Runs:
    height, width = mask.shape
    flat = np.zeros(height * (width + 1) + 1, bool)
    flat[:-1].reshape(height, width + 1)[:, 1:] = mask
    changes = np.flatnonzero(flat[1:] != flat[:-1])
    row, start = np.divmod(changes[::2], width + 1)
    return Runs(row, start, start + changes[1::2] - changes[::2])


def upright_runs(mask: Mask, shortest: int) -> Runs:
    """The runs of the transposed mask that are at least `shortest` long, without transposing it."""
    covered = 1
    while covered < shortest:
        shift = min(covered, shortest - covered)
        mask = mask[:-shift] & mask[shift:]
        covered += shift
    y, x = np.divmod(np.flatnonzero(mask), mask.shape[1])
    stride = len(mask) + 1
    order = np.sort(x * stride + y)
    column, start = np.divmod(order[np.diff(order, prepend=-2) > 1], stride)
    last = order[np.diff(order, append=order[-1:] + 2) > 1] % stride
    return Runs(column, start, last + shortest)


def stretches(marked: Mask) -> tuple[Numbers, Numbers]:
    """Where each run of one row starts and ends."""
    padded = np.zeros(len(marked) + 2, bool)
    padded[1:-1] = marked
    (changes,) = (padded[1:] != padded[:-1]).nonzero()
    return changes[::2], changes[1::2]


def spread(starts: Numbers, ends: Numbers) -> tuple[Numbers, Numbers]:
    """Every number of every range, with the index of its range."""
    counts = np.maximum(ends - starts, 0)
    owner = np.repeat(np.arange(len(starts)), counts)
    return owner, np.arange(len(owner)) + (starts + counts - np.cumsum(counts))[owner]


def groups(count: int, first: Numbers, second: Numbers) -> Numbers:
    """Numbers `count` things from 0 up, so that each `first` has the number of its `second`."""
    root = np.arange(count)
    while len(first):
        root[np.maximum(first, second)] = np.minimum(first, second)
        while not np.array_equal(above := root[root], root):
            root = above
        first, second = root[first], root[second]
        apart = first != second
        first, second = first[apart], second[apart]
    numbers: Numbers = np.cumsum(root == np.arange(count)) - 1
    return numbers[root]


def hulls(boxes: Boxes, group: Numbers) -> Boxes:
    """The box around each group."""
    around = np.empty((4, group.max(initial=-1) + 1), np.intp)
    around[:, group] = boxes
    for side, extreme in enumerate((np.minimum, np.minimum, np.maximum, np.maximum)):
        extreme.at(around[side], group, boxes[side])
    return around


def components(found: Runs) -> tuple[Boxes, Numbers]:
    """The box of each set of runs that touch, corners included, and the set that each run is in."""
    row, start, end = found
    stride = end.max(initial=0) + 2
    starts, ends = row * stride + start, row * stride + end
    below = np.searchsorted(ends, starts + stride), np.searchsorted(starts, ends + stride, "right")
    group = groups(len(row), *spread(*below))
    return hulls(np.stack((start, row, end, row + 1)), group), group
