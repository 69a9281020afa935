"""Daimon's own windows beside the person's work. The first three tests also run on sway and GNOME."""

import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from daimon.backends.dialog import Dialog
from daimon.model import sign
from daimon.model.prompts import HAND_OVER_TITLE, Answer, Question
from daimon.sight.camera import TINT
from tests.support.client import Server
from tests.support.waiting import wait_for

_RAW_PIXEL = """
import sys, daimon.backends
from daimon.model.geometry import Rect
screen = daimon.backends.open_desktop().screen
for line in sys.stdin:
    area = Rect(*map(int, line.split()), 1, 1)
    print(*screen.capture(screen.displays()[0], area).pixels[0, 0, 2::-1], flush=True)
"""


@pytest.fixture(scope="module")
def servers(rig):
    with Server(rig, "L2") as acting, Server(rig) as looking:
        yield acting, looking


@pytest.fixture
def ask(rig):
    """Puts a question while the person is at work in another application."""
    abandoned = threading.Event()
    dialog = Dialog(f"daimon.backends.linux.{'x11' if rig.name == 'x11' else 'wayland'}.surface", rig.env)

    def start():
        facts = (("Target", 'button "Send"'),)
        question = Question(facts, "Reply to Ada", 40, person_at=time.monotonic(), elsewhere=True)
        return pool.submit(dialog.ask, question, abandoned.is_set)

    with ThreadPoolExecutor(1) as pool:
        yield start
        abandoned.set()


@pytest.fixture
def speech(rig):
    argv = ["/usr/bin/python3", "-B", str(Path(__file__).with_name("speech.py"))]
    with rig.desktop.run(argv, stdout=subprocess.PIPE) as listener:
        listener.stdout.readline()
        yield lambda kind: next(heard for heard in map(json.loads, listener.stdout) if heard["event"] == kind)
        listener.kill()


def is_showing(rig, title):
    if rig.name == "x11":
        return rig.tool("xdotool", "search", "--onlyvisible", "--name", title, check=False)
    return rig.find(title)


def turn_to(rig, title):
    if rig.name == "x11":
        window = rig.window_named(title)
        # It opens refusing the focus, and a request that comes meanwhile is dropped.
        wait_for(lambda: "input focus: True" in rig.tool("xprop", "-id", window, "WM_HINTS"), "its hint")
        rig.tool("xdotool", "windowactivate", "--sync", window)
    else:
        rig.focus(title)


def type_a_line(rig):
    """In one burst: after a pause the dialog would have the keyboard, and Return would answer it."""
    if rig.name == "x11":
        rig.tool("xdotool", "key", "--delay", 0, "a", "shift+b", "Return")
    else:
        a, b, end = ([(key, True), (key, False)] for key in ("a", "b", "return"))
        with rig.setting_up():
            rig.keys([*a, ("shift", True), *b, ("shift", False), *end])
    return "aB\n"


def test_a_question_takes_no_key_from_the_person(rig, stage, ask, speech):
    stage.focus("editor")
    answer, typed = ask(), ""

    def write():
        nonlocal typed
        typed += type_a_line(rig)

    wait_for(lambda: write() or is_showing(rig, "Daimon confirmation"), "the dialog")
    write()
    stage.wait_value("editor", typed)
    wait_for(rig.asking, "the dialog to take the keyboard in the pause")
    heard = speech("window:activate")
    assert (heard["role"], heard["active"]) == ("dialog", True)
    assert ["label", 'Target: button "Send".'] in heard["parts"]
    assert heard["parts"][-2:] == [["push button", "Deny (Enter or Esc)"], ["push button", "Allow (Alt+A)"]]
    assert "claim, not checked: Reply to Ada." in heard["description"]

    rig.press("shift+c")  # they were only thinking
    stage.wait_value("editor", typed := typed + "C")
    write()
    stage.wait_value("editor", typed)
    assert not answer.done()
    wait_for(rig.asking, "the dialog to take the keyboard again")
    rig.press("alt+a")
    assert answer.result(15) is Answer.ALLOWED
    stage.wait_active()
    assert stage.value("editor") == typed


def test_nobody_sees_or_acts_during_a_hand_over(rig, stage, servers, speech):
    acting, looking = servers
    request = {"person": "Please sign in"}
    watching = acting.start("vue_wait", text="xy", timeout=50)
    assert looking.ok("vue_wait", **request, timeout=0)["met"] is False
    assert "words, not checked: Please sign in." in speech("object:announcement")["description"]
    for key in "xy":
        rig.press(key)
    stage.wait_value("name", "xy")
    watching.result(15).expect("refused")
    for server in servers:
        for tool in ("vue_snapshot", "vue_read", "touche_tree", "touche_windows"):
            server.call(tool).expect("refused")
        server.call("vue_wait", person="Something else").expect("refused")
    acting.call("main_type", text="z", window_pid=stage.pid).expect("refused")
    acting.call("main_clipboard", text="z").expect("refused")

    call = looking.start("vue_wait", **request, timeout=50)
    turn_to(rig, HAND_OVER_TITLE)
    wait_for(lambda: call.done() or not is_showing(rig, HAND_OVER_TITLE) or rig.press("alt+a"), "Done")
    assert call.result(15)["met"] is True
    assert [window["title"] for window in acting.ok("touche_windows")["windows"]] == [stage.title()]
    assert '"outcome":"done"' in looking.audit()


def test_the_sign_shows_and_is_in_nobodys_way(rig, stage, servers, enter):
    acting, looking = servers
    place = sign.place_on(rig.displays[0])
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    camera = rig.desktop.run([sys.executable, "-c", _RAW_PIXEL], **pipes)

    def is_up():
        print(place.x + 2, place.y + 2, file=camera.stdin, flush=True)
        return tuple(map(int, camera.stdout.readline().split())) == sign.COLOUR

    def act():
        acting.ok("main_activate", pid=stage.pid)
        return True

    with camera:
        for server in servers:
            wait_for(lambda: act() and is_up(), "the sign")
            pixels = server.ok("vue_snapshot", max_width=0, region=place._asdict()).pixels
            assert not {sign.COLOUR, TINT} & set(map(tuple, pixels.reshape(-1, 3).tolist()))
        wait_for(lambda: act() and is_up(), "the sign")
        stage.wait_active()
        assert [window["title"] for window in looking.ok("touche_windows")["windows"]] == [stage.title()]
        camera.kill()


def sign_is_up(rig):
    return rig.tool("xdotool", "search", "--onlyvisible", "--class", sign.NAME, check=False)


def test_an_answer_between_two_calls_is_kept_for_the_next(rig, servers):
    _, server = servers
    server.ok("vue_wait", person="Type the code", timeout=0)
    turn_to(rig, HAND_OVER_TITLE)
    rig.press("escape")
    wait_for(lambda: server.call("vue_snapshot").outcome == "ok", "the hand-over to end")
    reply = server.call("vue_wait", person="Type the code").expect("refused")
    assert (reply["met"], "cancelled" in reply["reason"]) == (False, True)


def test_a_click_passes_through_the_sign(rig, stage, servers):
    place = sign.place_on(rig.displays[0])
    stage.do("move", x=place.x, y=-30)
    wait_for(lambda: stage.content().contains(place.centre), "the stage to lie under the sign")
    servers[0].ok("main_activate", pid=stage.pid)
    wait_for(lambda: sign_is_up(rig), "the sign")
    rig.click(*place.centre)
    assert wait_for(stage.points, "the click") == [place.centre]


def test_a_server_with_no_sign_and_its_end_during_a_hand_over(rig, stage, servers):
    with Server(rig, "L2", motor={"sign": False}) as server:
        wait_for(lambda: not sign_is_up(rig), "another server's sign to go")
        server.ok("main_fill", label="Name", value="Ada")
        assert not sign_is_up(rig)
        server.ok("vue_wait", person="Please sign in", timeout=0)
        rig.window_named(HAND_OVER_TITLE)
        server.process.kill()
        wait_for(lambda: not is_showing(rig, HAND_OVER_TITLE), "the window to close")
    servers[1].ok("vue_snapshot")
