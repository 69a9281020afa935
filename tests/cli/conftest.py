import importlib
import os

import pytest
from click.testing import CliRunner


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A throwaway home, with nothing left that points to a real client's files."""
    for name in list(os.environ):
        if name.startswith(("XDG_", "CLAUDE", "CODEX", "DAIMON_")) or name.endswith("APPDATA"):
            monkeypatch.delenv(name)
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    return folder


@pytest.fixture
def root(tmp_path, monkeypatch, home):
    monkeypatch.setenv("DAIMON_DATA_DIR", str(tmp_path / "data"))
    (tmp_path / "data/config").mkdir(parents=True)
    return tmp_path / "data"


@pytest.fixture
def run():
    """Runs a command in this process, and returns what it printed. Its errors are raised."""

    def run(name, *arguments):
        command = importlib.import_module(f"daimon.cli.{name}").command
        result = CliRunner().invoke(command, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return run
