"""One `main_fill` sets any widget of a page, and text arrives as it was given. The page is the oracle."""

import pytest

from tests.guard.bench import click, step, write
from tests.real import sites

CODE = 'def greet(names):\n    for name in names:\n\tprint(f"Hi, {name}")\n    return [1, (2)]\n'
NATIVE = """<title>Inputs</title>
<p><label>Arrival <input id=arrival type=date value=2020-01-02></label>
<p><label>Alarm <input id=alarm type=time></label> <label>Start <input id=start type=datetime-local></label>
<p><label>Level <input id=level type=range max=1000></label> <label>Count <input id=count type=number></label>
<p><label>Town <input id=town list=towns></label><datalist id=towns><option>Paris<option>Pau</datalist>
<p><label>Code <input id=code maxlength=4 value=ab></label> <label>Paper <input id=paper type=file></label>
<fieldset><legend>Crust</legend><label><input type=radio name=c>Thin</label>
<label><input type=radio name=c id=deep>Deep dish</label></fieldset>"""
LIBRARIES = {
    "react-select": (
        {"Flavour": "Chocolate", "Toppings": "Cherries"},
        {"flavour": "Chocolate", "toppings": ["Cherries"]},
    ),
    "mui": (
        {"Name": "Ada", "Country": "Niger", "Size": "Large", "Show news": "true", "Volume": "72"},
        {"name": "Ada", "country": "Niger", "size": "Large", "news": True, "dark": False, "volume": 72},
    ),
    "jquery-ui": (
        {"Guests": "12", "Floor": "Second", "City": "Lima"},
        {"guests": 12, "day": "03/10/2026", "floor": "Second", "city": "Lima", "warmth": 20},
    ),
    "codemirror": ({"Code": CODE}, CODE),
}


def fill(bench, values):
    return bench.run(bench.l2, *(step("main_fill", label=k, value=v) for k, v in values.items()))


def test_a_browsers_own_inputs(bench, browser):
    page = browser.show(NATIVE)
    values = {"Arrival": "2027-03-09", "Alarm": "00:05", "Start": "1999-12-31T12:30", "Level": "731"}
    values |= {"Count": "12", "Town": "Nice"}
    fill(bench, values | {"Crust": "Deep dish"})
    assert {label: page.js(f"{label.lower()}.value") for label in values} == values
    assert page.js("deep.checked")


def test_a_value_that_cannot_be_set_leaves_the_field_as_it_was(daimon, browser):
    page = browser.show(NATIVE)
    daimon.call("main_fill", label="Arrival", value="2027-02-30").expect("invalid_arguments")
    daimon.call("main_fill", label="Level", value="1001").expect("invalid_arguments")
    daimon.call("main_fill", label="Level", value="500.5").expect("error")
    daimon.call("main_fill", label="Code", value="too long").expect("error")
    assert page.js("[arrival.value, level.value, code.value]") == ["2020-01-02", "500", "ab"]


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_librarys_widgets(bench, browser, library):
    page, (values, state) = sites.widgets(browser, library), LIBRARIES[library]
    fill(bench, values)
    assert page.js("state()") == state


def test_a_wrong_choice_is_an_error_and_leaves_no_list_open(daimon, browser):
    page = sites.widgets(browser, "mui")
    before = page.js("state()")
    daimon.call("main_fill", label="Country", value="Nig").expect("invalid_arguments")
    assert (
        "Medium"
        in daimon.call("main_fill", label="Size", value="Huge").expect("invalid_arguments")["message"]
    )
    assert page.js("state()") == before
    assert not page.js("document.querySelector('[aria-expanded=true]') != null")


def test_typed_code_is_not_indented_or_closed_twice(bench, browser):
    page = sites.widgets(browser, "codemirror")
    bench.l2.ok("main_clipboard", text="the person's own")
    bench.run(bench.l2, click("Code"), write(CODE))
    assert page.js("state()") == CODE
    assert bench.rig.tool("xclip", "-o", "-selection", "clipboard") == "the person's own"


def test_a_rich_editor_is_filled_and_filled_again(daimon, browser):
    page = sites.widgets(browser, "quill")
    for text in ("Dear Ada,\nThe lift is (nearly) mended.", "Short"):
        daimon.ok("main_fill", role="textbox", ref=_editor(daimon), value=text)
        assert page.js("state().text") == text + "\n"


def _editor(daimon):
    return daimon.ok("touche_find", role="textbox")["elements"][-1]["ref"]


def test_a_file_is_an_upload(bench, browser, home):
    page, paper = browser.show(NATIVE), home / "a paper.txt"
    paper.write_text("words")
    bench.refused(step("main_fill", label="Paper", value=str(paper)))
    assert page.js("paper.files.length") == 0
    bench.person.allow(bench.l3.start("main_fill", label="Paper", value=str(paper))).expect("done")
    assert page.js("paper.files[0].text()") == "words"
