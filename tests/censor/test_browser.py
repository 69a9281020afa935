"""Chromium: a password manager's pop-ups, a protected tab in the background, password fields in a page."""

import pytest

from daimon.model.geometry import Rect
from tests.censor.browser import chromium
from tests.censor.markers import HUE, WORD, hued, part, screen, text_in, tinted, window, windows
from tests.conformance.helpers import bounds_of
from tests.support.applications import site
from tests.support.client import Server
from tests.support.waiting import wait_for

# The space bar starts and ends the scrolling. T goes to the top in one step, where Home glides.
PAGE = f"""<title>Plain page</title><style>input{{background:{HUE};border:0}}</style>
<body style="height:3000px"><p>First words<p style="margin-top:200px">Last words
<table aria-label=Accounts><tr><th>Site<th>Key<tr><td>Mail<td><input type=password value={WORD}></table>
<a href=# style="display:block">
<h2 style="margin-top:300px;background:{HUE};width:200px;height:60px">Tangerine</h2></a>
<script>let timer, step = 0
onkeydown = event => {{
  if (event.key == "t") scrollTo(0, 0)
  if (event.key != " ") return
  event.preventDefault()
  timer = timer ? clearInterval(timer) : setInterval(() => scrollTo(0, Math.abs(++step * 7 % 400 - 200)), 16)
}}</script>"""
BANK = f"<title>{WORD.title()} Bank</title><body style='background:{HUE}'>{WORD}"
VAULT = "<title>Narwhal - Bitwarden Web vault</title>"
TOP = Rect(50, 50, 540, 220)
RULES = {"window_titles": [f"{WORD} bank"]}


@pytest.fixture(scope="module")
def addresses():
    with site(PAGE) as (page, _), site(BANK) as (bank, _), site(VAULT) as (vault, _):
        yield page, bank, vault


@pytest.fixture(scope="module")
def server(rig):
    with Server(rig, "L4", exclusions=RULES) as started:
        yield started


@pytest.fixture(scope="module")
def with_no_rule(rig):
    with Server(rig, "L4") as started:
        yield started


def shot(server):
    return server.ok("vue_snapshot", max_width=0, region=Rect(0, 0, 1700, 850)._asdict()).pixels


def assert_unnamed(rig, server, times=1):
    wait_for(lambda: text_in(screen(rig), TOP).count(WORD) >= times, "the title to show", 30)
    pixels = shot(server)
    seen = text_in(pixels, TOP)
    assert (WORD in seen, hued(part(pixels, TOP))) == (False, 0)
    return seen


class TestWithATree:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def browser(cls, rig, addresses, server):
        with chromium(rig, *addresses):
            window(rig, "--name", "^Plain page")
            assert server.ok("vue_wait", text="Last words", timeout=40)["met"]
            yield

    def test_a_background_tab_is_tinted_and_absent(self, rig, server):
        assert "plain page" in assert_unnamed(rig, server)
        assert WORD not in server.ok("touche_tree").text.lower()
        assert WORD not in server.call("main_click", label="Bank").text.lower()
        server.call("main_click", x=400, y=70).expect("refused")

    def test_its_preview_card_is_tinted(self, rig, server):
        rig.tool("xdotool", "mousemove", 400, 70, "mousemove", 405, 72)
        assert_unnamed(rig, server, times=2)
        rig.tool("xdotool", "mousemove", 900, 600)

    def test_so_is_that_of_a_web_vault_with_no_rule(self, rig, with_no_rule):
        card = Rect(572, 98, 240, 45)
        rig.tool("xdotool", "mousemove", 650, 70, "mousemove", 655, 72)
        wait_for(lambda: "narwhal" in text_in(screen(rig), card), "the card")
        assert tinted(part(shot(with_no_rule), card)) == 1
        rig.tool("xdotool", "mousemove", 900, 600)

    def test_the_list_of_tabs_does_not_name_it(self, rig, server):
        rig.press("ctrl+shift+a")
        assert server.ok("vue_wait", text="Open Tabs")["met"]
        assert WORD not in server.ok("touche_tree").text.lower()
        assert WORD not in text_in(shot(server), TOP)
        rig.press("escape")
        assert server.ok("vue_wait", text="Open Tabs", gone=True)["met"]

    def test_going_to_it_protects_the_window(self, rig, server):
        for chord, shown in (("ctrl+2", True), ("ctrl+1", False)):
            call = server.start("vue_snapshot")
            rig.press(chord)
            assert hued(call.result(60).pixels) == hued(shot(server)) == 0
            wait_for(lambda: bool(windows(rig, "--name", "Bank")) is shown)  # noqa: B023
            assert hued(shot(server)) == 0
            assert WORD not in server.call("touche_tree").text.lower()

    def test_a_password_in_a_table_gives_not_even_its_length(self, server):
        assert server.ok("vue_wait", role="password")["met"]
        field = bounds_of(server.ok("touche_find", role="password")["elements"][0])
        assert tinted(part(shot(server), field)) == 1
        assert server.ok("touche_read", label="Accounts", range="A2:B2")["rows"] == [["Mail", ""]]
        beside = {"x": field.x - 1, "y": field.centre.y}
        for tool, arguments in (("touche_tree", {}), ("touche_read", {}), ("touche_probe", beside)):
            assert not any(sign in server.ok(tool, **arguments).text for sign in ("•", WORD))

    def test_a_password_field_is_tinted_while_the_page_scrolls(self, rig, server):
        places = set()

        def has_moved():
            assert hued(shot(server)) == 0
            places.add(int((screen(rig)[:, 200] == (255, 0, 255)).all(axis=1).argmax()))
            return len(places) > 1

        rig.click(900, 600)
        rig.press("space")
        try:
            wait_for(has_moved, "the field to move", 30)
        finally:
            rig.press("space")
        for key in ("Home", "Down"):
            rig.press(key)
            assert hued(shot(server)) == 0
        wait_for(lambda: "last words" in text_in(shot(server), Rect(50, 190, 400, 400)), "the page to show")

    def test_a_page_that_reaches_into_a_zone_is_read_without_it(self, rig, server, enter):
        rig.press("t")
        assert server.ok("vue_wait", text="First words")["met"]
        words = bounds_of(server.ok("touche_find", label="First words")["elements"][0])
        zoned = enter(Server(rig, exclusions={"regions": [words._replace(width=30)._asdict()]}))
        text = zoned.ok("touche_read")["text"]
        assert ("First" in text, "Last words" in text) == (False, True)

    def test_a_secret_role_stays_hidden_as_it_scrolls_in_and_names_nothing(self, rig, server, enter):
        strict = enter(Server(rig, "L4", exclusions=RULES | {"secret_roles": ["heading"]}))
        assert hued(shot(strict)) == 0
        rig.press("Next")
        wait_for(lambda: hued(screen(rig)) > 4000, "the heading")
        assert hued(shot(strict)) == 0
        assert server.ok("vue_wait", label="Tangerine", role="link")["met"]
        link = bounds_of(server.ok("touche_find", role="link")["elements"][0])
        point = {"x": link.x + 100, "y": link.bottom - 10}
        calls = (
            ("touche_tree", {}),
            ("touche_read", {}),
            ("touche_probe", point),
            ("main_hover", {"label": "x"}),
        )
        for tool, arguments in (*calls, ("main_click", point)):
            assert "Tangerine" not in strict.call(tool, **arguments).text, tool

    def test_a_managers_pop_ups_are_protected_by_default(self, rig, with_no_rule):
        server = with_no_rule
        rig.press("Home")
        wait_for(lambda: hued(screen(rig)) < 4000, "the top of the page")
        assert server.ok("vue_wait", role="password")["met"]
        for _ in range(2):
            assert hued(shot(server)) == 0
            rig.press("ctrl+shift+y")
            wait_for(lambda: never_leaks(server) and hued(screen(rig)) > 50_000, "the bubble")
            assert never_leaks(server)
            assert f"Copy {WORD}" not in server.ok("touche_tree").text
            server.call("main_click", x=750, y=300).expect("refused")
            server.call("main_key", key="tab").expect("refused")
            rig.press("escape")
            wait_for(lambda: never_leaks(server) and hued(screen(rig)) < 50_000, "it to close")
        rig.press("ctrl+shift+k")
        wait_for(lambda: never_leaks(server) and hued(screen(rig)) > 50_000, "the pop-out window")
        assert never_leaks(server)
        assert "Bitwarden" not in server.ok("touche_windows").text
        server.call("touche_tree").expect("refused")


def never_leaks(server):
    assert hued(server.ok("vue_snapshot").pixels) == 0
    return True


def test_with_no_tree_a_background_tab_is_found_by_its_words(rig, addresses, server):
    with chromium(rig, *addresses[:2], tree=False):
        window(rig, "--name", "^Plain page")
        assert "plain page" in assert_unnamed(rig, server)
        assert WORD not in server.ok("vue_read", region=Rect(380, 50, 300, 40)._asdict()).text.lower()
