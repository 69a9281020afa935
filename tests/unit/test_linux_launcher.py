"""The oracle is a program that writes down how it was started."""

import json
import os
import subprocess
import sys

import psutil
import pytest

from daimon.backends.linux import processes
from daimon.backends.linux.launcher import XdgLauncher
from daimon.model.errors import Failed, InvalidArguments
from tests.support.waiting import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="desktop entries")

RECORDER = f"""#!{sys.executable} -S
import json, os, sys
streams = [os.readlink(f"/proc/self/fd/{{number}}") for number in range(3)]
facts = dict(argv=sys.argv[1:], env=dict(os.environ), streams=streams, leader=os.getsid(0) == os.getpid())
with open("partial", "w") as file:
    json.dump(facts, file)
os.rename("partial", "record")
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    for name, folder in {"HOME": "", "XDG_DATA_HOME": "own", "XDG_DATA_DIRS": "system"}.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv("NO_AT_BRIDGE", "1")
    for program in ("recorder", "chromium"):
        (tmp_path / program).write_text(RECORDER)
        (tmp_path / program).chmod(0o755)

    def write(name="app", command="recorder", more="", folder="system"):
        file = tmp_path / folder / "applications" / f"{name}.desktop"
        file.parent.mkdir(parents=True, exist_ok=True)
        action = "[Desktop Action new]\nName=New\nExec=false\n"
        file.write_text(f"[Desktop Entry]\nType=Application\nName=My App\nExec={command}\n{more}\n{action}")

    return write


@pytest.fixture
def launched(install, tmp_path):
    def run(command, document="", more=""):
        install(command=command, more=more)
        launcher = XdgLauncher()
        pid = launcher.launch(launcher.applications()[0], document)
        wait_for(lambda: not psutil.pid_exists(pid), "the child to be reaped")
        return json.loads((tmp_path / "record").read_text())

    return run


def test_only_what_the_menu_offers_is_listed(install):
    install("org.example.Notes", more="Name[fr]=Bloc-notes\nStartupWMClass=notes-window")
    install("vendor/tool")
    install("removed")
    install("removed", more="Hidden=true", folder="own")
    install("helper", more="NoDisplay=true")
    install("console", more="Terminal=true")
    install("untried", more="TryExec=no-such-program")
    install("missing", "no-such-program")
    found = {application.id: application for application in XdgLauncher().applications()}
    assert found.keys() == {"org.example.Notes", "vendor-tool"}
    assert found["org.example.Notes"].name == "My App"
    assert {"Notes", "recorder", "Bloc-notes", "notes-window"} <= set(found["org.example.Notes"].names)


@pytest.mark.parametrize(
    ("command", "document", "expected"),
    [
        ("recorder %F", "", []),
        ("recorder --open=%u -x", "", ["-x"]),
        ("recorder %f", "/tmp/a b; $(c) %c -d.txt", ["/tmp/a b; $(c) %c -d.txt"]),
        (
            "env A=1 recorder --open=%U",
            "https://example.org/?a=%20&b",
            ["--open=https://example.org/?a=%20&b"],
        ),
        (
            r'recorder "two \\"words\\" \\$5" 100%% %c %i %d ""',
            "",
            ['two "words" $5', "100%", "My App", "--icon", "pen", ""],
        ),
    ],
)
def test_arguments_arrive_as_the_entry_spells_them(launched, command, document, expected):
    assert launched(command, document, "Icon=pen")["argv"] == expected


def test_it_starts_detached_with_accessibility_on(launched):
    record = launched("recorder")
    assert (record["leader"], record["streams"]) == (True, ["/dev/null"] * 3)
    assert record["env"]["QT_LINUX_ACCESSIBILITY_ALWAYS_ON"] == "1"
    assert "NO_AT_BRIDGE" not in record["env"]


@pytest.mark.parametrize(("user", "extra"), [(1000, []), (0, ["--no-sandbox"])])
def test_chromium_is_told_to_build_its_tree_and_keeps_its_sandbox(launched, monkeypatch, user, extra):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    argv = launched("chromium -- %U", "/page.html")["argv"]
    assert argv == ["--force-renderer-accessibility", *extra, "--", "/page.html"]


def test_electron_is_known_by_its_resources(launched, tmp_path):
    (tmp_path / "chrome_100_percent.pak").touch()
    assert "--force-renderer-accessibility" in launched("recorder")["argv"]


@pytest.mark.parametrize(
    ("command", "document"),
    [
        ("recorder %u", "--gpu-launcher=program"),
        ("recorder %u", "relative.txt"),
        ("recorder %u", "macro:///Standard.Run"),
        ("recorder %u", "/nul\0byte"),
        ("recorder %f", "https://example.org"),
        ("recorder", "/file"),
        ('sh -c "recorder %f"', "/file"),
        ("sh -c %f", "/file"),
    ],
)
def test_a_document_that_could_be_misread_starts_nothing(launched, tmp_path, command, document):
    with pytest.raises(InvalidArguments):
        launched(command, document)
    assert not (tmp_path / "record").exists()


def test_a_failed_start_is_an_error(launched):
    with pytest.raises(Failed, match="did not start"):
        launched("recorder", more="Path=/no/such/folder")


def test_it_gets_the_logins_environment_and_not_the_clients(install, tmp_path, enter):
    install(folder="snaps")
    place = {"DISPLAY": f":{os.getpid()}", "HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    login = place | {"XDG_DATA_DIRS": str(tmp_path / "snaps"), "XMODIFIERS": "@im=ibus", "LANGUAGE": "fr"}
    for _ in range(2):
        enter(subprocess.Popen(["cat"], env=login, stdin=subprocess.PIPE))
    client = place | {"MODEL_API_KEY": "made up", "CLIENT_MODE": "1", "ELECTRON_RUN_AS_NODE": "1"}
    code = (
        "from daimon.backends.linux.launcher import XdgLauncher as L; L().launch(L().applications()[0], '')"
    )
    subprocess.run([sys.executable, "-c", code], env=client, check=True)
    wait_for((tmp_path / "record").exists, "the program to start")
    given = json.loads((tmp_path / "record").read_text())["env"]
    assert login.items() <= given.items()
    assert given.keys().isdisjoint(client.keys() - place.keys())


@pytest.mark.parametrize(
    ("theirs", "ours", "refused"),
    [
        ("snap.firefox.firefox (enforce)\n", "vscode (unconfined)\n", True),
        ("snap.firefox.firefox (enforce)\n", "unconfined\n", False),
        ("unconfined\n", "vscode (unconfined)\n", False),
    ],
)
def test_a_snap_refuses_a_server_that_apparmor_labels(monkeypatch, theirs, ours, refused):
    monkeypatch.setattr(processes, "_read", lambda pid, _name: theirs if pid == 1 else ours)
    assert processes.shuts_us_out(1) is refused
