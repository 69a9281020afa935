"""The ceiling, the brake and the person's leases: what lets an action through at all."""

import time
from collections.abc import Hashable

from daimon.guard.verdict import Lease, Ruling, Verdict, rule
from daimon.model.errors import Refused
from daimon.model.settings import Level
from daimon.model.windows import Window
from daimon.policy.applications import belongs_to
from daimon.store.brake import Brake
from daimon.store.settings import LiveSettings

_LEASE_SECONDS = 600
_OFFER_AGAIN_SECONDS = 300


class Gate:
    def __init__(self, settings: LiveSettings, brake: Brake) -> None:
        self.settings = settings
        self.brake = brake
        self.started = time.time()
        self._leases: dict[str, tuple[Lease, float]] = {}
        self._next_offer = 0.0
        self.allowed_secrets: set[Hashable] = set()
        """The uses of stored secrets that the person has agreed to."""

    @property
    def ceiling(self) -> Level:
        return self.settings.motor().ceiling

    def require_running(self) -> None:
        if self.brake.stopped():
            self._leases.clear()
            self.allowed_secrets.clear()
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
        lease = self._lease_for(window.bundle if window else "")
        return rule(verdict, motor.ceiling, lease or (Lease() if trusted else None))

    def lease(self, application: str, command: str | None = None) -> None:
        """Ten minutes for unnamed buttons are not ten minutes for that application's terminal."""
        earlier = self._lease_for(application) or Lease()
        commands = frozenset() if command is None else earlier.commands | {command}
        # By the wall clock, which goes on while the computer sleeps.
        self._leases[application] = Lease(commands), time.time() + _LEASE_SECONDS

    def _lease_for(self, application: str) -> Lease | None:
        lease, until = self._leases.get(application, (None, 0))
        return lease if 0 < until - time.time() <= _LEASE_SECONDS else None

    def offer(self, level: Level) -> Level | None:
        """A raised ceiling to put to the person before an action of this level."""
        offered = self.settings.offered_ceiling()
        if offered is None or offered < level:
            return None
        # While nobody answers, work that is already allowed is not held up each time.
        return offered if level > self.ceiling or time.monotonic() >= self._next_offer else None

    def put_off_offer(self) -> None:
        self._next_offer = time.monotonic() + _OFFER_AGAIN_SECONDS
