"""Which windows take clicks, by the window server's own hit test."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from daimon.backends.macos.companion import Companion
from daimon.model.geometry import Point


class Clicks:
    """For one listing of the windows. Where macOS names no window at all, every window counts as solid."""

    def __init__(self, companion: Companion) -> None:
        self._companion = companion
        self._takers = cache(lambda point: companion.takers([point])[0])

    def passing(self, samples: Mapping[int, Sequence[Point]]) -> set[int]:
        """The windows that take a click at none of their points."""
        points = list({point for own in samples.values() for point in own})
        takers = dict(zip(points, self._companion.takers(points), strict=True))
        found = {
            number: [taker for point in own for taker in takers[point]] for number, own in samples.items()
        }
        return {number for number in found if not _takes(number, found[number])}

    def hit_test(self, number: int) -> Callable[[Point], bool]:
        return lambda point: _takes(number, self._takers(point))


def _takes(number: int, takers: Sequence[int]) -> bool:
    return not takers or number in takers
