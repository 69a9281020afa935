"""A doctor's check that tries the real thing."""

from collections.abc import Callable

from daimon.model.errors import DaimonError
from daimon.model.system import Check


def tried(name: str, attempt: Callable[[], str]) -> Check:
    try:
        return Check(name, True, attempt())
    except DaimonError as error:
        return failed(name, error)


def failed(name: str, error: DaimonError) -> Check:
    """An error's first sentence is the problem, and the rest its remedy."""
    problem, _, remedy = str(error).partition(". ")
    return Check(name, False, f"{problem}.", remedy)
