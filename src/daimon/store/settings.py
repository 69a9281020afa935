"""The settings of a running server. Edits can only tighten them, so an assistant gains nothing by one."""

import threading
from dataclasses import replace
from pathlib import Path

from daimon.model.errors import ExclusionsUnreadable
from daimon.model.secrets import Secret
from daimon.model.settings import Exclusions, Level, Motor
from daimon.store import paths
from daimon.store.ceiling import Ceiling
from daimon.store.orders import parse_orders, timed_order
from daimon.store.schema import parse_exclusions, parse_motor
from daimon.store.watched import Watched


class LiveSettings:
    def __init__(self, root: Path, ceiling: Level | None) -> None:
        """Takes the baseline. `ceiling` replaces the file's value, and is never exceeded."""
        self._lock = threading.Lock()
        self._flagged = ceiling is not None
        self._motor = Watched(root / paths.MOTOR, parse_motor)
        self._orders = Watched(root / paths.ORDERS, parse_orders)
        self._exclusions = Watched(root / paths.EXCLUSIONS, parse_exclusions)
        for file in (self._motor, self._orders, self._exclusions):
            file.refresh()
        self._rules = self._exclusions.value
        self._trusted = self._motor.value.trusted_apps
        self._sign = self._motor.value.sign
        self._obeyed = {order.id for order in self._orders.value}
        saved = self._motor.value.ceiling
        self._ceiling = Ceiling(saved, Level.L4) if ceiling is None else Ceiling(ceiling, ceiling)
        if ceiling is None and (timed := timed_order(self._orders.value, saved)):
            self._ceiling.order(timed.level, timed.expires)
            self._ceiling.approve(timed.level)

    def motor(self) -> Motor:
        with self._lock:
            if problem := self._refresh_motor():
                return Motor(problem=problem)
            return Motor(self._ceiling.level, self._motor.value.confirm_seconds, self._trusted, self._sign)

    def exclusions(self) -> Exclusions:
        with self._lock:
            if self._exclusions.refresh():
                self._rules |= self._exclusions.value
            if problem := self._exclusions.problem:
                raise ExclusionsUnreadable(f"{problem} The screen is off limits until the person mends it.")
            return self._rules

    def withhold(self, secret: str) -> None:
        """For the rest of this server's life. Revealed passwords then count, even if switched off."""
        with self._lock:
            rules = self._rules
            self._rules = replace(
                rules, entered=rules.entered | {secret}, built_in=rules.built_in | {Secret.PASSWORDS}
            )

    def offered_ceiling(self) -> Level | None:
        """A raised ceiling that awaits the person's approval."""
        with self._lock:
            return None if self._refresh_motor() else self._ceiling.offered

    def approve_ceiling(self, level: Level) -> None:
        with self._lock:
            self._refresh_motor()
            self._ceiling.approve(level)

    def decline_ceiling(self, level: Level) -> None:
        with self._lock:
            self._refresh_motor()
            self._ceiling.decline(level)

    def _refresh_motor(self) -> str:
        """Applies what changed, and returns the problem, if any."""
        before = self._motor.value.ceiling
        edited = self._motor.refresh()
        saved = self._motor.value.ceiling
        if edited:
            self._trusted &= self._motor.value.trusted_apps
            self._sign |= self._motor.value.sign
            if saved != before and not self._flagged:
                self._ceiling.order(saved, None)
        if self._orders.refresh():
            fresh = [order for order in self._orders.value if order.id not in self._obeyed]
            self._obeyed.update(order.id for order in fresh)
            for order in fresh:
                self._ceiling.order(order.level, order.expires)
            # The file may have been lowered by hand after those orders were given.
            if fresh and saved < fresh[-1].saved and not self._flagged:
                self._ceiling.order(saved, None)
        return self._motor.problem or self._orders.problem
