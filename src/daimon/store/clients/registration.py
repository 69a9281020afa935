"""Adds Daimon's entry to a client's file, or takes it out, and changes nothing else."""

import importlib
import itertools
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from daimon.model.errors import DaimonError
from daimon.store import files
from daimon.store.clients.catalogue import Client

NAME = "daimon"
ARGUMENTS = ("serve", "--find-desktop")
# Claude Code keeps its history in the same file.
_MAX_MEGABYTES = 256
_REMOTE_COMMANDS = ("ssh", "docker", "podman", "kubectl", "wsl")


@dataclass(frozen=True, slots=True)
class Change:
    file: Path
    before: bytes
    after: bytes
    summary: tuple[str, ...] = ()
    """Only what changes: the rest of the file may hold other servers' secrets."""

    def outdated(self) -> bool:
        """The client has saved the file since."""
        return _read(self.file) != self.before


def plan(client: Client, command: str | None, environment: Mapping[str, str]) -> Change:
    """What registering `command` would change; with None, what removing the entry would."""
    # The TOML library is slow to load, and most people have no client that needs it.
    syntax = importlib.import_module(f"{__package__}.{client.file.suffix[1:]}_file")
    before = _read(client.file)
    encoding = json.detect_encoding(before)
    try:
        text = before.decode(encoding)
        document = syntax.load(text)
        servers = _table(_table(document, "the top level").get(client.section), client.section)
        entry = _table(servers.get(NAME), NAME)
        path = (client.section, NAME)
        changed = {} if command is None else _changes(entry, client, command, environment)
        if command is None and NAME in servers:
            text, summary = syntax.remove(text, path), [f"- {client.section}.{NAME}"]
            del servers[NAME]
        elif changed:
            # An entry that exists is edited value by value, which keeps the comments inside it.
            for inner, value in _leaves(changed) if entry else [((), changed)]:
                text = syntax.put(text, (*path, *inner), value)
            summary = _summary(entry, changed)
            variables = {"env": (entry.get("env") or {}) | changed["env"]} if "env" in changed else {}
            servers[NAME] = entry | changed | variables
        else:
            return Change(client.file, before, before)
        # An empty TOML table has no text of its own.
        if {client.section: {}} | syntax.load(text) != document | {client.section: servers}:
            raise ValueError("its layout can't be edited safely")
    except (ValueError, RecursionError) as error:
        problem = "it is not UTF-8 text" if isinstance(error, UnicodeError) else error
        raise DaimonError(f"{client.file} was left alone: {problem}. Mend it, or edit it by hand.") from None
    return Change(client.file, before, text.encode(encoding), tuple(summary))


def apply(change: Change) -> Path | None:
    """Returns the backup, if there was a file to keep."""
    backup = None
    with files.explained("write", change.file):
        if change.outdated():
            raise DaimonError(f"{change.file} changed meanwhile. Quit the client and run this again.")
        if change.before:
            endings = (f".daimon-backup{f'-{count}' if count > 1 else ''}" for count in itertools.count(1))
            names = (change.file.with_name(change.file.name + ending) for ending in endings)
            backup = next(name for name in names if not os.path.lexists(name))
            files.replace(backup, change.before)
        try:
            files.replace(change.file, change.after)
        except OSError:
            if backup:
                backup.unlink()
            raise
    return backup


def _read(file: Path) -> bytes:
    with files.explained("read", file):
        return files.read(file, _MAX_MEGABYTES)


def _table(value: object, name: str) -> dict[str, Any]:
    if value is None and name != "the top level":
        return {}
    if not isinstance(value, dict):
        raise ValueError(f"{name} is not an object")
    return value


def _leaves(changed: dict[str, Any]) -> list[tuple[tuple[str, ...], object]]:
    variables = [(("env", name), value) for name, value in changed.get("env", {}).items()]
    return [*(((key,), value) for key, value in changed.items() if key != "env"), *variables]


def _summary(entry: dict[str, Any], changed: dict[str, Any]) -> list[str]:
    old = [("-", key, entry[key]) for key in changed if key in entry and key != "env"]
    new = [("+", key, value) for key, value in changed.items()]
    return [f"{sign} {key}: {json.dumps(value, ensure_ascii=False)}" for sign, key, value in old + new]


def _changes(
    entry: dict[str, Any], client: Client, command: str, environment: Mapping[str, str]
) -> dict[str, Any]:
    """The keys to set. The person's own flags, variables and keys stay; `env` holds only additions."""
    if "url" in entry or PureWindowsPath(str(entry.get("command"))).stem.lower() in _REMOTE_COMMANDS:
        raise ValueError(f"its `{NAME}` entry reaches another machine; rename that entry to have both")
    old = entry.get("args")
    flags = old[old.index("serve") + 1 :] if isinstance(old, list) and "serve" in old else []
    own_desktop = any(str(flag).startswith(("--find-desktop", "--virtual")) for flag in flags)
    wanted = {
        "command": command,
        "args": ["serve", *flags] if own_desktop else [*ARGUMENTS, *flags],
        **client.extras,
    }
    if "env_vars" in wanted and isinstance(listed := entry.get("env_vars"), list):
        wanted["env_vars"] = [*listed, *(name for name in wanted["env_vars"] if name not in listed)]
    present = _table(entry.get("env"), "env")
    variables = {name: value for name, value in wanted.pop("env", {}).items() if name not in present}
    variables |= {name: value for name, value in environment.items() if present.get(name) != value}
    changed = {key: value for key, value in wanted.items() if entry.get(key) != value}
    return changed | {"env": variables} if variables else changed
