"""Daimon and its three peers: how each is installed, started and called."""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks import scene
from benchmarks.link import Link, Wrong

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "daimon-benchmark")


class Daimon:
    name = "Daimon"

    def prepare(self, rig):
        scene.write_rules(scene.data_folder(rig))

    def start(self, rig):
        return scene.serve(rig)

    def snapshot(self, link, width):
        return link.ok("vue_snapshot", max_width=width if width < 1920 else 0)

    def click(self, link, x, y):
        return self._act(link, "main_click", x=x, y=y)

    def key(self, link, key):
        return self._act(link, "main_key", key=key)

    def type(self, link, text):
        return self._act(link, "main_type", text=text)

    def tree(self, link, app, pid, window):
        return link.ok("touche_tree", window_pid=pid)

    def _act(self, link, tool, **arguments):
        answer = link.ok(tool, intent="Write a note", **arguments)
        if answer.data["status"] != "done":
            raise Wrong(answer.text)
        return answer


class Peer:
    name: str
    requirements: tuple[str, ...]

    def install(self):
        marker, wanted = CACHE / self.name / "installed", " ".join((sys.executable, *self.requirements))
        if marker.exists() and marker.read_text() == wanted:
            return
        print(f"Installing {self.name} in {marker.parent}", file=sys.stderr)
        options = ["--quiet", "--no-project", "--allow-existing", "--python", sys.executable]
        subprocess.run(["uv", "venv", *options, marker.parent], check=True)
        install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", marker.parent]
        subprocess.run([*install, *self.requirements], check=True, cwd=marker.parent)
        marker.write_text(wanted)

    def prepare(self, rig):
        """Most need no settings."""

    def program(self, name):
        return str(CACHE / self.name / "bin" / name)


class Cua(Peer):
    name = "cua-driver"
    requirements = ("cua-driver==0.37.*",)

    def start(self, rig):
        off = ("CUA_DRIVER_RS_TELEMETRY_ENABLED", "CUA_TELEMETRY_ENABLED", "CUA_DRIVER_RS_UPDATE_CHECK")
        # Only root can leave the network without a user namespace.
        offline = ["unshare", "-n", *["--map-current-user"] * bool(os.geteuid())]
        argv = [*offline, self.program("cua-driver"), "mcp"]
        return Link(rig.desktop, argv, {"DO_NOT_TRACK": "1", **dict.fromkeys(off, "false")})

    def snapshot(self, link, width):
        return link.ok("get_desktop_state", max_image_dimension=width)

    def click(self, link, x, y):
        """In the pixels of its last snapshot."""
        return link.ok("click", scope="desktop", x=x, y=y)

    def key(self, link, key):
        return link.ok("press_key", scope="desktop", key=key)

    def type(self, link, text):
        return link.ok("type_text", scope="desktop", text=text)

    def tree(self, link, app, pid, window):
        return link.ok("get_window_state", pid=pid, window_id=window, include_screenshot=False)


class A11y(Peer):
    name = "a11y-computer-use"
    requirements = ("a11y-computer-use==0.4.77", "pygobject<3.51")

    def prepare(self, rig):
        for app in ("target", "python3", scene.FACTORY):
            rig.tool(self.program(self.name), "grant", app, "full")

    def start(self, rig):
        return Link(rig.desktop, [self.program(self.name), "mcp"], {})

    def snapshot(self, link, width):
        return link.ok("screenshot", max_long_edge=width)

    def click(self, link, x, y):
        return link.ok("click", x=x, y=y)

    def key(self, link, key):
        return link.ok("key", chord=key)

    def type(self, link, text):
        return link.ok("type", text=text)

    def tree(self, link, app, pid, window):
        return link.ok("desktop_snapshot", app=app)


class Touchpoint(Peer):
    name = "touchpoint"
    requirements = ("touchpoint-py==0.3.*", "pygobject<3.51", "mcp[cli]<2")

    def start(self, rig):
        return Link(rig.desktop, [self.program("touchpoint-mcp")], {})

    def snapshot(self, link, width):
        """It has only the full size."""
        return link.ok("screenshot") if width == 1920 else None

    def click(self, link, x, y):
        return link.ok("click", x=x, y=y)

    def key(self, link, key):
        return link.ok("press_key", keys=key)

    def type(self, link, text):
        return link.ok("type_text", text=text)

    def tree(self, link, app, pid, window):
        return link.ok("snapshot", app=app)


PEERS = (Cua(), A11y(), Touchpoint())
