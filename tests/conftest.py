"""Fixtures for any test that needs a desktop. The conformance suite has its own, shared more widely."""

import contextlib
import os

import pytest

from tests.support.person import Person
from tests.support.stage import Stage
from tests.support.x11 import OneDisplay


def pytest_addoption(parser):
    parser.addoption("--rig", default="x11", help="where the conformance suite runs: FOLDER or FOLDER:NAME")


@pytest.fixture(scope="module")
def rig():
    """A 1920x1080 virtual desktop for the module."""
    with OneDisplay() as started:
        yield started


@pytest.fixture(scope="module")
def desktop(rig):
    """The rig's `VirtualDesktop`."""
    return rig.desktop


@pytest.fixture(scope="module")
def inside(desktop):
    """Gives this process the desktop's environment, for tests that call a port directly."""
    with pytest.MonkeyPatch.context() as patch:
        for name in os.environ.keys() - desktop.env.keys() - {"PYTEST_CURRENT_TEST"}:
            patch.delenv(name)
        for name, value in desktop.env.items():
            patch.setenv(name, value)
        yield desktop


@pytest.fixture(scope="module")
def running_stage(rig):
    with Stage(rig) as started:
        yield started


@pytest.fixture
def stage(rig, running_stage):
    """Reset, active, at about (100, 100), with the focus in its `name` field."""
    running_stage.reset()
    rig.place(running_stage, 100, 100)
    return running_stage


@pytest.fixture
def person(rig):
    return Person(rig)


@pytest.fixture
def enter():
    """Enters a context, such as a `Server` or another `Stage`, until the test ends."""
    with contextlib.ExitStack() as stack:
        yield stack.enter_context
