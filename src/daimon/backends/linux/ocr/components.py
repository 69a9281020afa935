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
    padded = np.zeros((mask.shape[0], mask.shape[1] + 1), bool)
    padded[:, 1:] = mask
    flat = np.append(padded, False)
    changes = np.flatnonzero(flat[1:] != flat[:-1])
    row, start = np.divmod(changes[::2], padded.shape[1])
    return Runs(row, start, start + changes[1::2] - changes[::2])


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
