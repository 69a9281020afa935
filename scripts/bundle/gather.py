"""Fills a folder with what the bundle holds. See scripts/build-bundle."""

import json
import shutil
import sys
from pathlib import Path

import tomlkit

from daimon import __version__

HERE = Path(__file__).parent
ROOT = HERE.parent.parent


def gather(folder):
    shutil.copytree(ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for file in (ROOT / "README.md", ROOT / "LICENSE", HERE / "server.py"):
        shutil.copy(file, folder)

    # The client installs the dependencies: the locked versions, without the tools for development.
    whole = tomlkit.loads((ROOT / "pyproject.toml").read_text()).unwrap()
    locked = (ROOT / "requirements.lock").read_text().splitlines()
    tools = {"hatch": whole["tool"]["hatch"], "uv": {"constraint-dependencies": locked}}
    project = whole["project"]
    kept = {"project": project, "build-system": whole["build-system"], "tool": tools}
    (folder / "pyproject.toml").write_text(tomlkit.dumps(kept))

    manifest = json.loads((HERE / "manifest.json").read_text())
    manifest |= {key: project[key] for key in ("name", "description", "license")} | {"version": __version__}
    manifest["compatibility"]["runtimes"] = {"python": project["requires-python"]}
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=2))


if __name__ == "__main__":
    gather(Path(sys.argv[1]))
