"""The doctor's checks of the person's settings and browsers."""

from daimon.hands.gate import Gate
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import DaimonError, ExclusionsUnreadable, NoTree
from daimon.model.system import Check
from daimon.model.windows import WindowKind
from daimon.policy.applications import BROWSERS, belongs_to
from daimon.ports import ReadOnlyDesktop
from daimon.store.audit import AuditLog


def settings_checks(gate: Gate, audit: AuditLog) -> list[Check]:
    return [_motor(gate), _exclusions(gate), _hands(gate), _audit(audit)]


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


def _motor(gate: Gate) -> Check:
    motor = gate.settings.motor()
    if motor.problem:
        return Check("settings", False, motor.problem, "Mend that line, or delete the file.")
    return Check("settings", True, f"ceiling {motor.ceiling.name} ({motor.ceiling.word})")


def _exclusions(gate: Gate) -> Check:
    try:
        rules = gate.settings.exclusions()
    except ExclusionsUnreadable as error:
        return Check("exclusions", False, str(error), "Mend that line.")
    count = len(rules.apps) + len(rules.window_titles) + len(rules.secret_roles) + len(rules.regions)
    return Check("exclusions", True, f"{count} of your own, beside the built-in ones")


def _hands(gate: Gate) -> Check:
    if gate.brake.stopped():
        return Check("hands", False, "stopped by the person", "daimon resume")
    return Check("hands", True, "not stopped")


def _audit(audit: AuditLog) -> Check:
    if problem := audit.problem():
        remedy = "Every action is refused until it can be. Free some space, or make that folder writable."
        return Check("audit", False, problem, remedy)
    return Check("audit", True, "the log can be written")
