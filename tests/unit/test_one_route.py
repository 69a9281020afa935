"""Nothing in the core can act except through the device, and the device checks before each act.

Strict mypy rejects an acting method on a port's reader, so it is enough that no other module gets more.
"""

import ast
import inspect
from pathlib import Path
from unittest.mock import MagicMock

import pytest

import daimon
from daimon.hands.device import Device
from daimon.model.errors import Refused

SOURCE = Path(daimon.__file__).parent
CORE = ("tools", "hands", "guard", "sight", "touch", "policy", "store", "model")
ACTING = {"Desktop", "Input", "SharedInput", "FocusLock", "Windows", "Accessibility", "Clipboard", "Launcher"}
PRIVATE = {"_ports", "_allowed", "_device", "_press_keys", "_press_button", "_drop"}


def modules():
    return {
        path.relative_to(SOURCE).as_posix(): list(ast.walk(ast.parse(path.read_bytes())))
        for package in CORE
        for path in (SOURCE / package).rglob("*.py")
    }


def test_only_the_device_is_given_the_ports_that_act():
    def names_one(node):
        if isinstance(node, ast.ImportFrom):
            names = {alias.name for alias in node.names}
            return bool(names & ACTING) if node.module == "daimon.ports" else "ports" in names
        return isinstance(node, ast.Import) and any(alias.name == "daimon.ports" for alias in node.names)

    holders = {name for name, nodes in modules().items() if any(map(names_one, nodes))}
    assert holders == {"hands/device.py", "hands/held.py", "hands/hands.py"}


def test_nothing_reaches_into_the_device():
    intruders = {
        name
        for name, nodes in modules().items()
        for node in nodes
        if isinstance(node, ast.Attribute) and node.attr in PRIVATE and ast.unparse(node.value) != "self"
    }
    assert intruders == {"hands/device.py"}


@pytest.mark.parametrize("name", [name for name in vars(Device) if not name.startswith("_")])
def test_the_device_does_nothing_without_its_permit(name):
    everything = MagicMock()
    device = Device(everything.desktop, everything.held, MagicMock(side_effect=Refused), everything.sharing)
    method = getattr(device, name)
    required = [p for p in inspect.signature(method).parameters.values() if p.default is p.empty]

    def act():
        if hasattr(result := method(*(MagicMock() for _ in required)), "__enter__"):
            result.__enter__()

    with pytest.raises(Refused):
        act()
    assert [call for call in everything.mock_calls if call[0] != "held.holds"] == []
