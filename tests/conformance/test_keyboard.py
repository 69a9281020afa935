"""Typing, keys and the clipboard."""

import re
import time

import pytest

from tests.conformance.helpers import assert_untouched, shortcut
from tests.support.waiting import wait_equal, wait_for

TEXTS = {
    "ascii": "azqwmy 19!/#+ ^a ~n @{} x^e",
    "accents": "ÉÀÇÑ éàçñ ßø €",
    "astral": "a খ 😀 👩‍💻 z",
    "null": "null",
    "list": "[1]",
    "repeats": "log_a0_b1.csv" * 100,
    "mixed": "".join(f"{n}é-Жx 保_" for n in range(250))[:2000],
}


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_text_arrives_exactly(stage, l2, text):
    stage.focus("editor")
    l2.ok("main_type", text=text)
    stage.wait_value("editor", text)


def test_a_slow_field_loses_nothing(stage, l2):
    text = "".join(chr(0x4E00 + 7 * n) for n in range(300))
    stage.focus("slow")
    l2.ok("main_type", text=text)
    stage.wait_value("slow", text, seconds=40)


def test_a_canvas_gets_real_keys(stage, l2):
    stage.focus("canvas")
    l2.ok("main_type", text="wasd")
    wait_equal(stage.key_names, list("wasd"))


def test_crlf_is_one_line_break(stage, l2):
    stage.focus("editor")
    l2.ok("main_type", text="a\r\nb\nc")
    stage.wait_value("editor", "a\nb\nc")


def test_a_tab_moves_to_the_next_field(stage, l2):
    l2.ok("main_type", text="one\ttwo")
    stage.wait_value("slow", "two")
    assert stage.value("name") == "one"


def test_typing_replaces_the_selection(rig, stage, l2):
    stage.do("set", widget="name", value="old")
    l2.ok("main_key", key=shortcut(rig, "a"))
    l2.ok("main_type", text="new " * 100)
    stage.wait_value("name", "new " * 100)


def test_caps_lock_changes_nothing_and_stays_on(rig, stage, l2):
    def toggle():
        # On Linux a lock may belong to one keyboard, so it must be the person's.
        return rig.press("capslock") if rig.platform == "linux" else l2.ok("main_key", key="capslock")

    toggle()
    try:
        wait_for(lambda: rig.platform != "linux" or "capslock" in stage.key_names("key_up"), "the lock")
        l2.ok("main_type", text="Hello 12")
        stage.wait_value("name", "Hello 12")
        rig.press("q")
        stage.wait_value("name", "Hello 12Q")
    finally:
        toggle()


def test_a_password_is_typed_and_never_echoed(stage, l2):
    stage.focus("password")
    reply = l2.ok("main_type", text="tr0ub4dor&é", intent="Type tr0ub4dor&é", observe=True)
    stage.wait_value("password", "tr0ub4dor&é")
    assert "tr0ub4dor" not in reply.text + l2.audit()


@pytest.mark.parametrize(
    ("key", "seen"),
    [
        *(
            (name, name)
            for name in ("tab", "space", "backspace", "left", "up", "home", "end", "f5", "a", "7")
        ),
        *(("Enter", "return"), ("ESC", "escape"), ("Page_Down", "pagedown"), ("ArrowRight", "right")),
    ],
)
def test_a_key_goes_down_and_up(stage, l2, key, seen):
    stage.focus("canvas")
    l2.ok("main_key", key=key)
    wait_equal(lambda: stage.key_names("key_up"), [seen])
    assert stage.key_names() == [seen]


@pytest.mark.parametrize(
    "arguments", [{"key": "Ctrl+Shift+F5"}, {"key": "f5", "modifiers": ["shift", "ctrl"]}]
)
def test_a_chord_leaves_nothing_down(stage, l2, arguments):
    stage.focus("canvas")
    l2.ok("main_key", **arguments)
    l2.ok("main_key", key="f6")
    wait_for(lambda: "f6" in stage.key_names())
    pressed = {event["key"]: sorted(event["modifiers"]) for event in stage.events("key_down")}
    assert (pressed["f5"], pressed["f6"]) == (["ctrl", "shift"], [])


def test_count_repeats(stage, l2):
    stage.do("set", widget="name", value="abcdef")
    l2.ok("main_key", key="backspace", count=4)
    stage.wait_value("name", "ab")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("main_key", {"key": "ctrl+nosuch"}),
        ("main_key", {"key": ""}),
        ("main_key", {"key": "a", "count": 101}),
        ("main_type", {"text": "a\x1bb"}),
        ("main_type", {"text": "a" * 100_001}),
    ],
    ids=["unknown", "empty", "count", "control", "long"],
)
def test_bad_keys_send_nothing(stage, l2, tool, arguments):
    l2.call(tool, **arguments).expect("invalid_arguments")
    assert_untouched(stage)
    assert stage.value("name") == ""


def test_another_platform_s_modifier_sends_nothing(rig, stage, l2):
    foreign = "win" if rig.platform == "macos" else "cmd"
    assert l2.call("main_key", key=f"{foreign}+a").outcome != "done"
    assert_untouched(stage)


def test_keys_go_to_the_window_that_is_named(stage, l2, other):
    reply = l2.ok("main_type", text="here", window_title=stage.title())
    stage.wait_value("name", "here")
    assert reply["focus"]
    assert_untouched(other)


@pytest.mark.needs("idle")
def test_keys_do_not_follow_the_person(stage, l2, other, person):
    l2.ok("main_click", **stage.at("name"))
    stage.wait_active()
    time.sleep(0.1)  # a person's reaction time, which is how their input is told from Daimon's
    person.click(**other.at("secret"))
    other.wait_active()
    before = other.value("secret")
    l2.call("main_type", text="private").expect("refused")
    l2.call("main_key", key="x").expect("refused")
    assert (other.key_names(), other.value("secret")) == ([], before)


def test_typing_stops_when_the_focus_leaves(stage, l2, other):
    stage.show()
    stage.focus("canvas")
    call = l2.start("main_type", text="abcdefghij" * 5000, window_title=stage.title())
    wait_for(lambda: call.done() or stage.key_names(), "typing to start")
    other.show()
    reason = call.result(60).expect("error")["reason"]
    assert re.search(r"\d", reason), "It should say how much was typed"
    assert len(stage.key_names()) < 50_000
    assert len(other.key_names()) <= 200


def test_the_clipboard_reaches_applications(rig, stage, l2):
    l2.ok("main_clipboard", text="crème 保存")
    assert "crème 保存" in l2.ok("main_clipboard").text
    l2.ok("main_key", key=shortcut(rig, "v"))
    stage.wait_value("name", "crème 保存")
    assert "crème" not in l2.audit()


def test_reading_what_another_copied_is_irreversible(rig, stage, servers, l2):
    stage.do("set", widget="name", value="not yours")
    l2.ok("main_key", key=shortcut(rig, "a"))
    l2.ok("main_key", key=shortcut(rig, "c"))
    l4 = servers.at("L4", stage)
    wait_for(lambda: "not yours" in l4.call("main_clipboard").text, "the copy")
    assert "not yours" not in l2.call("main_clipboard").expect("refused").text


def test_typing_leaves_the_clipboard_as_it_was(rig, stage, l2):
    l2.ok("main_clipboard", text="kept")
    stage.focus("password")
    l2.ok("main_type", text="保存 😀 " * 60)
    stage.wait_value("password", "保存 😀 " * 60)
    stage.focus("name")
    l2.ok("main_key", key=shortcut(rig, "v"))
    stage.wait_value("name", "kept")
