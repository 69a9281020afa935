"""The virtual desktop is private, and leaves nothing behind."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from PIL import ImageGrab

from daimon.backends.linux.virtual import VirtualDesktop
from daimon.backends.linux.virtual.environment import MARK
from daimon.model.errors import NoDesktop
from tests.support.stage import Stage
from tests.support.stage.layout import PATCHES
from tests.support.waiting import wait_equal, wait_for
from tests.support.x11 import OneDisplay

OWNER = """
import json, subprocess, sys
from daimon.backends.linux.virtual import VirtualDesktop
with VirtualDesktop((640, 480)) as desktop:
    deaf = "trap '' TERM; echo $$; exec sleep 300"
    programs = [
        desktop.run(["env", "-i", "sh", "-c", deaf], stdout=subprocess.PIPE),
        # As main_launch does it; and this one leaves its parent.
        subprocess.Popen("sleep 300 & echo $!", shell=True, env=desktop.env, start_new_session=True,
                         stdout=subprocess.PIPE),
    ]
    print(json.dumps([desktop.env, [int(program.stdout.readline()) for program in programs]]), flush=True)
    sys.stdin.read()
"""


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def names_of(processes):
    """Some only help the desktop to start, and may have ended."""
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            yield process.name()


def files_of(env):
    number = env["DISPLAY"][1:]
    return [
        path
        for path in (env[MARK], f"/tmp/.X11-unix/X{number}", f"/tmp/.X{number}-lock")
        if Path(path).exists()
    ]


def can_connect(env):
    return subprocess.run(["xdpyinfo"], env=env, capture_output=True).returncode == 0


@pytest.mark.parametrize("ending", ["exit", "kill", "kill the group"])
def test_nothing_is_left(ending):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", OWNER], start_new_session=True, **pipes) as owner:
        env, pids = json.loads(owner.stdout.readline())
        processes = {*psutil.Process(owner.pid).children(recursive=True), *map(psutil.Process, pids)}
        assert {"Xvfb", "openbox", "dbus-daemon"} <= set(names_of(processes))
        assert len(files_of(env)) >= 2
        if ending == "kill":
            owner.kill()
        elif ending == "kill the group":
            os.killpg(owner.pid, 9)
    wait_equal(lambda: [*filter(is_alive, processes), *files_of(env)], [])


def test_no_trace_of_the_real_login(monkeypatch):
    real = (
        "WAYLAND_DISPLAY",
        "SWAYSOCK",
        "AT_SPI_BUS_ADDRESS",
        "SSH_AUTH_SOCK",
        "XDG_CONFIG_HOME",
        "XAUTHORITY",
    )
    for name in (*real, "DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "HOME"):
        monkeypatch.setenv(name, "/nowhere/real-login")
    with VirtualDesktop((640, 480)) as desktop:
        assert "real-login" not in str(desktop.env)
        assert desktop.env["DAIMON_VIRTUAL"] == "1"
        assert can_connect(desktop.env)
        assert not can_connect(desktop.env | {"XAUTHORITY": os.devnull})


def test_a_home_that_was_lent_is_kept(tmp_path):
    with VirtualDesktop((640, 480), home=tmp_path / "my home") as desktop:
        assert desktop.run(["sh", "-c", "echo kept > ~/note"]).wait() == 0
    assert (tmp_path / "my home" / "note").read_text() == "kept\n"


def test_eight_side_by_side(enter):
    with ThreadPoolExecutor(8) as pool:
        first, *others = pool.map(enter, [VirtualDesktop((320, 240)) for _ in range(8)])
    assert len({desktop.env["DISPLAY"] for desktop in (first, *others)}) == 8
    with VirtualDesktop((320, 240)) as passing:
        assert not can_connect(passing.env | {"XAUTHORITY": first.env["XAUTHORITY"]})
    assert all(can_connect(desktop.env) for desktop in (first, *others))


def test_a_missing_program_names_its_package(monkeypatch, tmp_path):
    for program in ("dbus-daemon", "dbus-send", "openbox"):
        (tmp_path / program).symlink_to(shutil.which(program))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with pytest.raises(NoDesktop, match=r"apt-get install xvfb$"), VirtualDesktop():
        pass
    assert not list(tmp_path.glob("daimon-*"))


def test_a_size_that_xvfb_refuses_is_an_error():
    with pytest.raises(NoDesktop, match="Xvfb failed"), VirtualDesktop((0, 0)):
        pass


def test_watching_shows_the_desktop_and_passes_nothing_back(rig, inside, enter):
    def colours():
        return {colour for _, colour in ImageGrab.grab(xdisplay=rig.env["DISPLAY"]).getcolors(1 << 24)}

    watched = enter(OneDisplay())
    watched.desktop.watch(rig.env)
    stage = enter(Stage(watched))
    wait_for(lambda: colours() >= set(PATCHES.values()), "the stage to show in the window")
    rig.click(*rig.displays[0].bounds.centre)
    rig.press("a")
    assert "view only" in rig.tool("xdotool", "getwindowfocus", "getwindowname")
    rig.press("alt+F4")
    wait_for(lambda: PATCHES["green"] not in colours(), "the window to close")
    assert stage.events("press", "key_down", "close") == []


def test_watching_without_a_display_is_an_error(desktop):
    with pytest.raises(NoDesktop, match="DISPLAY"):
        desktop.watch({})
    with pytest.raises(NoDesktop, match="XAUTHORITY"):
        desktop.watch(desktop.env | {"XAUTHORITY": os.devnull})
