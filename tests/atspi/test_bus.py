"""The bus going and coming, and applications doing the same."""

import gc

import psutil
import pytest

from daimon.backends.linux.atspi import Atspi
from daimon.backends.linux.atspi.application import Application
from daimon.model.elements import Walk
from daimon.model.errors import NoAccessibility, NoTree, StaleRef
from tests.support.waiting import wait_equal, wait_for


def status(rig, name):
    where = ("--session", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus")
    call = ("org.freedesktop.DBus.Properties.Get", "string:org.a11y.Status", f"string:{name}")
    return rig.tool("dbus-send", *where, *call).split()[-1]


def test_applications_leave_nothing_behind(bench, port):
    def held():
        gc.collect()
        return sum(isinstance(each, Application) for each in gc.get_objects()), psutil.Process().num_fds()

    def visit():
        with bench.start("galculator") as app:
            port.press(app.find("1"))
        app.process.stdin.close()
        app.process.stdout.close()
        return port.checks()

    visit()
    before = held()
    for _ in range(3):
        visit()
    wait_for(lambda: all(now <= then for now, then in zip(held(), before, strict=True)), held)


def test_no_bus(bench, monkeypatch, tmp_path):
    with bench.start("xterm") as app:
        window = app.window
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/none")
    monkeypatch.delenv("AT_SPI_BUS_ADDRESS", raising=False)
    port = Atspi()
    with pytest.raises(NoAccessibility, match="at-spi2-core"):
        port.tree(window, None, Walk(5, 100))
    assert port.secret_fields([window], None, 5) == {window.id: None}
    assert [(check.ok, "at-spi2-core" in check.remedy) for check in port.checks()] == [(False, True)]
    port.close()


def launcher_pid(rig):
    where = ("--session", "--print-reply", "--dest=org.freedesktop.DBus", "/org/freedesktop/DBus")
    call = ("org.freedesktop.DBus.GetConnectionUnixProcessID", "string:org.a11y.Bus")
    answer = rig.tool("dbus-send", *where, *call, check=False)
    return int(answer.split()[-1]) if answer else None


def restart_bus(rig):
    launcher = psutil.Process(wait_for(lambda: launcher_pid(rig), "the launcher"))
    program, daemons = launcher.exe(), launcher.children()
    launcher.terminate()
    wait_for(
        lambda: not any(each.is_running() and each.status() != "zombie" for each in (launcher, *daemons))
    )
    successor = rig.desktop.run([program, "--launch-immediately", "--a11y=0"])
    # Until it has the name, a call would start a second launcher on the same socket.
    wait_equal(lambda: launcher_pid(rig), successor.pid)


def test_a_restarted_bus(bench, rig, port):
    with bench.start("galculator") as app, bench.start("xterm") as plain:
        old, stranded = app.find("1"), app.window
        restart_bus(rig)
        wait_for(lambda: port.checks()[0].ok)
        with pytest.raises(NoAccessibility, match="Restart the application"):
            port.tree(stranded, None, Walk(5, 100))
        with pytest.raises(NoTree) as none:
            port.tree(plain.window, None, Walk(5, 100))
        assert not isinstance(none.value, NoAccessibility)
        found = port.secret_fields([stranded, plain.window], None, 5)
        assert found == {stranded.id: None, plain.window.id: []}
    assert (status(rig, "IsEnabled"), status(rig, "ScreenReaderEnabled")) == ("true", "false")
    with bench.start("galculator") as app:
        assert app.find("1").handle != old.handle
        with pytest.raises(StaleRef):
            port.press(old)
