"""The dialog on a real X server, with xdotool as the person."""

import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import xcffib
import xcffib.xtest
from PIL import ImageGrab

from daimon.backends.dialog import Dialog
from daimon.backends.dialog.card import Card
from daimon.model.errors import Failed
from daimon.model.prompts import DIALOG_TITLE, Answer, Question
from tests.support.waiting import wait_for

SURFACE = "daimon.backends.linux.x11.surface"
FACTS = (("Application", "Почта"), ("Target", 'button "Send"'))


class Asking:
    def __init__(self, rig, seconds=30, lease="", intent="a private intent"):
        self.rig = rig
        self.question = Question(FACTS, intent, seconds, lease=lease)
        self.abandoned = threading.Event()

    def __enter__(self):
        self.pool = ThreadPoolExecutor(1)
        self.future = self.pool.submit(Dialog(SURFACE).ask, self.question, self.abandoned.is_set)
        wait_for(lambda: self.rig.asking() or self.future.done(), "the dialog to take the focus")
        self.window = self.rig.tool("xdotool", "getwindowfocus", check=False).strip()
        return self

    def __exit__(self, *error):
        self.abandoned.set()
        self.pool.shutdown()

    def answer(self, insist=lambda: None):
        wait_for(lambda: self.future.done() or insist(), "an answer")
        return self.future.result()

    def press(self, *keys):
        return self.answer(lambda: self.rig.tool("xdotool", "key", "--delay", 20, *keys) and None)

    def bounds(self):
        info = self.rig.tool("xwininfo", "-id", self.window)
        return [
            int(re.search(rf"{name}: +(-?\d+)", info)[1]) for name in ("left X", "left Y", "Width", "Height")
        ]

    def process(self):
        return psutil.Process(int(self.rig.tool("xdotool", "getwindowpid", self.window)))


@pytest.fixture
def ask(rig, inside, enter):
    return lambda **options: enter(Asking(rig, **options))


def showing(rig):
    return rig.tool("xdotool", "search", "--name", DIALOG_TITLE, check=False)


def test_it_is_centred_on_top_and_shows_the_card(ask, rig):
    asking = ask()
    x, y, width, height = asking.bounds()
    assert abs(x + width / 2 - 960) <= 1
    assert abs(y + height / 2 - 540) <= 1
    properties = rig.tool("xprop", "-id", asking.window)
    assert '"daimon", "daimon"' in properties
    assert re.search(r"_NET_WM_STATE\(ATOM\) = .*_NET_WM_STATE_ABOVE", properties)
    assert "private" not in " ".join(asking.process().cmdline())
    seen = ImageGrab.grab((x, y, x + width, y + height), xdisplay=rig.env["DISPLAY"])
    assert seen.getpixel((2, 2)) == (0x1B, 0x2A, 0x4A)
    assert seen.getpixel((2, height - 2)) == (0xF3, 0xF5, 0xF8)
    assert asking.press("alt+a") is Answer.ALLOWED
    assert not showing(rig)


@pytest.mark.parametrize("key", ["Return", "KP_Enter", "Escape", "alt+F4"])
def test_refusing(ask, key):
    assert ask().press(key) is Answer.DENIED


def test_the_lease(ask):
    assert ask(lease="xterm").press("alt+t") is Answer.LEASED


def test_other_keys_leave_it_to_time_out(ask, rig):
    assert ask(seconds=1.5).press("a", "space", "y", "Tab", "ctrl+alt+a", "alt+t") is Answer.TIMED_OUT
    assert not showing(rig)


@pytest.mark.parametrize("answer", [Answer.ALLOWED, Answer.DENIED])
def test_clicking(ask, rig, answer):
    asking = ask(intent="\n" * 1000 + "W" * 1000)
    x, y, _, _ = asking.bounds()
    left, top, _, _ = Card(asking.question, 1, (1920, 1080)).buttons[answer]
    assert asking.answer(lambda: rig.click(x + left + 20, y + top + 20)) is answer


def test_a_chord_that_was_already_held_does_not_allow(ask, rig):
    rig.tool("xdotool", "keydown", "alt", "keydown", "a")
    try:
        assert ask(seconds=1.2).answer() is Answer.TIMED_OUT
    finally:
        rig.tool("xdotool", "keyup", "a", "keyup", "alt")


@pytest.mark.parametrize(
    ("layout", "first", "keycode"),
    [
        ("fr", [], 24),
        ("ru", [], 38),
        ("us,ru", ["ISO_Next_Group"], 38),
        ("us,fr", ["ISO_Next_Group"], 24),
        ("us", ["Caps_Lock", "Num_Lock"], 38),
    ],
)
def test_any_layout_and_lock(ask, rig, layout, first, keycode):
    asking = ask()
    # X applies a layout to the fake keyboard only once that has been used.
    rig.press("shift")
    rig.tool("setxkbmap", layout, "-option", "grp:menu_toggle")
    toggle = [{"ISO_Next_Group": 135, "Caps_Lock": 66, "Num_Lock": 77}[name] for name in first]
    try:
        raw_keys(rig, *[[code] for code in toggle])
        assert asking.answer(lambda: raw_keys(rig, [64, keycode])) is Answer.ALLOWED
    finally:
        raw_keys(rig, *[[code] for code in toggle])
        rig.tool("setxkbmap", "us", "-option", "")


def raw_keys(rig, *chords):
    """By keycode, as fingers do: xdotool would pick a layout to suit."""
    connection = xcffib.connect(rig.env["DISPLAY"])
    for chord in chords:
        for kind, codes in ((2, chord), (3, reversed(chord))):
            for code in codes:
                connection(xcffib.xtest.key).FakeInput(kind, code, 0, 0, 0, 0, 0)
    connection.core.GetInputFocus().reply()
    connection.disconnect()


def test_it_scales_with_the_desktop(ask, rig):
    subprocess.run(["xrdb", "-nocpp"], input=b"Xft.dpi: 192\n", env=rig.env, check=True)
    try:
        assert ask().bounds()[2] == 1200
    finally:
        rig.tool("xrdb", "-remove")


def test_it_closes_when_abandoned(ask, rig):
    asking = ask()
    asking.abandoned.set()
    assert asking.answer() is Answer.DENIED
    wait_for(lambda: not showing(rig))


def test_a_crash_is_no_answer(ask):
    asking = ask()
    asking.process().send_signal(signal.SIGKILL)
    with pytest.raises(Failed, match="without an answer"):
        asking.answer()


def test_it_dies_with_the_server_and_keeps_off_its_output(rig):
    server = (
        "from daimon.backends.dialog import Dialog, Question\n"
        f"Dialog({SURFACE!r}).ask(Question((), '', 60), lambda: False)"
    )
    with rig.desktop.run([sys.executable, "-c", server], stdout=subprocess.PIPE) as process:
        wait_for(rig.asking)
        process.kill()
        wait_for(lambda: not showing(rig))
        assert process.stdout.read() == b""


def test_no_display():
    with pytest.raises(Failed, match="DISPLAY"):
        Dialog(SURFACE, {"DISPLAY": ""}).ask(Question(FACTS, "", 5, b"x" * 1_000_000), lambda: False)
