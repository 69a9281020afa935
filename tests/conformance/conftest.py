"""One desktop, one stage and one server for each ceiling, shared by the suite and reset between tests."""

import contextlib
from pathlib import Path

import pytest

from tests.support.client import Server
from tests.support.rig import LACKS, find_rig
from tests.support.stage import Stage


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*keys): for rigs that lack none of these")
    config.addinivalue_line("markers", "lacking(key): asserts the error on rigs that lack this")


def pytest_collection_modifyitems(config, items):
    """What a rig lacks takes out the tests that need it, and brings in the one that asserts its error."""
    ours = [item for item in items if item.path.is_relative_to(Path(__file__).parent)]
    if not ours:
        return
    lacks = find_rig(config.getoption("rig")).lacks
    assert lacks <= LACKS.keys()

    def marked(item, name):
        keys = {key for marker in item.iter_markers(name) for key in marker.args}
        assert keys <= LACKS.keys()
        return keys

    unfit = [item for item in ours if marked(item, "needs") & lacks or marked(item, "lacking") - lacks]
    config.hook.pytest_deselected(items=unfit)
    items[:] = [item for item in items if item not in unfit]


class Servers(contextlib.ExitStack):
    """Each protects the application named Vault."""

    def __init__(self, rig):
        super().__init__()
        self.rig = rig
        self.running = {}

    def at(self, ceiling, stage):
        if ceiling not in self.running:
            server = Server(self.rig, ceiling, exclusions={"apps": ["vault"]}, motor={"confirm_seconds": 20})
            self.running[ceiling] = self.enter_context(server)
            self.callback(self.running.pop, ceiling)
        # To this server, what an earlier test did was the person's doing, which it would not type after.
        self.running[ceiling].ok("main_activate", title=stage.title())
        return self.running[ceiling]


@pytest.fixture(scope="package")
def rig(request):
    with find_rig(request.config.getoption("rig"))() as started:
        yield started


@pytest.fixture(scope="package")
def running_stage(rig):
    with Stage(rig) as started:
        yield started


@pytest.fixture(scope="package")
def servers(rig):
    with Servers(rig) as started:
        yield started


@pytest.fixture
def stage(rig, running_stage):
    if rig.asking():
        rig.press("escape")
    running_stage.reset()
    rig.place(running_stage, 20, 60)
    return running_stage


@pytest.fixture(scope="module")
def running_vault(rig):
    with Stage(rig, "Vault", secret=True) as started:
        yield started


@pytest.fixture
def vault(rig, running_vault, stage):
    """A protected application, to the right of the stage, which is the active one."""
    running_vault.reset()
    rig.place(running_vault, 945, 60)
    stage.show()
    yield running_vault
    running_vault.do("reset")


@pytest.fixture
def other(rig, stage, enter):
    """A small application that is not protected, and is the active one."""
    started = enter(Stage(rig, "Other", secret=True))
    rig.place(started, 945, 420)
    started.show()
    return started


@pytest.fixture
def l2(servers, stage):
    """Acts, and refuses what is irreversible."""
    return servers.at("L2", stage)


@pytest.fixture
def l3(servers, stage):
    """Asks before what is irreversible."""
    return servers.at("L3", stage)


@pytest.fixture
def l4(servers, stage):
    """Never asks."""
    return servers.at("L4", stage)
