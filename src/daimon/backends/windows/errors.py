"""Turns a failed system call into one of Daimon's errors."""

import contextlib
from collections.abc import Iterator

from daimon.model.errors import Failed, PermissionDenied


@contextlib.contextmanager
def reported(action: str) -> Iterator[None]:
    """Quotes only the system's own words, which hold no title, path or screen text."""
    try:
        yield
    except PermissionError as error:
        raise PermissionDenied(
            f"Windows does not let Daimon {action}: the target may be elevated. Ask the person to do it."
        ) from error
    except OSError as error:
        raise Failed(
            f"Windows could not {action}: {error.strerror or error.errno}. Try again, or call daimon_doctor."
        ) from error
