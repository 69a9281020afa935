"""The diagnostic log: why a step waited or failed, and each error that was swallowed.

An error's message may quote the screen, so a line holds only its type and the places in the source.
"""

import contextlib
import logging
import sys
import traceback
from types import TracebackType

log = logging.getLogger("daimon")
# Without a handler, Python would print warnings on standard error.
log.addHandler(logging.NullHandler())


def describe(error: BaseException, *, whole: bool = False) -> str:
    """Its type, where it was raised and where it was caught. If `whole` or verbose, every frame between."""
    frames = [
        f"{frame.f_globals.get('__name__', '').removeprefix('daimon.')}:{line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    if not whole and not log.isEnabledFor(logging.DEBUG):
        del frames[1:-1]
    return f"{type(error).__name__} at {' < '.join(reversed(frames))}"


def swallowed() -> None:
    """Call it in an `except` block that goes on without the error."""
    if (error := sys.exception()) and log.isEnabledFor(logging.INFO):
        log.info("went on after %s", describe(error))


class ignoring(contextlib.suppress):
    """`contextlib.suppress`, with a line in the log."""

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        ignored = bool(super().__exit__(kind, error, trace))
        if ignored:
            swallowed()
        return ignored
