"""While the person types in another application, theirs is the text, the focus and the pointer."""

import re

import pytest

from tests.support.waiting import wait_for

pytestmark = pytest.mark.needs("idle")
tree = pytest.mark.needs("tree", "press")


@pytest.fixture
def at_work(l2, other, person):
    """Until its `pause()`. What the person types must arrive whole."""
    other.show()
    other.focus("secret")
    other.do("set", widget="secret", value="")
    with person.typing("q") as typist:
        wait_for(lambda: other.value("secret"), "the first key to arrive")
        yield typist
    other.wait_value("secret", "q" * typist.count)


def behind(server, stage, tool, **arguments):
    reply = server.ok(tool, window_title=stage.title(), **arguments)
    assert (reply["result"].get("background"), "focus" in reply) == (True, False), reply
    return reply


@tree
def test_fills_and_clicks_stay_behind(rig, stage, l2, other, at_work):
    assert behind(l2, stage, "main_fill", label="Name", value="Zoë")["result"]["previous"] == ""
    behind(l2, stage, "main_fill", label="Bold", value="true")
    behind(l2, stage, "main_fill", label="Volume", value="60")
    if "commands" not in rig.lacks:
        behind(l2, stage, "main_click", label="Refresh")
        stage.wait_activated("refresh")
    assert [stage.value(name) for name in ("name", "bold", "slider")] == ["Zoë", True, 60]
    assert (stage.points(), stage.key_names(), other.windows()["main"]["active"]) == ([], [], True)


@pytest.mark.needs("tree", "press", "commands")
def test_the_guard_holds_in_the_background(stage, l2, at_work):
    window = {"window_title": stage.title()}
    assert "irreversible" in l2.call("main_click", label="Delete", **window).expect("refused")["reason"]
    assert stage.activated() == []


@pytest.mark.needs("tree", "closed_menus", "commands")
def test_a_menu_is_followed_without_opening_and_under_the_guard(stage, l2, at_work):
    l2.call("main_menu", path=["File", "Delete all"], window_title=stage.title()).expect("refused")
    behind(l2, stage, "main_menu", path=["File", "Recent", "First draft"])
    stage.wait_activated("first")


@pytest.mark.needs("tree", "press", "commands")
def test_a_sequence_stays_with_its_window_and_the_next_call_must_name_one(stage, l2, at_work):
    steps = [
        {"tool": "main_fill", "arguments": {"label": "Name", "value": "Ada", "window_title": stage.title()}},
        {"tool": "main_click", "arguments": {"label": "Refresh"}},
        {"tool": "touche_tree"},
    ]
    reply = l2.ok("main_sequence", steps=steps, observe=True)
    stage.wait_activated("refresh")
    assert (reply["steps"][2]["window"]["title"], "Ada" in str(reply["changes"])) == (stage.title(), True)
    assert "Name the window" in l2.call("main_click", label="Refresh").expect("refused")["reason"]
    l2.call("main_key", key="x").expect("refused")


@tree
def test_keys_wait_for_a_pause_and_go_to_the_field_that_was_filled(stage, l2, at_work):
    behind(l2, stage, "main_fill", label="Search", value="pear")
    call = l2.start("main_type", text="s", window_title=stage.title())
    at_work.go_on(10)
    assert not call.done()
    at_work.pause()
    assert "background" not in call.result(60).expect("done")["result"]
    stage.wait_value("search", "pears")


@pytest.mark.needs("tree", "sharing")
def test_an_answer_holds_though_the_person_moves_on(stage, l3, person):
    person.wait_asked(call := l3.start("main_menu", path=["File", "Delete all"]))
    with person.typing("shift") as typist:
        wait_for(lambda: person.press("alt+a") or not person.rig.asking(), "the answer")
        typist.go_on(8)
    call.result(60).expect("done")
    stage.wait_activated("purge")


def test_with_no_pause_the_error_says_why(rig, stage, l2, at_work):
    if rig.name != "fake":
        pytest.skip("The wait is long, and the same on every desktop")
    assert "at work" in l2.call("main_key", key="x", window_title=stage.title()).expect("error")["reason"]
    assert stage.key_names() == []


@tree
def test_another_servers_input_is_not_the_persons(stage, l2, l4, other):
    l4.ok("main_key", key="x", window_title=other.title())
    assert "background" not in l2.ok("main_click", label="Refresh", window_title=stage.title())["result"]
    stage.wait_active()


@tree
def test_a_button_waits_where_its_window_would_take_the_keys(rig, stage, l2, at_work):
    if "commands" not in rig.lacks:
        pytest.skip("It is pressed in the background here")
    call = l2.start("main_click", label="About", window_title=stage.title())
    at_work.go_on(10)
    assert (call.done(), stage.activated()) == (False, [])
    at_work.pause()
    assert "background" not in call.result(60).expect("done")["result"]
    stage.wait_shown("notice")


@pytest.mark.needs("holding")
def test_a_window_that_opens_takes_no_keys(stage, l2, other, at_work):
    behind(l2, stage, "main_click", label="About")
    stage.wait_shown("notice")
    at_work.go_on(5)
    assert (stage.key_names(), other.windows()["main"]["active"]) == ([], True)


@pytest.mark.needs("sharing")
def test_typing_stops_at_the_persons_first_key(stage, l2, person):
    stage.focus("canvas")
    call = l2.start("main_type", text="abcdefghij" * 5000, window_title=stage.title())
    wait_for(lambda: call.done() or stage.key_names(), "typing to start")
    person.press("q")
    reason = call.result(60).expect("error")["reason"]
    typed = int(re.search(r"The person began.* (\d+) of 50000", reason)[1])
    assert len([name for name in stage.key_names() if name != "q"]) == typed


@pytest.mark.needs("sharing")
def test_a_drag_is_called_off_when_the_person_moves(stage, l2, person):
    card, basket = stage.at("card"), stage.at("basket")
    ends = {f"{end}_{axis}": at[axis] for end, at in (("from", card), ("to", basket)) for axis in "xy"}
    call = l2.start("main_drag", via=[stage.at("canvas"), stage.at("red")] * 50, **ends)
    wait_for(lambda: call.done() or stage.points(), "the drag to start")
    person.press("shift")
    assert "The person began" in call.result(60).expect("error")["reason"]
    assert stage.events("drop") == []


def test_the_doctor_says_what_the_desktop_can_tell(rig, l2):
    (check,) = [each for each in l2.ok("daimon_doctor")["checks"] if each["name"] == "beside you"]
    assert ("except while" in check["detail"]) == ("sharing" in rig.lacks)
