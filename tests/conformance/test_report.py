import json

import pytest

from daimon.server import obstacles
from tests.support.replay import replay


@pytest.mark.needs("popups")
def test_a_report_replays_the_windows_and_holds_no_word_of_them(rig, stage, vault, l2, tmp_path):
    file = tmp_path / "report.json"
    printed = json.loads(l2.command("doctor", "--json", "--report", str(file)).stdout)
    assert {check["name"]: check["ok"] for check in printed["checks"][-2:]} == {
        "tint": True,
        "overlays": True,
    }
    text = file.read_text("utf-8")
    assert [word for word in (stage.title(), vault.title(), "Vault", "vault") if f'{word}"' in text] == []
    displays, scene = replay(file)
    assert [display.bounds for display in displays] == [display.bounds for display in rig.displays]
    assert scene.at(stage.rect("name").centre) == scene.active
    assert [window.bundle for window in scene.hidden] == [""]
    assert obstacles.tinting(scene, displays[0]) is None
