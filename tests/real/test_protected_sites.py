"""A rule for a site, in both browsers. Each test has a server of its own, as a rule can't be taken back."""

from tests.censor.markers import HUE, WORD, hued
from tests.support.client import Server

BANK = f"<title>Savings</title><body style='background: {HUE}'><p>{WORD}</p><button>Refresh</button>"


def test_a_tab_on_the_site_is_protected_and_others_are_not(browser, rig):
    browser.show(BANK)
    with Server(rig, "L2", exclusions={"sites": ["shop.example"]}) as server:
        assert WORD in server.ok("touche_read")["text"]
        assert hued(server.ok("vue_snapshot").pixels)
        server.configure(exclusions={"sites": ["127.0.0.1"]})
        assert server.call("touche_read").outcome == "refused"
        assert server.call("main_click", x=300, y=400).outcome == "refused"
        assert "Savings" not in server.ok("touche_windows").text
        assert not hued(server.ok("vue_snapshot").pixels)
