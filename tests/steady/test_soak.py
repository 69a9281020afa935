"""A short run of `scripts/benchmark soak`."""

from benchmarks.soak import grown, soak


def test_replies_stay_right_and_nothing_grows_while_the_desktop_breaks():
    calls, wrong, uses = soak(400)
    assert (calls, wrong) == (400, [])
    assert not grown(uses), uses
