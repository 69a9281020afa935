"""Reading the accessibility tree, and acting by label and by ref."""

import re

import pytest

from tests.conformance.helpers import assert_untouched, bounds_of
from tests.support.stage.layout import ITEMS
from tests.support.waiting import wait_for

tree = pytest.mark.needs("tree")


def ref_of(server, label):
    return server.ok("touche_find", label=label)["elements"][0]["ref"]


@pytest.mark.parametrize(
    ("widget", "role", "title"),
    [("refresh", "button", "Refresh"), ("name", "textbox", "Name"), ("bold", "checkbox", "Bold")],
)
def test_probe_names_and_places_the_element(rig, stage, l2, widget, role, title):
    x, y, *_ = rig.displays[-1].bounds
    rig.place(stage, x + 170, y + 130)
    element = l2.ok("touche_probe", **stage.at(widget))
    assert (element["role"], element["title"].rstrip(":")) == (role, title)
    assert tuple(bounds_of(element)) == pytest.approx(tuple(stage.rect(widget)), abs=2)
    assert stage.title() in str(element["window"])
    assert l2.ok("touche_probe", **stage.at(widget))["ref"] == element["ref"]


def test_a_ref_follows_its_element(rig, stage, l2):
    ref = l2.ok("touche_probe", **stage.at("refresh"))["ref"]
    rig.place(stage, 300, 150)
    l2.ok("main_click", ref=ref)
    stage.wait_activated("refresh")


@tree
def test_the_tree_has_what_shows_and_no_more(stage, l2):
    stage.do("set", widget="name", value="Ada")
    reply = l2.ok("touche_tree", window_title=stage.title())
    text = reply["tree"]
    for label in ("Refresh", "Préférences", "Publish", "Send", "Item 1"):
        assert re.search(rf'button "{label}".*\[e\d+\]', text), label
    assert all(part in text for part in ("Ada", "Amber", "Row 1", "File"))
    assert not any(part in text for part in (f"Item {ITEMS}", "Row 500", "Delete all", "Remark"))
    assert len(reply.text.encode()) < 10_000


@tree
def test_the_tree_narrows(stage, l2):
    boxes = l2.ok("touche_tree", roles=["checkbox"])["tree"]
    assert "Bold" in boxes
    assert "Refresh" not in boxes
    rows = l2.ok("touche_tree", ref=ref_of(l2, "Squares"))["tree"]
    assert "Row 2" in rows
    assert "Refresh" not in rows


@tree
def test_find(stage, l2):
    best = l2.ok("touche_find", label="delete", role="button")["elements"][0]
    assert bounds_of(best).contains(stage.rect("delete").centre)
    assert len(l2.ok("touche_find", label="Twin")["elements"]) == 2
    assert l2.ok("touche_find", label="Xylophone")["elements"] == []


@tree
def test_a_long_text_is_read_in_pages(stage, l2):
    text = "\n".join(f"Line {number} é😀" for number in range(1500))
    stage.do("set", widget="editor", value=text)
    pages = [l2.ok("touche_read", label="Notes")]
    while offset := pages[-1].data.get("next_offset"):
        pages.append(l2.ok("touche_read", label="Notes", offset=offset))
    assert "".join(page["text"] for page in pages) == text
    assert all(len(page.text.encode()) < 10_000 for page in pages)


@tree
def test_a_table_is_read_by_range(l2):
    rows = l2.ok("touche_read", label="Squares", range="A9000:B9001")["rows"]
    assert rows == [["Row 9000", "81000000"], ["Row 9001", "81018001"]]


@tree
def test_churning_children_never_break_the_tree(stage, l2):
    stage.do("churn")
    trees = [l2.ok("touche_tree")["tree"] for _ in range(50)]
    assert all("Refresh" in text for text in trees)
    assert '"Tick 0"' not in trees[-1], "The children were replaced"


@tree
def test_a_ref_to_what_is_gone_is_stale(stage, l2):
    ref = ref_of(l2, "Tick 0")
    stage.do("churn")
    wait_for(lambda: "Tick 0" not in l2.ok("touche_tree")["tree"], "the labels to change")
    l2.call("main_click", ref=ref).expect("stale_ref")
    assert_untouched(stage)


@tree
@pytest.mark.parametrize(
    ("label", "widget"), [("preferences…", "preferences"), (f"Item {ITEMS}", f"item{ITEMS}")]
)
def test_a_click_by_label(stage, l2, label, widget):
    l2.ok("main_click", label=label)
    stage.wait_activated(widget)


@tree
@pytest.mark.parametrize(("label", "candidate"), [("Twin", "Twin"), ("Refrsh", "Refresh")])
def test_a_doubtful_label_lists_candidates(stage, l2, label, candidate):
    assert candidate in l2.call("main_click", label=label).expect("invalid_arguments")["message"]
    assert_untouched(stage)


@tree
@pytest.mark.parametrize(
    ("label", "value", "widget", "result"),
    [
        ("name", "Zoë 😀", "name", "Zoë 😀"),
        ("Notes:", "one\ntwo", "editor", "one\ntwo"),
        ("Password", "s3cret é", "password", "s3cret é"),
        ("Colour", "jade", "choice", "Jade"),
        ("Volume", "65", "slider", 65),
        ("Bold", "true", "bold", True),
        ("Bold", "false", "bold", False),
    ],
)
def test_fill(stage, l2, label, value, widget, result):
    l2.ok("main_fill", label=label, value=value)
    stage.wait_value(widget, result)


@tree
def test_fill_tells_what_it_replaced(stage, l2):
    stage.do("set", widget="name", value="Ada Lovelace")
    reply = l2.ok("main_fill", ref=l2.ok("touche_probe", **stage.at("name"))["ref"], value="")
    stage.wait_value("name", "")
    assert '"previous":"Ada Lovelace"' in reply.text
    assert "Lovelace" not in l2.audit()


@tree
@pytest.mark.parametrize(("label", "value"), [("Colour", "Mauve"), ("Volume", "loud"), ("Refresh", "x")])
def test_a_fill_that_cannot_be_changes_nothing(stage, l2, label, value):
    before = stage.state()["values"]
    l2.call("main_fill", label=label, value=value).expect("invalid_arguments", "error")
    assert (stage.state()["values"], stage.activated()) == (before, [])


@tree
@pytest.mark.parametrize(
    ("path", "item"), [(["view", "Zoom in"], "zoom"), (["File", "Recent", "First draft"], "first")]
)
def test_a_menu_path(stage, l2, path, item):
    l2.ok("main_menu", path=path)
    stage.wait_activated(item)


@tree
def test_a_wrong_menu_path_lists_the_items_and_leaves_no_menu_open(stage, l2):
    assert "New" in l2.call("main_menu", path=["File", "Nwe"]).expect("invalid_arguments")["message"]
    wait_for(lambda: "new" not in stage.state()["widgets"], "the menu to close")
    assert stage.activated() == []


@tree
def test_a_sequence_opens_a_window_fills_it_and_reads(stage, l2):
    steps = [
        {"tool": "main_click", "arguments": {"label": "Details"}},
        {"tool": "main_fill", "arguments": {"label": "Remark", "value": "well met"}},
        {"tool": "touche_read", "arguments": {"label": "Remark"}},
    ]
    reply = l2.ok("main_sequence", steps=steps)
    assert stage.value("remark") == "well met"
    assert reply["completed"] == 3
    assert "well met" in str(reply["steps"][-1])


def test_a_sequence_stops_at_the_first_failure(stage, l2):
    steps = [{"tool": "main_click", "arguments": stage.at(name)} for name in ("refresh", "disabled", "back")]
    assert l2.call("main_sequence", steps=steps).expect("error")["completed"] == 1
    stage.wait_activated("refresh")


def test_a_sequence_with_a_bad_step_does_not_start(stage, l2):
    steps = [{"tool": "main_click", "arguments": stage.at("refresh")}, {"tool": "main_key", "arguments": {}}]
    l2.call("main_sequence", steps=steps).expect("invalid_arguments")
    assert_untouched(stage)


def test_observe_tells_of_a_new_window(stage, l2):
    reply = l2.ok("main_click", **stage.at("details"), observe=True)
    assert stage.title("second") in str(reply["changes"])


def test_waiting_for_a_window_to_come_and_go(stage, l2):
    title = stage.title("second")
    assert l2.ok("vue_wait", window_title=title, timeout=0.1)["met"] is False
    coming = l2.start("vue_wait", window_title=title)
    stage.show("second")
    assert coming.result(60)["met"] is True
    going = l2.start("vue_wait", window_title=title, gone=True)
    stage.do("hide", window="second")
    assert going.result(60)["met"] is True


@tree
def test_waiting_for_an_element(stage, l2):
    assert l2.ok("vue_wait", label="Ready", timeout=0.1)["met"] is False
    call = l2.start("vue_wait", label="Ready", role="button")
    stage.do("set", widget="refresh", value="Ready")
    assert call.result(60)["met"] is True


def test_waiting_for_the_picture_to_settle(stage, l2):
    assert l2.ok("vue_wait", stable=True)["met"] is True
    stage.do("churn")
    area = stage.rect("churn")._asdict()
    first = l2.ok("vue_snapshot", region=area).png
    wait_for(lambda: l2.ok("vue_snapshot", region=area).png != first, "churning to show")
    assert l2.ok("vue_wait", stable=True, timeout=0.6)["met"] is False
