import pytest

from daimon.backends import open_desktop
from tests.atspi.bench import Bench


@pytest.fixture(scope="module")
def bench(rig, inside):
    # A key would repeat if xdotool were held up between its press and its release.
    rig.tool("xset", "r", "off")
    ports = open_desktop()
    yield Bench(rig, ports)
    ports.close()


@pytest.fixture(scope="module")
def port(bench):
    return bench.port
