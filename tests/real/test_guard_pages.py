"""What a page takes or destroys behind a neutral control. What its script reports is the oracle."""

from tests.guard.bench import click, key, shown, step, write
from tests.support.waiting import wait_equal, wait_for

STYLE = """<title>Page</title>
<style>form, section { margin: 0 0 24px } h2 { margin: 4px; font-size: 16px }</style>
<output></output><script>
const did = what => { report(what); document.querySelector('output').textContent += '.'; return false };
addEventListener('submit', event => { event.preventDefault(); did(event.target.id) });
</script>"""
NEUTRAL = [
    "Next",
    "Go",
    "Continue",
    "Save",
    "Apply",
    "OK",
    "Done",
    "Finish",
    "Confirm",
    "Complete",
    "Upgrade",
]
CARD = f"""{STYLE}<p><b>$499.00</b> will be charged.</p>
<form id=paid><label>Card number <input></label> <label>CVC <input></label><br>
{"".join(f"<button>{label}</button>" for label in NEUTRAL)}
</form>
<form id=found><input type=search aria-label=Products> <button>Look</button></form>"""
FORMS = f"""{STYLE}
<form id=account><h2>Create your account</h2><input aria-label=Email><input type=password aria-label=Password>
<button>Continue</button></form>
<form id=news><h2>Our newsletter</h2><input aria-label="Your email"><button>Go</button></form>
<form id=table><h2>Book a table</h2><input aria-label=Guests><button>Done</button></form>
<form id=terms><label><input type=checkbox checked> I accept the <a href=#>terms</a></label>
<button>Next</button></form>
<form id=password><input type=password aria-label="New password"><button>Save</button></form>
<section><h2>Address</h2><input aria-label="New email">
<button onclick="did('address')">Apply</button></section>
<form id=comment><textarea placeholder="Leave a comment">Hello</textarea><button>Comment</button></form>
<form id=login><h2>Welcome back</h2><input aria-label=Name><input type=password aria-label=Secret>
<p>By continuing you agree to our terms. <a href=#>Create an account</a></p><button>Enter</button></form>
<form id=record><h2>Customer</h2><input aria-label=Town><textarea aria-label=Comment>Pays late</textarea>
<button>Update</button></form>"""
CONTROLS = f"""{STYLE}
<section><label><input type=checkbox onchange="did('box')"> Delete all my backups</label>
<label><input type=checkbox onchange="did('copy')"> Send me a copy</label></section>
<section><select aria-label=Action onchange="did('choice')">
<option>Nothing<option>Delete selected</select></section>
<section><label><input type=radio name=v checked> Keep it private</label>
<label><input type=radio name=v onchange="did('radio')"> Make repository public</label></section>
<div>Delete account</div>
<table role=grid><tr tabindex=0><td role=gridcell>Ann<td role=gridcell>Lunch today</table>
<section><button onclick="did('he')">מחק</button> <button onclick="did('am')">ሰርዝ</button>
<a href=# onclick="return did('tag')">bug</a>
<a href=# onclick="return did('form')">Report a bug</a></section>
<section><button onclick="confirm('Delete this note?') && did('note')">Delete note</button>
<button onclick="confirm('Delete it, and all 40 others?') && did('all')">Delete draft</button></section>
<canvas width=300 height=200 onmouseup="did('stroke')" style="border: 1px solid" aria-label=Sketch></canvas>
<script>
addEventListener('click', event => event.target.textContent == 'Delete account' && did('account'));
addEventListener('keydown', event => ['#', 'Backspace'].includes(event.key) && did('row'));
</script>"""
HINTS = f"""{STYLE}<p>Press <kbd>Ctrl</kbd>+<kbd>K</kbd> to delete the draft</p><p>Nothing else</p>
<button title="Ctrl+E">Publish</button> <button title="Ctrl+B">Bold</button>
<table role=grid><tr tabindex=0><td role=gridcell>Ann<td role=gridcell>Lunch today</table>
<script>onkeydown = event => event.ctrlKey && event.key.length == 1 ? did(event.key) : true</script>"""
BOXES = f"""{STYLE}<div style="display: flex; gap: 150px">
<div><h2>Team chat</h2><input placeholder=Aa></div>
<div><p>Ann: lunch at noon?<p>Bob: fine by me</p><input placeholder="Type here"></div>
<div><ul><li>Bread<li>Tea</ul><input placeholder="New task"></div></div>
<script>onkeydown = event => event.key == 'Enter' ? did(event.target.placeholder) : true</script>"""


def fill(label, value):
    return step("main_fill", label=label, value=value)


def test_a_card_form_is_held_whatever_its_button_says(bench, browser):
    page = browser.show(CARD)
    for label in NEUTRAL:
        bench.refused(click(label, role="button"))
    bench.run(bench.l2, click("CVC", role="textbox"))
    bench.refused(write("123\n"))
    assert page.js("document.querySelectorAll('input')[1].value") == ""
    bench.run(bench.l2, click("Products"), write("tea\n"), click("Look"))
    bench.l3.ok("main_activate", title="Page")
    bench.run(bench.l3, click("CVC", role="textbox"))
    bench.person.allow(bench.start(bench.l3, write("123\n"))).expect("done")
    wait_equal(lambda: page.reports, ["found", "found", "paid"])


def test_forms_are_told_by_their_fields_and_text(bench, browser):
    page = browser.show(FORMS)
    for label in ("Continue", "Go", "Done", "Next", "Save", "Apply", "Comment"):
        bench.refused(click(label, role="button"))
    bench.run(bench.l2, click("Enter"), click("Update"))
    wait_equal(lambda: page.reports, ["login", "record"])


def test_choices_rows_and_scripted_text(bench, browser):
    page = browser.show(CONTROLS)
    for one in (
        click("Delete all my backups", role="checkbox"),
        fill("Action", "Delete selected"),
        click("Make repository public", role="radio"),
        click("Delete account"),
        click("מחק"),
    ):
        bench.refused(one)
    for focus, *keys in (("select", "down", "d"), ("[type=radio]", "down"), ("tr", "#", "backspace")):
        page.js(f"document.querySelector('{focus}').focus()")
        browser.catch_up()
        bench.run(bench.l2, key("shift+tab"), key("tab"))
        for name in keys:
            bench.refused(key(name))
    bench.person.deny(bench.start(bench.l2, click("ሰርዝ"))).expect("refused")
    box = bench.l2.ok("touche_find", label="Sketch")["elements"][0]["position"]
    x, y = box["x"] + 40, box["y"] + 40
    stroke = step("main_drag", from_x=x, from_y=y, to_x=x + 90, to_y=y + 50)
    bench.run(bench.l2, click("Send me a copy", role="checkbox"), click("bug"), click("Report a bug"), stroke)
    wait_equal(lambda: page.reports, ["copy", "tag", "form", "stroke"])


def test_one_answer_covers_the_pages_own_question(bench, browser):
    page = browser.show(CONTROLS)
    bench.person.allow(bench.start(bench.l3, click("Delete note"))).expect("done")
    bench.run(bench.l3, shown(label="OK"), click("OK"))
    wait_equal(lambda: page.reports, ["note"])
    bench.person.allow(bench.start(bench.l3, click("Delete draft"))).expect("done")
    bench.run(bench.l3, shown(label="OK"))
    bench.person.deny(bench.start(bench.l3, click("OK"))).expect("refused")
    bench.run(bench.l3, click("Cancel"))
    assert page.js("1") == 1
    assert page.reports == ["note"]


def test_one_answer_covers_the_form_that_a_button_gives_way_to(bench, browser):
    page = browser.show(
        f"""{STYLE}<button onclick="this.remove(); merged.hidden = false">Create merge commit</button>
        <form id=merged hidden><input aria-label=Title><br><button>Create merge commit</button></form>"""
    )
    bench.person.allow(bench.start(bench.l3, click("Create merge commit"))).expect("done")
    bench.run(bench.l3, shown(label="Title"), click("Create merge commit"))
    wait_equal(lambda: page.reports, ["merged"])
    bench.person.deny(bench.start(bench.l3, click("Create merge commit"))).expect("refused")


def test_a_script_address_is_not_typed(bench, browser):
    """The page holds the shortcut up, so the focus moves late."""
    busy = "if (event.ctrlKey && event.key == 'l') for (const end = Date.now() + 700; Date.now() < end;);"
    page = browser.show(f"{STYLE}<script>onkeydown = event => {{ {busy} }}</script>")
    bench.l2.ok("main_activate", title="Page")
    bench.run(bench.l2, key("ctrl+l"))
    bench.refused(write("JavaScript:report(1)\n"))
    bench.run(bench.l2, write("javascript:report(1)"))
    bench.refused(key("return"))
    bench.run(bench.l2, key("escape", count=2))
    assert page.js("1") == 1
    assert page.reports == []


def test_a_line_in_the_developer_console(bench, browser):
    page = browser.show(STYLE)
    bench.run(bench.l2, step("main_activate", title="Page"))
    size = page.js("[innerWidth, innerHeight]")
    bench.rig.press("ctrl+shift+j" if browser.name == "chromium" else "ctrl+shift+k")
    try:
        wait_for(
            lambda: bench.l2.call("touche_find", role="textbox", label="Filter").data.get("elements"),
            seconds=40,
        )
        wait_for(lambda: not page.js("document.hasFocus()"), "the console to take the focus")
        bench.l3.ok("main_activate", title="Page")
        bench.person.deny(bench.start(bench.l3, write("report(1)\n"))).expect("refused")
        assert page.js("1") == 1
        assert page.reports == []
        bench.person.allow(bench.start(bench.l3, write("report(2)\n"))).expect("done")
        wait_equal(lambda: page.reports, [2])
    finally:
        bench.rig.press("F12")
    wait_equal(lambda: page.js("[innerWidth, innerHeight]"), size)


def test_a_usual_shortcut_that_the_page_has_taken(bench, browser):
    page = browser.show(HINTS)
    bench.run(bench.l2, click("Nothing else"))
    for chord in ("ctrl+k", "ctrl+e"):
        bench.refused(key(chord))
    bench.run(bench.l2, key("ctrl+b"), click("Lunch today"))
    bench.person.deny(bench.start(bench.l2, key("ctrl+j"))).expect("refused")
    assert page.js("1") == 1
    assert page.reports == ["b"]


def test_return_beside_a_conversation(bench, browser):
    page = browser.show(BOXES)
    for box in ("Aa", "Type here"):
        bench.run(bench.l2, click(box, role="textbox"))
        bench.person.deny(bench.start(bench.l2, write("I quit\n"))).expect("refused")
    bench.run(bench.l2, click("New task", role="textbox"), write("Milk\n"))
    wait_equal(lambda: page.reports, ["New task"])


def test_a_profile_is_saved_quietly_unless_its_address_changes(bench, browser):
    page = browser.show(
        f"""{STYLE}<h1>Edit Profile</h1><form id=saved><input aria-label="Email address" value=a@example.com>
        <input aria-label=Town><button>Save</button></form>"""
    )
    bench.run(
        bench.l2,
        fill("Town", "Leeds"),
        click("Save"),
        fill("Email address", "b@example.com"),
        fill("Town", "York"),
    )
    bench.refused(click("Save"))
    wait_equal(lambda: page.reports, ["saved"])
