"""Each test gets a new connection to its module's desktop."""

import contextlib
import sys

import pytest

from tests.support.stage import Stage

if sys.platform == "linux":
    from tests.x11.helpers import connected
else:
    collect_ignore_glob = ["*"]


@pytest.fixture
def ports(inside):
    with connected() as desktop:
        yield desktop


@pytest.fixture
def start(desktop):
    """Runs a program until the test ends."""
    with contextlib.ExitStack() as stack:

        def run(*argv, **options):
            program = stack.enter_context(desktop.run([str(word) for word in argv], **options))
            stack.callback(program.kill)
            return program

        yield run


@pytest.fixture
def vault(rig, enter):
    """A second application, all in the secret colour."""
    return enter(Stage(rig, "Vault", secret=True, tree=False))
