"""The doctor's checks of the person's settings."""

from daimon.hands.gate import Gate
from daimon.model.errors import ExclusionsUnreadable
from daimon.model.system import Check
from daimon.store.audit import AuditLog


def settings_checks(gate: Gate, audit: AuditLog) -> list[Check]:
    return [_motor(gate), _exclusions(gate), _hands(gate), _audit(audit)]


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
