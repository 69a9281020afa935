"""What `daimon ceiling` tells running servers, which motor.yaml alone cannot: flags override it."""

import json
import os
import time
from pathlib import Path
from typing import NamedTuple

from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.settings import Level
from daimon.store import files, paths
from daimon.store.watched import Malformed

VERSION = 1
# An idle server catches up on those that it missed.
_KEPT = 50


class Order(NamedTuple):
    id: str
    level: Level
    expires: float | None
    """Seconds since the epoch."""
    saved: Level
    """The ceiling in motor.yaml at the time. Lowering that one by hand ends a timed order."""


def parse_orders(content: bytes) -> tuple[Order, ...]:
    """Oldest first."""
    if not content:
        return ()
    with ignoring(ValueError, KeyError, TypeError, OverflowError, RecursionError):
        stored = json.loads(content)
        orders = tuple(
            Order(
                str(entry["id"]),
                Level(entry["level"]),
                None if entry["expires"] is None else float(entry["expires"]),
                Level(entry["saved"]),
            )
            for entry in stored["orders"]
        )
        if stored["version"] == VERSION and all(order.expires or order.level < Level.L4 for order in orders):
            return orders
    raise Malformed("Damaged, or written by a newer Daimon. Run `daimon ceiling LEVEL` to replace it.")


def timed_order(orders: tuple[Order, ...], saved: Level) -> Order | None:
    """The order that stands in for motor.yaml's ceiling now, if any."""
    if orders and (orders[-1].expires or 0) > time.time() and saved >= orders[-1].saved:
        return orders[-1]
    return None


def give_order(root: Path, level: Level, seconds: float | None, saved: Level) -> None:
    order = Order(os.urandom(8).hex(), level, None if seconds is None else time.time() + seconds, saved)

    def extended(content: bytes) -> bytes:
        try:
            earlier = parse_orders(content)
        except Malformed:
            swallowed()
            earlier = ()
        orders = [entry._asdict() for entry in (*earlier, order)[-_KEPT:]]
        return json.dumps({"version": VERSION, "orders": orders}).encode() + b"\n"

    files.update(root / paths.ORDERS, extended)
