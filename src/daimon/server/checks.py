"""The doctor's checks of the person's settings and browsers."""

import difflib
from collections.abc import Callable, Sequence

from daimon.hands.gate import Gate
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.elements import Role
from daimon.model.errors import DaimonError, ExclusionsUnreadable, NoTree
from daimon.model.secrets import Secret
from daimon.model.system import Check
from daimon.model.windows import WindowKind
from daimon.policy.applications import BROWSERS, belongs_to
from daimon.policy.rule_check import Known, is_role_name
from daimon.ports import ReadOnlyDesktop
from daimon.store.audit import AuditLog

_MISSPELT = 0.8


def settings_checks(gate: Gate, audit: AuditLog, known: Callable[[], Known]) -> list[Check]:
    return [_motor(gate), _exclusions(gate, known), _hands(gate), _audit(audit)]


def browser_checks(desktop: ReadOnlyDesktop) -> list[Check]:
    """Only a restart helps one that began while accessibility was off."""
    blind = set()
    with ignoring(DaimonError):
        shown = (w for w in desktop.windows.stack() if w.kind is WindowKind.NORMAL and not w.minimized)
        for window in {w.pid: w for w in shown if belongs_to(w, BROWSERS)}.values():
            try:
                desktop.accessibility.focus(window)
            except NoTree:
                swallowed()
                blind.add(window.bundle)
    detail = f"No accessibility tree in {', '.join(sorted(blind))}, so the guard asks more there."
    remedy = "Quit it and start it again. Run `daimon setup` so that later logins need no restart."
    return [Check("browsers", False, detail, remedy)] if blind else []


def person_checks(desktop: ReadOnlyDesktop) -> list[Check]:
    """Only the desktop could mend what is lacking here, so none of it fails."""
    with ignoring(DaimonError):
        if desktop.input.idle_seconds() is None:
            detail = "This desktop does not tell when you are at work, so Daimon acts as if you were away."
        elif desktop.shared_input is None:
            detail = "Daimon sees when you are at work, except while it is sending input of its own."
        else:
            detail = "Daimon tells your input from its own, and stops when you take over."
        return [Check("beside you", True, detail)]
    return []


def _motor(gate: Gate) -> Check:
    motor = gate.settings.motor()
    if motor.problem:
        return Check("settings", False, motor.problem, "Mend that line, or delete the file.")
    return Check("settings", True, f"ceiling {motor.ceiling.name} ({motor.ceiling.word})")


def _exclusions(gate: Gate, known: Callable[[], Known]) -> Check:
    try:
        rules = gate.settings.exclusions()
    except ExclusionsUnreadable as error:
        return Check("exclusions", False, str(error), "Mend that line.")
    apps = rules.apps.union(*rules.only_apps)
    here = known() if apps else Known((), ())
    idle = {name: here.nearest(name, _MISSPELT) for name in sorted(apps) if not here.meaning(name)}
    roles = [name for name in sorted(rules.secret_roles) if not is_role_name(name)]
    idle |= {name: difflib.get_close_matches(name, list(Role), 1) for name in roles}
    listed = "; ".join(_unmatched(*pair) for pair in list(idle.items())[:20])
    unmatched = f"These match no installed or open application, and no role: {listed}." if idle else ""
    # An application that is just not installed here shows nothing. One that is misspelt does.
    if roles or any(idle.values()):
        return Check("exclusions", False, unmatched, "Correct each in exclusions.yaml, or remove it.")
    count = sum(map(len, (apps, rules.window_titles, rules.secret_roles, rules.regions, rules.sites)))
    off = ", ".join(kind for kind in Secret if kind not in rules.built_in)
    detail = f"{count} of your own, beside the built-in ones"
    detail += f"; switched off: {off}" if off else ""
    return Check("exclusions", True, f"{detail}. {unmatched}" if unmatched else detail)


def _unmatched(name: str, nearest: Sequence[str]) -> str:
    return repr(name[:60]) + (f" (nearest: {nearest[0]})" if nearest else "")


def _hands(gate: Gate) -> Check:
    if gate.brake.stopped():
        return Check("hands", False, "stopped by the person", "daimon resume")
    return Check("hands", True, "not stopped")


def _audit(audit: AuditLog) -> Check:
    if problem := audit.problem():
        remedy = "Every action is refused until it can be. Free some space, or make that folder writable."
        return Check("audit", False, problem, remedy)
    return Check("audit", True, "the log can be written")
