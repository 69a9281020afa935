"""These tests run on Windows Python: under Wine through scripts/test-wine, or on Windows itself."""

import contextlib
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


@pytest.fixture
def make():
    """Makes windows in this process."""
    import win32con as w
    import win32gui as gui

    made = []

    def create(
        kind="Plain", style=w.WS_OVERLAPPEDWINDOW, extended=0, owner=0, title="Made", place=(20, 20, 200, 100)
    ):
        description = gui.WNDCLASS()
        description.lpszClassName, description.lpfnWndProc = kind, {}
        with contextlib.suppress(gui.error):  # an earlier test has
            gui.RegisterClass(description)
        made.append(gui.CreateWindowEx(extended, kind, title, style, *place, owner, 0, 0, None))
        gui.ShowWindow(made[-1], w.SW_SHOWNA)
        return made[-1]

    yield create
    for hwnd in reversed(made):
        with contextlib.suppress(gui.error):  # the test has
            gui.DestroyWindow(hwnd)
