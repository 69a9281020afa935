"""A short run of `python -m benchmarks.leaks`."""

import pytest

from benchmarks.leaks import COMPOSITORS, count


@pytest.mark.parametrize("compositor", COMPOSITORS)
def test_a_window_in_motion_never_leaks_and_the_rest_shows(compositor):
    found = count(40, COMPOSITORS[compositor])
    assert found.leaking == 0
    assert found.useful >= 38
    assert found.pictures > 3
