"""Display layouts saved under a name."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from daimon.model.errors import DaimonError, InvalidArguments
from daimon.model.geometry import Display, Rect
from daimon.store import files, paths

VERSION = 1
_MAX_NAME = 200


@dataclass(frozen=True, slots=True)
class Profile:
    name: str
    signature: str
    displays: tuple[Display, ...]


def signature(displays: Iterable[Display]) -> str:
    layout = sorted((each.index, *each.bounds, float(each.scale), each.dpi) for each in displays)
    return hashlib.sha256(json.dumps(layout).encode()).hexdigest()[:16]


class Profiles:
    def __init__(self, root: Path) -> None:
        self._path = root / paths.CALIBRATION

    def save(self, name: str, displays: Iterable[Display]) -> Profile:
        if not name.strip() or len(name) > _MAX_NAME:
            raise InvalidArguments(f"Give the profile a name of 1 to {_MAX_NAME} characters.")
        profile = _profile(name, displays)

        def with_profile(content: bytes) -> bytes:
            profiles = [profile, *(other for other in self._parse(content) if other.name != name)]
            stored = json.dumps({"version": VERSION, "profiles": [_stored(each) for each in profiles]})
            if len(stored) >= 1 << 20:
                raise DaimonError(f"{self._path} is full. Save under a name that it already holds.")
            return stored.encode() + b"\n"

        files.update(self._path, with_profile)
        return profile

    def all(self) -> list[Profile]:
        """The most recently saved first."""
        with files.explained("read", self._path):
            return self._parse(files.read(self._path))

    def _parse(self, content: bytes) -> list[Profile]:
        if not content.strip():
            return []
        try:
            stored = json.loads(content)
            if stored["version"] > VERSION:
                raise DaimonError(f"{self._path} comes from a newer Daimon. Upgrade, or move it away.")
            return [
                _profile(str(each["name"]), map(_display, each["displays"])) for each in stored["profiles"]
            ]
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
            where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            raise DaimonError(
                f"{self._path} is damaged{where}. Mend it, or move it away and calibrate again."
            ) from None


def _profile(name: str, displays: Iterable[Display]) -> Profile:
    layout = tuple(displays)
    return Profile(name, signature(layout), layout)


def _stored(profile: Profile) -> dict[str, object]:
    displays = [
        {"index": each.index, **each.bounds._asdict(), "scale": each.scale, "dpi": each.dpi}
        for each in profile.displays
    ]
    return {"name": profile.name, "displays": displays}


def _display(stored: dict[str, Any]) -> Display:
    bounds = Rect(*(int(stored[key]) for key in Rect._fields))
    return Display(int(stored["index"]), bounds, float(stored["scale"]), int(stored["dpi"]))
