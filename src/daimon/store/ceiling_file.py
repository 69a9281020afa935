"""The ceiling as `daimon ceiling` shows and sets it, which a server started now without a flag would take."""

from pathlib import Path
from typing import NamedTuple

from daimon.model.settings import Level
from daimon.store import paths
from daimon.store.editing import save_ceiling
from daimon.store.orders import give_order, parse_orders, timed_order
from daimon.store.schema import parse_motor
from daimon.store.watched import Watched


class CeilingState(NamedTuple):
    level: Level
    saved: Level
    """The one in motor.yaml."""
    expires: float | None = None
    problem: str = ""


def read_ceiling(root: Path) -> CeilingState:
    motor, orders = Watched(root / paths.MOTOR, parse_motor), Watched(root / paths.ORDERS, parse_orders)
    motor.refresh()
    orders.refresh()
    saved = motor.value.ceiling
    if problem := motor.problem or orders.problem:
        return CeilingState(Level.L0, saved, problem=problem)
    timed = timed_order(orders.value, saved)
    return CeilingState(timed.level, saved, timed.expires) if timed else CeilingState(saved, saved)


def set_ceiling(root: Path, level: Level, seconds: float | None) -> None:
    try:
        if seconds is None:
            save_ceiling(root, level)
    finally:
        # Running servers are lowered even when motor.yaml is broken or read-only.
        give_order(root, level, seconds, read_ceiling(root).saved)
