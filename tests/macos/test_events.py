"""Notifications, and what they tell of a page."""

import time

import pytest

from daimon.model.elements import Role, Wanted
from daimon.model.geometry import Point, Rect
from tests.macos.standin.classes import having
from tests.macos.standin.world import Ui
from tests.support.waiting import wait_equal

FRAME, SPOT = (100, 100, 600, 400), (120, 200, 100, 30)


def web(role, rect, children=(), **attributes):
    return Ui(role, rect, children, DOMIdentifier="", **attributes)


def observed(mac):
    return [observer.pid for _, observer in mac.observers]


@pytest.fixture
def tell(mac, ports):
    def notify(ui, name):
        before = time.monotonic()
        mac.notify(ui, name)
        assert ports.changes.wait(before, 15)

    return notify


def test_the_front_application_s_notifications_wake_a_wait(mac, window_of, tell):
    for name in ("Notes", "Mail"):
        pane = mac.window(mac.app(name), name, FRAME)
        window_of(pane)
        wait_equal(lambda: observed(mac), [pane.app.pid])
        tell(pane.ui, "AXSheetCreated")


def test_a_page_s_changes_are_told_from_its_browser_s(mac, ports, window_of, tell):
    reload, field = Ui("Button", (110, 110, 30, 30), Title="Reload"), web("TextField", SPOT)
    pane = mac.window(
        mac.app("Safari"), "Shop", FRAME, reload, page := web("WebArea", FRAME, [field], Loaded=True)
    )
    window = window_of(pane)
    wait_equal(lambda: observed(mac), [pane.app.pid])
    first, since = ports.pages(window, 0), time.monotonic()
    tell(reload, "AXTitleChanged")
    assert ports.pages(window, since) == first
    assert (first.loading, first.focused) == (False, None)

    pane.app.ui.attributes["AXFocusedUIElement"] = field
    tell(field, "AXFocusedUIElementChanged")
    assert ports.pages(window, since).focused == ports.accessibility.focus(window)[-1].handle
    assert ports.pages(window, since).changed < since
    tell(field, "AXValueChanged")
    assert ports.pages(window, since).changed > since

    page.gone = True
    pane.ui.add(web("WebArea", FRAME, Loaded=False))
    now = ports.pages(window, since)
    assert (now.page != first.page, now.loading, now.came > since) == (True, True, True)


def test_a_window_with_no_page_has_no_activity(mac, ports, window_of):
    assert ports.pages(window_of(mac.window(mac.app("Notes"), "Notes", FRAME)), 0) is None


def test_a_link_can_be_clicked_on_its_text(mac, ports, window_of):
    lines = [
        web("StaticText", (x, y, 40, 10), Value=text)
        for x, y, text in ((180, 200, "Read"), (120, 220, "more"))
    ]
    window = window_of(
        mac.window(mac.app("Safari"), "Shop", FRAME, web("Link", SPOT, lines, Title="Read more"))
    )
    link = ports.accessibility.at(window, Point(125, 205))[-1]
    assert ports.accessibility.areas(window, link) == [line.rect for line in lines]
    assert ports.accessibility.areas(window, link, "More") == [Rect(120, 220, 40, 10)]


def test_a_page_and_its_frame_tell_their_addresses(mac, ports, window_of):
    frame = web("WebArea", SPOT, URL="https://pay.example/")
    page = web("WebArea", FRAME, [frame], URL=having(absoluteString="https://shop.example/basket"))
    window, offered = window_of(mac.window(mac.app("Safari"), "Shop", FRAME, page)), []
    ports.accessibility.secret_fields([window], Wanted(offered.append, frozenset({Role.DOCUMENT})), 15)
    assert [(each.address, each.bounds) for each in offered] == [
        ("https://shop.example/basket", FRAME),
        ("https://pay.example/", SPOT),
    ]


def test_a_page_tells_its_selection(mac, ports, window_of):
    page = web("WebArea", FRAME, SelectedTextMarkerRange=object(), StringForTextMarkerRange="two words")
    window = window_of(mac.window(mac.app("Safari"), "Shop", FRAME, page))
    assert ports.accessibility.selection(ports.accessibility.at(window, Point(125, 205))[-1]) == "two words"
