"""The window that a call means when it names none, once it has worked on one in the background.

That window would have come to the front. The one that is there is the person's.
"""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

from daimon.model.windows import Window

_assumed: ContextVar[Window | None] = ContextVar("assumed", default=None)
assumed, assume = _assumed.get, _assumed.set


@contextlib.contextmanager
def for_one_call() -> Iterator[None]:
    token = assume(None)
    try:
        yield
    finally:
        _assumed.reset(token)
