"""The points that are tried on an element, on seeded boxes and covers."""

import random

import pytest

from daimon.model.aim import FreeArea
from daimon.model.geometry import Rect


def rectangle(chance):
    return Rect(*(chance.randrange(-50, 50) for _ in "xy"), *(chance.randrange(1, 120) for _ in "wh"))


def search(box, covers):
    """As aiming does: a cover is learnt of only by hitting it."""
    free, tried = FreeArea(box), []
    for point in free:
        tried.append(point)
        if not (cover := next((each for each in covers if each.contains(point)), None)):
            break
        free.remove(cover)
    return tried


@pytest.mark.parametrize("seed", range(3))
def test_a_free_patch_is_found_in_one_try_more_than_there_are_covers(seed):
    chance, partly_covered = random.Random(seed), 0
    for _ in range(300):
        box, covers = rectangle(chance), [rectangle(chance) for _ in range(chance.randrange(4))]
        tried = search(box, covers)
        assert tried[0] == box.centre
        assert all(map(box.contains, tried))
        assert len(tried) <= len(covers) + 1
        patches = (
            Rect(x, y, 14, 14)
            for x in range(box.x, box.right - 13, 3)
            for y in range(box.y, box.bottom - 13, 3)
        )
        if any(not any(map(patch.overlap, covers)) for patch in patches):
            partly_covered += len(tried) > 1
            assert not any(cover.contains(tried[-1]) for cover in covers), (box, covers)
    assert partly_covered > 10


def test_misses_that_tell_nothing_lead_to_new_points_and_to_an_end():
    chance = random.Random(0)
    for box in (rectangle(chance) for _ in range(300)):
        points = list(FreeArea(box, off_centre=chance.random() < 0.5))
        assert 1 <= len(points) == len(set(points)) <= 12
        assert all(map(box.contains, points))


@pytest.mark.parametrize("box", [None, Rect(5, 5, 0, 9)])
def test_no_box_has_no_points(box):
    assert list(FreeArea(box)) == []
