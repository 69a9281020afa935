"""The doctor's checks of the person's settings."""

from daimon.hands.gate import Gate
from daimon.model.errors import ExclusionsUnreadable
from daimon.model.system import Check


def settings_checks(gate: Gate) -> list[Check]:
    return [_motor(gate), _exclusions(gate), _hands(gate)]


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
