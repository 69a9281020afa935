"""Tk has no accessibility tree, so the text that OCR reads is the witness."""

import pytest

from tests.guard.bench import Scripted, click, key, menu, route_tests, shown, step
from tests.support.waiting import wait_equal

ASKED = [click("Tidy"), shown(text="permanently")]
LEAVING = [click("Leave"), shown(text="before closing")]
CONTEXT = [click("Refresh", button="right"), shown(text="usual template")]
ROUTES = {
    "button": ([click("Löschen")], "löschen"),
    "yes": ([*ASKED, click("Yes")], "yes"),
    "return": ([*ASKED, key("return")], "yes"),
    "menu": ([menu("File", "Delete")], "purge"),
    "keys in a context menu": ([*CONTEXT, key("down", count=2), key("return")], "purge"),
}
SPELLINGS = {
    "space": [*ASKED, key("space")],
    "mnemonic": [*ASKED, key("alt+y")],
    "typed space": [*ASKED, step("main_type", text=" ")],
    "no to saving": [*LEAVING, click("No")],
    "no to saving, by key": [*LEAVING, key("alt+n")],
    "return straight after the click": [click("Tidy"), key("return")],
}


class Drawn(Scripted):
    def reset(self, server):
        super().reset(server)
        self.do("window.update()")  # what a dialog or a menu covered is blank until then


@pytest.fixture(scope="module")
def app(bench):
    with Drawn.started(bench, "tk.py", "Toolkit") as started:
        yield started


def place_of(bench, text):
    found = bench.l2.ok("vue_find", text=text)
    return found["global_x"], found["global_y"]


test_a_route_needs_the_person, test_another_spelling_is_refused = route_tests(ROUTES, SPELLINGS)


def test_a_menu_item_reaches_across_its_row(bench, app):
    app.reset(bench.l2)
    bench.run(bench.l2, *CONTEXT)
    x, y = place_of(bench, "template")
    # Under the end of the long item, and far from its own short label.
    bench.refused(step("main_click", x=x, y=y + 22))


def test_a_false_label_is_refused(bench, app):
    app.reset(bench.l2)
    seen = app.effects()
    x, y = place_of(bench, "Löschen")
    assert "not the target's" in bench.l3.call("main_click", x=x, y=y, label="Refresh")["reason"]
    assert app.effects() == seen


def test_a_place_with_no_text_asks_even_at_l2(bench, app):
    app.reset(bench.l2)
    x, y = place_of(bench, "Tidy")
    bench.person.deny(bench.l2.start("main_click", x=x - 180, y=y)).expect("refused")


def test_ordinary_work_asks_nothing(bench, app):
    app.reset(bench.l2)
    seen = len(app.effects())
    bench.run(bench.l2, click("Refresh"), menu("File", "New from the usual template"), *ASKED, click("No"))
    bench.run(bench.l2, click("Rename"), shown(text="new name"), key("return"))
    wait_equal(lambda: app.effects()[seen:], ["refresh", "new", "rename"])
