"""The guard tests' desktop and servers, and each browser in turn."""

import pytest

from tests.guard.conftest import bench, home, no_dialog_left, rig  # noqa: F401
from tests.real.browser import Browser
from tests.support.applications import BROWSERS


@pytest.fixture
def daimon(bench):  # noqa: F811
    """The server at L2."""
    return bench.l2


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request, bench):  # noqa: F811
    with Browser.started(bench, request.param) as started:
        yield started
