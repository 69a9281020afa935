"""Headless sway and GNOME Shell, each with its own folder and buses.

Compositors refuse root. Under root they run as `nobody`, with the buses, while applications, PipeWire and
the portals stay with the caller: the portals inspect their clients, so they need the clients' rights.
"""

import ast
import contextlib
import json
import os
import pwd
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from daimon.backends.linux.wayland.gnome.install import UUID, install
from tests.support.waiting import wait_for

START_SECONDS = 90

# No service folders: nothing starts unless it is named here.
_BUS = """<busconfig><listen>unix:path={path}</listen><auth>EXTERNAL</auth><policy context="default">
<allow user="root"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
</policy></busconfig>"""


class Headless:
    """`outputs` are (width, height, scale) in pixels, from left to right."""

    def __init__(self, outputs=((1280, 800, 1),)):
        self.outputs = outputs
        self._programs = []

    def __enter__(self):
        self._guest = pwd.getpwnam("nobody") if os.getuid() == 0 else None
        self.root = Path(tempfile.mkdtemp(prefix="daimon-wayland-", dir="/tmp"))
        self.home, self.runtime = self.root / "home", self.root / "run"
        for folder in (self.home, self.runtime):
            folder.mkdir(mode=0o700)
        self.env = {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "HOME": str(self.home),
            "XDG_RUNTIME_DIR": str(self.runtime),
            "XDG_SESSION_TYPE": "wayland",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.runtime}/bus",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.runtime}/system",
            "GSETTINGS_BACKEND": "keyfile",
            "GSK_RENDERER": "cairo",
            "GIO_USE_VFS": "local",
            "GDK_BACKEND": "wayland",
            "QT_QPA_PLATFORM": "wayland",
            "ATSPI_DBUS_IMPLEMENTATION": "dbus-daemon",
        }
        try:
            self._start_buses()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.end(*self._programs)
        for log in self.root.glob("gnome-shell.log") if "PYTEST_CURRENT_TEST" in os.environ else ():
            # pytest shows it with a failure.
            print(log.read_text(errors="replace")[-1500:])
        shutil.rmtree(self.root, ignore_errors=True)

    def run(self, argv, guest=False, **options):
        """Starts a program on this desktop. It ends with the desktop, and with this process."""
        user = []
        if guest and self._guest:
            for path in (self.root, self.runtime, self.home, *self.home.rglob("*")):
                with contextlib.suppress(FileNotFoundError):
                    os.lchown(path, self._guest.pw_uid, self._guest.pw_gid)
            user = [f"--reuid={self._guest.pw_uid}", f"--regid={self._guest.pw_gid}", "--clear-groups"]
        with (self.root / f"{Path(argv[0]).name}.log").open("ab") as log:
            defaults = {
                "cwd": self.home,
                "env": self.env,
                "stdin": subprocess.DEVNULL,
                "stdout": log,
                "stderr": log,
            }
            command = ["setpriv", *user, "--pdeathsig=TERM", *map(str, argv)]
            program = subprocess.Popen(command, start_new_session=True, **defaults | options)
        self._programs.append(program)
        return program

    def end(self, *programs):
        for program in reversed(programs):
            if program.poll() is None:
                with contextlib.suppress(psutil.Error, ProcessLookupError):
                    for child in psutil.Process(program.pid).children(recursive=True):
                        child.kill()
                program.send_signal(signal.SIGKILL)
                program.wait()

    def tool(self, *argv, check=True, **options):
        """Runs a program to its end, and returns what it printed."""
        words = [str(word) for word in argv]
        done = subprocess.run(words, env=self.env, capture_output=True, text=True, timeout=60, **options)
        assert not (check and done.returncode), f"{words}: {done.stdout} {done.stderr}"
        return done.stdout

    def dbus(self, peer, path, method, *arguments, check=True):
        call = ["gdbus", "call", "--session", "-d", peer, "-o", path, "-m", method]
        return self.tool(*call, *arguments, check=check)

    def wait_on_bus(self, name):
        self.tool("gdbus", "wait", "--session", "--timeout", 55, name)

    def log(self, program):
        return (self.root / f"{program}.log").read_text(errors="replace")

    def _start_buses(self):
        for name in ("bus", "system"):
            path, settings = self.runtime / name, self.home / f"{name}.conf"
            settings.write_text(_BUS.format(path=path))
            self.run(["dbus-daemon", f"--config-file={settings}"], guest=True)
            wait_for(path.exists, "a bus")
        launcher = ["/usr/libexec/at-spi-bus-launcher", "--launch-immediately", "--a11y=1"]
        self.run(launcher, guest=True, env=self.env | {"GSETTINGS_BACKEND": "memory"})
        self.wait_on_bus("org.a11y.Bus")


class Sway(Headless):
    settings = "for_window [app_id=.*] floating enable\n"

    def start(self):
        lines, x = ["xwayland disable", "swaybg_command -", self.settings], 0
        for number, (width, height, scale) in enumerate(self.outputs, 1):
            lines.append(f"output HEADLESS-{number} mode {width}x{height} scale {scale} position {x} 0")
            x += int(width / scale)
        (self.home / "sway.conf").write_text("\n".join(lines) + "\n")
        headless = {
            "WLR_BACKENDS": "headless",
            "WLR_RENDERER": "pixman",
            "WLR_HEADLESS_OUTPUTS": str(len(self.outputs)),
        }
        self.compositor = self.run(["sway", "-c", self.home / "sway.conf"], True, env=self.env | headless)
        sockets = f"sway-ipc.*.{self.compositor.pid}.sock"
        self.socket = wait_for(lambda: next(self.runtime.glob(sockets), None), lambda: self.log("sway"))
        self.env |= {"WAYLAND_DISPLAY": "wayland-1", "XDG_CURRENT_DESKTOP": "sway"}
        wait_for(lambda: len(self.ask("get_outputs")) == len(self.outputs), "sway's outputs")

    def stop(self):
        self.end(self.compositor)

    def ask(self, kind):
        return json.loads(self.tool("swaymsg", "-s", self.socket, "-t", kind))

    def command(self, text):
        self.tool("swaymsg", "-s", self.socket, "--", text)

    def views(self):
        found, pending = [], [self.ask("get_tree")]
        while pending:
            node = pending.pop()
            pending += node["nodes"] + node["floating_nodes"]
            found += [node] * ("pid" in node)
        return found


class Gnome(Headless):
    logical = True
    """Otherwise the shell counts in pixels, as GNOME 43 does by default."""

    def start(self):
        self.env |= {"WAYLAND_DISPLAY": "wayland-0", "XDG_CURRENT_DESKTOP": "GNOME"}
        # Applications get a copy, as one that saves a setting would make the file unreadable to the shell.
        own = {"XDG_CONFIG_HOME": str(self.home / "shell"), "LP_NUM_THREADS": "1"}
        for folder in (".config", "shell"):
            self.configure(self.home / folder)
        self.tool(sys.executable, "-m", install.__module__)
        self._parts = [self.run(["pipewire"], umask=0)]
        wait_for((self.runtime / "pipewire-0").exists, "PipeWire")
        self._parts.append(self.run(["wireplumber"]))
        monitors = [f"--virtual-monitor={width}x{height}" for width, height, _ in self.outputs]
        shell = ["gnome-shell", "--wayland", "--headless", "--no-x11", "--unsafe-mode", *monitors]
        self.compositor = self.run(shell, guest=True, env=self.env | own)
        self._parts.append(self.compositor)
        self.wait_on_bus("org.gnome.Shell")
        wait_for(self._started, lambda: self.log("gnome-shell"), START_SECONDS)
        self.eval("Main.overview.hide(); Main.messageTray.getSources().forEach(source => source.destroy())")
        self.arrange([scale for *_, scale in self.outputs])
        self.start_portals()

    def stop(self):
        self.end(*self._parts)
        (self.runtime / "pipewire-0").unlink()

    def start_portals(self):
        names = {
            "xdg-permission-store": "org.freedesktop.impl.portal.PermissionStore",
            "xdg-desktop-portal-gnome": "org.freedesktop.impl.portal.desktop.gnome",
            "xdg-desktop-portal": "org.freedesktop.portal.Desktop",
        }
        for program, name in names.items():
            self._parts.append(self.run([f"/usr/libexec/{program}"]))
            self.wait_on_bus(name)
        self.dialogs, self.portal = self._parts[-2:]

    def configure(self, folder):
        path = folder / "glib-2.0/settings/keyfile"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            f"[org/gnome/shell]\nenabled-extensions=['{UUID}']\nwelcome-dialog-last-shown-version='999'\n"
            "[org/gnome/desktop/interface]\ntoolkit-accessibility=true\nenable-animations=false\n"
            "enable-hot-corners=false\ncursor-blink=false\n"
            "[org/gnome/desktop/background]\npicture-options='none'\nprimary-color='#406070'\n"
            "[org/gnome/desktop/screensaver]\nlock-enabled=false\n"
            "[org/gnome/desktop/session]\nidle-delay=uint32 0\n"
            "[org/gnome/mutter]\nauto-maximize=false\n"
            + "experimental-features=['scale-monitor-framebuffer']\n"
            * self.logical
        )

    def set(self, schema, key, value):
        """Changes a setting inside the shell. `value` is in GVariant's notation."""
        settings = f"new Gio.Settings({{schema_id: '{schema}'}})"
        self.eval(f"{settings}.set_value('{key}', GLib.Variant.parse(null, {json.dumps(value)}, null, null))")

    def arrange(self, scales):
        """Puts the outputs side by side."""
        config = "org.gnome.Mutter.DisplayConfig"
        path = "/" + config.replace(".", "/")
        state = self.dbus(config, path, f"{config}.GetCurrentState")
        serial = state.split(",")[0].split()[-1]
        monitors, x = [], 0
        for index, ((width, height, _), scale) in enumerate(zip(self.outputs, scales, strict=True)):
            mode = f"('Meta-{index}', '{width}x{height}@60.000', @a{{sv}} {{}})"
            monitors.append(f"({x}, 0, {float(scale)}, 0, {str(index == 0).lower()}, [{mode}])")
            x += round(width / scale) if self.logical else width
        self.dbus(config, path, f"{config}.ApplyMonitorsConfig", serial, 1, f"[{', '.join(monitors)}]", "{}")

    def eval(self, script):
        """Runs JavaScript in this private shell, which was started so as to allow it."""
        said = self.dbus("org.gnome.Shell", "/org/gnome/Shell", "org.gnome.Shell.Eval", json.dumps(script))
        assert said.startswith("(true, "), said
        return json.loads(ast.literal_eval(said.strip()[7:-1]) or "null")

    def _started(self):
        script = "!Main.layoutManager._startingUp"
        said = self.dbus("org.gnome.Shell", "/org/gnome/Shell", "org.gnome.Shell.Eval", script, check=False)
        return "'true'" in said
