"""Fields that cut, filter, format and complete, in a real browser. The page reports its values."""

import random

import pytest

from tests.support.applications import furnish, site
from tests.support.client import Server
from tests.support.stage import Stage
from tests.support.waiting import wait_equal

PAGE = """<title>Fields</title><meta charset=utf-8>
<p><label>Short <input id=short maxlength=5></label>
<p><label>Digits <input id=digits oninput="value=value.replace(/\\D/g,'')"></label>
<p><label>Card <input id=card
  oninput="value=value.replace(/\\D/g,'').replace(/(\\d{4})(?=\\d)/g,'$1 ')"></label>
<p><label>Shout <input id=shout oninput="value=value.toUpperCase()"></label>
<p><label>City <input id=city oninput="if(value=='Par'){value='Paris';setSelectionRange(3,5)}"></label>
<p><label>Fixed <input id=fixed readonly value=locked></label>
<p><label>Pin <input id=pin type=password maxlength=4></label>
<p><label>Amount <input id=amount type=number value=3></label>
<p><label>Volume <input id=volume type=range value=10></label>
<p><span>Town</span> <input id=town>
<p><label>Essay <textarea id=essay rows=14 cols=60></textarea></label>
<div style="height:3000px"></div><p><label>Far <input id=far></label>
<script>let sent = Promise.resolve()
addEventListener("input", ({target}) => { clearTimeout(target.timer); target.timer = setTimeout(() => {
  const body = new URLSearchParams({[target.id]: target.value})
  sent = sent.then(() => fetch("/", {method: "POST", body})) }, 30) })</script>"""


def mixed(length):
    words = ["alpha", "Été", "naïve", "x_1", "#42", "ß", "Straße", "(ok)", "end.\n", "über", "Zoë"]
    chance = random.Random(length)
    return " ".join(chance.choice(words) for _ in range(length))[: length - 1] + "!"


@pytest.fixture(scope="module")
def browser(rig):
    furnish(rig.env["HOME"])
    with site(PAGE) as (address, received), Server(rig, "L2") as server:
        server.ok("main_launch", app="chromium", open=address)
        assert server.ok("vue_wait", label="Essay", role="textbox", timeout=30)["met"]
        server.value = lambda field: next((post[field] for post in reversed(received) if field in post), None)
        yield server
        server.ok("main_window_close", bundle="chromium")


@pytest.mark.parametrize(
    ("label", "text", "kept", "arrived"),
    [("Short", "abcdefgh", "abcde", 5), ("Digits", "12ab34", "1234", 4), ("Pin", "987654", "9876", 4)],
)
def test_text_that_arrives_in_part_is_an_error(browser, label, text, kept, arrived):
    browser.ok("main_fill", label=label, value="")
    reason = browser.call("main_type", text=text).expect("error")["reason"]
    wait_equal(lambda: browser.value(label.lower()), kept)
    assert f"{arrived} of {len(text)} characters" in reason
    assert kept not in reason


@pytest.mark.parametrize(
    ("label", "text", "shown"),
    [
        ("Card", "4111222233334444", "4111 2222 3333 4444"),
        ("Shout", "hello", "HELLO"),
        ("City", "Par", "Paris"),
    ],
)
def test_formatting_and_completion_are_reported(browser, label, text, shown):
    assert browser.ok("main_fill", label=label, value=text)["result"]["field_made_it"] == shown
    wait_equal(lambda: browser.value(label.lower()), shown)


def test_a_read_only_field_is_an_error(browser):
    browser.call("main_fill", label="Fixed", value="other").expect("error")
    browser.ok("main_click", label="Fixed")
    assert "0 of 2" in browser.call("main_type", text="no").expect("error")["reason"]
    assert browser.value("fixed") is None


@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("Amount", "12"),
        ("Volume", "70"),
        ("Town", "Lyon"),
        ("Essay", "one\ttwo\nthree"),
        ("Far", "scrolled in"),
    ],
)
def test_filling(browser, label, value):
    browser.ok("main_fill", label=label, value=value)
    wait_equal(lambda: browser.value(label.lower()), value)


def test_short_lines_are_read_back_though_the_page_reports_late(browser):
    browser.ok("main_fill", label="Essay", value="")
    assert browser.ok("main_type", text="Pay later\nor never\n\nok")["result"].keys() == {"action", "target"}
    wait_equal(lambda: browser.value("essay"), "Pay later\nor never\n\nok")


def test_twenty_thousand_characters_in_a_browser(browser):
    text = mixed(20_000)
    browser.ok("main_fill", label="Essay", value="")
    browser.ok("main_type", text=text)
    wait_equal(lambda: browser.value("essay"), text)
    assert browser.ok("touche_read", label="Essay", offset=19_990)["text"] == text[19_990:]


@pytest.mark.parametrize("tree", [True, False])
def test_twenty_thousand_characters_in_an_editor(rig, enter, tree):
    stage, server, text = enter(Stage(rig, "Long", tree=tree)), enter(Server(rig, "L2")), mixed(20_000)
    stage.show()
    stage.focus("editor")
    server.ok("main_type", text=text)
    stage.wait_value("editor", text)
