"""The shell's animations, overlays and layouts."""

import contextlib

import pytest

from daimon.backends.linux.wayland.compositor import Login
from daimon.model.errors import Unsupported
from tests.conformance.helpers import bounds_of, cut, is_flat
from tests.support.client import Server
from tests.support.stage import Stage
from tests.support.stage.layout import PATCHES
from tests.support.waiting import wait_equal, wait_for
from tests.wayland.helpers import all_tint, chord, consented, leaked, write

VAULT = "titled('Vault main')"


@pytest.fixture(scope="module")
def server(rig):
    with Server(rig, "L4", exclusions={"apps": ["vault"]}) as started:
        consented(started)
        yield started


@pytest.fixture
def vault(rig, server, stage, enter):
    started = enter(Stage(rig, "Vault", secret=True))
    rig.place(started, 930, 300)
    return started


@pytest.fixture
def animated(rig):
    """The shell turns animations off for software rendering and for screen sharing."""
    count = "let n = 0; const settings = imports.gi.St.Settings.get(); settings.slow_down_factor = 2;"
    rig.desktop.set("org.gnome.desktop.interface", "enable-animations", "true")
    lifted = rig.desktop.eval(
        f"{count} for (; !settings.enable_animations; n++) settings.uninhibit_animations(); n"
    )
    yield
    rig.desktop.eval(f"for (let n = 0; n < {lifted}; n++) imports.gi.St.Settings.get().inhibit_animations()")
    rig.desktop.set("org.gnome.desktop.interface", "enable-animations", "false")


def layout(rig, *names):
    rig.desktop.set("org.gnome.desktop.input-sources", "sources", str([("xkb", name) for name in names]))
    wait_equal(
        lambda: rig.desktop.eval("imports.misc.keyboardManager.getKeyboardManager().currentLayout.id"),
        names[0],
    )


def test_a_place_that_only_a_copy_of_the_stage_shows_is_known(rig, vault, enter):
    """The shell draws a stream's frame anew, between two frames of the display."""
    with rig.inside():
        shell = enter(contextlib.closing(Login())).compositor().manager
    whole = "new imports.gi.cairo.RectangleInt({x: 0, y: 0, width: 1280, height: 800})"
    copy = f"global.stage.paint_to_content({whole}, 1, 0)"
    steps = f"{VAULT}.move_frame(true, 111, 222); {copy}; {VAULT}.move_frame(true, 930, 300); null"
    frame = shell.capture(lambda: (rig.desktop.eval(steps), shell.stack()))
    assert (111, 222) in [window.bounds[:2] for window in frame.trail if window.title == "Vault main"]


def test_nothing_leaks_through_an_animation(rig, server, vault, animated):
    busy = (
        "global.window_group.get_children().some(a => a.get_transition('scale-x') || a.has_mapped_clones())"
    )
    workspace = "global.workspace_manager.get_workspace_by_index({}).activate(global.get_current_time())"
    steps = [
        *(f"{VAULT}.{verb}" for verb in ("minimize()", "unminimize()", "maximize(3)", "unmaximize(3)")),
        *(workspace.format(index) for index in (1, 0)),
    ]
    during = 0
    for step in [*steps, "hide", "show"]:
        rig.desktop.eval(step) if step in steps else vault.do(step, window="main")
        moving = []
        while len(moving) < 4 or any(moving[-2:]):
            assert leaked(server.ok("vue_snapshot")) == 0, step
            moving.append(rig.desktop.eval(busy))
        during += sum(moving)
    assert during, "No snapshot was taken during an animation"


@pytest.mark.parametrize(
    "opens",
    [
        lambda rig: rig.desktop.eval("Main.overview.show()"),
        lambda rig: rig.keys([("alt", True), ("tab", True), ("tab", False)]),
        lambda rig: rig.desktop.eval("Main.openRunDialog()"),
    ],
    ids=["overview", "switcher", "prompt"],
)
def test_the_shells_own_layers_are_tinted_and_no_target(rig, server, stage, vault, opens):
    def tinted_whole():
        snapshot = server.ok("vue_snapshot")
        assert leaked(snapshot) == 0
        return all_tint(snapshot)

    opens(rig)
    try:
        wait_for(lambda: rig.desktop.eval("Main.modalCount"), "the layer")
        # Until the shell draws the layer, the frame on the screen is an ordinary one.
        wait_for(tinted_whole, "the tint")
        assert tinted_whole()
        server.call("main_click", **stage.at("refresh")).expect("refused")
        server.call("main_type", text="a").expect("refused")
    finally:
        rig.press("escape")
        rig.keys([("alt", False)])
    wait_for(lambda: not all_tint(server.ok("vue_snapshot")), "the desktop")


def test_a_protected_applications_notification_is_tinted(rig, server):
    rig.desktop.eval(
        "const {Source, Notification} = imports.ui.messageTray; globalThis.source = new Source('Vault', '');"
        "Main.messageTray.add(source); source.showNotification(new Notification(source, 'Code', '4711'));"
    )
    try:
        middle = {"x": 600, "y": 50, "width": 80, "height": 20}
        wait_for(lambda: all_tint(server.ok("vue_snapshot", region=middle)), "the banner")
    finally:
        rig.desktop.eval("source.destroy()")


@pytest.mark.parametrize(
    ("name", "text"),
    [("fr", "azqwmy 19!/#+"), ("de", "zy @€{} ß~"), ("us+dvorak", "azqwmy 19!/#+"), ("ru", "Привет")],
)
def test_real_keys_follow_the_layout(rig, ports, stage, name, text):
    stage.show()
    layout(rig, name)
    try:
        write(ports, stage, text)
        stage.wait_value("name", text)
        assert set(text) - {" "} <= set(stage.key_names())
        chord(ports, "ctrl", "a")
        write(ports, stage, "^a é")
        stage.wait_value("name", "^a é")
    finally:
        layout(rig, "us")


def test_a_character_that_cannot_be_typed_sends_nothing(rig, ports, stage):
    stage.show()
    stage.focus("slider")
    wait_for(lambda: not rig.desktop.eval("Boolean(Main.inputMethod.currentFocus)"))
    with pytest.raises(Unsupported, match="main_fill"):
        write(ports, stage, "a保")
    assert stage.key_names() == []


def test_scale_two_where_the_shell_counts_in_pixels(kind, enter):
    rig = enter(kind(((2048, 1440, 2),), logical=False))
    server = enter(Server(rig, "L4"))
    consented(server)
    stage = enter(Stage(rig))
    wait_for(lambda: rig.move(stage.title(), 100, 140) or rig.content(stage.title())[:2] == (100, 140))
    rig.origin = lambda *_: (50, 70)

    assert [(each["width"], each["height"]) for each in server.ok("vue_displays").data] == [(1024, 720)]
    green = stage.rect("green").grown(-2)
    wait_for(lambda: is_flat(cut(server.ok("vue_snapshot", max_width=0), green), PATCHES["green"]))
    assert bounds_of(server.ok("touche_probe", **stage.at("refresh"))) == stage.rect("refresh")
    server.ok("main_click", **stage.at("canvas"))
    wait_equal(stage.points, [stage.rect("canvas").centre])


@pytest.mark.parametrize("locked", [False, True])
def test_a_new_window_gets_the_focus_unless_that_is_locked(rig, stage, enter, locked):
    (editor := enter(Stage(rig, "Editor"))).show()
    with rig.inside(), contextlib.closing(Login()) as login:
        login.compositor().manager.lock_focus(stage.pid, 60 * locked)
    stage.do("show", window="notice")
    rig.content(stage.title("notice"))
    wait_equal(rig.focused, editor.title() if locked else stage.title("notice"))
