"""What applications say of their own windows: the window server knows no sheet, dialog or minimised one."""

import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from daimon.backends.macos import ax
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import Failed, StaleRef

_FRESH_SECONDS = 2.0
_SETTLING_SECONDS = 1.0
_QUIET_SECONDS = 0.25
"""For this long, an application that did not answer is not asked again."""
GLANCE_SECONDS = 0.03
_MOST_CHILDREN = 60
_ATTACHED = ("AXSheet", "AXPopover", "AXDrawer")


@dataclass(frozen=True, slots=True)
class Facts:
    ref: ax.Ref
    role: str
    subrole: str
    modal: bool = False
    minimized: bool = False
    """In the Dock, rather than hidden or on another Space."""
    parent: int | None = None
    title: str = ""
    """It may say more than the window server's: only here does Chrome name its profile, or Incognito."""


@dataclass(frozen=True, slots=True)
class Numbers:
    """The windows that the window server lists for one application."""

    showing: frozenset[int] = frozenset()
    away: frozenset[int] = frozenset()
    titles: frozenset[tuple[int, str]] = field(default=frozenset(), compare=False)


@dataclass(frozen=True, slots=True)
class Report:
    numbers: Numbers = field(default_factory=Numbers)
    windows: Mapping[int, Facts] = field(default_factory=dict)
    answered: bool = False
    """If not, `windows` is what it said before."""
    asked: float = float("-inf")
    settles: float = 0
    """Until then, a window that has just been drawn or minimised may not be described as such."""


class Census:
    def __init__(self) -> None:
        self._reports: dict[int, Report] = {}
        self._lock = threading.Lock()

    def take(self, listed: Mapping[int, Numbers], front: int, seconds: float) -> Mapping[int, Report]:
        """By pid. Asks the front application, those whose windows changed, then those asked longest ago."""
        with self._lock:
            reports = {pid: self._reports.get(pid, Report()) for pid in listed}
        deadline = time.monotonic() + 2 * seconds
        for pid in sorted(
            listed, key=lambda p: (p != front, reports[p].numbers == listed[p], reports[p].asked)
        ):
            report, now = reports[pid], time.monotonic()
            changed = report.numbers != listed[pid]
            if report.answered:
                is_fresh = report.settles < now < report.asked + _FRESH_SECONDS
                due = changed or pid == front or not is_fresh or report.numbers.titles != listed[pid].titles
            else:
                due = now - report.asked > _QUIET_SECONDS
            if due and now < deadline:
                known_slow = not report.answered and report.numbers == listed[pid]
                reports[pid] = _ask(pid, listed[pid], report, GLANCE_SECONDS if known_slow else seconds)
            elif changed:
                reports[pid] = replace(report, answered=False)
        with self._lock:
            self._reports = reports
        return reports

    def answers(self, pid: int) -> bool:
        """False if it was asked, and did not."""
        with self._lock:
            return pid not in self._reports or self._reports[pid].answered

    def element(self, pid: int, number: int) -> ax.Ref:
        """Of a window, or None if the application describes no such one. Within the caller's deadline."""
        with self._lock:
            known = self._reports.get(pid, Report()).windows
        facts = known.get(number) or _windows(pid, Numbers(frozenset({number})), {}).get(number)
        return facts and facts.ref


def _ask(pid: int, numbers: Numbers, before: Report, seconds: float) -> Report:
    try:
        with ax.within(seconds):
            # Looking for sheets is costly, and needed only when a window has come.
            settled = before.answered and before.numbers == numbers and time.monotonic() > before.settles
            windows = _windows(pid, numbers, before.windows, settled)
    except (Failed, StaleRef):
        swallowed()
        return Report(numbers, before.windows, False, time.monotonic())
    now = time.monotonic()
    settles = before.settles if before.answered and before.numbers == numbers else now + _SETTLING_SECONDS
    return Report(numbers, windows, True, now, settles)


def _windows(
    pid: int, numbers: Numbers, known: Mapping[int, Facts], settled: bool = False
) -> dict[int, Facts]:
    by_ref = {facts.ref: number for number, facts in known.items()}
    found: dict[int, Facts] = {}
    for ref in ax.get(ax.application(pid), "AXWindows") or ():
        with ignoring(StaleRef):
            if number := by_ref.get(ref) or ax.window_number(ref):
                found[number] = _facts(ref)
    # An application lists neither its sheets nor its windows on other Spaces, but their elements last.
    for number in (numbers.showing | numbers.away) & (known.keys() - found.keys()):
        with ignoring(StaleRef):
            if number in numbers.showing or known[number].parent is None:
                found[number] = _facts(known[number].ref, known[number].parent)
    parents = [] if settled else [number for number in found if number in numbers.showing]
    while parents and not numbers.showing <= found.keys():
        parent = parents.pop()
        for child in reversed(list(ax.get(found[parent].ref, "AXChildren") or ())[-_MOST_CHILDREN:]):
            with ignoring(StaleRef):
                number = ax.window_number(child) if ax.get(child, "AXRole") in _ATTACHED else None
                if number and number not in found:
                    found[number] = _facts(child, parent)
                    parents.append(number)
    return found


def _facts(ref: ax.Ref, parent: int | None = None) -> Facts:
    names = ("AXRole", "AXSubrole", "AXModal", "AXMinimized", "AXTitle")
    role, subrole, modal, minimized, title = ax.get_many(ref, names).values()
    if role is None:
        raise StaleRef(ax.GONE)
    modal = bool(modal) or role == "AXSheet"
    return Facts(ref, str(role), str(subrole or ""), modal, bool(minimized), parent, str(title or ""))
