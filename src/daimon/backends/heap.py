"""Keeps glibc from holding on to memory that frames have used. Other C libraries need no asking."""

import ctypes
import sys

_M_ARENA_MAX = -8
_libc = ctypes.CDLL(None) if sys.platform == "linux" else None


def share_one_heap() -> None:
    """Call it before any thread starts, or each keeps a frame's worth for itself."""
    if mallopt := getattr(_libc, "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def release_memory() -> None:
    if trim := getattr(_libc, "malloc_trim", None):
        trim(0)
