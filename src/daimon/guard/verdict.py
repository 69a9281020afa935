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
    """The label or command that decided it. Only the person sees this, `question`, `stake` and `ahead`."""
    question: str = ""
    """What the dialog around the target says."""
    stake: str = ""
    """The amount of money that the page names."""
    kind: str = ""
    """One of `words.KINDS`, or "run", where the action says what it commits."""
    leasable: bool = False
    """The person may allow its like for a while in one application."""
    reads: bool = False
    """A command that is known only to read."""
    ahead: str = ""
    """A line that is yet to be typed. The verdict is that of the Return after it."""
    control: Lineage = field(default=(), compare=False)
    """What would be worked, which for a key need not be the one with the focus."""

    def __bool__(self) -> bool:
        return self.risk is not Risk.HARMLESS

    def repeats(self, shown: "Verdict") -> bool:
        """Whether the person's answer to `shown` holds for this one. Only a countdown may have moved on."""
        mine, theirs = (
            (v.risk, v.why, v.seen, v.stake, _COUNTDOWN.sub("", v.question)) for v in (self, shown)
        )
        return mine == theirs


HARMLESS = Verdict(Risk.HARMLESS)


@dataclass(frozen=True, slots=True)
class Lease:
    """What the person has allowed for a while in one application. Any lease covers "cannot tell"."""

    commands: frozenset[str] = frozenset()
    """Lines that were allowed in its terminal. With any, so is whatever only reads."""

    def covers(self, verdict: Verdict) -> bool:
        if verdict.risk is Risk.UNKNOWN:
            return True
        return bool(self.commands) and (verdict.reads or verdict.seen in self.commands)


def irreversible(why: str, seen: str = "") -> Verdict:
    return Verdict(Risk.IRREVERSIBLE, why, seen)


def worst(*verdicts: Verdict) -> Verdict:
    return max(verdicts, key=lambda verdict: (verdict.risk, not verdict.leasable), default=HARMLESS)


def rule(verdict: Verdict, ceiling: Level, lease: Lease | None) -> Ruling:
    if not verdict or ceiling is Level.L4:
        return Ruling.ACT
    if verdict.risk is Risk.IRREVERSIBLE and ceiling < Level.L3:
        return Ruling.REFUSE
    return Ruling.ACT if verdict.leasable and lease and lease.covers(verdict) else Ruling.ASK
