"""What `touche_read`, `touche_tree` and `vue_wait` make of a page."""

import re

from tests.real import sites
from tests.real.documents import whole_rows, whole_text
from tests.support.waiting import wait_equal, wait_for

SENTENCES = """<title>The title</title>Bare text <b>bold</b> here.
<p>Type <b>your name</b> in: <input value=Ann> and go <a href=#on>on</a>.</p>
<div><span id=f style="color: red">f</span><strong>O</strong><em>C</em><br>second</div>
<div style="display: flex; gap: 9px"><span>Price</span><span>12</span></div>
<h2>A <i>heading</i></h2><ul><li>One <b>x</b><li>Two</ul><pre>a\n  b</pre>
<div style="height: 3000px"></div><p id=end>Far <a href=#b>below</a>, the end.</p>"""
CONTROLS = """<table aria-label=Tasks><tr><th>Done<th>When<th>Who
<tr><td><input type=checkbox checked aria-label=Tick><td><input type=date value=2024-03-05>
<td><select><option>Ann<option selected>Bob</select>
<tr><td><input type=checkbox><td><input type=time value=13:45><td>Mr <input value=Cy>
<tr><td colspan=2><input type=datetime-local value=2023-12-11T00:07><td><input type=date>
<tr><td><select><option><option>Ann</select><td><td></table>"""
TASKS = [["Done", "When", "Who"], ["[x]", "2024-03-05", "Bob"], ["[ ]", "13:45", "Mr Cy"]]
TASKS += [["2023-12-11T00:07", "", ""], ["", "", ""]]


def test_a_page_is_read_whole_and_in_order(browser, daimon):
    page = browser.show(SENTENCES)
    lines = whole_text(daimon).replace("Price\n12", "Price 12").splitlines()
    assert lines == [
        *("Bare text bold here.", "Type your name in: Ann and go on.", "fOC", "second", "Price 12"),
        *("A heading", "• One x", "• Two", "a", "  b", "Far below, the end."),
    ]
    page.js("getSelection().setBaseAndExtent(end.firstChild, 1, end.lastChild, 5)")
    wait_equal(lambda: daimon.ok("touche_read", range="selection")["text"], "ar below, the")


def test_controls_in_cells_give_their_values(browser, daimon):
    browser.show(CONTROLS)
    assert whole_rows(daimon, label="Tasks") == TASKS
    assert whole_rows(daimon, range="B2:C2") == [TASKS[1][1:]]
    assert whole_text(daimon).splitlines()[1] == "[x] | 2024-03-05 | Bob"


def test_controls_of_one_name_are_told_apart_by_their_rows(browser, daimon):
    rows = (f"<tr><td>{name}<td><button>Edit</button>" for name in ("Bolt", "Nut"))
    browser.show("<table aria-label=Parts><tr><th>Part<th>Action" + "".join(rows))
    assert re.search(r'row\n +cell "Nut".*\n +button "Edit"', daimon.ok("touche_tree")["tree"])
    message = daimon.call("main_click", label="Edit").expect("invalid_arguments")["message"]
    assert re.findall(r'in row "(\w+)', message) == ["Bolt", "Nut"]


def test_changes_are_folded_as_the_tree_is(browser, daimon):
    browser.show(
        "<table aria-label=Stock><tr><th>Part<th>Count<tr><td>Bolt<td id=count>3</table>"
        "<ul id=more style='list-style: none'></ul>"
        "<button onclick=\"count.textContent = 4; more.innerHTML = '<li><a href=#>Undo</a>'\">"
        "+ Add one</button>"
    )
    changes = daimon.ok("main_click", label="Add one", observe=True)["changes"]
    assert 'row "Bolt" "4"' in changes["values"]
    assert re.fullmatch(r' *link "Undo" \[e\d+\]', changes["new"])


def test_a_select_that_a_library_draws_gives_its_choice(browser, daimon):
    sites.widgets(browser, "mui")
    found = wait_for(lambda: daimon.ok("touche_find", label="Size", role="combobox")["elements"])
    assert found[0]["value"] == "Small"
    assert daimon.ok("touche_read", ref=found[0]["ref"])["text"] == "Small"


def test_a_grid_says_that_it_has_more_rows_and_gives_them(browser, daimon):
    page = sites.widgets(browser, "ag-grid")
    assert daimon.ok("vue_wait", text="Item 1", timeout=30)["met"]
    ref = daimon.ok("touche_find", role="table")["elements"][0]["ref"]
    first = daimon.ok("touche_read", ref=ref)
    assert f"{len(first['rows'])} were read" in first["truncated"]
    assert first["next_offset"] == len(first["rows"])
    assert [row[1] for row in whole_rows(daimon, ref=ref)] == ["Item", *(f"Item {n}" for n in range(1, 201))]
    wait_equal(lambda: page.js("api.getVerticalPixelRange().top"), 0)


def test_a_tree_keeps_sentences_and_tells_of_icons_and_of_more(browser, daimon):
    items = "".join(f"<li>Entry {n}" for n in range(60))
    page = browser.show(f"""<p>Type <b>your</b> name: <input></p>
        <div><span id=f style="color: red">f</span><strong>O</strong><em>C</em></div>
        <button id=icon style="width: 30px; height: 30px"><svg width=9 height=9></svg></button>
        <table><tr><th>Item<th>Sum<tr><td>Tea<td>4</table>
        <ul aria-label=Entries style="height: 90px; overflow: auto">{items}</ul>""")
    tree = daimon.ok("touche_tree")["tree"]
    assert '"Type your name:"' in tree
    assert 'text "fOC"' in tree
    assert 'row "Tea" "4"' in tree
    assert 'list "Entries" +more out of view' in tree
    assert 'button "Reload"' not in tree
    assert 'button "Reload"' in daimon.ok("touche_tree", roles=["button"])["tree"]
    x, y = re.search(r"button at (\d+),(\d+)", tree).groups()
    browser.bench.rig.tool("xdotool", "mousemove", x, y, "click", 1)
    wait_equal(lambda: page.clicks, ["icon"])


def test_a_wait_for_text_looks_at_the_page_alone(browser, daimon):
    page = browser.show("<p id=p>Nothing <b>yet</b></p>")
    assert not daimon.ok("vue_wait", text="127.0.0.1", timeout=0)["met"]
    assert daimon.ok("vue_wait", text="127.0.0.1", gone=True, timeout=0)["met"]
    page.js("p.innerHTML = 'Served by <strong>127.0.0.1</strong> just <a href=#>now</a>'")
    assert daimon.ok("vue_wait", text="by 127.0.0.1 just now", timeout=20)["met"]


def test_an_editor_with_a_block_for_each_line_is_read(browser, daimon):
    page = sites.widgets(browser, "codemirror")
    page.js("view.dispatch({changes: {from: 0, to: view.state.doc.length, insert: 'one\\n  two'}})")
    assert daimon.ok("vue_wait", role="textbox", text="two", timeout=20)["met"]
    fields = daimon.ok("touche_find", role="textbox")["elements"]
    (ref,) = (field["ref"] for field in fields if "two" in field.get("value", ""))
    assert daimon.ok("touche_read", ref=ref)["text"] == "one\n  two"
    assert daimon.ok("touche_read", ref=ref, range="line 2")["text"] == "  two"


def test_a_drop_down_with_words_of_its_own_keeps_them(browser, daimon):
    with sites.gitea() as site:
        site.open(browser, "ada/notes/issues/new")
        assert daimon.ok("vue_wait", text="Assignees", timeout=30)["met"]

        def titles():
            return {box.get("title") for box in daimon.ok("touche_find", role="combobox")["elements"]}

        wait_for(lambda: {"Labels", "Assignees"} <= titles(), titles)
