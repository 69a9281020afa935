"""Reads desktop entries: the installed applications, and the command that starts each."""

import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from daimon.model.diagnostics import swallowed
from daimon.model.system import Application

_ESCAPES = {"s": " ", "n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
_WORD = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+""", re.DOTALL)
_QUOTING = re.compile(r""""((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)""", re.DOTALL)
_WRAPPERS = ("flatpak", "snap", "sh", "bash", "gapplication", "python3", "java", "wine")


@dataclass(frozen=True, slots=True)
class Entry:
    application: Application
    file: Path
    command: tuple[str, ...]
    """Unquoted, with its field codes still in it."""
    program: str
    folder: str
    icon: str


def installed_entries(login: Mapping[str, str]) -> dict[str, Entry]:
    """By id. The first folder that has an id decides, even if it only hides the application."""
    # Some clients withhold these, and Snaps and Flatpaks are found only through them.
    places = [os.environ, login]
    own = [place["XDG_DATA_HOME"] for place in places if place.get("XDG_DATA_HOME")]
    home = own[0] if own else str(Path.home() / ".local/share")
    shared = ":".join(filter(None, (place.get("XDG_DATA_DIRS") for place in places)))
    shared = shared or "/usr/local/share:/usr/share"
    path = ":".join(place.get("PATH", os.defpath) for place in places)
    files: dict[str, Path] = {}
    for root in dict.fromkeys(filter(os.path.isabs, (home, *shared.split(":")))):
        folder = Path(root, "applications")
        for file in sorted(folder.rglob("*.desktop")):
            files.setdefault("-".join(file.relative_to(folder).with_suffix("").parts), file)
    return {name: entry for name, file in files.items() if (entry := _read_entry(name, file, path))}


def _read_entry(identifier: str, file: Path, path: str) -> Entry | None:
    keys = _read_keys(file)
    # What the menu doesn't offer includes helpers that log out or run scripts.
    unlisted = any(keys.get(key) == "true" for key in ("Hidden", "NoDisplay", "Terminal"))
    command = tuple(_QUOTING.sub(_unquote, word) for word in _WORD.findall(keys.get("Exec", "")))
    program = next((word for word in command if Path(word).name != "env" and "=" not in word), "")
    if unlisted or keys.get("Type") != "Application" or not keys.get("Name"):
        return None
    if not shutil.which(program, path=path) or not shutil.which(keys.get("TryExec", program), path=path):
        return None
    names = [
        identifier,
        identifier.rpartition(".")[2],
        "" if Path(program).name in _WRAPPERS else Path(program).name,
        keys.get("StartupWMClass", ""),
        keys.get("GenericName", ""),
        *(value for key, value in keys.items() if key.startswith("Name[")),
    ]
    # Unlike the time of modification, this one can't be set back, and a move renews it.
    changed = max(file.stat().st_ctime, file.lstat().st_ctime)
    known_as = tuple(dict.fromkeys(filter(None, names)))
    # A class of its own and an option, as in `libreoffice --calc`, mark one application among several.
    is_one_of_several = (
        names[3].casefold() != names[2].casefold() and identifier.casefold() == names[3].casefold()
    )
    is_one_of_several &= any(word.startswith("--") for word in command)
    windows = (identifier, names[3], "" if is_one_of_several else names[2])
    window_names = tuple(dict.fromkeys(filter(None, windows)))
    application = Application(identifier, keys["Name"], known_as, changed, keys["Exec"], window_names)
    return Entry(application, file, command, program, keys.get("Path", ""), keys.get("Icon", ""))


def _read_keys(file: Path) -> dict[str, str]:
    try:
        text = file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""
    except OSError:
        swallowed()
        return {}
    group = text.partition("[Desktop Entry]")[2].partition("\n[")[0]
    pairs = (line.partition("=") for line in group.split("\n") if not line.startswith("#"))
    return {key.strip(): _unescape(value.strip()) for key, _, value in pairs}


def _unescape(value: str) -> str:
    return re.sub(r"\\(.)", lambda code: _ESCAPES.get(code[1], code[0]), value) if "\\" in value else value


def _unquote(quoted: re.Match[str]) -> str:
    return re.sub(r'\\(["`$\\])', r"\1", quoted[1]) if quoted[1] else quoted[2] or quoted[3] or ""
