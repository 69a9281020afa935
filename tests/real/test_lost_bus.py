"""The accessibility bus of a desktop of its own ends, under a server that is running."""

from pathlib import Path

import psutil

from tests.conformance.helpers import TINT, bounds_of, cut, is_flat
from tests.guard.bench import Bench, click, key, shown
from tests.support.client import Server
from tests.support.waiting import wait_for
from tests.support.x11 import OneDisplay

PROGRAM = """
import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
window, box, button = Gtk.Window(title="Notes"), Gtk.VBox(), Gtk.Button(label="Delete all")
button.connect("clicked", lambda _: open("deleted", "w").close())
for each in (Gtk.Button(label="Refresh"), button, Gtk.Entry(text="walrus tangerine")):
    box.add(each)
window.add(box); window.resize(300, 200); window.show_all(); Gtk.main()
"""


def end_the_bus(rig):
    where = ("--session", "--print-reply", "--dest=org.freedesktop.DBus", "/org/freedesktop/DBus")
    owner = rig.tool(
        "dbus-send", *where, "org.freedesktop.DBus.GetConnectionUnixProcessID", "string:org.a11y.Bus"
    )
    launcher = psutil.Process(int(owner.split()[-1]))
    parts = [launcher, *launcher.children()]
    for part in parts:
        part.kill()
    wait_for(lambda: not any(part.is_running() and part.status() != "zombie" for part in parts))


def test_keys_are_held_back_and_secret_fields_stay_tinted(enter):
    rig = enter(OneDisplay())
    server = enter(Server(rig, "L2", exclusions={"secret_roles": ["textbox"]}))
    bench = Bench(rig, server, None)
    with bench.running("/usr/bin/python3", "-c", PROGRAM, title="Notes"):
        bench.run(server, shown(role="textbox"), click("Refresh"), key("tab"))
        field = bounds_of(server.ok("touche_find", role="textbox")["elements"][0]).grown(-4)
        assert server.ok("vue_snapshot")["coord_space"]["secret_rects_available"]
        end_the_bus(rig)
        snapshot = server.ok("vue_snapshot", max_width=0)
        assert is_flat(cut(snapshot, field), TINT)
        assert not snapshot["coord_space"]["secret_rects_available"]
        assert "walrus" not in server.ok("vue_read").text
        bench.person.deny(bench.start(server, key("space"))).expect("refused")
        deleted = Path(rig.env["HOME"], "deleted")
        assert not deleted.exists()
        bench.person.allow(bench.start(server, key("space"))).expect("done")
        wait_for(deleted.exists, "the button, which had the focus all along")
