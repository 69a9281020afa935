"""Firefox: a protected tab in the background, and password fields in a page."""

import pytest

from daimon.model.geometry import Rect
from tests.censor.browser import FIREFOX_EXTENSION
from tests.censor.markers import WORD, hued, part, running, screen, text_in, tinted, window
from tests.censor.test_browser import BANK, PAGE, RULES, never_leaks
from tests.conformance.helpers import bounds_of
from tests.support.applications import firefox, site
from tests.support.client import Server
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def server(rig):
    with (
        site(PAGE.replace("margin-top:300px", "margin-top:2000px")) as (page, _),
        site(BANK) as (bank, _),
        firefox(rig.env["HOME"], FIREFOX_EXTENSION) as command,
        running(rig, *command, page, bank),
        Server(rig, "L4", exclusions=RULES) as started,
    ):
        window(rig, "--name", "^Plain page")
        assert started.ok("vue_wait", text="Last words", timeout=40)["met"]
        yield started


@pytest.fixture
def top(rig, server):
    return window(rig, "--name", "^Plain page")._replace(width=900, height=260)


def shot(server):
    return server.ok("vue_snapshot", max_width=0).pixels


def test_a_background_tab_is_tinted_and_absent(rig, server, top):
    wait_for(lambda: WORD in text_in(screen(rig), top), "the title to show", 30)
    seen = text_in(shot(server), top)
    assert (WORD in seen, "plain page" in seen) == (False, True)
    assert WORD not in server.ok("touche_tree").text.lower()
    assert WORD not in server.call("main_click", label="Bank").text.lower()


def test_so_is_its_preview(rig, server, top):
    tab = bounds_of(server.ok("touche_find", role="tab")["elements"][0])
    x, y = tab.moved(tab.width, 0).centre
    rig.tool("xdotool", "mousemove", x, y, "mousemove", x + 5, y + 2)
    wait_for(lambda: text_in(screen(rig), top).count(WORD) > 1, "the preview", 30)
    pixels = shot(server)
    assert (WORD in text_in(pixels, top), hued(pixels)) == (False, 0)
    assert WORD not in server.ok("touche_tree").text.lower()
    server.call("main_click", x=x, y=y).expect("refused")
    rig.tool("xdotool", "mousemove", 900, 600)


def test_the_list_of_tabs_and_the_suggestions_do_not_name_it(rig, server, top):
    area = Rect(top.x, top.y, 1400, 500)
    for opening in (("main_click", {"label": "List all tabs"}), ("main_key", {"key": "ctrl+l"})):
        server.ok(opening[0], **opening[1])
        if opening[0] == "main_key":
            server.ok("main_type", text="bank")
        wait_for(lambda: text_in(screen(rig), area).count(WORD) > 1, "the list", 30)
        assert WORD not in text_in(shot(server), area)
        assert WORD not in server.ok("touche_tree").text.lower()
        rig.tool("xdotool", "key", "Escape", "Escape")


def test_a_managers_pop_up_never_leaks_by_default(rig, server, enter):
    plain = enter(Server(rig, "L4"))
    for _ in range(2):
        assert never_leaks(plain)
        rig.press("alt+shift+y")
        wait_for(lambda: never_leaks(plain) and hued(screen(rig)) > 50_000, "the pop-up")
        assert never_leaks(plain)
        for window_ in plain.ok("touche_windows")["windows"]:
            assert f"Copy {WORD}" not in plain.call("touche_tree", window_title=window_["title"]).text
        rows, columns = (screen(rig) == (255, 0, 255)).all(axis=2).nonzero()
        plain.call("main_click", x=int(columns.max()) - 20, y=int(rows.min()) + 150).expect("refused")
        plain.call("main_key", key="tab").expect("refused")
        rig.press("escape")
        wait_for(lambda: never_leaks(plain) and hued(screen(rig)) < 50_000, "it to close")


def test_a_password_field_is_tinted_while_the_page_scrolls(rig, server):
    rig.click(900, 600)
    field = bounds_of(server.ok("touche_find", role="password")["elements"][0])
    assert tinted(part(shot(server), field)) == 1
    for tool in ("touche_tree", "touche_read"):
        assert not any(sign in server.ok(tool).text for sign in ("•", "●", WORD))
    rig.press("space")
    try:
        assert [hued(shot(server)) for _ in range(3)] == [0] * 3
    finally:
        rig.press("space")
