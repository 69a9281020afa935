"""These tests run on Windows Python: under Wine through scripts/test-wine, or on Windows itself."""

import sys

import pytest

from daimon.backends import open_desktop
from tests.support.rig import find_rig
from tests.support.stage import Stage

collect_ignore_glob = [] if sys.platform == "win32" else ["*"]


@pytest.fixture(scope="package")
def rig():
    with find_rig("windows")() as started:
        yield started


@pytest.fixture(scope="package")
def running_stage(rig):
    with Stage(rig) as started:
        yield started


@pytest.fixture(scope="package")
def ports(rig):
    desktop = open_desktop()
    yield desktop
    desktop.close()


@pytest.fixture
def window_of(ports):
    return lambda title: next(window for window in ports.windows.stack() if window.title == title)


@pytest.fixture
def window(stage, window_of):
    return window_of(stage.title())
