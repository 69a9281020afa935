"""The doctor agrees with the audit log on whether an action could be recorded."""

import json
import resource
import subprocess

import pytest

from daimon.model.errors import Refused
from daimon.store.audit import AuditLog
from tests.support.rig import DAIMON


def audit_check(**options):
    done = subprocess.run([DAIMON, "doctor", "--json"], capture_output=True, **options)
    return next(check for check in json.loads(done.stdout)["checks"] if check["name"] == "audit")


@pytest.fixture(autouse=True)
def no_desktop(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


def test_a_log_that_can_be_written_is_left_as_it_was(root):
    AuditLog(root).append({"tool": "main_key"})
    before = {file: file.read_bytes() for file in root.glob("logs/audit*")}
    assert audit_check()["ok"]
    assert {file: file.read_bytes() for file in root.glob("logs/audit*")} == before


def test_a_folder_that_takes_no_more_bytes_fails(root):
    check = audit_check(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
    assert not check["ok"]
    assert str(root) in check["detail"]


@pytest.mark.parametrize("damage", ["a file for the folder", "a folder for the file", "a dangling link"])
def test_a_log_that_refuses_records_fails(root, damage):
    if damage == "a file for the folder":
        (root / "logs").touch()
    elif damage == "a folder for the file":
        (root / "logs/audit.jsonl").mkdir(parents=True)
    else:
        (root / "logs").symlink_to(root / "gone")
    with pytest.raises(Refused):
        AuditLog(root).append({"tool": "main_key"})
    assert AuditLog(root).problem()
