"""The doctor names the window that is in the way, and its report shows the same."""

import importlib
import json

import pytest
from click.testing import CliRunner

import daimon.backends
from daimon.backends import macos
from daimon.server import obstacles
from tests.macos.test_real_windows import above, notes  # noqa: F401
from tests.macos.test_screen import SCREEN, shell  # noqa: F401
from tests.support.replay import replay


@pytest.fixture
def doctor(mac, notes, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setattr(daimon.backends, "open_desktop", macos.open_desktop)
    monkeypatch.setenv("DAIMON_DATA_DIR", str(tmp_path / "data"))
    (tmp_path / "data/config").mkdir(parents=True)
    (tmp_path / "data/config/exclusions.yaml").write_text("exclusions: {apps: [vault]}")

    def run():
        command = importlib.import_module("daimon.cli.doctor").command
        done = CliRunner().invoke(
            command, ["--json", "--report", str(tmp_path / "report")], catch_exceptions=False
        )
        failed = {
            check["name"]: check["detail"] for check in json.loads(done.output)["checks"] if not check["ok"]
        }
        assert done.exit_code == bool(failed)
        return failed, tmp_path / "report"

    return run


def test_an_overlay_that_lets_clicks_through_is_no_fault(mac, above, doctor):  # noqa: F811
    above(mac.app("Helper"), 1000, "AXStandardWindow", "Walrus", SCREEN, solid=[])
    failed, report = doctor()
    assert failed == {}
    assert "level 1000, alpha 1 AXStandardWindow" in report.read_text()
    assert "Walrus" not in report.read_text()
    scene = replay(report)[1]
    assert scene.at(SCREEN.centre) == scene.active


def test_a_window_that_takes_every_click_is_named(mac, above, doctor):  # noqa: F811
    pane = above(mac.app("Helper"), 1000, "AXStandardWindow", "", SCREEN, colour=None)
    failed, report = doctor()
    assert failed == {
        "overlays": "A window of com.example.helper (normal, 1440x900 at 0,0) takes the clicks on display 0."
    }
    (display,), scene = replay(report)
    assert obstacles.taking_clicks(scene, display).id == pane.number


def test_mission_control_is_named_for_the_tint(mac, shell, doctor):  # noqa: F811
    mac.pane(shell, "", SCREEN, level=18, colour=None)
    failed, report = doctor()
    assert "com.apple.dock" in failed["tint"]
    (display,), scene = replay(report)
    assert obstacles.tinting(scene, display).bundle == "com.apple.dock"


def test_what_the_person_protects_is_no_fault_and_is_not_named_in_the_file(mac, doctor):
    mac.window(mac.app("Vault"), "Savings", SCREEN)
    failed, report = doctor()
    assert failed == {}
    assert not {"vault", "savings"} & set(
        report.read_text().lower().replace('"', " ").replace(".", " ").split()
    )
