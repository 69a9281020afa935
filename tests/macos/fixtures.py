"""The back end, on the stand-in."""

import json

import pytest

from tests.macos import standin
from tests.macos.standin import world

standin.install()

from daimon.backends.guardian import Guardian  # noqa: E402
from daimon.backends.macos import capture_tool, cocoa, companion, events, mainloop, open_desktop, session  # noqa: E402

_CHILD = companion._Child


class _InProcess:
    """The companion's answers, from the test's own pretended Mac."""

    def __init__(self, _):
        self._answers, self.listening = mainloop.Answers(), False

    def ask(self, request):
        with cocoa.pool():
            return json.loads(json.dumps(self._answers.answer(request)))

    def end(self): ...


@pytest.fixture
def mac(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    for remembered in (
        capture_tool._lock,
        session._prompt_for_accessibility,
        session._prompt_for_screen_recording,
    ):
        remembered.cache_clear()
    world.mac.__init__()
    world.mac.wants_pools = True
    monkeypatch.setattr(companion, "_Child", _InProcess)
    monkeypatch.setattr(Guardian, "watch", lambda *_: None)
    monkeypatch.setattr(events, "_GAP_SECONDS", 0)
    # Deadlines that a busy machine can't miss.
    for name in ("census.GLANCE", "stack.GLANCE", "shell.GLANCE", "stack._PATIENT"):
        monkeypatch.setattr(f"daimon.backends.macos.{name}_SECONDS", 1.0)
    return world.mac


@pytest.fixture
def ports(mac):
    desktop = open_desktop()
    yield desktop
    desktop.close()


@pytest.fixture
def window_of(ports):
    return lambda pane: next(window for window in ports.windows.stack() if window.id == pane.number)


@pytest.fixture
def children(mac, monkeypatch, tmp_path):
    """Real child processes, each on a stand-in of its own. Returns the log of their events."""
    (tmp_path / "sitecustomize.py").write_text("from tests.macos import standin\nstandin.install()\n")
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}:{standin.__path__[0]}/../../..")
    monkeypatch.setenv("STANDIN_LOG", str(tmp_path / "events"))
    monkeypatch.setattr(companion, "_Child", _CHILD)
    (tmp_path / "events").touch()
    return tmp_path / "events"
