"""A real Secret Service on a rig's own bus."""

import contextlib
import subprocess
import tempfile

from tests.support.waiting import wait_for

_ASK = ("dbus-send", "--session", "--print-reply")
_PATH = "/org/freedesktop/secrets"


class KeyStore:
    def __init__(self, env):
        self.env = env

    def is_running(self):
        has_owner = ("/", "org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.secrets")
        return "true" in self._send("--dest=org.freedesktop.DBus", *has_owner)

    def lock(self):
        login = f"array:objpath:{_PATH}/collection/login"
        self._send("--dest=org.freedesktop.secrets", _PATH, "org.freedesktop.Secret.Service.Lock", login)

    def _send(self, *words):
        return subprocess.run([*_ASK, *words], env=self.env, capture_output=True, text=True).stdout


@contextlib.contextmanager
def key_store(env):
    """Empty and unlocked."""
    with tempfile.TemporaryDirectory(prefix="daimon-keyring-") as folder:
        own = env | dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"), folder)
        argv = [
            "setpriv",
            "--pdeathsig=TERM",
            "gnome-keyring-daemon",
            "--foreground",
            "--components=secrets",
            "--unlock",
        ]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(argv, env=own, stdin=subprocess.PIPE, **quiet) as daemon:
            try:
                daemon.stdin.write(b"not-a-secret")
                daemon.stdin.close()
                store = KeyStore(env)
                store.folder = folder
                wait_for(store.is_running, "the Secret Service")
                yield store
            finally:
                daemon.kill()
