"""These need a compositor: `pytest tests/wayland --rig wayland:sway`, or `wayland:gnome`."""

import contextlib

import pytest

from daimon.backends import open_desktop
from daimon.model.errors import PermissionDenied
from tests.support.rig import find_rig
from tests.support.waiting import wait_for

_OWN = {"sway": "test_sway", "gnome": "test_gnome", "kwin": "test_kwin"}


def pytest_ignore_collect(collection_path, config):
    folder, _, name = config.getoption("rig").partition(":")
    others = tuple(prefix for owner, prefix in _OWN.items() if owner != (name or "sway"))
    return folder != "wayland" or collection_path.name.startswith(others) or None


@pytest.fixture(scope="module")
def kind(request):
    return find_rig(request.config.getoption("rig"))


@pytest.fixture(scope="module")
def rig(request, kind):
    """With the module's `OUTPUTS`."""
    with kind(getattr(request.module, "OUTPUTS", ((1280, 800, 1),))) as started:
        yield started


@pytest.fixture(scope="module")
def ports(rig):
    """The back end itself, with the person's consent."""
    with rig.inside(), contextlib.closing(open_desktop()) as desktop:

        def consented():
            with contextlib.suppress(PermissionDenied):
                desktop.input.check(None)
                return True

        wait_for(consented, "consent", 60)
        yield desktop
