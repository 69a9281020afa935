"""The commands through the real entry point."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("ceiling L1", 0, ""),
        ("ceiling L9", 2, "Unknown level"),
        ("protect a", 1, "line 1"),
        ("audit --verify", 1, "broken"),
    ],
)
def test_exit_code_and_message(root, line, code, message):
    (root / "config/exclusions.yaml").write_text("oops")
    (root / "logs").mkdir()
    (root / "logs/audit.jsonl").write_text("{}\n")
    command = [sys.executable, "-c", "from daimon.cli import main; main()", *line.split()]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.returncode == code
    assert message in ended.stderr
    assert "Traceback" not in ended.stderr
