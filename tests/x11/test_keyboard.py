import re
import signal
import subprocess
import sys
import threading

import pytest
import xcffib
import xcffib.xkb

from daimon.model.errors import InvalidArguments, NotAnswering
from daimon.model.keys import NAMED_KEYS
from tests.support.applications import QUIET_CHROMIUM
from tests.support.waiting import wait_equal, wait_for
from tests.x11.helpers import connected, find, press, stopped, type_text, window

CAPS_LOCK, NUM_LOCK, GROUPS = 0x02, 0x10, 0x6000
CJK = "".join(chr(0x4E00 + 7 * index) for index in range(300))


@pytest.fixture
def server(inside):
    """A connection of the test's own, to look at the keyboard."""
    connection = xcffib.connect()
    connection(xcffib.xkb.key).UseExtension(1, 0).reply()
    yield connection
    connection.disconnect()


@pytest.fixture
def layout(rig, server):
    yield lambda options: rig.tool("setxkbmap", "-option", "", *options.split())
    lock_group(server, 0)
    rig.tool("setxkbmap", "-option", "", "us")


def lock_group(server, group):
    server(xcffib.xkb.key).LatchLockState(0x100, 0, 0, True, group, 0, False, 0, is_checked=True).check()


def keys_down(server):
    return [code for code in range(256) if server.core.QueryKeymap().reply().keys[code // 8] >> code % 8 & 1]


def state(server):
    group = server(xcffib.xkb.key).GetState(0x100).reply().group
    return server.core.QueryPointer(server.setup.roots[0].root).reply().mask | group << 13


def keymap(rig):
    """xkbcomp shows the levels and actions of named keys, and xmodmap the keys that have no name."""
    symbols = rig.tool("xkbcomp", rig.env["DISPLAY"], "-").partition("xkb_symbols")[2]
    return symbols + rig.tool("xmodmap", "-pke")


def test_text_is_exact_as_the_layout_changes(ports, stage, layout):
    text = "azqwmy 19!/#+ ^a ~n @€{} x^e ÉÀÇÑ éàçñ ßø <(|)> log_a0_b1.csv"
    for options in ("us", "fr", "de", "us -variant dvorak", "it", "us -variant intl", "ru", "ch -variant fr"):
        layout(options)
        stage.do("set", widget="name", value="")
        type_text(ports, text)
        assert stage.value("name") == text, options


def test_any_script_arrives_as_the_same_code_points(ports, stage):
    type_text(ports, "a খ 😀 👩‍💻 Жж z")
    assert stage.value("name") == "a খ 😀 👩‍💻 Жж z"


def test_long_text_is_exact(ports, stage, layout):
    layout("it")
    text = "log_a0_b1.csv" * 100 + "Più {di} 700 CARATTERI, così: ~`@#[]aa" * 20
    for part in (text[:700], text[700:1400], text[1400:]):  # GTK lays a field out anew at each key
        stage.do("set", widget="name", value="")
        type_text(ports, part)
        assert stage.value("name") == part


def test_a_slow_field_loses_no_borrowed_character_and_the_keymap_is_put_back(rig, ports, stage):
    press(ports, "shift")
    before = keymap(rig)
    stage.focus("slow")
    type_text(ports, CJK[:90])
    assert stage.value("slow") == CJK[:90]
    assert keymap(rig) == before


def test_words_that_recur_keep_their_borrowed_keys(ports, stage):
    press(ports, "shift")
    listener = xcffib.connect()
    with ports.input.typing(window(ports, active=True)) as send:
        for word in ("保存", "😀") * 20:
            send(word)
            press(ports, "space")
    assert stage.value("name") == "保存 😀 " * 20
    listener.core.GetInputFocus().reply()
    changes = list(iter(listener.poll_for_event, None))
    listener.disconnect()
    assert 0 < len(changes) < 20


def test_a_terminal_that_takes_no_pings_gets_any_script(ports, start, tmp_path):
    received = tmp_path / "received"
    start("xterm", "-u8", "-T", "Terminal", "-e", "sh", "-c", 'cat > "$0"', received)
    window(ports, title="Terminal", active=True)
    wait_for(received.exists)
    type_text(ports, f"É {CJK}!")
    press(ports, "return")
    wait_equal(received.read_text, f"É {CJK}!\n")


def test_a_slow_field_that_takes_no_pings_loses_no_borrowed_character(ports, start):
    script = """if True:
        import time, tkinter
        root = tkinter.Tk()
        field = tkinter.Entry(root)
        field.pack()
        field.bind("<Key>", lambda event: time.sleep(0.02))
        field.bind("<KeyRelease>", lambda event: root.title(f"[{field.get()}]"))
        field.bind("<FocusIn>", lambda event: root.title("[]"))
        field.focus()
        root.mainloop()
    """
    start(sys.executable, "-c", script)
    assert not ports.windows.listener(window(ports, title="[]", active=True))
    type_text(ports, CJK[:45])
    window(ports, title=f"[{CJK[:45]}]")


def test_chromium_understands_borrowed_keys(ports, start, layout, tmp_path):
    page = tmp_path / "page.html"
    page.write_text('<input autofocus onfocus="document.title=`[]`" oninput="document.title=`[${value}]`">')
    start("chromium", "--no-sandbox", *QUIET_CHROMIUM, f"--user-data-dir={tmp_path}", f"--app=file://{page}")
    wait_for(lambda: find(ports, title="[]", active=True), "Chromium", seconds=90)
    layout("ru")
    type_text(ports, "old")
    window(ports, title="[old]")
    press(ports, "ctrl+a")
    type_text(ports, f"new {CJK[:60]}")
    window(ports, title=f"[new {CJK[:60]}]")


def test_the_test_keyboard_may_have_a_layout_of_its_own(ports, stage, layout):
    layout("fr -device 5")
    type_text(ports, "azqwmy 19é漢")
    assert stage.value("name") == "azqwmy 19é漢"


@pytest.mark.parametrize(("lock", "mask"), [("capslock", CAPS_LOCK), ("numlock", NUM_LOCK)])
def test_locks_change_nothing_and_stay_on(ports, stage, server, lock, mask):
    press(ports, lock)
    try:
        type_text(ports, "Hello é 12")
        for key in ("a", "B", "kp7"):
            press(ports, key)
        stage.wait_value("name", "Hello é 12aB7")
        assert state(server) == mask
    finally:
        press(ports, lock)


@pytest.mark.parametrize("options", ["us,ru", "ru", "us -option ctrl:swapcaps", "fr"])
def test_select_all_works_in_any_layout(rig, ports, stage, server, layout, options):
    layout(options)
    if "," in options:
        lock_group(server, 1)
        assert state(server) & GROUPS
    before = state(server), keymap(rig)
    type_text(ports, "old слово")
    stage.wait_value("name", "old слово")
    press(ports, "ctrl+a")
    type_text(ports, "new")
    stage.wait_value("name", "new")
    assert (state(server), keymap(rig)) == before


def test_a_ctrl_that_the_person_holds_changes_nothing_and_is_not_left_down(rig, ports, stage, server):
    rig.tool("xdotool", "keydown", "ctrl")
    with ports.input.typing(window(ports, active=True)) as send:
        send("and ")
        rig.tool("xdotool", "keydown", "ctrl")
        send("then ")
        rig.tool("xdotool", "keyup", "ctrl")
        send("done")
    rig.tool("xdotool", "keydown", "ctrl")
    press(ports, "d")
    stage.wait_value("name", "and then doned")
    assert keys_down(server) == []


def test_our_own_held_shift_is_set_aside_for_text_and_put_back(ports, stage):
    ports.input.keys([("shift", True)])
    type_text(ports, "aB1")
    press(ports, "c")
    ports.input.keys([("shift", False)])
    press(ports, "d")
    stage.wait_value("name", "aB1Cd")


def test_a_key_that_is_held_can_be_pressed_again(ports, stage):
    ports.input.keys([("a", True), ("a", True), ("a", False)])
    stage.wait_value("name", "aa")


def test_every_named_key_arrives_as_itself(ports, start, tmp_path):
    log = tmp_path / "log"
    with log.open("w") as output:
        start("stdbuf", "-oL", "xev", "-event", "keyboard", stdout=output)
    window(ports, title="Event Tester", active=True)
    for name in (*NAMED_KEYS, "capslock", "numlock"):
        press(ports, name)
    expected = (
        *("Return", "Tab", "space", "Escape", "BackSpace", "Delete", "Delete", "Insert"),
        *("Left", "Right", "Up", "Down", "Home", "End", "Prior", "Next"),
        *("Caps_Lock", "Num_Lock", "Scroll_Lock", "Print", "Pause", "Menu"),
        *(f"XF86Audio{name}" for name in ("RaiseVolume", "LowerVolume", "Mute", "Play", "Next", "Prev")),
        *(f"F{number}" for number in range(1, 25)),
        *(f"KP_{name}" for name in (*range(10), "Enter", "Add", "Subtract", "Multiply", "Divide", "Decimal")),
        *("Caps_Lock", "Num_Lock"),
    )
    pattern = re.compile(r"KeyPress.*?keysym \w+, (\w+)", re.DOTALL)
    wait_equal(lambda: tuple(pattern.findall(log.read_text())), expected)


def test_a_batch_with_a_bad_key_sends_nothing(ports, stage):
    with pytest.raises(InvalidArguments, match="no cmd key"):
        ports.input.keys([("a", True), ("a", False), ("cmd", True)])
    press(ports, "b")
    wait_equal(stage.key_names, ["b"])


def test_typing_into_a_frozen_application_fails_and_returns_the_keymap(rig, ports, stage, monkeypatch):
    monkeypatch.setattr("daimon.backends.linux.x11.input._PATIENCE_SECONDS", 0.2)
    press(ports, "shift")
    before = keymap(rig)
    with stopped(stage.pid), pytest.raises(NotAnswering):
        type_text(ports, CJK)
    assert keymap(rig) == before


def test_closing_lets_go(inside, stage, server):
    with connected() as ports:
        ports.input.keys([("shift", True)])
        ports.input.move(stage.rect("canvas").centre)
        ports.input.button("left", True)
        # Until the window manager has passed the press on, a release would wait behind it.
        wait_for(lambda: stage.events("press"), "the press")
        assert state(server) == 0x101
    assert state(server) == 0


def test_a_killed_server_leaves_no_key_button_or_borrowed_keycode(rig, stage, start, server):
    rig.press("shift")
    before = keymap(rig)
    script = f"""if True:
        from daimon.backends import open_desktop
        from daimon.model.geometry import Point
        hands = open_desktop().input
        hands.keys([("shift", True)])
        hands.move({stage.rect("canvas").centre})
        hands.button("left", True)
        with hands.typing(None) as send:
            send("漢")
            print(flush=True)
            input()
    """
    child = start(sys.executable, "-c", script, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    child.stdout.readline()
    assert state(server) == 0x101
    assert keymap(rig) != before
    child.send_signal(signal.SIGKILL)
    wait_equal(lambda: (state(server), keys_down(server), keymap(rig)), (0, [], before))


def test_the_stop_key_reaches_every_server(rig, ports, stage, enter, layout):
    heard = []
    for number, desktop in enumerate((ports, enter(connected()))):
        desktop.input.watch_stop_key(lambda number=number: heard.append(number))
    for near_miss in ("ctrl+shift+s", "ctrl+alt+s", "ctrl+alt+shift+x"):
        rig.press(near_miss)
    rig.press("ctrl+alt+shift+s")
    wait_equal(lambda: sorted(heard), [0, 1])
    layout("us -variant dvorak")
    rig.tool("xdotool", "key", "37+64+50+47")
    wait_equal(lambda: sorted(heard), [0, 0, 1, 1])


def test_the_stop_key_works_while_typing_lifts_its_modifiers(rig, ports, stage):
    pressed = threading.Event()
    ports.input.watch_stop_key(pressed.set)
    with ports.input.typing(window(ports, active=True)) as send:
        for modifier in ("37", "64", "50"):
            rig.tool("xdotool", "keydown", modifier)
            send("Ss")
        assert stage.value("name") == "SsSsSs"
        assert not pressed.is_set()
        rig.tool("xdotool", "key", "39", "keyup", "50", "keyup", "64", "keyup", "37")
    assert pressed.wait(15)
