"""A built wheel, installed outside the checkout with no compiler, does the main job."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_wheel_carries_its_data_and_guards_a_click(rig, stage, tmp_path):
    def run(*words, env=None):
        return subprocess.run(words, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert run("uv", "build", "--wheel", "--out-dir", tmp_path, ROOT).returncode == 0
    (wheel,) = tmp_path.glob("*.whl")
    sources = {
        p.relative_to(ROOT / "src").as_posix() for p in (ROOT / "src").rglob("*.*") if p.suffix != ".pyc"
    }
    assert sources <= set(zipfile.ZipFile(wheel).namelist())

    places = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin"), "CC": "false"}
    locked = ["--constraints", ROOT / "requirements.lock", "--python", sys.executable]
    installed = run("uv", "tool", "install", *locked, wheel, env=os.environ | places)
    assert installed.returncode == 0, installed.stderr

    def click(label):
        arguments = json.dumps({"label": label, "intent": "Try the installed copy"})
        env = rig.daimon(tmp_path / "data")[1]
        return run(tmp_path / "bin/daimon", "call", "main_click", arguments, "--ceiling", "L2", env=env)

    assert json.loads(click("Delete").stdout)["status"] == "refused"
    assert click("Refresh").returncode == 0
    stage.wait_activated("refresh")
