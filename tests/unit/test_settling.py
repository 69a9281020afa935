"""The wait for a page, against a scripted series of what the browser reports."""

import time
from unittest.mock import Mock

import pytest

from daimon.model.changes import PageActivity
from daimon.policy.aftermath import after_click
from daimon.touch.settling import Settling

OLD = PageActivity("old", 0, loading=False, changed=0)
LEAVING = PageActivity("old", 0, loading=True, changed=0)
EMPTIED = PageActivity("old", 0, loading=False, changed=0, working=True)
NEW = PageActivity("new", 0, loading=False, changed=0)


@pytest.mark.parametrize("between", [None, EMPTIED], ids=["no page", "an empty page"])
def test_the_gap_before_a_slow_page_is_waited_out(between):
    reports = [LEAVING, between, NEW]
    surveyor = Mock()
    settling = Settling(Mock(pages=lambda *_: reports.pop(0)), surveyor)
    target = Mock(in_menu=False, lineage=())
    target.window.title = surveyor.scene().by_id().title
    target.scene.menus = surveyor.scene().menus = ()
    settling.sent(target, after_click(()), OLD, time.monotonic() - 5)
    settling.await_page(Mock(poll=lambda look, *_: any(look() for _ in range(3))))
    assert reports == []
