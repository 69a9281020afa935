"""A target with its judgement."""

from collections.abc import Callable
from dataclasses import dataclass, field

from daimon.policy.verdict import HARMLESS, Verdict
from daimon.touch.target import Target as Target


@dataclass(frozen=True, slots=True)
class Finding:
    target: Target
    judge: Callable[[], Verdict] = field(default=lambda: HARMLESS)
    """Not called at L4, where nothing asks."""


def done(action: str, target: Target, **more: object) -> dict[str, object]:
    """The `result` of an action."""
    return {"action": action, "target": target.summary(), **more}
