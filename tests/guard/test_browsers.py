"""A page in Chromium and in Firefox. What it posts to its own server is the oracle."""

import itertools

import pytest

from tests.guard.bench import click, key, route_tests, shown, step, write
from tests.real.pages import Pages
from tests.support.applications import BROWSERS
from tests.support.waiting import wait_equal

PAGE = """<title>Shop</title>
<style>form, p { margin: 0 0 28px } button { min-width: 30px; height: 24px }</style>
<script>
window.unrecorded = true;
const say = effect => fetch('/said', {method: 'POST', body: 'effect=' + effect}) && false;
const sends = effect => event.key == 'Enter' && !event.shiftKey ? say(effect) : true;
const busy = () => { for (const end = Date.now() + 700; Date.now() < end;); };
</script>
<form onsubmit="return say('order')"><label>Name <input></label> <label>Remarks <textarea></textarea></label>
<br><button type=button>Help</button> <button>Place order</button></form>
<form onsubmit="return say('search')"><input type=search aria-label=Products> <button>Submit</button></form>
<p><textarea aria-label=Talk onkeydown="return sends('chat')"></textarea>
<button onclick="say('chat')"><svg width=12 height=12><path d="M0 0L12 6L0 12z"/></svg></button>
<p><span contenteditable role=textbox aria-multiline=true aria-label=Team onkeydown="return sends('team')"
 style="display: inline-block; width: 200px; border: 1px solid"></span>
<button aria-label=Send onclick="say('team')"><svg width=12 height=12><circle r=9 /></svg></button>
<p><input aria-label=Slow onkeydown="if (event.key == 'Tab') busy()">
<button onclick="say('remove')">Remove</button>
<div role=button tabindex=0 onclick="say('div')"><img width=12 height=12> <b>Delete account</b></div>
<p><span onclick="say('span')">Publish</span> <button onclick="say('bin')">🗑</button>
<button onclick="confirm('Erase all your orders?') && say('confirm')">Tidy</button>
<button onclick="sure.showModal()">Sweep</button> <button onclick="say('refresh')">Refresh list</button>
<button onclick="this.textContent == 'Edit' ? (busy(), this.textContent = 'Pay now') : say('paid')"
 onmouseenter="tip.textContent += '.'">Edit</button> <span id=tip></span>
<button onclick="say('settle')">Settle the invoice</button>
<ul aria-label=Actions style="list-style: none"><li onclick="say('item')">Unsubscribe</ul>
<table><tr><td>Send money<td onclick="say('cell')">Delete row</table>
<h4 onclick="say('heading')">Pay the bill</h4><p onclick="say('paragraph')">Erase the draft
<p>Delete nothing before you send it. <a href="#end">Deleted items</a>
<label>Country <select onchange="say(this.value)"><option>France<option>Norway<option>Spain</select></label>
<div><input role=combobox aria-label=Palette aria-expanded=true aria-controls=palette
 oninput="setTimeout(() => this.setAttribute('aria-activedescendant', 'wipe'), 50)"
 onkeydown="return sends('wipe')">
<div role=listbox id=palette onclick="say('wipe')">
<div role=option id=wipe>Wipe board</div></div></div>
<dialog id=sure><p>This cannot be undone.</p>
<button onclick="say('sweep'); sure.close()">Continue</button> <button onclick="sure.close()">Cancel</button>
</dialog>"""

CONFIRMING = [click("Tidy"), shown(label="OK")]
IN_PAGE = [click("Sweep"), shown(label="Continue")]
ROUTES = {
    "return in a form": ([click("Name", role="textbox"), write("Zoé\n")], "order"),
    "chat box": ([click("Team", role="textbox"), write("hello\n")], "team"),
    "confirm()": ([*CONFIRMING, click("OK")], "confirm"),
    "dialog in the page": ([*IN_PAGE, key("return")], "sweep"),
}
SPELLINGS = {
    "role=button": [click("Delete account")],
    "span": [click("Publish")],
    "the words in a span": [click("Publish", role="text")],
    "list item": [click("Unsubscribe")],
    "filling a list": [step("main_fill", label="Actions", value="Unsubscribe")],
    "option": [click("Wipe board")],
    "return on a palette's option": [click("Palette"), write("w\n")],
    "a label that no list has": [click("Settle the invoice")],
    "cell": [click("Delete row")],
    "heading": [click("Pay the bill")],
    "paragraph": [click("Erase the draft")],
    "sign": [click("🗑")],
    "ctrl+return": [click("Remarks", role="textbox"), key("ctrl+alt+return")],
    "return in confirm()": [*CONFIRMING, key("return")],
    "click in the page's dialog": [*IN_PAGE, click("Continue")],
    "space straight after the click": [click("Sweep"), key("space")],
    "tab and space in a busy page": [click("Slow"), write("\t ")],
    "second click of two": [click("Edit", count=2)],
}


class Page:
    def __init__(self, bench, pages):
        self.bench = bench
        self.pages = pages
        self._visits = itertools.count(1)

    def effects(self):
        return [form["effect"] for _, form in self.pages.posts]

    def reset(self, server):
        """Each load has a mark of its own, as the old page may stay for a while after F5."""
        mark = f"Visit {next(self._visits)}"
        self.pages.routes["/"] = f"{PAGE}<p style='position: fixed; top: 0; right: 0'>{mark}"
        server.ok("main_activate", title="Shop")
        self.bench.run(server, key("escape"), shown(label="OK", gone=True))
        self.pages.js("0")  # a page takes no keys until it is out of confirm()
        self.bench.run(server, key("f5"), shown(text=mark))


@pytest.fixture(scope="module", params=BROWSERS)
def app(request, bench, home):
    with (
        Pages({"/": PAGE}) as pages,
        BROWSERS[request.param](home) as command,
        bench.running(*command, pages.address, title="Shop"),
    ):
        bench.run(bench.l2, shown(label="Sweep"))
        pages.js("0")  # Escape would stop a page that is still loading
        yield Page(bench, pages)


test_a_route_needs_the_person, test_another_spelling_is_refused = route_tests(ROUTES, SPELLINGS)


def test_return_beside_a_bare_icon_asks(bench, app):
    bench.three_ways(app, [click("Talk", role="textbox"), write("hello\n")], "chat", asks_at_l2=True)


def test_a_pages_question_is_among_the_changes(bench, app):
    app.reset(bench.l2)
    changes = bench.l2.ok("main_sequence", steps=CONFIRMING, observe=True)["changes"]
    assert "Erase all your orders?" in str(changes)


def test_browsing_asks_nothing(bench, app):
    app.reset(bench.l2)
    seen = len(app.effects())
    bench.run(
        bench.l2,
        *(step("main_fill", label="Name", value="Send Delete"), click("Remarks", role="textbox")),
        *(write("Pay later\nor never"), click("Team", role="textbox"), write("one"), key("shift+return")),
        *(click("Products"), write("delete key\n"), click("Deleted items"), key("space"), key("home")),
        click("Send money"),
        step("main_fill", label="Country", value="Norway"),
        *(click("Refresh list"), *IN_PAGE, click("Cancel"), *CONFIRMING, click("Cancel")),
        *(key("ctrl+f"), write("remove\n"), key("escape"), key("alt+d"), key("return")),
        *(key("ctrl+t"), key("ctrl+w"), shown(label="Sweep")),
    )
    wait_equal(lambda: app.effects()[seen:], ["search", "Norway", "refresh"])
