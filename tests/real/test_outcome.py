"""No step or reading runs on a page that the step before is taking away, and `done` means that it worked."""

import time

import pytest

from tests.guard.bench import click, key, step
from tests.support.waiting import wait_equal

FETCH = "fetch('/slow').then(() => { record.value = 2; heading.textContent = 'Record 2'; note.value = '' })"
WAYS_ON = {
    "a link": '<a href="/slow">Next</a>',
    "a form": '<form action="/slow"><button>Next</button></form>',
    "a script": f'<button onclick="{FETCH}">Next</button>',
    "a script with a notice": f"""<button onclick="notice.textContent = 'Chargement…';
        {FETCH}.then(() => notice.textContent = '')">Next</button><p id=notice>""",
    "a script that disables": f"""<button onclick="this.disabled = true;
        {FETCH}.then(() => this.disabled = false)">Next</button>""",
}


def record(number, way_on=""):
    return f"""<title>Records</title><h1 id=heading>Record {number}</h1>
    <form method=post action=/save><input type=hidden id=record name=record value={number}>
    <label>Note <input id=note name=note autocomplete=off></label> <button>Save</button></form>{way_on}"""


def slowly(seconds):
    def answer(_):
        time.sleep(seconds)
        return record(2)

    return {"/slow": answer}


@pytest.mark.parametrize("way_on", WAYS_ON.values(), ids=WAYS_ON)
def test_the_note_goes_to_the_next_record(bench, browser, way_on):
    page = browser.show(record(1, way_on), slowly(0.8))
    bench.run(bench.l2, click("Next"), step("main_fill", label="Note", value="second"), click("Save"))
    wait_equal(lambda: page.posts, [("/save", {"record": "2", "note": "second"})])


def test_a_reading_after_a_link_is_of_the_new_page_however_slow(daimon, browser):
    browser.show(record(1, '<a href="/slow" onclick="heading.textContent += 1">Next</a>'), slowly(3))
    daimon.ok("main_click", label="Next")
    assert "Record 2" in daimon.ok("touche_read")["text"]


def test_a_reading_after_return_or_a_hover_is_of_the_new_state(bench, browser):
    search = """<form action=/slow><input type=search aria-label=Search></form>
        <p onmouseenter="setTimeout(() => heading.textContent = 'Hovered', 100)">Here</p>"""
    browser.show(record(1, search), slowly(0.8))
    read = step("touche_read")
    steps = bench.run(bench.l2, step("main_hover", label="Here"), read, click("Search"), key("return"), read)
    assert ("Hovered" in steps["steps"][1]["text"], "Record 2" in steps["steps"][4]["text"]) == (True, True)


@pytest.mark.parametrize(
    ("on_input", "values"),
    [
        ("one.textContent = 'Street'; two.textContent = 'Town'", ["Ada", "", "Ely"]),
        ("one.parentNode.innerHTML = 'Town <input>'; this.oninput = null", ["Ada", "Ely", ""]),
    ],
    ids=["renamed", "replaced"],
)
def test_the_next_field_is_found_in_the_form_as_the_last_one_left_it(bench, browser, on_input, values):
    page = browser.show(
        f"""<label>Name <input oninput="{on_input}"></label>
        <label><span id=one>Town</span> <input></label> <label><span id=two>Street</span> <input></label>"""
    )
    bench.run(
        bench.l2, step("main_fill", label="Name", value="Ada"), step("main_fill", label="Town", value="Ely")
    )
    assert page.js("[...document.querySelectorAll('input')].map(input => input.value)") == values


def test_a_box_that_stays_unticked_is_an_error(daimon, browser):
    boxes = (
        "<label><input type=checkbox id=a> Free</label><label><input type=checkbox onclick='return false'>"
    )
    page = browser.show(boxes + "Locked</label>")
    daimon.ok("main_click", label="Free")
    assert page.js("a.checked")
    assert "did not change" in daimon.call("main_click", label="Locked").expect("error")["reason"]


def test_labels_are_found_as_people_say_them(bench, browser):
    page = browser.show(
        """<title>Labels</title><body onclick="count.textContent++"><p id=count>0</p>
        <label>Title* <input id=title></label> <button id=delta>• Delta</button>
        <button id=word>Use Word 2007–365 Format!</button> <a id=issues href=#>Issues 3</a>
        <button>Save As</button>"""
    )
    labels = ("Delta", "Use Word 2007-365 Format", "Use Word", "Issues")
    bench.run(bench.l2, *map(click, labels), step("main_fill", label="Title", value="Plans"))
    assert (page.js("title.value"), page.clicks[:4]) == ("Plans", ["delta", "word", "word", "issues"])
    assert "Save As" in bench.l2.call("main_click", label="Save").expect("invalid_arguments")["message"]
