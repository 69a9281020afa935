"""What the person allows and protects."""

from dataclasses import dataclass, field, fields
from enum import IntEnum

from daimon.model.geometry import Rect
from daimon.model.secrets import Secret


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
    sign: bool = True
    """A sign on the screen shows that an assistant is acting."""
    problem: str = ""
    """Why the settings could not be read, in which case the ceiling is L0."""


@dataclass(frozen=True, slots=True)
class Exclusions:
    """Names, titles and roles are case-folded."""

    apps: frozenset[str] = frozenset()
    window_titles: frozenset[str] = frozenset()
    secret_roles: frozenset[str] = frozenset()
    regions: frozenset[Rect] = frozenset()
    only_apps: frozenset[frozenset[str]] = frozenset()
    """Every list that the file has held since the server began. An application must be on each."""
    sites: frozenset[str] = frozenset()
    built_in: frozenset[Secret] = frozenset(Secret)
    """The kinds of secret that are not switched off."""
    site_titles: frozenset[str] = frozenset()
    """The titles of pages that were seen on those sites. A background tab tells only its title."""
    entered: frozenset[str] = field(default=frozenset(), repr=False)
    """The stored secrets that this server has entered."""

    def __bool__(self) -> bool:
        return bool(self.names_apps or self.names_pages or self.secret_roles or self.regions)

    @property
    def names_apps(self) -> bool:
        return bool(self.apps or self.only_apps)

    @property
    def names_pages(self) -> bool:
        return bool(self.window_titles or self.sites)

    def __or__(self, other: "Exclusions") -> "Exclusions":
        """All that either protects."""
        return Exclusions(*(getattr(self, f.name) | getattr(other, f.name) for f in fields(self)))
