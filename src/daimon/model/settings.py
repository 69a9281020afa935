"""What the person allows and protects."""

from dataclasses import dataclass
from enum import IntEnum

from daimon.model.geometry import Rect


class Level(IntEnum):
    L0 = 0
    L1 = 1
    L2 = 2
    L3 = 3
    L4 = 4

    @property
    def word(self) -> str:
        return ("READ", "NONDESTRUCTIVE", "INPUT", "VALIDATION", "AUTONOMOUS")[self]


@dataclass(frozen=True, slots=True)
class Motor:
    ceiling: Level = Level.L0
    confirm_seconds: float = 30
    trusted_apps: frozenset[str] = frozenset()
    """Case-folded."""
    problem: str = ""
    """Why the settings could not be read, in which case the ceiling is L0."""


@dataclass(frozen=True, slots=True)
class Exclusions:
    """Names, titles and roles are case-folded."""

    apps: frozenset[str] = frozenset()
    window_titles: frozenset[str] = frozenset()
    secret_roles: frozenset[str] = frozenset()
    regions: frozenset[Rect] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.apps or self.window_titles or self.secret_roles or self.regions)
