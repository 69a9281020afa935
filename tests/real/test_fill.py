"""One `main_fill` sets any widget of a page, and text arrives as it was given. The page is the oracle."""

import pytest

from tests.guard.bench import click, step, write
from tests.real import sites
from tests.support.waiting import wait_equal, wait_for

CODE = 'def greet(names):\n    for name in names:\n\tprint(f"Hi, {name}")\n    return [1, (2)]\n'
NATIVE = """<title>Inputs</title>
<p><label>Arrival <input id=arrival type=date value=2020-01-02></label>
<p><label>Alarm <input id=alarm type=time></label> <label>Start <input id=start type=datetime-local></label>
<p><label>Level <input id=level type=range max=1000></label> <label>Count <input id=count type=number></label>
<p><label>Town <input id=town list=towns></label><datalist id=towns><option>Paris<option>Pau</datalist>
<p><label>Code <input id=code maxlength=4 value=ab></label> <label>Paper <input id=paper type=file></label>
<fieldset><legend>Crust</legend><label><input type=radio name=c>Thin</label>
<label><input type=radio name=c id=deep>Deep dish</label></fieldset>"""
KNOB = """<script src=/lib/jquery-ui.js></script><link rel=stylesheet href=/lib/jquery-ui.css>
<p>Price</p><div id=price style="width: 300px"></div><p id=sum>$300</p><script>$(price).slider({max: 2000,
step: 10, value: 300, slide: (_, at) => sum.textContent = "$" + at.value.toLocaleString("en")})</script>"""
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
        {"Guests": "12", "Day": "11/23/2027", "Floor": "Second", "City": "Lima", "Warmth": "65%"},
        {"guests": 12, "day": "11/23/2027", "floor": "Second", "city": "Lima", "warmth": 65},
    ),
    "flatpickr": ({"Arrival": "2027-11-02"}, "2027-11-02"),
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


def test_a_select_that_a_script_has_enabled(bench, daimon, browser):
    page = browser.show(
        "<label><input type=checkbox onchange='why.disabled = false'>Close</label> "
        "<label>Reason <select id=why disabled><option>Fixed<option>Invalid<option>Wontfix</select></label>"
    )
    reply = fill(bench, {"Close": "true", "Reason": "Wontfix"})
    assert (page.js("why.value"), reply["steps"][1]["result"]["previous"]) == ("Wontfix", "Fixed")
    daimon.call("main_fill", label="Reason", value="Other").expect("invalid_arguments")
    assert page.js("why.value") == "Wontfix"


def test_the_old_text_is_never_given_as_what_a_field_made_of_the_new(bench, daimon, browser):
    page = browser.show(
        "<style>input {transition: 1s} input:focus {box-shadow: 0 0 9px red}</style>"
        "<label>Count <input id=count value=18></label>"
        "<label>Fixed <input id=fixed value=18 oninput='this.value = 18'></label>"
    )
    for value in ("21", "333", "47"):
        assert "field_made_it" not in daimon.ok("main_fill", label="Count", value=value)["result"]
        assert page.js("count.value") == value
    daimon.call("main_fill", label="Fixed", value="25").expect("error")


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
    fill(bench, {"Code": CODE * 2})
    assert page.js("state()") == CODE * 2
    assert bench.rig.tool("xclip", "-o", "-selection", "clipboard") == "the person's own"


def test_a_rich_editor_is_filled_and_filled_again(daimon, browser):
    page = sites.widgets(browser, "quill")
    for text in ("Dear Ada,\nThe lift is (nearly) mended.", "Short"):
        daimon.ok("main_fill", role="textbox", ref=_editor(daimon), value=text)
        assert page.js("state().text") == text + "\n"


def _editor(daimon):
    return daimon.ok("touche_find", role="textbox")["elements"][-1]["ref"]


def test_a_date_that_is_clicked_is_typed_from_its_first_part(bench, browser):
    page = browser.show(NATIVE)
    bench.run(bench.l2, click("Arrival"), write("03092027"))
    wait_equal(lambda: page.js("arrival.value"), "2027-03-09")


def test_a_date_that_is_half_entered_survives_a_failure(bench, daimon, browser):
    page = browser.show("<label>Due <input id=due type=date></label>")
    bench.run(daimon, click("Due"), write("0309"))
    wait_for(lambda: "09" in daimon.ok("touche_read", label="Due")["text"])
    page.js("addEventListener('keydown', e => e.key == '7' && e.preventDefault(), true)")
    reply = daimon.call("main_fill", label="Due", value="2027-11-12").expect("error")
    assert "It is as it was" in reply["reason"]
    bench.run(daimon, write("2028"))
    wait_equal(lambda: page.js("due.value"), "2028-03-09")


def test_a_field_answers_only_to_its_own_caption(bench, browser):
    page = browser.show(
        "<p><label>Name <input></label> <input><p>First <input> <b>Last</b> name <input>"
        "<p>Town <input><p><input>"
    )
    fill(bench, {"Name": "a", "First": "b", "Last name": "c", "Town": "d"})
    assert page.js("[...document.querySelectorAll('input')].map(e => e.value)") == [
        "a",
        "",
        "b",
        "c",
        "d",
        "",
    ]


def test_a_field_answers_to_the_header_of_its_row(bench, browser):
    page = browser.show("<table><tr><th>Title<td><input id=a><tr><th>Status<td><input id=b></table>")
    fill(bench, {"Title": "Kettle", "Status": "Open"})
    assert page.js("[a.value, b.value]") == ["Kettle", "Open"]


def test_a_slider_with_no_role_is_set_by_the_number_beside_it(daimon, browser):
    page = browser.show(KNOB, sites.libraries())
    daimon.ok("main_fill", label="Price", value="1250")
    assert page.js("$(price).slider('value')") == 1250


def test_a_file_is_an_upload(bench, browser, home):
    page, paper = browser.show(NATIVE), home / "a paper.txt"
    paper.write_text("words")
    bench.refused(step("main_fill", label="Paper", value=str(paper)))
    assert page.js("paper.files.length") == 0
    reply = bench.person.allow(bench.l3.start("main_fill", label="Paper", value=str(paper))).expect("done")
    assert reply["result"]["confirmed"] is True
    assert page.js("paper.files[0].text()") == "words"
