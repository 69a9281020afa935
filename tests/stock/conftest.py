"""Drives the system's own applications, on Windows and on a Mac."""

import sys

import pytest

from tests.support.rig import find_rig

collect_ignore_glob = ["*"] if sys.platform == "linux" else []


@pytest.fixture(scope="module")
def rig(request):
    with find_rig(request.config.getoption("rig"))() as started:
        yield started
