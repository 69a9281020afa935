"""`daimon serve --virtual`, from a client that has no display."""

import os
import shlex
import shutil
from types import SimpleNamespace

import psutil
import pytest

from daimon.backends.linux.virtual.environment import MARK
from tests.support.client import Server
from tests.support.rig import DAIMON
from tests.support.waiting import wait_equal, wait_for
from tests.support.x11 import install_launched
from tests.virtual.test_virtual import is_alive

HEADLESS = SimpleNamespace(daimon=lambda data: ([DAIMON], {"DAIMON_DATA_DIR": str(data)}))


@pytest.fixture
def options(tmp_path):
    """For a server whose desktop runs the stage, and has it installed too."""
    install_launched(tmp_path)
    share = tmp_path / ".local" / "share"
    program = shlex.quote(str(share / "applications" / "launched"))
    return {
        "arguments": ["--virtual", "1280x800", "--run", program],
        "env": {"XDG_DATA_DIRS": f"{share}:/usr/share"},
    }


def test_it_works_alone_and_a_kill_leaves_nothing(options, enter):
    server = enter(Server(HEADLESS, "L3", **options))
    assert [(d["width"], d["height"]) for d in server.ok("vue_displays").data] == [(1280, 800)]
    assert server.ok("vue_wait", label="Refresh", timeout=30)["met"]
    server.call("main_click", label="Delete").expect("refused")
    server.ok("main_launch", app="Launched")
    pids = wait_for(
        lambda: len(found := {w["pid"] for w in server.ok("touche_windows")["windows"]}) == 2 and found
    )
    processes = {*server.process.children(recursive=True), *map(psutil.Process, pids)}
    root = psutil.Process(pids.pop()).environ()[MARK]
    server.process.kill()
    wait_equal(lambda: [*filter(is_alive, processes), *filter(os.path.exists, [root])], [])


def test_its_questions_go_to_the_real_display(rig, person, options, enter, tmp_path):
    # Many logins set no XAUTHORITY, and keep the cookie in the home folder.
    shutil.copy(rig.env["XAUTHORITY"], tmp_path / ".Xauthority")
    options["env"] |= {"XAUTHORITY": None, "HOME": str(tmp_path)}
    server = enter(Server(rig, "L3", **options))
    assert server.ok("vue_wait", label="Refresh", timeout=30)["met"]
    person.allow(server.start("main_click", label="Delete")).expect("done")
