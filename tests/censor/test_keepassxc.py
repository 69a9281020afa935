"""A real KeePassXC, with no rule at all. The rest of the desktop is bare, so any other colour is a leak."""

import subprocess
from pathlib import Path

import pytest

from tests.censor.markers import WORD, running, screen, text_in, window, windows
from tests.conformance.helpers import TINT
from tests.support.client import Server
from tests.support.waiting import wait_for

MASTER = "made up for this test"
TITLE = "kdbx - KeePassXC$"
SECRET = f"{WORD}-secret"


@pytest.fixture(scope="module")
def bare(rig):
    return screen(rig)


@pytest.fixture(scope="module")
def server(rig):
    with Server(rig, "L4") as started:
        yield started


@pytest.fixture(scope="module")
def manager(rig, bare):
    file = Path(rig.env["HOME"], f"{WORD}.kdbx")
    for words, answers in (
        (["db-create", "--set-password", "--decryption-time", "100", file], [MASTER, MASTER]),
        (["add", "--username", WORD, "--password-prompt", file, f"{WORD} mail"], [MASTER, SECRET]),
    ):
        typed = "".join(f"{answer}\n" for answer in answers)
        subprocess.run(["keepassxc-cli", *words], input=typed, text=True, env=rig.env, check=True)
    with running(rig, "keepassxc", "--pw-stdin", file, stdin=f"{MASTER}\n"):
        yield window(rig, "--name", TITLE)


def only_tint(server, bare):
    snapshot = server.ok("vue_snapshot", max_width=0)
    pixels = snapshot.pixels
    assert ((pixels == bare).all(axis=2) | (pixels == TINT).all(axis=2)).all()
    assert (pixels == bare).all(axis=2).mean() > 0.3
    assert snapshot["censored_reason"] == "zones"


def popups(rig, manager):
    """Those that reach out of its window, whose tint would hide the others anyway."""
    return [rect for rect in windows(rig, "--class", "keepassxc") if rect.without(manager.grown(2))]


def test_its_window_and_frame_are_tinted_and_absent_from_text(rig, bare, manager, server):
    wait_for(lambda: WORD in text_in(screen(rig), manager), "the entry to show")
    only_tint(server, bare)
    assert server.ok("touche_windows")["windows"] == []
    assert server.ok("vue_read")["lines"] == []
    for tool, arguments in (
        ("touche_tree", {}),
        ("touche_probe", manager.centre._asdict()),
        ("main_click", {"x": manager.centre.x, "y": manager.y - 10}),
        ("main_activate", {"bundle": "keepassxc"}),
        ("main_launch", {"app": "keepassxc"}),
        ("main_key", {"key": "ctrl+c"}),
    ):
        assert WORD not in server.call(tool, **arguments).expect("refused").text


@pytest.mark.parametrize("what", ["menu", "tooltip", "dialog"])
def test_what_it_opens_is_tinted(rig, bare, manager, server, what):
    if what == "menu":
        rig.tool("xdotool", "mousemove", manager.right - 30, manager.y + 135, "click", 3)
    elif what == "tooltip":
        close = manager.right - 20, manager.y + 335
        rig.tool("xdotool", "mousemove", *close, "mousemove_relative", 2, 0)
    else:
        rig.press("ctrl+shift+n")
        window(rig, "--name", "^Create a new")
        rig.tool("xdotool", "windowmove", rig.window_named("^Create a new"), 100, 100)
    wait_for(lambda: only_tint(server, bare) or popups(rig, manager), f"the {what}")
    only_tint(server, bare)
    server.call("main_key", key="escape").expect("refused")
    rig.tool("xdotool", "mousemove", 10, 10, "key", "Escape")
    wait_for(lambda: only_tint(server, bare) or not popups(rig, manager), "it to close")


def test_what_it_copies_is_never_read(rig, manager, server):
    def copied():
        rig.click(manager.x + 600, manager.y + 135)
        rig.press("ctrl+c")
        return rig.tool("xclip", "-o", "-selection", "clipboard", check=False) == SECRET

    wait_for(copied, "the password to be copied")
    assert WORD not in server.call("main_clipboard").expect("refused").text
