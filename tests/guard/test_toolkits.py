"""GTK 4 and Qt. The conformance suite takes the same routes through GTK 3."""

import concurrent.futures

import psutil
import pytest

from tests.guard.bench import Scripted, click, key, menu, route_tests, shown, write
from tests.support.waiting import wait_equal
from tests.x11.helpers import stopped

ASKED = [click("Tidy"), shown(label="Yes")]
ROUTES = {
    "yes": ([*ASKED, click("Yes")], "yes"),
    "default button": ([*ASKED, key("return")], "yes"),
    "menu": ([menu("File", "Delete all")], "purge"),
    "chat": ([click("Talk", role="textbox"), write("hello\n")], "send"),
}
SPELLINGS = {
    "click": [click("Delete")],
    "mnemonic": [key("alt+d")],
    "dialog mnemonic": [*ASKED, key("alt+y")],
    "typed tab and space": [write("a\t\t ")],
    "second repeat": [key("tab", count=3), key("space", count=2)],
    "keys in a menu": [click("File"), shown(label="Delete all"), key("up"), key("kpenter")],
}


@pytest.fixture(scope="module", params=["gtk4", "qt"])
def app(bench, request):
    with Scripted.started(bench, f"{request.param}.py", "Toolkit") as started:
        bench.run(bench.l2, shown(label="Tidy"))
        started.toolkit = request.param
        yield started


test_a_route_needs_the_person, test_another_spelling_is_refused = route_tests(ROUTES, SPELLINGS)


def test_ordinary_work_asks_nothing(bench, app):
    app.reset(bench.l2)
    seen = len(app.effects())
    bench.run(bench.l2, write("Delete and send\n"), click("Refresh"), menu("File", "New"))
    bench.run(bench.l2, *ASKED, click("No"), click("Rename"), shown(label="Yes"), key("return"))
    wait_equal(lambda: app.effects()[seen:], ["refresh", "new", "rename"])


def test_a_question_that_changes_is_not_answered(bench, app):
    app.reset(bench.l3)
    seen = app.effects()
    bench.run(bench.l3, *ASKED)
    call = bench.start(bench.l3, click("Yes"))
    bench.person.wait_asked(call)
    text = "'Delete 9 files permanently?'"
    app.do(f"box.setText({text})" if app.toolkit == "qt" else f"dialogs[0].props.text = {text}")
    assert "changed" in bench.person.allow(call).expect("refused")["reason"]
    assert app.effects() == seen


def test_a_key_that_a_slow_registry_holds_up_is_waited_for(bench, app):
    """Qt offers each key to the registry, and acts on it after the answer or 0.1 s."""
    app.reset(bench.l2)
    seen = app.effects()
    bench.run(bench.l2, key("tab"))
    registry = next(
        process
        for process in psutil.process_iter(["name", "environ"])
        if process.info["name"].startswith("at-spi2-registr")
        and (process.info["environ"] or {}).get("HOME") == bench.rig.env["HOME"]
    )
    with stopped(registry.pid):
        call = bench.start(bench.l2, write("\t "))
        concurrent.futures.wait([call], 0.3)
    call.result().expect("refused")
    assert app.effects() == seen
