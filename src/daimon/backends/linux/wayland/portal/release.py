"""The guardian's part, where the compositor keeps keys down after a session has ended."""

import contextlib
from collections.abc import Mapping
from typing import Any

from daimon.backends.linux.wayland.compositor import Login
from daimon.backends.linux.wayland.portal.devices import PortalDevices
from daimon.model.diagnostics import ignoring
from daimon.model.errors import DaimonError


def let_go(state: Mapping[str, Any]) -> None:
    with ignoring(DaimonError), contextlib.closing(Login()) as login:
        devices = login.compositor().devices
        assert isinstance(devices, PortalDevices)
        devices.prepare()
        devices.send([tuple(call) for call in state["calls"]])
