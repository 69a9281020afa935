"""Windows that real Macs show. Levels, subroles, sizes and titles are as recorded in AeroSpace's `axDumps`.

The recordings do not say where a window takes clicks. That is taken from bug reports, or assumed.
"""

import sys

import pytest
from filelock import FileLock

from daimon.backends.macos import capture_tool, census, screen
from daimon.model.errors import CaptureFailed, NoTree, PermissionDenied, Refused
from daimon.model.geometry import Point, Rect
from daimon.model.settings import Exclusions
from daimon.model.windows import WindowKind
from daimon.policy.privacy import protected_windows
from daimon.touch.scene import WindowQuery
from tests.macos.standin.world import Ui
from tests.macos.test_screen import RED, SCREEN, capture, scene, shell, tinted  # noqa: F401

INSIDE, GREY = Point(600, 500), (200, 200, 200, 255)
AROUND = Rect(590, 490, 20, 20)
OVERLAYS = {
    "dictation": (1000, "AXDialog", "Status", (500, 400, 440, 320)),
    "drawing on a shared screen": (1000, "AXStandardWindow", "Slack", SCREEN),
    "screenshot tool": (103, "AXStandardWindow", "", SCREEN),
    "desktop pet": (3, "AXStandardWindow", "Codex", (500, 400, 356, 320)),
    "at the level of menus": (101, "AXUnknown", "", SCREEN),
}


@pytest.fixture
def notes(mac):
    return mac.window(mac.app("Notes"), "Notes", (100, 100, 900, 600), Ui("Button", AROUND, Title="Delete"))


@pytest.fixture
def above(mac, notes):
    """Opens a window and leaves the focus where it was."""

    def opened(app, level, subrole, title, rect, *children, **options):
        pane = mac.window(app, title, rect, *children, subrole=subrole, level=level, **options)
        mac.front, notes.app.ui.attributes["AXFocusedWindow"] = notes.app.pid, notes.ui
        return pane

    return opened


@pytest.mark.parametrize("name", OVERLAYS)
def test_a_click_goes_through_an_overlay_and_is_judged_where_it_lands(mac, ports, notes, above, name):
    above(mac.app("Helper"), *OVERLAYS[name], solid=[], colour=None)
    now = scene(ports)
    window = now.at(INSIDE)
    assert window.id == notes.number
    assert (now.listed, now.menus, now.is_covered(window)) == ([window], [], False)
    assert ports.accessibility.at(window, INSIDE)[-1].name == "Delete"


@pytest.mark.parametrize("name", OVERLAYS)
@pytest.mark.parametrize("told", [True, False])
def test_the_same_window_takes_the_click_if_macos_says_so_or_says_nothing(mac, ports, above, name, told):
    pane = above(mac.app("Helper"), *OVERLAYS[name], solid=None if told else [])
    mac.hit_tests = told
    assert scene(ports).at(INSIDE).id == pane.number


@pytest.mark.parametrize("solid", [(510, 690, 60, 20), (700, 540, 40, 40)], ids=["corner", "middle"])
def test_an_overlay_takes_clicks_on_what_it_draws(mac, ports, notes, above, window_of, solid):
    pane, pill = above(mac.app("Helper"), *OVERLAYS["dictation"], solid=[solid]), Rect(*solid).centre
    assert [scene(ports).at(point).id for point in (pill, INSIDE)] == [pane.number, notes.number]
    with pytest.raises(Refused):
        ports.accessibility.at(window_of(notes), pill)


def test_an_application_s_own_overlay_is_not_taken_for_the_target(ports, notes, above, window_of):
    pen = Ui("Button", SCREEN, Title="Draw")
    above(notes.app, *OVERLAYS["drawing on a shared screen"], pen, solid=[])
    with pytest.raises(NoTree):
        ports.accessibility.at(window_of(notes), INSIDE)


@pytest.mark.parametrize(
    "bundle", ["com.apple.screencaptureui", "com.apple.notificationcenterui", "a.b.vault"]
)
@pytest.mark.parametrize("described", [True, False])
def test_a_protected_overlay_is_left_out_of_the_picture_and_hides_nothing(
    mac, ports, notes, above, bundle, described
):
    pane = above(mac.app("Helper", bundle), 21, "AXSystemDialog", "", SCREEN, solid=[], colour=RED)
    pane.app.has_server = described
    assert tinted(ports, INSIDE) == [False]
    assert (capture(ports, area=AROUND).pixels == GREY).all()
    assert scene(ports).at(INSIDE).id == notes.number


def test_a_banner_that_cannot_be_placed_is_still_refused(mac, ports, above):
    banner = Rect(1080, 40, 344, 70)
    above(mac.app("Centre", "com.apple.notificationcenterui"), 21, "", "", SCREEN, solid=[banner])
    with pytest.raises(Refused):
        (now := scene(ports)).require_open(now.at(banner.centre))


def test_a_screenshot_selection_that_takes_clicks_is_tinted(mac, ports, above):
    above(mac.app("Screenshot", "com.apple.screencaptureui"), 1499, "", "", SCREEN)
    assert tinted(ports, INSIDE) == [True]


@pytest.mark.parametrize(
    ("subrole", "title", "size", "is_menu"),
    [
        ("AXDialog", "Media viewer", SCREEN[2:], False),
        ("AXSystemDialog", "Build Succeeded", (200, 200), False),
        ("AXStandardWindow", "Configuration Errors", (960, 682), False),
        ("AXSystemDialog", "Toolbox", (440, 700), False),
        ("AXUnknown", "Extensions", (69, 18), False),
        ("AXUnknown", "", (227, 558), True),
        ("AXDialog", "", (164, 122), True),
    ],
)
def test_not_every_window_at_the_level_of_menus_is_one(ports, notes, above, subrole, title, size, is_menu):
    above(notes.app, 101, subrole, title, (0, 0, *size))
    assert bool(scene(ports).menus) == is_menu


@pytest.mark.parametrize("corner", [(300, 300), (960, 660)], ids=["inside", "over the edge"])
def test_the_caps_lock_indicator_does_not_stand_for_its_application(ports, notes, above, corner):
    above(notes.app, 3, "AXDialog", "", (*corner, 84, 77))
    assert scene(ports).window(WindowQuery(bundle="notes")).id == notes.number


@pytest.mark.parametrize(
    ("listed", "described", "title"),
    [
        ("New Tab", "New Tab - Google Chrome (Incognito)", None),
        ("Radio 🔊", "Radio - Audio playing - Google Chrome (Incognito)", None),
        ("A long…title", "A long and winding title - Google Chrome (Incognito)", None),
        ("My Bank", "Old - Google Chrome (Incognito)", "My Bank — Old - Google Chrome (Incognito)"),
    ],
)
def test_a_title_has_what_only_accessibility_tells(mac, window_of, listed, described, title):
    pane = mac.window(mac.app("Chrome"), listed, (100, 100, 600, 400))
    pane.ui.attributes["AXTitle"] = described
    window = window_of(pane)
    assert window.title == (title or described)
    assert protected_windows(Exclusions(window_titles=frozenset({"incognito"})), [window])


def test_a_window_behind_is_asked_again_when_its_title_changes(mac, notes, window_of, monkeypatch):
    monkeypatch.setattr(census, "_SETTLING_SECONDS", 0)
    monkeypatch.setattr(census, "_FRESH_SECONDS", 60)
    mac.window(mac.app("Mail"), "Mail", (0, 100, 300, 200))
    window_of(notes)
    notes.title, notes.ui.attributes["AXTitle"] = "Plans", "Plans - Work"
    assert window_of(notes).title == "Plans - Work"


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Stands in for `screencapture`: a blue picture at scale 2. Returns the file of its arguments."""
    script = tmp_path / "screencapture"
    script.write_text(
        f"#!{sys.executable}\nimport sys\nfrom PIL import Image\n"
        "print(*sys.argv[1:], file=open(sys.argv[0] + '.log', 'w'))\n"
        "size = [2 * int(number) for number in sys.argv[-2].split(',')[2:]]\n"
        "Image.new('RGB', size, (0, 0, 255)).save(sys.argv[-1])\n"
    )
    script.chmod(0o700)
    monkeypatch.setattr(capture_tool, "PROGRAM", str(script))
    return tmp_path / "screencapture.log"


def test_a_second_server_leaves_the_framework_to_the_first(mac, ports, above, program, tmp_path):
    above(mac.app("Screenshot", "com.apple.screencaptureui"), 21, "", "", SCREEN, solid=[])
    with FileLock(tmp_path / "Library/Caches/Daimon/capture.lock"):
        frame = capture(ports, area=AROUND)
    assert (frame.pixels.shape, tuple(frame.pixels[0, 0]), mac.captures) == (
        (40, 40, 4),
        (255, 0, 0, 255),
        [],
    )
    assert frame.pixels.flags.writeable
    assert WindowKind.OVERLAY in [window.kind for window in frame.stack], "It is in this picture"
    *options, file = program.read_text().split()
    assert options == ["-x", "-t", "png", "-R590,490,20,20"]
    assert not tmp_path.joinpath(file).parent.exists()
    assert (capture(ports, area=AROUND).pixels == GREY).all(), "The first has ended"


def test_the_framework_is_asked_one_thing_at_a_time(mac, ports, notes, program, monkeypatch):
    monkeypatch.setattr(screen, "_SECONDS", 0)
    mac.hold_captures = lambda source: True
    for _ in range(2):
        assert tuple(capture(ports).pixels[0, 0]) == (255, 0, 0, 255)
    (answer,) = mac.captures
    answer(None, None)
    mac.hold_captures = None
    assert (capture(ports, area=AROUND).pixels == GREY).all()


def test_a_picture_of_the_wrong_size_is_refused(program):
    with pytest.raises(CaptureFailed, match="another size"):
        capture_tool.capture(AROUND, (20, 20))


def test_the_system_is_asked_once_for_each_missing_permission(mac, ports):
    mac.recording = mac.trusted = False
    for attempt in (ports.windows.stack, lambda: ports.input.check(None)) * 2:
        with pytest.raises(PermissionDenied):
            attempt()
    assert mac.prompts == ["Screen Recording", "Accessibility"]


def test_a_chrome_window_is_withheld_until_it_has_told_its_whole_title(mac, window_of, tmp_path, monkeypatch):
    (tmp_path / "Chrome.app/Contents/Frameworks/Google Chrome Framework.framework").mkdir(parents=True)
    monkeypatch.setattr("psutil.Process.exe", lambda _: str(tmp_path / "Chrome.app/Contents/MacOS/Chrome"))
    monkeypatch.setattr("psutil.Process.__init__", lambda *_: None)
    monkeypatch.setattr(census, "_QUIET_SECONDS", 0)
    pane = mac.window(mac.app("Chrome"), "New Tab", (100, 100, 600, 400))
    pane.app.has_server = False
    assert window_of(pane).private
    pane.app.has_server = True
    assert not window_of(pane).private
