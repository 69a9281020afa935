import json
import time
import winreg

import pytest

from daimon.backends.windows.launcher import command_line
from daimon.model.errors import InvalidArguments
from tests.support.waiting import wait_for

APP_PATH = r"Software\Microsoft\Windows\CurrentVersion\App Paths\daimon-registered.exe"


def named(ports, name):
    return [application for application in ports.launcher.applications() if application.name == name]


@pytest.mark.parametrize("document", ["C:\\é & calc %PATH% ^|\\", "https://example.org/?a=1 --evil&b=%22"])
def test_a_document_arrives_as_one_argument(rig, ports, enter, tmp_path, document):
    script, record = tmp_path / "echo.py", tmp_path / "arguments"
    script.write_text(f"import json, sys\nwith open({str(record)!a}, 'w') as f: json.dump(sys.argv[1:], f)")
    enter(rig.shortcut("Echo", rig.program("echo"), f'"{script}" --own'))
    [echo] = named(ports, "Echo")
    assert ports.launcher.launch(echo, document)
    assert json.loads(wait_for(lambda: record.exists() and record.read_text())) == ["--own", document]


@pytest.mark.parametrize(
    ("program", "document"),
    [
        ("word", 'C:\\a" --evil "'),
        ("word", "C:\\a\uff02 --evil"),
        ("word", "--evil"),
        ("word", "\\\\localhost\\share\\a.txt"),
        ("word", "/evil"),
        ("word", "ms-msdt:x"),
        ("word", "C:\\a\nb"),
        ("CMD", "C:\\a.txt"),
        ("pythonw", "C:\\a.txt"),
        ("mshta", "https://example.org"),
        ("explorer", "C:\\Windows\\notepad.exe"),
    ],
)
def test_nothing_becomes_an_option_or_a_program(program, document):
    with pytest.raises(InvalidArguments):
        command_line(f"C:\\{program}.exe", "", document)


def test_chromium_is_told_to_switch_accessibility_on(tmp_path):
    program = str(tmp_path / "browser.exe")
    assert command_line(program, "", "") == f'"{program}"'
    (tmp_path / "140.0.1").mkdir()
    (tmp_path / "140.0.1" / "resources.pak").touch()
    assert command_line(program, "", "") == f'"{program}" --force-renderer-accessibility'


def test_batch_files_and_uninstallers_are_not_applications(rig, ports, enter, tmp_path):
    for file in ("run.bat", "unins000.exe", "fine.exe"):
        (tmp_path / file).touch()
        enter(rig.shortcut(file, str(tmp_path / file)))
    assert [len(named(ports, name)) for name in ("run.bat", "unins000.exe", "fine.exe")] == [0, 0, 1]


def test_app_paths_are_listed(rig, ports):
    winreg.SetValue(winreg.HKEY_CURRENT_USER, APP_PATH, winreg.REG_SZ, f'"{rig.program("registered")}"')
    try:
        assert named(ports, "daimon-registered")[0].names == ("registered.exe", "registered")
    finally:
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, APP_PATH)


def test_file_explorer_can_be_launched(ports):
    assert "explorer.exe" in [name for found in ports.launcher.applications() for name in found.names]


def test_an_application_gets_the_login_s_variables_and_not_the_client_s(
    rig, ports, enter, tmp_path, monkeypatch
):
    script, record = tmp_path / "echo.py", tmp_path / "variables"
    script.write_text(
        f"import json, os\nwith open({str(record)!a}, 'w') as f: json.dump(dict(os.environ), f)"
    )
    enter(rig.shortcut("Echo", rig.program("echo"), f'"{script}"'))
    monkeypatch.setenv("PATHEXT", ".CPL")
    monkeypatch.setenv("ELECTRON_RUN_AS_NODE", "1")
    ports.launcher.launch(*named(ports, "Echo"), "")
    variables = json.loads(wait_for(lambda: record.exists() and record.read_text()))
    assert ".EXE" in variables["PATHEXT"].upper()
    assert "ELECTRON_RUN_AS_NODE" not in variables


def test_a_shortcut_tells_when_it_was_made_and_what_it_runs(rig, ports, enter):
    before = time.time() - 5
    enter(rig.shortcut("Fresh", rig.program("echo"), "--wipe"))
    [fresh] = named(ports, "Fresh")
    assert (fresh.changed > before, fresh.command.endswith("echo.exe --wipe")) == (True, True)
