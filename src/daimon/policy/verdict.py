"""The guard's verdict on an action, and what each ceiling makes of it."""

import re
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto

from daimon.model.elements import Lineage
from daimon.model.settings import Level

_COUNTDOWN = re.compile(r"\d+ ?(?:s\b|se[ckg][ou]nd|sec\b|сек|秒|초)\w*", re.IGNORECASE)


class Risk(IntEnum):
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
    """The label or command that decided it. Only the person sees this and `question`."""
    question: str = ""
    """What the dialog around the target says."""
    leasable: bool = False
    """The person may allow its like for a while in one application."""
    control: Lineage = field(default=(), compare=False)
    """What would be worked, which for a key need not be the one with the focus."""

    def __bool__(self) -> bool:
        return self.risk is not Risk.HARMLESS

    def repeats(self, shown: "Verdict") -> bool:
        """Whether the person's answer to `shown` holds for this one. Only a countdown may have moved on."""
        mine, theirs = ((v.risk, v.why, v.seen, _COUNTDOWN.sub("", v.question)) for v in (self, shown))
        return mine == theirs


HARMLESS = Verdict(Risk.HARMLESS)


def irreversible(why: str, seen: str = "", question: str = "") -> Verdict:
    return Verdict(Risk.IRREVERSIBLE, why, seen, question)


def cannot_tell(why: str) -> Verdict:
    return Verdict(Risk.UNKNOWN, why, leasable=True)


def worst(*verdicts: Verdict) -> Verdict:
    return max(verdicts, key=lambda verdict: (verdict.risk, not verdict.leasable), default=HARMLESS)


def rule(verdict: Verdict, ceiling: Level, *, trusted: bool, leased: Risk) -> Ruling:
    """`leased` is the risk for which the person gave this application ten minutes, if they did."""
    if not verdict or ceiling is Level.L4:
        return Ruling.ACT
    if verdict.risk is Risk.IRREVERSIBLE and ceiling < Level.L3:
        return Ruling.REFUSE
    excused = max(leased, Risk.UNKNOWN if trusted else Risk.HARMLESS)
    return Ruling.ACT if verdict.leasable and verdict.risk <= excused else Ruling.ASK
