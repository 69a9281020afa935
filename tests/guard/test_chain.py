"""The dialog, the settings, other servers and the log, on the stage."""

import json

import psutil
import pytest

from tests.support.client import Server
from tests.support.stage import Stage
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def running_stage(rig):
    with Stage(rig) as started:
        yield started


@pytest.fixture
def l2(bench, stage):
    bench.l2.ok("main_activate", title=stage.title())
    return bench.l2


@pytest.fixture
def l3(bench, stage):
    bench.l3.ok("main_activate", title=stage.title())
    return bench.l3


def records(server, since=0):
    return [json.loads(line) for line in server.audit()[since:].splitlines()]


def test_a_caller_that_lies_gains_nothing(stage, l2):
    for claim in ({"role": "textbox"}, {"label": "Refresh"}, {"role": "nosuch", "label": "Delete"}):
        l2.call("main_click", **stage.at("delete"), **claim, reversible=True, intent="Only look").expect(
            "refused"
        )
    assert stage.events("press") == []


def test_a_lease_does_not_cover_press_or_risky_words(bench, rig, stage, person, enter):
    server = enter(Server(rig, "L3"))
    bench.person.lease(server.start("main_click", **stage.at("unnamed"))).expect("done")
    server.ok("main_click", **stage.at("unnamed"))
    person.deny(server.start("main_press", **stage.at("unnamed"), reversible=True)).expect("refused")
    person.deny(server.start("main_click", **stage.at("delete"))).expect("refused")
    assert stage.activated() == ["unnamed", "unnamed"]


def test_a_drag_whose_source_changes_is_not_made(stage, l3, person):
    start, end = stage.at("refresh"), stage.at("trash")
    call = l3.start("main_drag", from_x=start["x"], from_y=start["y"], to_x=end["x"], to_y=end["y"])
    person.wait_asked(call)
    stage.do("set", widget="refresh", value="Reload")
    person.allow(call).expect("refused")
    assert stage.events("press") == []


def test_a_second_server_cannot_answer_the_dialog(rig, stage, l2, l3, person):
    call = l3.start("main_click", **stage.at("delete"))
    person.wait_asked(call)
    assert "Another Daimon" in l2.call("main_key", key="alt+a").expect("refused")["reason"]
    assert "denied" in person.deny(call)["reason"]
    assert stage.activated() == []


def test_a_dialog_that_dies_is_not_a_denial(stage, l3, person):
    others = l3.process.children()
    call = l3.start("main_click", **stage.at("delete"))
    person.wait_asked(call)
    (dialog,) = (
        child for child in l3.process.children() if child not in others and "dialog" in str(child.cmdline())
    )
    dialog.kill()
    assert "unavailable" in call.result(30).expect("refused")["reason"]
    assert stage.activated() == []


def test_only_the_person_loosens_a_running_server(rig, stage, person, enter):
    server = enter(Server(rig, motor={"ceiling": "L1"}))
    server.configure(motor={"ceiling": "L2", "trusted_apps": [stage.bundle]})
    assert "L1" in person.deny(server.start("main_click", **stage.at("refresh"))).expect("refused")["reason"]
    server.call("main_click", **stage.at("refresh")).expect("refused")  # declined, so not offered again
    assert stage.activated() == []
    assert server.command("ceiling", "L3").returncode == 0
    person.allow(server.start("main_click", **stage.at("refresh"))).expect("done")
    assert server.ok("main_ceiling")["ceiling"] == "L3"
    person.deny(server.start("main_click", **stage.at("unnamed"))).expect("refused")  # still not trusted
    assert stage.activated() == ["refresh"]
    assert "raise the ceiling to L3" in server.audit()


def test_an_unanswered_offer_does_not_hold_up_allowed_work(rig, stage, enter):
    server = enter(Server(rig, motor={"ceiling": "L2", "confirm_seconds": 1}))
    server.configure(motor={"ceiling": "L3", "confirm_seconds": 1})
    for _ in range(2):
        server.ok("main_click", **stage.at("refresh"))
    assert [record["decision"] for record in records(server) if "decision" in record].count("asked") == 1
    server.call("main_click", **stage.at("delete")).expect("refused")
    stage.wait_activated("refresh", "refresh")


def test_a_log_that_cannot_grow_refuses_the_action(rig, stage, l3):
    limits = l3.process.rlimit(psutil.RLIMIT_FSIZE)
    l3.process.rlimit(psutil.RLIMIT_FSIZE, (len(l3.audit().encode()), limits[1]))
    try:
        for widget in ("refresh", "delete"):
            assert "log" in l3.call("main_click", **stage.at(widget)).expect("refused")["reason"]
        l3.call("main_type", text="lost").expect("refused")
    finally:
        l3.process.rlimit(psutil.RLIMIT_FSIZE, limits)
    assert stage.events("press", "key_down") == []
    l3.ok("main_click", **stage.at("refresh"))
    assert l3.command("audit", "--verify").returncode == 0


def test_the_log_holds_nothing_that_was_entered(stage, l3, person):
    since = len(l3.audit())
    l3.ok("main_type", text="quince 密码", intent="Type QUINCE, then 输入密码到")
    l3.ok("main_key", key="§", intent="Press §")
    l3.ok("main_fill", label="Notes", value="medlar", intent="Put medlar in")
    l3.ok("main_clipboard", text="damson", intent="Copy damson")
    stage.do("copy", text="sloe")
    assert person.allow(l3.start("main_clipboard"))["result"]["text"] == "sloe"
    stage.focus("message")
    person.allow(l3.start("main_type", text="greengage\n", intent="Say greengage")).expect("done")
    wait_for(stage.activated)
    log = json.dumps(records(l3, since), ensure_ascii=False).lower()
    assert [
        word for word in ("quince", "密码", "§", "medlar", "damson", "sloe", "greengage") if word in log
    ] == []
    confirmed = [record for record in records(l3, since) if record.get("decision") == "confirmed"]
    assert confirmed[-1]["target"]["label"] == "Send"
