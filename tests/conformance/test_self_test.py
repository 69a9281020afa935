import json

import pytest


@pytest.mark.needs("surface")
def test_the_self_test_acts_on_its_own_window_only(rig, stage, l2):
    report = json.loads(l2.command("doctor", "--self-test", "--json").stdout)
    failed = {
        c["name"]: c["detail"] for c in report["checks"] if c["name"].startswith("self-test") and not c["ok"]
    }
    assert failed.keys() == ({"self-test: read"} if "ocr" in rig.lacks else set()), failed
    assert report["checks"][-1]["name"] == "self-test: type"
    assert stage.events("press") == []
    assert stage.value("name") == ""
