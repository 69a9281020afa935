"""Headless KWin and its portal, from the files that scripts/try-kwin unpacks."""

import json
import os
import re
import sysconfig
import uuid
from pathlib import Path

from tests.support.waiting import wait_for
from tests.wayland.desktops import START_SECONDS, Headless


class KWin(Headless):
    animations = True

    def start(self):
        usr = Path(os.environ["DAIMON_TEST_KWIN"], "usr")
        lib = usr / "lib" / sysconfig.get_config_var("MULTIARCH")
        self.env |= {"WAYLAND_DISPLAY": "wayland-0", "XDG_CURRENT_DESKTOP": "KDE"}
        own = {
            "LD_LIBRARY_PATH": str(lib),
            "QT_PLUGIN_PATH": str(lib / "qt5/plugins"),
            "QML2_IMPORT_PATH": str(lib / "qt5/qml"),
            "XDG_DATA_DIRS": f"{usr}/share:/usr/share",
            "XDG_DESKTOP_PORTAL_DIR": str(usr / "share/xdg-desktop-portal/portals"),
            "QT_LOGGING_RULES": "js.debug=true",
            "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
            "LP_NUM_THREADS": "1",
            # It knows its portal by the path that a package would install it at.
            "KWIN_WAYLAND_NO_PERMISSION_CHECKS": "1",
            "KWIN_SCREENSHOT_NO_PERMISSION_CHECKS": "1",
        }
        self._parts = [self.run(["pipewire"], umask=0)]
        wait_for((self.runtime / "pipewire-0").exists, "PipeWire")
        self._parts.append(self.run(["wireplumber"]))
        (width, height, scale), *others = self.outputs
        size = ["--width", width, "--height", height, "--scale", scale, "--output-count", 1 + len(others)]
        command = [usr / "bin/kwin_wayland", "--virtual", "--no-lockscreen", "--socket", "wayland-0", *size]
        outside = {key: self.env[key] for key in self.env.keys() - {"WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}}
        (self.home / ".config").mkdir(exist_ok=True)
        (self.home / ".config/kdeglobals").write_text(f"[KDE]\nAnimationDurationFactor={self.animations:d}\n")
        self.compositor = self.run(command, env=outside | own)
        self._parts.append(self.compositor)
        wait_for((self.runtime / "wayland-0").exists, lambda: self.log("kwin_wayland"), START_SECONDS)
        self.wait_on_bus("org.kde.KWin")
        names = {
            "/usr/libexec/xdg-permission-store": "org.freedesktop.impl.portal.PermissionStore",
            lib / "libexec/xdg-desktop-portal-kde": "org.freedesktop.impl.portal.desktop.kde",
            "/usr/libexec/xdg-desktop-portal": "org.freedesktop.portal.Desktop",
        }
        for program, name in names.items():
            self._parts.append(self.run([program], env=self.env | own))
            self.wait_on_bus(name)
        self.dialogs, self.portal = self._parts[-2:]

    def stop(self):
        self.end(*self._parts)
        for name in ("pipewire-0", "wayland-0"):
            (self.runtime / name).unlink()

    def eval(self, expression):
        """As a script of its own, which prints the value to KWin's log."""
        name = uuid.uuid4().hex
        path = self.root / f"{name}.js"
        path.write_text(
            "const titled = title => workspace.clientList().find(window => window.caption === title);"
            f"print('{name}' + JSON.stringify([{expression}]))"
        )
        for method, *arguments in (("loadScript", path, name), ("start",)):
            self.dbus("org.kde.KWin", "/Scripting", f"org.kde.kwin.Scripting.{method}", *arguments)
        said = wait_for(lambda: re.search(rf"{name}(\[.*)\n", self.log("kwin_wayland")), expression)
        self.dbus("org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting.unloadScript", name)
        return json.loads(said[1])[0]
