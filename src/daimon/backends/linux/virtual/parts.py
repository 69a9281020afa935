"""Starts the programs that make up a virtual desktop."""

import ctypes
import os
import secrets
import select
import shlex
import shutil
import signal
import socket
import struct
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from daimon.backends.linux.virtual.environment import environment
from daimon.model.errors import NoDesktop
from daimon.model.polling import BRISK, poll

_PACKAGES = {"Xvfb": "xvfb", "dbus-daemon": "dbus", "dbus-send": "dbus", "openbox": "openbox"}
_START_SECONDS = 30
_PR_SET_PDEATHSIG = 1
_FAMILY_LOCAL, _FAMILY_WILD = 256, 65535

# One workspace and no root menu: no window can be lost, and no terminal opened, by a stray click.
_OPENBOX = """<openbox_config xmlns="http://openbox.org/3.4/rc">
  <desktops><number>1</number></desktops>
  <theme><animateIconify>no</animateIconify></theme>
</openbox_config>
"""


def start(root: Path, home: Path, size: str) -> dict[str, str]:
    """Returns the desktop's environment once every part is ready."""
    if missing := sorted({package for program, package in _PACKAGES.items() if not shutil.which(program)}):
        raise _lacking(" ".join(missing))
    for folder in (root / "run", root / "tmp", home):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    env = _start_display(root, home, size)
    (root / "openbox.xml").write_text(_OPENBOX)
    managing = root / "managing"
    signal_ready = shlex.join(["touch", str(managing)])
    openbox = ["openbox", "--sm-disable", "--config-file", str(root / "openbox.xml")]
    manager = _spawn([*openbox, "--startup", signal_ready], env, root)
    _start_buses(env, root)
    poll(lambda: managing.exists() or manager.poll() is not None, _START_SECONDS, BRISK)
    if not managing.exists():
        raise _failure("openbox", root)
    return env


def _start_display(root: Path, home: Path, size: str) -> dict[str, str]:
    # Left to choose, Xvfb takes the lowest number, which a real login or a stale DISPLAY may mean.
    for _ in range(5):
        number = 100 + secrets.randbelow(30_000)
        if os.path.lexists(f"/tmp/.X11-unix/X{number}"):
            continue
        env = environment(root, home, number)
        Path(env["XAUTHORITY"]).write_bytes(_authority(number))
        # Without -noreset, the keyboard layout is lost whenever the last client leaves.
        options = ["-screen", "0", f"{size}x24", "-dpi", "96", "-noreset", "-nolisten", "tcp", "-s", "0"]
        argv = ["Xvfb", env["DISPLAY"], "-displayfd", "1", "-auth", env["XAUTHORITY"], *options]
        if _announces(_spawn(argv, env, root)):
            return env
    raise _failure("Xvfb", root)


def _authority(number: int) -> bytes:
    """One cookie, under this host's name and under any: not every client library reads both."""
    fields = (socket.gethostname().encode(), b"%d" % number, b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16))
    entry = b"".join(struct.pack(">H", len(field)) + field for field in fields)
    return b"".join(struct.pack(">H", family) + entry for family in (_FAMILY_LOCAL, _FAMILY_WILD))


def _start_buses(env: Mapping[str, str], root: Path) -> None:
    # Portals are slow to start, and one mounts a file system. Without them, programs use their own dialogs.
    overrides = root / "run" / "dbus-1" / "services"
    overrides.mkdir(mode=0o700, parents=True)
    for name in ("org.freedesktop.portal.Desktop", "org.freedesktop.portal.Documents"):
        (overrides / f"{name}.service").write_text(f"[D-BUS Service]\nName={name}\nExec=/bin/false\n")
    # What the bus starts must not save settings in a home that we were lent, nor turn to systemd.
    services = {**env, "GSETTINGS_BACKEND": "memory", "ATSPI_DBUS_IMPLEMENTATION": "dbus-daemon"}
    argv = ["dbus-daemon", "--session", "--print-address", f"--address={env['DBUS_SESSION_BUS_ADDRESS']}"]
    if not _announces(_spawn(argv, services, root)):
        raise _failure("dbus-daemon", root)
    send = ["dbus-send", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus"]
    enable = ["string:org.a11y.Status", "string:IsEnabled", "variant:boolean:true"]
    for call in (["org.freedesktop.DBus.Properties.Set", *enable], ["org.a11y.Bus.GetAddress"]):
        if _spawn([*send, *call], env, root).wait():
            if b"ServiceUnknown" in (root / "dbus-send.log").read_bytes():
                raise _lacking("at-spi2-core")
            raise _failure("dbus-send", root)


_running: list[subprocess.Popen[bytes]] = []
"""Keeps each part's output pipe open, as writing to a closed one would kill it."""


def _spawn(argv: Sequence[str], env: Mapping[str, str], root: Path) -> subprocess.Popen[bytes]:
    with (root / f"{argv[0]}.log").open("wb") as log:
        part = subprocess.Popen(
            argv,
            env=env,
            cwd=root,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            # The desktop ends even if the keeper itself is killed.
            preexec_fn=lambda: ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM),
        )
    _running.append(part)
    return part


def _announces(part: subprocess.Popen[bytes]) -> bool:
    assert part.stdout
    return bool(select.select([part.stdout], [], [], _START_SECONDS)[0] and part.stdout.readline())


def _lacking(packages: str) -> NoDesktop:
    return NoDesktop(f"A virtual desktop needs more packages. Run: sudo apt-get install {packages}")


def _failure(program: str, root: Path) -> NoDesktop:
    said = " ".join((root / f"{program}.log").read_text(errors="replace").split())[-400:]
    return NoDesktop(f"The virtual desktop did not start, as {program} failed: {said or 'no answer'}")
