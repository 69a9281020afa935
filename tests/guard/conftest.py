"""One desktop, and one server at each of L2 and L3, for all of these tests."""

import contextlib
from pathlib import Path

import pytest

from tests.guard.bench import Bench
from tests.support.applications import furnish
from tests.support.client import Server
from tests.support.x11 import OneDisplay


@pytest.fixture(scope="package")
def rig():
    with OneDisplay() as started:
        furnish(started.env["HOME"])
        yield started


@pytest.fixture(scope="package")
def home(rig):
    return Path(rig.env["HOME"])


@pytest.fixture(scope="package")
def bench(rig):
    with contextlib.ExitStack() as stack:
        yield Bench(rig, *(stack.enter_context(Server(rig, ceiling)) for ceiling in ("L2", "L3")))


@pytest.fixture(autouse=True)
def no_dialog_left(rig):
    yield
    if rig.asking():
        rig.press("escape")
