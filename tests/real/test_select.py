"""Selecting, dropping beside a target, and going to an address. The page or the file is the oracle."""

import pytest

from tests.guard.bench import key, shown, step, write
from tests.guard.test_office import SHEET
from tests.real import sites
from tests.real.test_fill_desktop import LETTER, OFFICE, paragraphs
from tests.support.waiting import wait_equal

PROSE = """<title>Prose</title><p>The cat sat. The cat <b>ran far</b> away.</p><p>Then it slept.</p>
<div style="height: 3000px"></div><p>Far below lies the end.</p>"""


def test_words_in_a_page_in_view_or_not(daimon, browser):
    page = browser.show(PROSE)
    assert "2 times" in daimon.call("main_select", text="The cat").expect("invalid_arguments")["message"]
    daimon.ok("main_select", text="The cat", occurrence=2, to="Then it")
    assert page.js("String(getSelection())").split() == ["The", "cat", "ran", "far", "away.", "Then", "it"]
    daimon.ok("main_select", text="below lies")
    assert page.js("String(getSelection())") == "below lies"


def test_words_in_a_code_editor(bench, browser):
    page = sites.widgets(browser, "codemirror")
    code = 'pay("Landlord", 950)\\nkeep(1)\\npay("Landlord", 20)'
    page.js(f"view.dispatch({{changes: {{from: 0, insert: '{code}'}}}})")
    second = step("main_select", label="Code", text="Landlord", occurrence=2)
    across = step("main_select", label="Code", text='lord", 9')
    bench.run(bench.l2, shown(text="keep"), second, write("Baker"), across, write("X"))
    wait_equal(lambda: page.js("state()"), 'pay("LandX50)\nkeep(1)\npay("Baker", 20)')


@pytest.mark.parametrize(("drop", "order"), [("before", "WDLS"), ("after", "DWLS")])
def test_dropping_beside_a_target(daimon, browser, drop, order):
    page = sites.widgets(browser, "sortable")
    daimon.ok("main_drag", from_label="Windows", to_label="Dishes", drop=drop)
    wait_equal(lambda: "".join(name[0] for name in page.js("state()")), order)


def test_going_to_an_address_and_ending_with_a_snapshot(bench, browser):
    page = browser.show("<title>First</title>", {"/second": "<p>Arrived<script>report('second')</script>"})
    reply = bench.run(
        bench.l2,
        step("main_navigate", url=page.address + "second"),
        step("touche_read"),
        step("vue_snapshot"),
    )
    assert reply["steps"][1]["text"] == "Arrived"
    wait_equal(lambda: page.reports, ["second"])
    assert reply.pixels.shape[1] == 720


def test_words_in_a_word_processor(bench, home):
    file = home / "story.fodt"
    lines = [f"Line {number} of the story." for number in range(120)]
    file.write_text(LETTER.replace("<text:p/>", "".join(f"<text:p>{line}</text:p>" for line in lines)))
    with bench.running(*OFFICE, file, title="story"):
        select = step("main_select", text="110 of the story", to="111 of the st")
        bench.run(bench.l2, shown(text="Line 3 of"), select, write("hist"), key("ctrl+s"))
        wait_equal(lambda: paragraphs(file)[109:112], [lines[109], "Line history.", lines[112]], 30)


def test_a_range_of_cells(bench, home):
    file = home / "cells.fods"
    file.write_text(SHEET)
    with bench.running(*OFFICE, file, title="cells"):
        bench.run(bench.l2, shown(label="A1"), step("main_select", range="B900:C901"))
        bench.run(bench.l2, key("7"), key("alt+return"), key("ctrl+s"))
        wait_equal(lambda: file.read_text().count('office:value="7"') > 0, True, 30)
        assert bench.l2.ok("touche_read", range="B899:C901")["rows"] == [["", ""], ["7", "7"], ["7", "7"]]
