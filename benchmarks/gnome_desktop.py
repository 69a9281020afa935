"""GNOME as Ubuntu ships it, with desktop icons and a dock: `python -m benchmarks.gnome_desktop`.

The packages are unpacked and not installed, as they depend on system services.
"""

import subprocess
import sys
import sysconfig

from daimon.backends.linux.wayland.gnome.install import UUID
from tests.conformance.helpers import TINT
from tests.real.sites import CACHE
from tests.support.client import Server
from tests.support.person import Person
from tests.support.waiting import wait_for
from tests.wayland.desktops import Gnome
from tests.wayland.helpers import consented
from tests.wayland.rig import GnomeRig

_PACKAGES = [
    *("gnome-shell-extension-desktop-icons-ng", "gnome-shell-extension-dashtodock"),
    *("gjs", "nautilus-data", "gir1.2-gnomeautoar-0.1"),
]
_EXTENSIONS = [UUID, "ding@rastersoft.com", "dash-to-dock@micxgx.gmail.com"]


_CHOOSER = """
import gi
gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk
GLib.set_prgname("letters")
window, button = Gtk.Window(title="Letters"), Gtk.Button(label="Enclose")
def choose(_):
    chooser = Gtk.FileChooserNative(title="Enclosure", transient_for=window)
    chooser.run(); open("chosen", "w").write(chooser.get_filename())
button.connect("clicked", choose); window.add(button); window.show_all(); Gtk.main()
"""


class Furnished(Gnome):
    fixed = False
    """Whether the dock keeps its room, or hides behind windows."""

    def start(self):
        (packages := CACHE / "gnome").mkdir(exist_ok=True)
        if not any(packages.iterdir()):
            subprocess.run(["apt-get", "download", "-qq", *_PACKAGES], cwd=packages, check=True)
        for package in packages.glob("*.deb"):
            self.tool("dpkg", "-x", package, self.root)
        usr = self.root / "usr"
        self.tool("glib-compile-schemas", usr / "share/glib-2.0/schemas")
        (usr / "bin/nautilus").symlink_to("/bin/true")  # the icons only ask for its version
        self.env |= {
            "PATH": f"{usr}/bin:/usr/bin:/bin",
            "XDG_DATA_DIRS": f"{usr}/share:/usr/share",
            "GI_TYPELIB_PATH": f"{usr}/lib/{sysconfig.get_config_var('MULTIARCH')}/girepository-1.0",
        }
        (self.home / "Desktop").mkdir()
        (self.home / "Desktop/Harvest.txt").write_text("Pears")
        super().start()

    def configure(self, folder):
        super().configure(folder)
        path = folder / "glib-2.0/settings/keyfile"
        favourites = f"{_EXTENSIONS}\nfavorite-apps=['org.xfce.mousepad.desktop']"
        dock = f"[org/gnome/shell/extensions/dash-to-dock]\ndock-fixed={str(self.fixed).lower()}\n"
        path.write_text(path.read_text().replace(str([UUID]), favourites) + dock)


class Rig(GnomeRig):
    kind = Furnished


def icons_are_seen_and_clicked(rig):
    with Server(rig, "L2") as server:
        consented(server)
        assert server.ok("vue_wait", text="Harvest", timeout=40)["met"]
        assert not (server.ok("vue_snapshot").pixels == TINT).all(2).any()
        server.ok("main_click", label="Harvest.txt")
        server.ok("main_key", key="f2")
        assert server.ok("vue_wait", label="Rename")["met"]
        rig.press("escape")


def the_dock_is_seen_and_clicked(rig):
    with Server(rig, "L2") as server:
        consented(server)
        assert server.ok("touche_probe", x=568, y=752)["window"]["bundle"] == "gnome-shell"
        Person(rig).allow(server.start("main_click", x=568, y=752)).expect("done")
        wait_for(lambda: "Mousepad" in (rig.focused() or ""), "Mousepad", 40)
        assert not (server.ok("vue_snapshot").pixels == TINT).all(2).any()
        server.ok("main_window_close", bundle="mousepad")


def a_notification_stays_out_of_the_desktops_tree(rig):
    with Server(rig, exclusions={"apps": ["vault"]}) as server:
        consented(server)
        rig.desktop.eval(
            "const {Source, Notification} = imports.ui.messageTray;"
            "globalThis.source = new Source('Vault', ''); Main.messageTray.add(source);"
            "source.showNotification(new Notification(source, 'Code', '471186'));"
        )
        wait_for(lambda: server.ok("vue_snapshot")["censored"], "the banner")
        assert "Harvest" in server.ok("touche_tree", window_bundle="gjs")["tree"]
        for tool in ("touche_tree", "touche_read", "vue_read"):
            assert "471186" not in server.call(tool, window_bundle="gjs").text
        rig.desktop.eval("source.destroy()")


def the_portals_file_chooser_serves_an_allowed_application(rig):
    rig.desktop.run(["/usr/bin/python3", "-c", _CHOOSER], env=rig.env | {"GTK_USE_PORTAL": "1"})
    file, chosen = rig.desktop.home / "Desktop/Harvest.txt", rig.desktop.home / "chosen"
    with Server(rig, "L2", exclusions={"only_apps": ["letters"]}) as server:
        consented(server)
        assert server.ok("vue_wait", window_title="Letters", timeout=30)["met"]
        server.ok("main_click", label="Enclose", window_title="Letters")
        found = server.ok("vue_wait", window_title="Enclosure", timeout=30)
        assert found["met"]
        assert "portal" in found["window"]["bundle"]
        server.ok("main_key", key="ctrl+l", window_title="Enclosure")
        server.ok("main_type", text=f"{file}\n")
        wait_for(lambda: chosen.exists() and chosen.read_text() == str(file), "the choice")


def main():
    with Rig(((1280, 800, 1),), fixed="--fixed" in sys.argv) as rig:
        for check in (
            icons_are_seen_and_clicked,
            the_dock_is_seen_and_clicked,
            a_notification_stays_out_of_the_desktops_tree,
            the_portals_file_chooser_serves_an_allowed_application,
        ):
            check(rig)
            print("ok:", check.__name__.replace("_", " "), flush=True)


if __name__ == "__main__":
    main()
