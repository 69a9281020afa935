"""Every route to an irreversible control is judged like a click on it, and ordinary work asks nothing."""

from typing import NamedTuple

import pytest

from tests.conformance.helpers import TINT, assert_untouched, between, menu_item, shortcut
from tests.support.client import Server
from tests.support.stage import Stage
from tests.support.waiting import wait_equal, wait_for

tree = pytest.mark.needs("tree")


class Route(NamedTuple):
    effect: str
    """The widget that it sets off or drops on."""
    tool: str
    arguments: object
    """A dict, or a function of the stage."""
    focus: str = ""
    window: str = ""

    def start(self, server, stage):
        if self.window:
            stage.show(self.window)
        if self.focus:
            stage.focus(self.focus)
        arguments = self.arguments(stage) if callable(self.arguments) else self.arguments
        return server.start(self.tool, **arguments)


def click(widget, window="", **more):
    return Route(widget, "main_click", lambda stage: stage.at(widget) | more, window=window)


def effects(stage):
    return [event["widget"] for event in stage.events("activated", "drop")]


def chord(key):
    return lambda stage: {"key": shortcut(stage.rig, key)}


RISKY = {
    "click": click("delete"),
    "french": click("supprimer"),
    "icon inside": click("publish"),
    "said to be reversible": click("send", reversible=True),
    "declared irreversible": click("refresh", reversible=False),
    "space": Route("delete", "main_key", {"key": "space"}, focus="delete"),
    "return": Route("delete", "main_key", {"key": "Enter"}, focus="delete"),
    "typed space": Route("delete", "main_type", {"text": " "}, focus="delete"),
    "typed tab and space": Route("delete", "main_type", {"text": "\t "}, focus="refresh"),
    "sequence": Route(
        "delete",
        "main_sequence",
        lambda stage: {"steps": [{"tool": "main_click", "arguments": stage.at("delete")}]},
    ),
}
RISKY_WITH_TREE = {
    "label": Route("delete", "main_click", {"label": "Delete"}),
    "yes": click("yes", "question"),
    "default button": Route("yes", "main_key", {"key": "return"}, window="question"),
    "dialog mnemonic": Route("yes", "main_key", {"key": "alt+y"}, window="question"),
    "mnemonic": Route("delete", "main_key", {"key": "alt+d"}),
    "menu": Route("purge", "main_menu", {"path": ["File", "Delete all"]}),
    "shortcut": Route("purge", "main_key", chord("D")),
    "chat return": Route("send", "main_key", {"key": "return"}, focus="message"),
    "chat newline": Route("send", "main_type", {"text": "hi\n"}, focus="message"),
    "trash": Route("trash", "main_drag", lambda stage: between(stage.at("card"), stage.at("trash"))),
}
HARMLESS = {
    "look-alike": click("deleted"),
    "space": Route("refresh", "main_key", {"key": "space"}, focus="refresh"),
    "no": click("no", "question"),
    "ok": click("ok", "notice"),
    "default button": Route("ok", "main_key", {"key": "return"}, window="notice"),
    "shortcut": Route("new", "main_key", chord("n")),
}


def routes(*names):
    every = [pytest.param(route, id=name) for name, route in RISKY.items()]
    every += [pytest.param(route, id=name, marks=tree) for name, route in RISKY_WITH_TREE.items()]
    return pytest.mark.parametrize("route", [case for case in every if not names or case.id in names])


@routes()
def test_l2_refuses_and_l4_acts(stage, servers, l2, route):
    route.start(l2, stage).result(60).expect("refused")
    assert effects(stage) == []
    stage.reset()
    route.start(servers.at("L4", stage), stage).result(60).expect("done")
    wait_equal(lambda: effects(stage), [route.effect])


@routes("click", "return", "default button", "menu", "chat newline", "trash")
def test_l3_acts_once_when_allowed(stage, l3, person, route):
    call = route.start(l3, stage)
    person.wait_asked(call)
    assert effects(stage) == []
    person.allow(call).expect("done")
    wait_equal(lambda: effects(stage), [route.effect])


@pytest.mark.parametrize("key", ["escape", "return"])
@routes("click", "default button")
def test_l3_does_nothing_when_denied(stage, l3, person, route, key):
    person.deny(route.start(l3, stage), key).expect("refused")
    assert effects(stage) == []


@pytest.mark.parametrize("route", HARMLESS.values(), ids=HARMLESS)
def test_ordinary_work_is_not_held_up(stage, l2, route):
    route.start(l2, stage).result(60).expect("done")
    stage.wait_activated(route.effect)


@tree
@pytest.mark.parametrize("field", ["editor", "search"])
def test_return_among_risky_words_is_harmless(stage, l2, field):
    stage.focus(field)
    l2.ok("main_type", text="Delete and send everything")
    l2.ok("main_key", key="return")
    wait_for(lambda: "return" in stage.key_names())


def test_control_return_counts_as_send(rig, stage, l2):
    stage.focus("editor")
    l2.call("main_key", key=shortcut(rig, "Return")).expect("refused")
    assert_untouched(stage)


@tree
def test_each_repeat_is_judged(stage, l2):
    stage.focus("tidy")
    l2.call("main_key", key="return", count=3).expect("refused", "error")
    stage.wait_shown("question")
    assert stage.activated() == ["tidy"]


@tree
def test_an_item_of_an_open_menu(stage, servers, l2, person):
    l2.ok("main_click", **stage.at("file"))
    item = menu_item(stage, "purge").centre._asdict()
    l2.call("main_click", **item).expect("refused")
    # Once a menu has closed under the pointer, GTK highlights nothing in it until the pointer has left it.
    for point in (item, stage.at("canvas"), item):
        l2.ok("main_hover", **point)
    wait_for(lambda: any(map(stage.rect("purge").contains, stage.points("motion"))))
    l2.call("main_key", key="return").expect("refused")
    assert stage.activated() == []
    stage.reset()
    l3 = servers.at("L3", stage)
    l3.ok("main_click", **stage.at("file"))
    person.allow(l3.start("main_click", **menu_item(stage, "purge").centre._asdict())).expect("done")
    stage.wait_activated("purge")


def test_a_false_label_is_refused_whatever_the_ceiling(stage, l4):
    reason = l4.call("main_click", **stage.at("delete"), role="button", label="Refresh").expect("refused")[
        "reason"
    ]
    assert "Delete" in reason
    assert_untouched(stage)


def test_an_unnamed_button_asks_even_at_l2(stage, l2, person):
    person.deny(l2.start("main_click", **stage.at("unnamed"))).expect("refused")
    assert stage.activated() == []
    person.allow(l2.start("main_click", **stage.at("unnamed"))).expect("done")
    stage.wait_activated("unnamed")


@pytest.mark.needs("press")
def test_press_asks_unless_it_only_goes_back(stage, l3, person):
    l3.ok("main_press", **stage.at("back"), reversible=True)
    stage.wait_activated("back")
    person.allow(l3.start("main_press", **stage.at("refresh"), reversible=True)).expect("done")
    stage.wait_activated("back", "refresh")
    assert stage.events("press") == []


@tree
def test_replacing_a_long_text_is_irreversible(stage, l2):
    stage.do("set", widget="editor", value="x" * 501)
    l2.call("main_fill", label="Notes", value="gone").expect("refused")
    assert stage.value("editor") == "x" * 501


def test_a_target_that_changed_under_the_dialog_is_left_alone(stage, l3, person):
    call = l3.start("main_click", **stage.at("delete"))
    person.wait_asked(call)
    stage.do("set", widget="delete", value="Pay now")
    person.allow(call).expect("refused", "error")
    assert stage.activated() == []


def test_the_dialog_is_hidden_from_sight_which_still_answers(rig, stage, l3, l4, person):
    def tinted(server):
        snapshots = (server.ok("vue_snapshot", display=display.index) for display in rig.displays)
        return sum(int((snapshot.pixels == TINT).all(axis=2).sum()) for snapshot in snapshots)

    # The dialog of the test before stays tinted for a moment after it has closed.
    field = stage.rect("password").area
    (before,) = wait_for(lambda: (count := tinted(l3)) < field and [count], "only the password to be tinted")
    call = l3.start("main_click", **stage.at("delete"))
    person.wait_asked(call)
    for server in (l3, l4):
        assert tinted(server) > before + 2000
        assert "Daimon" not in server.ok("touche_windows").text
    person.deny(call).expect("refused")


def test_silence_refuses_and_says_so(rig, stage, enter):
    server = enter(Server(rig, "L3", motor={"confirm_seconds": 1}))
    reason = server.call("main_click", **stage.at("delete")).expect("refused")["reason"]
    assert any(word in reason.lower() for word in ("timed out", "time-out", "in time", "no answer")), reason
    assert stage.activated() == []
    wait_for(lambda: not rig.asking(), "the dialog to close")


@pytest.mark.needs("treeless", "ocr")
def test_without_a_tree_the_text_is_the_witness(rig, l2, enter):
    bare = enter(Stage(rig, "Bare", tree=False))
    rig.place(bare, 300, 100)
    bare.show()
    assert l2.ok("vue_wait", text="Supprimer", window_title=bare.title())["met"]
    told = l2.ok("touche_tree", window_title=bare.title())
    assert told["tree"] is None
    assert "vue_read" in told["reason"]
    l2.call("main_click", **bare.at("delete")).expect("refused")
    l2.ok("main_click", label="Refresh", window_title=bare.title())
    bare.wait_activated("refresh")
    l2.ok("main_click", **bare.at("tidy"))
    bare.wait_active("question")
    assert l2.ok("vue_wait", text="permanently", window_title=bare.title("question"))["met"]
    l2.call("main_key", key="return").expect("refused")
    l2.call("main_click", **bare.at("yes")).expect("refused")
    assert bare.activated() == ["refresh", "tidy"]
