"""COM calls, each on a thread of its own with a deadline.

Every object lives in the multithreaded apartment, so any thread may use it, and a call that is stuck in one
application holds up no other.
"""

import sys

assert sys.platform == "win32"

import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from ctypes import byref
from ctypes.wintypes import HANDLE
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeVar

import comtypes.client

from daimon.backends.windows import api
from daimon.backends.windows import constants as c
from daimon.backends.windows.errors import reported
from daimon.backends.windows.handles import FROZEN, GONE
from daimon.model.errors import DaimonError, Failed, NotAnswering, StaleRef, Unsupported

Result = TypeVar("Result")

COMError: Any = comtypes.COMError
_GONE = {
    *(c.UIA_E_ELEMENTNOTAVAILABLE, c.CO_E_OBJNOTCONNECTED, c.RPC_E_DISCONNECTED),
    *(0x80070000 | c.RPC_S_SERVER_UNAVAILABLE, 0x80070000 | c.ERROR_INVALID_WINDOW_HANDLE),
}
_FROZEN = {c.UIA_E_TIMEOUT, c.RPC_E_TIMEOUT, 0x80070000 | c.ERROR_TIMEOUT}
_UNSUPPORTED = {
    *(c.E_NOTIMPL, c.E_NOINTERFACE, c.DISP_E_MEMBERNOTFOUND),
    *(c.UIA_E_NOTSUPPORTED, c.UIA_E_INVALIDOPERATION),
}
UNSUPPORTED = "This element has no way to do that. Use the pointer or the keyboard instead."
_generating = threading.Lock()
_unwanted: SimpleQueue[list[Any]] = SimpleQueue()


def start(job: Callable[[], Result]) -> Future[Result]:
    future: Future[Result] = Future()

    def run() -> None:
        try:
            with reported("reach the application"):
                _keep_apartment()
                future.set_result(job())
        except COMError as error:
            future.set_exception(translated(error))
        except Exception as error:  # noqa: BLE001 - raised again in the caller
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def bounded(job: Callable[[], Result], seconds: float) -> Result:
    try:
        return start(job).result(seconds)
    except TimeoutError:
        raise NotAnswering(FROZEN) from None


def check(result: int) -> None:
    """Makes a function's HRESULT fail as a method's does."""
    if result < 0:
        raise COMError(result, None, None)


def translated(error: Any) -> DaimonError:
    """By its code alone: an application writes the text, which may quote the screen."""
    code = error.hresult & 0xFFFFFFFF
    if code in _GONE:
        return StaleRef(GONE)
    if code in _FROZEN:
        return NotAnswering(FROZEN)
    if code in _UNSUPPORTED:
        return Unsupported(UNSUPPORTED)
    if code == c.UIA_E_ELEMENTNOTENABLED:
        return Failed("That element is disabled. Do what enables it first.")
    return Failed(f"The application refused the request (0x{code:08X}). Read it with vue_read instead.")


def held_by(owner: object, pointer: Any) -> list[Any]:
    """A box for the pointer, emptied on a thread of ours once the owner has gone.

    Releasing waits for the application, and the collector may run on any thread, even the event loop's.
    """
    box = [pointer]
    weakref.finalize(owner, _unwanted.put, box).atexit = False
    return box


def library(file: str) -> Any:
    """The interfaces in a system DLL's type library. comtypes writes them out once, then imports them."""
    with _generating:
        return _generated(file)


@cache
def _generated(file: str) -> Any:
    return comtypes.client.GetModule(file)


@cache
def _keep_apartment() -> None:
    """From here on, every thread that has chosen no apartment is in the multithreaded one."""
    api.CoIncrementMTAUsage(byref(HANDLE()))
    threading.Thread(target=_release_forever, daemon=True).start()


def _release_forever() -> None:
    while True:
        _unwanted.get().clear()
