import json
import signal
import subprocess
import sys

import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from daimon.model.errors import Failed, InvalidArguments, NotAnswering, Unsupported
from daimon.model.geometry import Point
from daimon.model.keys import NAMED_KEYS, parse_chord
from tests.macos.standin.world import US
from tests.support.waiting import wait_for

DOWN, UP, FLAGS = 10, 11, 12
CAPS, SHIFT, CONTROL, OPTION, COMMAND = (1 << bit for bit in range(16, 21))
MODIFIERS = CAPS | SHIFT | CONTROL | OPTION | COMMAND
NUMBER, CLICKS, DELTA_X, DELTA_Y = 0, 1, 4, 5
LAYOUTS = {
    "us": US,
    "fr": (
        US[0].translate(str.maketrans("aqzw1[", "qawz&\0")),
        US[1].replace("!", "1").replace("^", "6"),
        "\0\0@",
    ),
    "ru": ("фывапрячсм", "ФЫВАПРЯЧСМ"),
    "dvorak-qwerty": ("aoeudi;qjk§x',.pfy123465]97[80=rg/cl\rnh-ts", "", "", US[0]),
}


def use(mac, name):
    mac.layouts[name], mac.layout = LAYOUTS[name], name


def press(ports, chord):
    ports.input.keys(parse_chord(chord).strokes)


def downs(mac):
    return [(event.code, event.flags & MODIFIERS) for event in mac.posted if event.kind == DOWN]


@pytest.mark.parametrize(
    ("layout", "chord", "expected"),
    [
        ("us", "cmd+a", (0, COMMAND)),
        ("us", "?", (44, SHIFT)),
        ("us", "cmd+shift+r", (15, COMMAND | SHIFT)),
        ("us", "delete", (51, 0)),
        ("fr", "cmd+a", (12, COMMAND)),
        ("fr", "1", (18, SHIFT)),
        ("ru", "ctrl+a", (0, CONTROL)),
        ("ru", "cmd+c", (8, COMMAND)),
        ("dvorak-qwerty", "c", (34, 0)),
        ("dvorak-qwerty", "cmd+c", (8, COMMAND)),
    ],
)
def test_a_character_takes_its_key_in_the_layout_of_the_moment(mac, ports, layout, chord, expected):
    press(ports, "a")
    mac.posted.clear()
    use(mac, layout)
    press(ports, chord)
    assert downs(mac) == [expected]
    assert mac.posted[-1].flags & MODIFIERS == 0
    assert mac.owned == 0, "An input source was copied and not released"


def test_every_named_key_is_sent_or_refused(mac, ports):
    refused = set()
    for name in NAMED_KEYS:
        mac.posted.clear()
        try:
            press(ports, name)
        except Unsupported:
            refused.add(name)
        assert len(mac.posted) == (0 if name in refused else 2)
    assert refused == {"capslock", "f21", "f22", "f23", "f24"}


@pytest.mark.parametrize(("chord", "error"), [("ctrl+win+a", InvalidArguments), ("cmd+ж", Unsupported)])
def test_a_chord_that_cannot_be_pressed_sends_nothing(mac, ports, chord, error):
    with pytest.raises(error):
        press(ports, chord)
    assert not mac.posted


def test_a_media_key(mac, ports):
    press(ports, "playpause")
    assert [(e.kind, e.subtype, e.data) for e in mac.posted] == [(14, 8, 0x100A00), (14, 8, 0x100B00)]


def test_what_the_person_holds_changes_no_key_and_caps_lock_stays_on(mac, ports):
    mac.flags = CAPS | CONTROL
    press(ports, "cmd+a")
    assert downs(mac) == [(0, COMMAND)]
    assert (mac.posted[-1].kind, mac.posted[-1].flags) == (FLAGS, CAPS)


@settings(derandomize=True, max_examples=30, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(list(LAYOUTS)), st.text(st.characters(exclude_categories=["Cc", "Cs"]), max_size=40))
def test_text_arrives_exactly(mac, ports, layout, tail):
    use(mac, layout)
    mac.posted.clear()
    mac.flags = CAPS | CONTROL
    text = "azqwmy 19!/#+ ^a @€ ÉÀ খ 😀 👩‍💻" + tail
    with ports.input.typing(None) as write:
        write(text)
    assert "".join(event.text for event in mac.posted if event.kind == DOWN) == text
    assert [event.kind for event in mac.posted] == [DOWN, UP] * len(text)
    assert {flags for _, flags in downs(mac)} <= {0, SHIFT}


def test_an_input_method_is_refused_unless_it_is_in_its_latin_mode(mac, ports):
    mac.method = "com.apple.inputmethod.SCIM.ITABC"
    with pytest.raises(Unsupported, match="input method"), ports.input.typing(None):
        pass
    mac.method = "com.apple.inputmethod.Kotoeri.RomajiTyping.Roman"
    with ports.input.typing(None) as write:
        write("a")
    assert len(mac.posted) == 2


def test_typing_stops_when_the_application_does(mac, ports, window_of):
    pane = mac.window(mac.app("Notes"), "Notes", (0, 30, 300, 200))
    with ports.input.typing(window_of(pane)) as write:
        pane.app.frozen = True
        with pytest.raises(NotAnswering):
            write("x" * 200)
    assert len(downs(mac)) == 16


def test_a_double_click_is_counted_and_lands_where_it_was_aimed(mac, ports):
    ports.input.move(Point(-960, 333))
    mac.pointer = (5, 5)
    for clicks in (1, 2):
        ports.input.button("left", True, clicks)
        ports.input.button("left", False, clicks)
    seen = [(event.kind, event.fields[CLICKS], event.point) for event in mac.posted[1:]]
    assert seen == [(kind, clicks, (-960, 333)) for clicks in (1, 2) for kind in (1, 2)]


@pytest.mark.parametrize(
    ("button", "kinds"), [("left", [1, 6, 2]), ("right", [3, 7, 4]), ("middle", [25, 27, 26])]
)
def test_a_drag_has_deltas_and_its_modifiers(mac, ports, button, kinds):
    ports.input.move(Point(10, 10))
    ports.input.keys([("shift", True)])
    ports.input.button(button, True)
    ports.input.move(Point(40, 5))
    ports.input.button(button, False)
    drag = mac.posted[2:]
    assert [(event.kind, event.flags & MODIFIERS) for event in drag] == [(kind, SHIFT) for kind in kinds]
    assert drag[1].fields == {NUMBER: 1, DELTA_X: 30, DELTA_Y: -5}
    ports.input.button(button, True)
    assert [event.fields[NUMBER] for event in mac.posted[2:]] == [1, 1, 1, 2]


def test_a_pointer_that_does_not_arrive_is_an_error(mac, ports):
    mac.pinned = True
    with pytest.raises(Failed, match="did not get there"):
        ports.input.move(Point(10, 10))


@pytest.mark.parametrize(("dx", "dy"), [(0, -360), (0, -1), (240, 7), (-100_000, 99_999), (0, 0)])
def test_scrolling_is_in_pixels(mac, ports, dx, dy):
    ports.input.scroll(dx, dy)
    assert (-sum(event.left for event in mac.posted), sum(event.up for event in mac.posted)) == (dx, dy)
    assert all(event.unit == 0 for event in mac.posted)


def test_closing_lets_go_and_cancels_the_drag(mac, ports):
    ports.input.keys([("shift", True)])
    ports.input.button("left", True)
    mac.posted.clear()
    ports.close()
    assert [(e.kind, getattr(e, "code", None), e.flags) for e in mac.posted] == [
        *((FLAGS, 56, 0), (DOWN, 53, 0), (UP, 53, 0), (2, None, 0))
    ]


def test_a_release_goes_through_a_locked_screen(mac, ports):
    ports.input.keys([("a", True)])
    mac.session["CGSSessionScreenIsLocked"] = True
    ports.input.keys([("a", False)])
    assert [event.kind for event in mac.posted] == [DOWN, UP]


def test_the_guardian_lets_go_after_a_kill(children):
    script = "from daimon.backends.macos import open_desktop as o; import os"
    script += "; d = o(); d.input.keys([('shift', True)]); os.kill(os.getpid(), 9)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -signal.SIGKILL
    wait_for(lambda: children.read_text().count("\n") == 2)
    seen = [json.loads(line) for line in children.read_text().splitlines()]
    assert [(event["code"], event["flags"] & MODIFIERS) for event in seen] == [(56, SHIFT), (56, 0)]


def test_the_stop_key_follows_the_layout(mac, ports, capsys):
    ports.input.watch_stop_key(lambda: None)
    assert list(mac.hot_keys.values()) == [(1, 0x1A00)]
    use(mac, "dvorak-qwerty")
    press(ports, "a")
    assert list(mac.hot_keys.values()) == [(41, 0x1A00)]
    assert mac.hot_key_handler(None, None, None) == 0
    assert capsys.readouterr().out == '"stop"\n'


def test_a_new_companion_takes_over_the_stop_key(children, ports):
    def companions():
        return [c for c in psutil.Process().children() if "mainloop" in "".join(c.cmdline())]

    # This one's hotkey is pressed as soon as it is registered.
    with children.with_name("sitecustomize.py").open("a") as start_up:
        start_up.write(
            "from tests.macos.standin import carbon\n"
            "carbon.RegisterEventHotKey = lambda *_: carbon.mac.hot_key_handler(None, None, None)\n"
        )
    stops = []
    ports.input.watch_stop_key(lambda: stops.append(True))
    (first,) = companions()
    first.kill()
    stops.clear()
    assert ports.screen.displays()[0].scale == 2
    wait_for(lambda: stops)
    ports.close()
    assert not companions()


def test_the_pointer_and_the_idle_time_are_read(mac, ports):
    mac.pointer = (-10.4, 20.6)
    assert (ports.input.pointer(), ports.input.idle_seconds()) == ((-10, 21), 2.5)
