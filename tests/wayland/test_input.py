"""What the stage receives from the ports."""

import signal

import pytest

from daimon.model.errors import NotAnswering
from daimon.model.keys import NAMED_KEYS
from tests.support.waiting import wait_equal, wait_for
from tests.wayland.helpers import active, chord, write


@pytest.fixture
def stage(ports, stage):
    stage.show()
    return stage


@pytest.mark.parametrize(
    "text",
    ["azqwmy 19!/#+", "^a ~n @€{} x^e", "ÉÀÇÑ éàçñ ßø", "a খ 😀 👩‍💻 z", "log_a0_b1.csv" * 100],
    ids=["ascii", "dead keys", "accents", "scripts", "long"],
)
def test_text_arrives_exactly(ports, stage, text):
    write(ports, stage, text)
    stage.wait_value("name", text)


def test_lines_keep_their_order(ports, stage):
    stage.focus("editor")
    for line in range(20):
        write(ports, stage, f"{line} 行")
        chord(ports, "return")
    stage.wait_value("editor", "".join(f"{line} 行\n" for line in range(20)))


def test_more_characters_than_a_keymap_holds(ports, stage):
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 700)))
    write(ports, stage, text)
    stage.wait_value("name", text)


def test_the_persons_caps_lock_neither_matters_nor_changes(rig, ports, stage):
    rig.press("capslock")
    try:
        write(ports, stage, "Hello 12")
        stage.wait_value("name", "Hello 12")
        rig.press("a")
        stage.wait_value("name", "Hello 12A")
    finally:
        rig.press("capslock")


def test_the_person_holds_ctrl(rig, ports, stage):
    rig.keys([("ctrl", True)])
    try:
        wait_for(lambda: stage.events("key_down"))
        write(ports, stage, "and so on")
    finally:
        rig.keys([("ctrl", False)])
    write(ports, stage, "!")
    stage.wait_value("name", "and so on!")


def test_a_held_shift_is_left_out_of_text_and_stays_held(ports, stage):
    ports.input.keys([("shift", True)])
    try:
        write(ports, stage, "low")
        chord(ports, "b")
    finally:
        ports.input.keys([("shift", False)])
    stage.wait_value("name", "lowB")


def test_named_keys_arrive_under_their_names(ports, stage):
    # The others belong to the desktop, or are missing from a US layout.
    names = [*NAMED_KEYS[: NAMED_KEYS.index("capslock")], "f2", "f12", "kp0", "kp7", "kpadd", "kpenter"]
    stage.focus("editor")
    for name in names:
        chord(ports, name)
    expected = [name.removeprefix("forward") for name in names]
    wait_equal(lambda: [name for name in stage.key_names() if name != "numlock"], expected)


def test_a_dialog_that_a_key_opens_is_listed_before_the_next_key(ports, stage):
    for _ in range(10):
        stage.reset()
        stage.focus("tidy")
        window = active(ports, stage)
        chord(ports, "return")
        assert ports.windows.responds(window, 10)
        assert any(each.modal and not each.minimized for each in ports.windows.stack())


def test_a_stopped_application_is_told_from_a_live_one(ports, stage):
    window = active(ports, stage)
    assert ports.windows.responds(window, 10)
    stage.process.send_signal(signal.SIGSTOP)
    try:
        wait_for(lambda: not ports.windows.responds(window, 0.1))
    finally:
        stage.process.send_signal(signal.SIGCONT)
    assert ports.windows.responds(window, 10)


def test_typing_stops_before_a_frozen_application_is_disconnected(ports, stage):
    window = active(ports, stage)
    with stage.frozen(), ports.input.typing(window) as typed, pytest.raises(NotAnswering):
        typed("x" * 200)
    stage.wait_value("name", "x" * 200)


def test_a_borrowed_clipboard_is_put_back_with_its_origin(ports, stage):
    write(ports, stage, "mine")
    chord(ports, "ctrl", "a")
    chord(ports, "ctrl", "c")
    wait_equal(ports.clipboard.read, "mine")
    with ports.clipboard.borrowed("é" * 300_000):
        assert ports.clipboard.origin().ours
        assert ports.clipboard.read() == "é" * 300_000
    origin = ports.clipboard.origin()
    assert (origin.ours, "stage" in origin.names) == (False, True)
    chord(ports, "end")
    chord(ports, "ctrl", "v")
    stage.wait_value("name", "minemine")


def test_a_release_reaches_a_compositor_that_was_stopped(rig, ports, stage):
    ports.input.keys([("shift", True)])
    rig.desktop.compositor.send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(NotAnswering):
            ports.input.keys([("shift", False)])
    finally:
        rig.desktop.compositor.send_signal(signal.SIGCONT)
    wait_equal(lambda: stage.key_names("key_up"), ["shift"])
