"""Which applications the running call has read, for the audit log."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from daimon.model.windows import Window

_read: ContextVar[set[str] | None] = ContextVar("read", default=None)


@contextmanager
def collecting() -> Iterator[set[str]]:
    token = _read.set(applications := set[str]())
    try:
        yield applications
    finally:
        _read.reset(token)


def is_collecting() -> bool:
    return _read.get() is not None


def note(windows: Iterable[Window]) -> None:
    if (applications := _read.get()) is not None:
        applications.update(window.bundle for window in windows)
