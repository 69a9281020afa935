"""`daimon secret`, with a real Secret Service on a bus that starts nothing by itself."""

import os
import subprocess

import pytest

from daimon.store.keystore import KeyStore
from tests.support.key_store import key_store
from tests.support.rig import DAIMON
from tests.support.waiting import wait_for

_BUS = """<busconfig><listen>unix:path={path}</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""


@pytest.fixture
def env(tmp_path_factory, home):
    folder = tmp_path_factory.mktemp("bus")
    (folder / "conf").write_text(_BUS.format(path=folder / "bus"))
    with subprocess.Popen(["dbus-daemon", f"--config-file={folder / 'conf'}"]) as bus:
        wait_for((folder / "bus").exists, "the bus")
        yield {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "XDG_RUNTIME_DIR": str(folder),
            "LANG": "C.UTF-8",
        }
        bus.kill()


def secret(env, *words, given=""):
    done = subprocess.run(
        [DAIMON, "secret", *words], env=env, input=given, capture_output=True, encoding="utf-8"
    )
    assert "hunter" not in done.stdout + done.stderr
    return done.returncode, done.stdout + done.stderr


def test_set_list_and_remove(env):
    with key_store(env | {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={env['XDG_RUNTIME_DIR']}/bus"}) as store:
        assert secret(env, "set", "Bank", "--site", "old.example", given="hunter1")[0] == 0
        assert (
            "Replaced bank" in secret(env, "set", "bank", "--site", "bank.example", given=" hunter2ü\r\n")[1]
        )
        assert KeyStore(env).get("bank").value == " hunter2ü"
        assert secret(env, "set", "bank", "--site", "bank.example", given="hunter\n3")[0] == 2
        assert secret(env, "list") == (0, "bank  the site bank.example\n")
        assert secret(env, "remove", "bank")[0] == 0
        assert (KeyStore(env).get("bank"), KeyStore(env).names()) == (None, [])
        store.lock()
        assert "locked" in secret(env, "list")[1]


def test_no_other_store_stands_in(env, home):
    null = {"PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring"}
    code, said = secret(env | null, "set", "bank", "--site", "bank.example", given="hunter2")
    assert (code, "no system key store" in said) == (1, True)
    assert not [path for path in home.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    "words",
    [
        ["bank", "hunter2", "--site", "bank.example"],
        ["bank"],
        ["bank", "--site", "two words"],
        ["a/b", "--site", "bank.example"],
        ["bank", "--app", "firefox", "--force"],
    ],
)
def test_bad_arguments(env, words):
    assert secret(env, "set", *words, given="hunter2")[0] == 2
