"""What only Windows asks of input. The conformance suite has the rest."""

import os
import subprocess
import sys
import threading

import pytest
import win32api
import win32con
import win32gui
from hypothesis import given, settings
from hypothesis import strategies as st

from daimon.backends.windows import api, events, keyboard, processes, session
from daimon.backends.windows import constants as c
from daimon.backends.windows.hotkey import StopKey
from daimon.backends.windows.input import normalised
from daimon.model.errors import NoDesktop, PermissionDenied, Unsupported
from daimon.model.geometry import Point
from daimon.model.keys import NAMED_KEYS
from tests.support.waiting import wait_equal, wait_for


def is_down(key):
    return win32api.GetAsyncKeyState(key) < 0


@pytest.fixture
def sent(monkeypatch):
    """Batches, kept from the desktop."""
    batches = []
    monkeypatch.setattr(events, "send", batches.append)
    return batches


@settings(derandomize=True, database=None, max_examples=200, deadline=None)
@given(st.integers(1, 32768).flatmap(lambda n: st.tuples(st.integers(0, n - 1), st.just(n))))
def test_every_pixel_survives_the_scale_of_send_input(case):
    offset, extent = case
    assert normalised(offset, extent) * extent >> 16 == offset


def test_the_pointer_reaches_every_corner(rig, ports):
    for x, y, width, height in (display.bounds for display in rig.displays):
        for point in (Point(x, y), Point(x + width - 1, y + height - 1)):
            ports.input.move(point)
            assert win32gui.GetCursorPos() == point


def test_swapped_buttons_are_swapped_back(ports, sent, monkeypatch):
    monkeypatch.setattr(api, "GetSystemMetrics", lambda index: index == c.SM_SWAPBUTTON)
    ports.input.button("left", True)
    monkeypatch.setattr(api, "GetSystemMetrics", lambda _: 0)
    ports.input.button("left", False)
    assert [batch[-1].flags for batch in sent] == [c.MOUSEEVENTF_RIGHTDOWN, c.MOUSEEVENTF_RIGHTUP]


def test_every_named_key_has_its_own_code():
    presses = {name: keyboard.press_for(name, keyboard.active_layout(), False) for name in NAMED_KEYS}
    assert len(set(presses.values())) == len(NAMED_KEYS) - 1
    assert presses["delete"] == presses["forwarddelete"]


def test_a_surrogate_pair_goes_in_one_call(ports, sent):
    with ports.input.typing(None) as type_text:
        type_text("😀")
    assert [key.scan for key in sent[0]] == [0xD83D, 0xD83D, 0xDE00, 0xDE00]


# What VkKeyScanEx answers, and what each key then writes, as in Windows' layouts, which Wine lacks.
LAYOUTS = {
    "fr": ({"1": 0x131, "@": 0x630, "^": 0xDD, "a": 0x41}, {(0x31, 1): "1", (0x30, 6): "@", (0x41, 0): "a"}),
    "ru": ({"ф": 0x41}, {(0x41, 0): "ф"}),
    "caps": ({"a": 0x41}, {(0x41, 0): "A", (0x41, 1): "a"}),
}


@pytest.mark.parametrize(
    ("layout", "character", "shortcut", "virtual", "levels"),
    [
        ("fr", "1", False, 0x31, (keyboard.SHIFT,)),
        ("fr", "1", True, 0x31, ()),
        ("fr", "@", False, 0x30, (keyboard.CTRL, keyboard.ALT)),
        ("fr", "^", False, 0, ()),
        ("ru", "a", True, 0x41, ()),
        ("ru", "a", False, 0, ()),
        ("ru", "/", True, c.VK_OEM_2, ()),
        ("caps", "a", False, 0x41, (keyboard.SHIFT,)),
    ],
)
def test_a_character_takes_its_key_or_else_a_packet(
    monkeypatch, layout, character, shortcut, virtual, levels
):
    codes, written = LAYOUTS[layout]
    monkeypatch.setattr(api, "VkKeyScanExW", lambda name, _: codes.get(name, -1))
    monkeypatch.setattr(keyboard, "_written", lambda key, level, _: written.get((key, level), ""))
    press = keyboard.press_for(character, keyboard.active_layout(), shortcut)
    assert (press.keys[0].virtual, press.levels) == (virtual, levels)


def test_an_input_method_is_passed_by(stage, ports, sent, monkeypatch):
    monkeypatch.setattr(api, "GetKeyboardLayout", lambda _: 0x08040804)
    with ports.input.typing(None) as type_text:
        type_text("ni 1")
    assert [chr(batch[0].scan) for batch in sent if batch and not batch[0].virtual] == list("ni 1")


def test_a_chord_that_the_layout_lacks_sends_nothing(ports, sent):
    with pytest.raises(Unsupported, match="layout"):
        ports.input.keys([("ctrl", True), ("保", True), ("保", False), ("ctrl", False)])
    assert sent == []


@pytest.mark.parametrize("lets_go_after", [0.1, 30])
def test_a_modifier_that_the_person_holds_changes_nothing(rig, stage, ports, lets_go_after):
    rig.key("ctrl", True)
    finger = threading.Timer(lets_go_after, rig.key, ("ctrl", False))
    finger.start()
    with ports.input.typing(None) as type_text:
        type_text("a d n")
    finger.cancel()
    stage.wait_value("name", "a d n")
    assert (stage.activated(), is_down(win32con.VK_CONTROL)) == ([], False)


def test_a_ping_waits_for_the_input_before_it(stage, ports, window):
    stage.focus("slow")
    field = keyboard.focused_window()
    ports.input.keys([("a", True), ("a", False)] * 20)
    assert ports.windows.responds(window, 20)
    assert win32gui.SendMessage(field, win32con.WM_GETTEXTLENGTH) == 20


def test_our_own_modifier_is_lifted_for_typing_and_put_back(stage, ports):
    ports.input.keys([("shift", True)])
    with ports.input.typing(None) as type_text:
        type_text("abc")
    held = is_down(win32con.VK_SHIFT)
    ports.input.keys([("shift", False)])
    stage.wait_value("name", "abc")
    assert held


def test_the_guardian_lets_go_and_cancels_the_drag(stage, ports):
    ports.input.move(stage.rect("card").centre)
    code = (
        "from daimon.backends.windows.input import Input; import sys; hands = Input();"
        "hands.keys([('shift', True)]); hands.button('left', True); print(flush=True); sys.stdin.read()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        server.stdout.readline()
        wait_for(lambda: stage.events("press"))
        ports.input.move(stage.rect("trash").centre)
        server.kill()
    wait_for(lambda: stage.events("release"), "the guardian")
    assert (stage.events("drop"), is_down(win32con.VK_SHIFT)) == ([], False)


def test_every_server_hears_the_stop_key_and_one_takes_it_over(rig, stage):
    heard = []
    first, second = StopKey(lambda: heard.append(1)), StopKey(lambda: heard.append(2))
    try:
        rig.press("ctrl+alt+shift+s")
        wait_equal(lambda: sorted(heard), [1, 2])
        first.close()
        heard.clear()
        wait_for(lambda: rig.press("ctrl+alt+shift+s") or heard, "the second to take over")
        assert set(heard) == {2}
    finally:
        first.close()
        second.close()


def test_a_stop_key_that_another_program_has_is_an_error():
    win32gui.RegisterHotKey(0, 7, win32con.MOD_CONTROL | win32con.MOD_ALT | win32con.MOD_SHIFT, ord("S"))
    try:
        with pytest.raises(Unsupported, match="daimon stop"):
            StopKey(print)
    finally:
        api.UnregisterHotKey(None, 7)


@pytest.mark.parametrize("theirs", [0x3000, PermissionError()])
def test_an_elevated_window_is_an_error(ports, window, monkeypatch, theirs):
    def integrity(pid):
        if pid != os.getpid() and isinstance(theirs, Exception):
            raise theirs
        return 0x2000 if pid == os.getpid() else theirs

    ports.input.check(window)
    monkeypatch.setattr(processes, "integrity", integrity)
    for act in (
        ports.input.check,
        ports.windows.minimize,
        ports.windows.close,
        lambda _: ports.input.check(None),
    ):
        with pytest.raises(PermissionDenied, match="elevation"):
            act(window)


@pytest.mark.parametrize(("name", "answer"), [("_locked", True), ("_input_desktop", "")])
def test_a_locked_desktop_is_an_error(ports, monkeypatch, name, answer):
    display = ports.screen.displays()[0]
    monkeypatch.setattr(session, name, lambda: answer)
    for act in (lambda: ports.input.check(None), lambda: ports.screen.capture(display, display.bounds)):
        with pytest.raises(PermissionDenied, match="locked"):
            act()


def test_scaled_coordinates_are_an_error(ports, monkeypatch):
    monkeypatch.setattr(api, "GetAwarenessFromDpiAwarenessContext", lambda _: 1)
    for act in (lambda: ports.input.check(None), ports.screen.displays, ports.windows.stack):
        with pytest.raises(NoDesktop, match="DPI"):
            act()


def test_altgr_types_its_letter_rather_than_stopping(rig, stage, monkeypatch):
    monkeypatch.setattr(keyboard, "_written", lambda *_: "Ś")
    heard, held = [], {c.VK_RMENU}
    monkeypatch.setattr(api, "GetAsyncKeyState", lambda key: -(key in held))
    monkeypatch.setattr(events, "send", lambda batch: heard.append(chr(batch[0].scan)))
    stop = StopKey(lambda: heard.append("stop"))
    try:
        for expected in (["Ś"], ["Ś", "stop"]):
            api.PostMessageW(stop._pump._window, c.WM_HOTKEY, 1, 0)
            wait_equal(lambda: heard, expected)
            held.add(c.VK_LMENU)
    finally:
        stop.close()


def test_a_letter_is_never_pressed_as_the_stop_key(monkeypatch):
    monkeypatch.setattr(api, "VkKeyScanExW", lambda *_: 7 << 8 | ord("S"))
    monkeypatch.setattr(keyboard, "_written", lambda _, level, __: {7: "Ś", 6: "ś"}[level])
    assert keyboard.press_for("Ś", 1, shortcut=False) == (keyboard.packets("Ś"), ())


def test_a_control_that_garbles_fast_keys_gets_its_text_as_messages(stage, ports, sent, monkeypatch):
    monkeypatch.setattr("daimon.backends.windows.input._READ_KEYS_LATE", ("Edit",))
    with ports.input.typing(None) as type_text:
        type_text("Aé 😀")
    stage.wait_value("name", "Aé 😀")
    assert not any(sent)
