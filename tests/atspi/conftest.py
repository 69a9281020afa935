import pytest

from daimon.backends import open_desktop
from tests.atspi.bench import Bench


@pytest.fixture(scope="module")
def bench(rig, inside):
    ports = open_desktop()
    yield Bench(rig, ports)
    ports.close()


@pytest.fixture(scope="module")
def port(bench):
    return bench.port
