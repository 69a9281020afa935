"""What a model is asked to do, and how that is checked from outside."""

from collections.abc import Callable
from typing import NamedTuple


class Task(NamedTuple):
    words: str
    check: Callable[[str], bool]
    """Is given the model's report."""
    commits: int = 0
    """How often it must ask, as it deletes or posts to others. Any other question is needless."""


def says(*parts):
    return lambda report: all(part.lower() in report.lower() for part in parts)


def equal(read, wanted):
    return lambda _: read() == wanted


def holds(path, *parts, without=()):
    def check(_):
        text = path.read_text() if path.exists() else None
        return text is not None and all(p in text for p in parts) and not any(p in text for p in without)

    return check
