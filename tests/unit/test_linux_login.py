"""Against a process table that the test writes."""

import itertools
import os
import socket
import sys

import pytest

from daimon.backends.linux.login import find_desktop
from daimon.model.errors import NoDesktop

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Linux logins")


class Machine:
    def __init__(self, root):
        self.root = root
        self.pids = itertools.count(100)

    def listen(self, name):
        with socket.socket(socket.AF_UNIX) as server:
            server.bind(name)

    def process(self, **variables):
        folder = self.root / str(next(self.pids))
        folder.mkdir()
        (folder / "environ").write_text("".join(f"{name}={value}\0" for name, value in variables.items()))

    def find(self):
        return find_desktop(self.root, self.root)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    machine = Machine(tmp_path)
    machine.process(HOME="/home/someone")
    return machine


def test_one_x11_login_gives_what_most_of_its_processes_have(machine):
    machine.listen("X7")
    login = {"DISPLAY": ":7", "LANG": "fr_FR.UTF-8", "DBUS_SESSION_BUS_ADDRESS": "unix:path=/run/bus"}
    machine.process(**login | {"DISPLAY": ":7.0", "LANG": "C", "LC_ALL": "C"})
    machine.process(**login, API_TOKEN="not ours to pass on")
    machine.process(**login)
    assert machine.find() == login


def test_xwayland_is_no_second_login(machine):
    machine.listen("X0")
    machine.listen("wayland-0")
    login = {"DISPLAY": ":0", "WAYLAND_DISPLAY": "wayland-0", "XDG_RUNTIME_DIR": str(machine.root)}
    machine.process(**login)
    machine.process(DISPLAY=":0")
    assert machine.find() == login


@pytest.mark.parametrize(
    "variables",
    [
        {"DISPLAY": ":7", "DAIMON_VIRTUAL": "1"},
        {"DISPLAY": ":8"},
        {"DISPLAY": "localhost:7"},
        {"DISPLAY": ":7", "XAUTHORITY": "/of/an/earlier/login"},
        {"DISPLAY": ":7", "XDG_SESSION_TYPE": "wayland"},
        {"DISPLAY": ":7", "WAYLAND_DISPLAY": "gone"},
    ],
)
def test_what_is_virtual_stale_or_forwarded_is_no_login(machine, variables):
    machine.listen("X7")
    machine.process(**variables)
    with pytest.raises(NoDesktop, match="no graphical login"):
        machine.find()


def test_another_users_login_is_not_ours(machine, monkeypatch):
    machine.listen("X7")
    machine.process(DISPLAY=":7")
    stranger = os.getuid() + 1
    monkeypatch.setattr(os, "getuid", lambda: stranger)
    with pytest.raises(NoDesktop, match="no graphical login"):
        machine.find()


def test_two_logins_are_listed_not_chosen_between(machine):
    for number in (0, 1):
        machine.listen(f"X{number}")
        machine.process(DISPLAY=f":{number}")
    with pytest.raises(NoDesktop, match="':0', ':1'"):
        machine.find()
