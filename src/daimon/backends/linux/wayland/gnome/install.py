"""Copies the extension to where GNOME Shell looks for it. Run it with `python -m`."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

UUID = "daimon@daimon.invalid"
COMMAND = f"{sys.executable} -m {__package__}.install"
_SOURCES = Path(__file__).with_name("extension")
_OLDEST, _FIRST_WITH_MODULES = 43, 45


def install(data_folder: Path, version: int) -> Path:
    folder = data_folder / "gnome-shell" / "extensions" / UUID
    shutil.copytree(_SOURCES, folder, ignore=shutil.ignore_patterns("entry-*"), dirs_exist_ok=True)
    entry = _OLDEST if version < _FIRST_WITH_MODULES else _FIRST_WITH_MODULES
    shutil.copyfile(_SOURCES / f"entry-{entry}.js", folder / "extension.js")
    metadata = {
        "uuid": UUID,
        "name": "Daimon",
        "description": "Tells Daimon where windows are, so that it can hide the ones that you protect.",
        "shell-version": [str(version)],
    }
    (folder / "metadata.json").write_text(json.dumps(metadata, indent=2), encoding="utf-8")
    return folder


def _main() -> None:
    if not shutil.which("gnome-shell"):
        sys.exit("GNOME Shell is not installed here. Other desktops need no extension.")
    said = subprocess.run(["gnome-shell", "--version"], capture_output=True, text=True, check=False).stdout
    if not (found := re.search(r"\d+", said)) or int(found[0]) < _OLDEST:
        sys.exit(f"The extension needs GNOME Shell {_OLDEST} or later.")
    folder = install(Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"), int(found[0]))
    sys.stdout.write(
        f"Installed in {folder}.\nLog out and in again, then run: gnome-extensions enable {UUID}\n"
    )


if __name__ == "__main__":
    _main()
