"""Stored secrets, in the system's key store. A secret and its place are one item there, and in no file.

A child process does the asking: the store may wait on the person for ever, and its libraries are large.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any

from daimon.model.errors import Failed, InvalidArguments
from daimon.model.places import Place, Program, Site

SHORTEST, LONGEST = 4, 500
"""A shorter one can't be told from ordinary text. Windows takes 1,280 characters for a whole item."""

_NAME = re.compile(r"\w[\w.@+-]{0,63}")
_VERSION = "1"
_POLL_SECONDS = 0.05
_REMEDIES = {
    "linux": "Install and start a Secret Service, such as gnome-keyring, KWallet or KeePassXC, in the login.",
    "darwin": "Unlock the login keychain.",
    "win32": "Check that the Credential Manager service runs.",
}
_PROBLEMS = {
    "missing": "There is no system key store, and Daimon keeps secrets nowhere else. {remedy}",
    "locked": "The key store is locked, or was not allowed to answer. Unlock it, and try again.",
    "failed": "The key store failed ({kind}). {remedy}",
}


@dataclass(frozen=True, slots=True)
class Stored:
    place: Place
    value: str = field(repr=False)


def checked_name(name: str) -> str:
    """In lower case, as Windows would not tell two cases apart."""
    if not _NAME.fullmatch(name):
        raise InvalidArguments("A secret's name is up to 64 letters, digits and . @ + - _, such as gitea.")
    return name.lower()


def checked_value(value: str) -> str:
    if not SHORTEST <= len(value) <= LONGEST or not value.replace("\xa0", " ").isprintable():
        raise InvalidArguments(
            f"A secret is one line of {SHORTEST} to {LONGEST} printable characters. Nothing was stored."
        )
    return value


class KeyStore:
    def __init__(
        self, env: Mapping[str, str] | None = None, check: Callable[[], None] = lambda: None
    ) -> None:
        """`env` is that of the person's login, if not ours. `check` raises to give up waiting."""
        self._env, self._check = env, check

    def names(self) -> list[str]:
        return sorted(self._ask("names"))

    def places(self) -> dict[str, Place | None]:
        """None for an item that can't be read."""
        items = sorted(self._ask("everything").items())
        return {name: stored.place if (stored := _decoded(item)) else None for name, item in items}

    def get(self, name: str) -> Stored | None:
        item = self._ask("get", name)
        if item is not None and _decoded(item) is None:
            raise Failed("That secret is damaged, or is from a newer Daimon. Store it again.")
        return None if item is None else _decoded(item)

    def set(self, name: str, stored: Stored) -> None:
        self._ask("set", name, _encoded(stored))

    def remove(self, name: str) -> bool:
        """False if there was none."""
        return bool(self._ask("remove", name))

    def _ask(self, *request: str) -> Any:
        with (
            subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__name__}.child"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=_with_bus(os.environ if self._env is None else self._env),
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            ) as child,
            ThreadPoolExecutor(1) as thread,
        ):
            talk = thread.submit(child.communicate, json.dumps(request).encode())
            try:
                while not wait([talk], _POLL_SECONDS).done:
                    self._check()
            finally:
                child.kill()
        answer = json.loads(talk.result()[0] or '{"problem": "failed", "kind": "no answer"}')
        if "problem" in answer:
            remedy = _REMEDIES.get(sys.platform, "")
            raise Failed(_PROBLEMS[answer["problem"]].format(remedy=remedy, kind=answer["kind"]))
        return answer["result"]


def _with_bus(env: Mapping[str, str]) -> dict[str, str]:
    """Many clients withhold the session bus's address."""
    if sys.platform != "linux" or env.get("DBUS_SESSION_BUS_ADDRESS"):
        return dict(env)
    folder = env.get("XDG_RUNTIME_DIR") or f"/run/user/{os.getuid()}"
    return {**env, "DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/bus"}


def _encoded(stored: Stored) -> str:
    place = stored.place
    where = ["site", str(place)] if isinstance(place, Site) else ["app", "\t".join(place.names)]
    return "\n".join([_VERSION, *where, stored.value])


def _decoded(item: str) -> Stored | None:
    match item.split("\n"):
        case [version, "site", text, value] if version == _VERSION and value and (site := Site.parse(text)):
            return Stored(site, value)
        case [version, "app", text, value] if version == _VERSION and value:
            return Stored(Program(tuple(text.split("\t"))), value)
    return None
