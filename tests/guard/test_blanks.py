"""A window with a tree that leaves its middle out, as Thunar's does."""

import pytest

from tests.guard.bench import Scripted, click
from tests.support.waiting import wait_equal


@pytest.fixture(scope="module")
def app(bench):
    with Scripted.started(bench, "painted.py", "Painted") as started:
        assert bench.l2.ok("vue_wait", label="File", timeout=20)["met"]
        assert bench.l2.ok("vue_wait", text="Orchard", timeout=20)["met"]
        yield started


def test_a_painted_label_is_judged_by_its_words(bench, app):
    bench.refused(click("Delete"))
    assert app.effects() == []


def test_it_is_clicked_and_what_is_painted_next_is_told(bench, app):
    seen = len(app.effects())
    changes = bench.l2.ok("main_click", label="Orchard", observe=True)["changes"]
    wait_equal(lambda: app.effects()[seen:], ["Orchard"])
    assert changes["text"] == ["Harvest"]
