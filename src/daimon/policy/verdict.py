"""The guard's verdict on an action, and what each ceiling makes of it."""

from dataclasses import dataclass
from enum import Enum, auto

from daimon.model.settings import Level


class Risk(Enum):
    HARMLESS = auto()
    UNKNOWN = auto()
    IRREVERSIBLE = auto()


class Ruling(Enum):
    ACT = auto()
    ASK = auto()
    REFUSE = auto()


@dataclass(frozen=True, slots=True)
class Verdict:
    risk: Risk
    why: str = ""
    """Fit for the model and the log: it quotes nothing from the screen."""
    seen: str = ""
    """The words that decided it. Shown to the person, and compared after their answer."""
    leasable: bool = False
    """The person may allow its like for a while in one application."""

    def __bool__(self) -> bool:
        return self.risk is not Risk.HARMLESS


HARMLESS = Verdict(Risk.HARMLESS)


def irreversible(why: str, seen: str = "") -> Verdict:
    return Verdict(Risk.IRREVERSIBLE, why, seen)


def cannot_tell(why: str) -> Verdict:
    return Verdict(Risk.UNKNOWN, why, leasable=True)


def worst(*verdicts: Verdict) -> Verdict:
    return max(verdicts, key=lambda verdict: (verdict.risk.value, not verdict.leasable), default=HARMLESS)


def rule(verdict: Verdict, ceiling: Level, *, trusted: bool, leased: bool) -> Ruling:
    if not verdict or ceiling is Level.L4:
        return Ruling.ACT
    if verdict.risk is Risk.IRREVERSIBLE and ceiling < Level.L3:
        return Ruling.REFUSE
    if (leased and verdict.leasable) or (trusted and verdict.risk is Risk.UNKNOWN):
        return Ruling.ACT
    return Ruling.ASK
