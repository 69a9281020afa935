"""Geometry, the window list, and what the core then censors."""

import numpy as np
import pytest

from daimon.backends.macos import census, stack
from daimon.model.errors import CaptureFailed, NoDesktop, NotAnswering, PermissionDenied, Unsupported
from daimon.model.geometry import Point, Rect
from daimon.model.settings import Exclusions
from daimon.model.windows import WindowKind
from daimon.policy.privacy import protected_windows
from daimon.sight.masks import window_masks
from daimon.touch.scene import Scene
from tests.macos.standin.classes import having
from tests.macos.standin.world import Ui

RULES = Exclusions(apps=frozenset({"vault"}), window_titles=frozenset({"my bank"}))
RED = (0, 0, 255, 255)
SCREEN, LEFT = Rect(0, 0, 1440, 900), Rect(-1920, -200, 1920, 1080)
BAR, TILES = Point(200, 10), Point(720, 870)


@pytest.fixture(autouse=True)
def shell(mac, monkeypatch):
    """The menu bar and the Dock, on a screen with no lag."""
    monkeypatch.setattr(stack, "_LAG", 0)
    monkeypatch.setattr(census, "_SETTLING_SECONDS", 60)
    mac.pane(mac.app("Window Server", None), "Menubar", (0, 0, 1440, 24), level=24, colour=None)
    dock = mac.app("Dock", "com.apple.dock")
    dock.ui.add(Ui("List", (400, 835, 640, 60)))
    mac.pane(dock, "Dock", SCREEN, level=20, colour=None, solid=[(400, 835, 640, 60)])
    return dock


def capture(ports, index=0, area=None):
    display = ports.screen.displays()[index]
    return ports.screen.capture(display, area or display.bounds._replace(width=16, height=16))


def tinted(ports, *points, area=None):
    windows = capture(ports, area=area).stack
    masks = window_masks(windows, protected_windows(RULES, windows))
    return [any(mask.contains(Point(*point)) for mask in masks) for point in points]


def scene(ports):
    windows = ports.windows.stack()
    return Scene(RULES, windows, protected_windows(RULES, windows))


def test_displays_count_from_the_top_left_and_are_read_afresh(mac, ports):
    assert [(d.bounds, d.scale, d.dpi) for d in ports.screen.displays()] == [(SCREEN, 2, 220)]
    mac.screens.append((LEFT, 1.0))
    assert [(d.index, d.bounds, d.scale) for d in ports.screen.displays()] == [(0, SCREEN, 2), (1, LEFT, 1)]


@pytest.mark.parametrize(("index", "corner", "scale"), [(0, (100, 50), 2), (1, (-1000, -150), 1)])
def test_a_capture_has_native_pixels_of_exactly_the_area(mac, ports, index, corner, scale):
    mac.screens.append((LEFT, 1.0))
    mac.window(mac.app("Notes"), "Notes", Rect(10, 20, 30, 5).moved(*corner), colour=RED)
    pixels = capture(ports, index, Rect(*corner, 61, 40)).pixels
    expected = np.zeros((40 * scale, 61 * scale, 4), np.uint8)
    expected[20 * scale : 25 * scale, 10 * scale : 40 * scale] = RED
    assert np.array_equal(pixels, expected)
    assert pixels.flags.c_contiguous
    assert pixels.flags.writeable


def test_a_display_that_has_changed_is_not_captured(mac, ports):
    (display,) = ports.screen.displays()
    mac.screens[0] = (Rect(0, 0, 1280, 800), 2.0)
    with pytest.raises(CaptureFailed, match="changed"):
        ports.screen.capture(display, display.bounds)
    assert capture(ports).pixels.shape == (32, 32, 4)


def test_a_window_that_moves_during_a_capture_is_in_the_trail(mac, ports):
    pane = mac.window(mac.app("Vault"), "Vault", (100, 100, 300, 200))
    mac.while_capturing = lambda: setattr(pane, "rect", Rect(500, 100, 300, 200))
    frame = capture(ports)
    assert not frame.exact
    assert [w.bounds for w in frame.trail if w.id == pane.number] == [Rect(100, 100, 300, 200)]


@pytest.mark.parametrize(
    ("options", "hides"), [({}, True), ({"colour": (0, 0, 0, 230)}, False), ({"shared": False}, False)]
)
def test_only_a_window_seen_to_be_solid_covers_and_never_at_its_corners(mac, ports, options, hides):
    mac.window(mac.app("Vault"), "Vault", (100, 100, 300, 200))
    mac.window(mac.app("Notes"), "Notes", (150, 150, 300, 200), **options)
    capture(ports)
    assert tinted(ports, (200, 200), (152, 152), area=Rect(140, 140, 80, 80)) == [not hides, True]


def test_the_menu_bar_is_protected_with_the_front_application(mac, ports):
    vault = mac.window(mac.app("Vault"), "Vault", (100, 100, 300, 200))
    assert tinted(ports, BAR) == [True]
    bar = scene(ports).at(BAR)
    assert (bar.kind, bar.owner, bar.pid) == (WindowKind.PANEL, vault.number, vault.app.pid)
    mac.window(mac.app("Safari"), "My Bank", (100, 100, 300, 200))
    assert tinted(ports, BAR) == [True]
    mac.window(mac.app("Notes"), "Notes", (100, 100, 300, 200))
    assert tinted(ports, BAR) == [False]
    mac.front = mac.app("Vault").pid
    assert tinted(ports, BAR) == [True], "With no window"
    assert scene(ports).active.kind is WindowKind.PANEL


def test_another_display_s_menu_bar_is_protected_with_its_own_front_window(mac, ports):
    mac.screens.append((LEFT, 1.0))
    mac.window(mac.app("Vault"), "Vault", (-900, 100, 300, 200))
    mac.window(mac.app("Notes"), "Notes", (100, 100, 300, 200))
    assert tinted(ports, (-900, -190), BAR) == [True, False]


def test_the_dock_takes_clicks_only_on_its_tiles(mac, ports):
    pane = mac.window(mac.app("Notes"), "Notes", (100, 100, 300, 200))
    assert scene(ports).at(Point(200, 200)).id == pane.number
    assert scene(ports).at(TILES).bundle == "com.apple.dock"


@pytest.mark.parametrize(("name", "secret"), [("Vault", True), ("Notes", False)])
def test_the_dock_is_protected_with_a_window_minimised_into_it(mac, ports, name, secret):
    pane = mac.window(mac.app(name), name, (100, 100, 300, 200), showing=False)
    assert tinted(ports, TILES) == [False]
    pane.ui.attributes["AXMinimized"] = True
    assert tinted(ports, TILES, (200, 200), (720, 700)) == [secret, False, False]
    mac.pointer = TILES
    assert tinted(ports, (720, 700)) == [secret], "Magnified"


def test_what_cannot_be_asked_may_be_in_the_dock(mac, ports):
    mac.window(mac.app("Vault"), "Vault", (100, 100, 300, 200), showing=False)
    assert tinted(ports, TILES) == [False], "Hidden"
    mac.trusted = False
    mac.window(mac.app("Notes"), "Notes", (100, 100, 300, 200))
    mac.window(mac.app("Vault"), "Vault", (100, 100, 300, 200), showing=False)
    assert tinted(ports, TILES, (200, 200)) == [True, False]


def test_mission_control_is_tinted_whole_and_has_the_keys(mac, ports, shell):
    mac.screens.append((LEFT, 1.0))
    mac.window(mac.app("Notes"), "Notes", (100, 100, 300, 200))
    mac.pane(shell, "", SCREEN, level=18, colour=None)
    assert all(tinted(ports, (200, 200), (-900, 500)))
    assert scene(ports).active.private


def test_stage_manager_s_thumbnails_are_tinted(mac, ports):
    mac.pane(mac.app("WindowManager", "com.apple.WindowManager"), "", (16, 300, 120, 100))
    assert tinted(ports, (10, 290), (400, 300)) == [True, False]


def test_a_banner_is_tinted(mac, ports):
    centre = mac.app("Notification Center", "com.apple.notificationcenterui")
    banner = Ui("Group", (1080, 40, 344, 70))
    mac.window(centre, "Notification Center", SCREEN, Ui("Group", SCREEN, [banner]), level=23, colour=None)
    mac.window(mac.app("Notes"), "Notes", (100, 100, 300, 200))
    assert tinted(ports, (1100, 60), (1439, 60), (200, 200)) == [True, True, False]


def test_menus_and_unknown_pop_ups_are_protected_with_their_application(mac, ports):
    safari = mac.window(mac.app("Safari"), "My Bank", (100, 100, 300, 200)).app
    for level, x in ((101, 500), (200, 600), (0, 700)):
        mac.pane(safari, "", (x, 100, 80, 80), level=level)
    assert all(tinted(ports, (510, 110), (610, 110), (710, 110)))


def test_a_sheet_is_its_window_s_modal_dialog_and_has_the_keys(mac, ports, window_of):
    main = mac.window(mac.app("Notes"), "Notes", (100, 100, 600, 400))
    assert window_of(main).active
    sheet = mac.pane(main.app, "", (200, 130, 300, 150))
    main.ui.add(Ui("Sheet", sheet.rect)).number = sheet.number
    now = scene(ports)
    assert now.modal_over(now.by_id(main.number)).id == now.active.id == sheet.number


def test_a_floating_panel_can_have_the_keys_of_the_front_application(mac, window_of):
    spotlight = mac.window(mac.app("Spotlight"), "Spotlight", (400, 200, 600, 50), level=23)
    notes = mac.window(mac.app("Notes"), "Notes", (100, 100, 300, 200))
    assert window_of(notes).active
    mac.focused_app = spotlight.app.pid
    assert window_of(spotlight).active


def test_a_closed_window_that_is_kept_is_not_listed_but_one_on_another_space_is(mac, ports):
    app = mac.app("Notes")
    closed, elsewhere = (mac.window(app, title, (100, 100, 300, 200)) for title in ("Closed", "Elsewhere"))
    assert len(scene(ports).listed) == 2
    closed.showing = elsewhere.showing = False
    closed.ui.gone, elsewhere.ui.number = True, None
    assert [(w.title, w.minimized) for w in scene(ports).listed] == [("Elsewhere", True)]


def test_a_frozen_application_is_listed_and_asked_sparingly_and_given_no_order(
    mac, ports, window_of, monkeypatch
):
    monkeypatch.setattr(census, "_QUIET_SECONDS", 60)
    pane = mac.window(mac.app("Notes"), "Notes", (100, 100, 300, 200))
    window_of(pane)
    pane.app.frozen = True
    window = window_of(pane)
    assert window.active
    mac.panes[:], mac.messages = [pane], 0
    capture(ports)
    assert mac.messages == 0
    assert not ports.windows.responds(window, 0.05)
    with pytest.raises(NotAnswering):
        ports.windows.minimize(window)
    assert not mac.orders
    pane.app.frozen = False
    assert ports.windows.responds(window, 5)


def test_windows_are_changed_through_accessibility(mac, ports, window_of):
    pane = mac.window(mac.app("Notes"), "Notes", (100, 100, 300, 200))
    window, own, app = window_of(pane), pane.ui.attributes, pane.app.ui.attributes
    ports.windows.minimize(window)
    ports.windows.hide([window])
    assert (own["AXMinimized"], app["AXHidden"]) == (True, True)
    pane.showing = False
    ports.windows.activate(window_of(pane))
    assert (own["AXMinimized"], app["AXHidden"], app["AXFrontmost"]) == (False, False, True)
    app["AXEnhancedUserInterface"] = True
    ports.windows.maximize(window)
    assert (pane.ui.rect, app["AXEnhancedUserInterface"]) == (Rect(0, 24, 1440, 806), True)
    with pytest.raises(Unsupported, match="no close button"):
        ports.windows.close(window)
    own["AXCloseButton"] = button = pane.ui.add(Ui("Button", actions=["AXPress"]))
    ports.windows.close(window)
    assert mac.orders[-1] == (button, "AXPress")
    assert not mac.posted


def test_without_screen_recording_nothing_is_captured_or_listed(mac, ports, monkeypatch):
    path = "/Applications/Code.app/Contents/Frameworks/Helper.app/Contents/MacOS/Helper"
    monkeypatch.setattr("psutil.Process.exe", lambda _: path)
    stack.session.responsible.cache_clear()
    mac.recording = False
    for attempt in (lambda: capture(ports), ports.windows.stack):
        with pytest.raises(PermissionDenied, match=r"^/Applications/Code.app lacks the Screen Recording"):
            attempt()


@pytest.mark.parametrize(("code", "error"), [(-3801, PermissionDenied), (-3811, CaptureFailed)])
def test_a_failed_capture_is_an_error(mac, ports, code, error):
    mac.capture_error = code
    with pytest.raises(error):
        capture(ports)


def test_without_accessibility_no_action_seems_done(mac, ports, window_of):
    window = window_of(mac.window(mac.app("Notes"), "Notes", (100, 100, 300, 200)))
    mac.trusted = False
    for attempt in (
        lambda: ports.input.check(None),
        lambda: ports.input.keys([("a", True)]),
        lambda: ports.input.button("left", True),
        lambda: ports.input.scroll(0, 1),
        lambda: ports.windows.activate(window),
        lambda: ports.accessibility.focus(window),
    ):
        with pytest.raises(PermissionDenied, match="lacks the Accessibility permission"):
            attempt()
    assert ports.accessibility.secret_fields([window], None, 5) == {window.id: None}
    assert {check.name for check in ports.checks() if check.remedy} == {"input", "accessibility"}


@pytest.mark.parametrize(
    ("session", "error"),
    [
        (None, NoDesktop),
        ({"kCGSSessionOnConsoleKey": False}, PermissionDenied),
        ({"kCGSSessionOnConsoleKey": True, "CGSSessionScreenIsLocked": 1}, PermissionDenied),
    ],
)
def test_a_locked_or_absent_desktop_is_an_error(mac, ports, session, error):
    assert all(check.ok for check in ports.checks())
    (display,) = ports.screen.displays()
    mac.session = session
    for attempt in (lambda: ports.screen.capture(display, display.bounds), lambda: ports.input.check(None)):
        with pytest.raises(error):
            attempt()


def test_a_helper_counts_with_the_application_that_holds_it(mac, window_of, monkeypatch):
    monkeypatch.setattr("psutil.Process", lambda _: having(exe="/Applications/Vault.app/Mini.app/Mini"))
    window = window_of(mac.window(mac.app("Mini"), "Quick access", (100, 100, 300, 200)))
    assert window.id in protected_windows(RULES, [window])
    assert "id.of.Vault.app" in window.names


def test_a_bubble_inside_a_window_is_not_listed_as_another(mac, ports):
    pane = mac.window(mac.app("Chrome"), "Page", (100, 100, 600, 400))
    mac.pane(pane.app, "", (100, 460, 200, 40))
    mac.window(pane.app, "Window", (105, 105, 66, 20), subrole="AXDialog")
    assert [window.id for window in scene(ports).listed] == [pane.number]


def test_a_widget_is_tinted_but_not_through_the_front_window(mac, ports):
    centre = mac.app("Notification Center", "com.apple.notificationcenterui")
    mac.pane(centre, "Mail", (20, 40, 180, 180), level=-2147483601)
    mac.window(mac.app("Notes"), "Notes", (100, 100, 300, 200))
    capture(ports)
    assert tinted(ports, (50, 50), (150, 150), area=Rect(40, 40, 140, 140)) == [True, False]
