"""What the desktop says of a protected application: task-bar entries, tooltips, switchers, notifications."""

import contextlib
from pathlib import Path

import numpy as np
import pytest

from daimon.model.geometry import Rect
from tests.censor.markers import WORD, part, running, screen, text_in, tinted, window, windows
from tests.support.client import Server
from tests.support.stage import Stage
from tests.support.waiting import wait_for

XFCE_PANEL = """<channel name="xfce4-panel" version="1.0">
<property name="configver" type="int" value="2"/>
<property name="panels" type="array"><value type="int" value="1"/>
 <property name="panel-1" type="empty">
  <property name="position" type="string" value="p=8;x=0;y=0"/><property name="size" type="uint" value="30"/>
  <property name="length" type="uint" value="100"/>
  <property name="plugin-ids" type="array"><value type="int" value="1"/></property></property></property>
<property name="plugins" type="empty"><property name="plugin-1" type="string" value="tasklist"/></property>
</channel>"""
BAR = Rect(0, 1040, 1920, 40)


@pytest.fixture(scope="module")
def server(rig):
    with Server(rig, "L4", exclusions={"apps": [WORD]}) as started:
        yield started


@pytest.fixture(scope="module")
def vault(rig, running_stage):
    with Stage(rig, WORD.title(), secret=True) as started:
        rig.place(started, 1200, 100)
        yield started


def notification_daemon(name):
    return name if name == "dunst" else next(Path("/usr/lib").glob(f"*/xfce4/notifyd/{name}"))


@contextlib.contextmanager
def notification(rig, daemon, *words):
    with running(rig, notification_daemon(daemon)):
        ask = [
            "--session",
            "--print-reply",
            "--dest=org.freedesktop.DBus",
            "/",
            "org.freedesktop.DBus.ListNames",
        ]
        wait_for(lambda: "freedesktop.Notifications" in rig.tool("dbus-send", *ask), daemon)
        rig.tool("notify-send", "--expire-time", 60_000, *words)
        yield window(rig, "--class", daemon).grown(-5)


@pytest.mark.parametrize("daemon", ["dunst", "xfce4-notifyd"])
def test_with_nothing_to_protect_a_notification_shows(rig, enter, daemon):
    open_to_all = enter(Server(rig, exclusions={"regions": [Rect(0, 0, 5, 5)._asdict()]}))
    place = enter(notification(rig, daemon, "Download finished", "Everything arrived"))
    wait_for(lambda: "arrived" in text_in(open_to_all.ok("vue_snapshot", max_width=0).pixels, place))


@pytest.mark.parametrize("daemon", ["dunst", "xfce4-notifyd"])
def test_a_notification_that_does_not_name_its_sender_is_tinted(rig, server, enter, daemon):
    place = enter(notification(rig, daemon, "--app-name", WORD, "Alice", "the tangerine is here"))
    wait_for(lambda: "tangerine" in text_in(screen(rig), place), "the notification")
    assert tinted(part(server.ok("vue_snapshot", max_width=0).pixels, place)) == 1
    for tool in ("touche_probe", "main_click"):
        server.call(tool, **place.centre._asdict()).expect("refused")


def test_an_ordinary_pop_up_shows_and_takes_clicks(rig, server, enter):
    program = """import tkinter as tk
root = tk.Tk(); root.geometry("+600+800"); tip = tk.Toplevel(root); tip.overrideredirect(True); tip.title("")
tip.geometry("200x60+300+800")
tk.Button(tip, text="Suggestion", command=lambda: root.title("Taken")).pack(fill="both", expand=True)
root.mainloop()"""
    enter(running(rig, "/usr/bin/python3", "-c", program))
    place = Rect(300, 800, 200, 60)
    wait_for(lambda: "suggestion" in text_in(server.ok("vue_snapshot", max_width=0).pixels, place))
    server.ok("main_click", **place.centre._asdict())
    window(rig, "--name", "^Taken$")


@pytest.mark.parametrize("panel", ["xfce4-panel", "tint2"])
def test_its_task_bar_entry_is_tinted_and_the_others_are_not(rig, stage, vault, server, enter, panel):
    settings = Path(rig.env["HOME"], ".config/xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml")
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(XFCE_PANEL)
    enter(running(rig, panel))
    wait_for(lambda: all(word in text_in(screen(rig), BAR) for word in (WORD, "stage")), "both entries", 30)
    snapshot = server.ok("vue_snapshot", max_width=0)
    seen = text_in(snapshot.pixels, BAR)
    assert (WORD in seen, "stage" in seen) == (False, True)
    entry = max((Rect(**rect) for rect in snapshot["censored_rects"]), key=lambda r: (r.bottom, r.area))
    assert BAR.contains(entry.centre)
    assert WORD in text_in(screen(rig), entry)

    # Not letter by letter either.
    sliver = entry._replace(x=entry.centre.x - 10, width=20)
    assert tinted(server.ok("vue_snapshot", region=sliver._asdict()).pixels) == 1
    point = entry.centre._asdict()
    for tool, arguments in (("vue_read", {"region": BAR._asdict()}), ("touche_probe", point)):
        assert WORD not in server.call(tool, **arguments).text.lower()
    server.call("main_click", **point).expect("refused")

    above = Rect(0, 980, 1920, 100)
    rig.tool("xdotool", "mousemove", entry.centre.x - 2, entry.centre.y, "mousemove", *entry.centre)
    wait_for(lambda: len(windows(rig, "--class", panel)) > 1 or screen(rig)[1000:1040].any(), "a tooltip")
    wait_for(lambda: text_in(screen(rig), above).count(WORD) > 1, "its words")
    assert WORD not in text_in(server.ok("vue_snapshot", max_width=0).pixels, above)
    rig.tool("xdotool", "mousemove", 1100, 900)


def test_the_window_switcher_does_not_name_it(rig, stage, vault, server):
    rig.tool("xdotool", "keydown", "alt", "key", "Tab")
    try:
        middle = window(rig, "--class", "OPENBOX_FOCUS_CYCLE_POPUP")
        # Its words are no sign that it is drawn, as the command misreads them in some fonts.
        titles = Rect.between(middle.x + 60, middle.y + 12, middle.right - 12, middle.bottom - 12)
        wait_for(lambda: np.ptp(part(screen(rig), titles)[..., 0]) > 150, "its text")
        assert tinted(part(server.ok("vue_snapshot", max_width=0).pixels, middle)) == 1
    finally:
        rig.tool("xdotool", "key", "Escape", "keyup", "alt")
