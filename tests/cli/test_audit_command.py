import subprocess
import sys

import pytest

from daimon.model.errors import DaimonError
from daimon.store.audit import AuditLog

CLICK = {
    "client": "editor",
    "tool": "main_click",
    "intent": "save the note",
    "target": {"app": "mousepad", "window": "Note", "role": "button", "label": "Save"},
    "decision": "allowed",
}


def test_no_log_is_no_error(run, root):
    assert "No records" in run("audit")
    assert "No records" in run("audit", "--verify")
    assert not (root / "logs").exists()


def test_recent_records_are_readable(run, root):
    log = AuditLog(root)
    for _ in range(30):
        log.append({"of": log.append(CLICK), "outcome": "done"})
    lines = run("audit").splitlines()
    assert len(lines) == 40
    assert lines[-2].endswith(
        'main_click  allowed  button "Save" in mousepad "Note"  intent: "save the note"'
    )
    assert lines[-1].endswith("-> #59 done")
    assert "records 1 to 60" in run("audit", "--verify")


def test_control_characters_never_reach_the_terminal(run, root):
    hostile = "\x1b]0;x\x07\r\n\x9b2J\u202e\ud800"
    target = dict.fromkeys(CLICK["target"], hostile)
    AuditLog(root).append(dict.fromkeys([*CLICK, "reason", "detail"], hostile) | {"target": target})
    output = run("audit")
    assert output.removesuffix("\n").isprintable()
    assert "\\x1b" in output


def test_verify_names_the_first_broken_record(run, root):
    for tool in ("one", "two", "three"):
        AuditLog(root).append({"tool": tool})
    path = root / "logs/audit.jsonl"
    path.write_bytes(path.read_bytes().replace(b"two", b"owt"))
    with pytest.raises(DaimonError, match=r"record 2 \(.*audit\.jsonl, line 2\)"):
        run("audit", "--verify")


def test_follow_goes_on_across_rotation(root):
    log = AuditLog(root, file_bytes=1000)
    log.append(CLICK)
    script = "from daimon.cli.audit import command; command()"
    with subprocess.Popen([sys.executable, "-c", script, "--follow"], stdout=subprocess.PIPE) as follower:
        try:
            assert follower.stdout.readline().startswith(b"#1 ")
            numbers = [log.append(CLICK) for _ in range(20)]
            assert [int(follower.stdout.readline().split()[0][1:]) for _ in numbers] == numbers
        finally:
            follower.kill()
