"""The ceiling, the brake and the person's leases: what lets an action through at all."""

import time

from daimon.model.errors import Refused
from daimon.model.settings import Level
from daimon.model.windows import Window
from daimon.policy.applications import belongs_to
from daimon.policy.verdict import Ruling, Verdict, rule
from daimon.store.brake import Brake
from daimon.store.settings import LiveSettings

_LEASE_SECONDS = 600


class Gate:
    def __init__(self, settings: LiveSettings, brake: Brake) -> None:
        self.settings = settings
        self.brake = brake
        self._leases: dict[str, float] = {}

    @property
    def ceiling(self) -> Level:
        return self.settings.motor().ceiling

    def require_running(self) -> None:
        if self.brake.stopped():
            self._leases.clear()
            raise Refused("The person has stopped Daimon's hands. Only they can go on, with `daimon resume`.")

    def require(self, level: Level, why: str = "") -> None:
        self.require_running()
        motor = self.settings.motor()
        if level > motor.ceiling:
            cause = f"The action is irreversible ({why}), so it" if why else "The action"
            command = f"daimon ceiling {level.name}" + (" --for 30m" if level is Level.L4 else "")
            raise Refused(
                f"{cause} needs level {level.name}, above the ceiling {motor.ceiling.name}. "
                + (motor.problem or f"Ask the person to do it, or to run `{command}`.")
            )

    def ruling(self, verdict: Verdict, window: Window | None) -> Ruling:
        motor = self.settings.motor()
        trusted = window is not None and belongs_to(window, motor.trusted_apps)
        leased = window is not None and self._leases.get(window.bundle, 0) > time.time()
        return rule(verdict, motor.ceiling, trusted=trusted, leased=leased)

    def lease(self, application: str) -> None:
        # By the wall clock, which goes on while the computer sleeps.
        self._leases[application] = time.time() + _LEASE_SECONDS
