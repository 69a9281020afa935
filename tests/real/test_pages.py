"""A plain page in each browser."""

from tests.support.waiting import wait_equal

FORM = """<title>Notes</title><form method=post action=/save><label>Note <input id=note name=note></label>
    <button type=button id=preview onclick="report(note.value)">Preview</button>
    <button id=save>Save</button></form>"""


def test_a_click_reaches_its_button(browser, daimon):
    page = browser.show(FORM)
    page.js("note.value = 'Milk'")
    daimon.ok("main_click", label="Preview")
    wait_equal(lambda: page.reports, ["Milk"])
    assert page.clicks == ["preview"]


def test_a_form_is_filled_and_posted(browser, daimon):
    page = browser.show(FORM, {"/save": lambda fields: f"<h1>Kept {fields['note']}</h1>"})
    daimon.ok("main_fill", label="Note", value="Bread")
    daimon.ok("main_click", label="Save")
    wait_equal(lambda: page.posts, [("/save", {"note": "Bread"})])
    assert daimon.ok("vue_wait", text="Kept Bread", timeout=20)["met"]
