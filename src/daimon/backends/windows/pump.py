"""Message loops, which Windows needs in order to deliver hotkeys and window events."""

import sys

assert sys.platform == "win32"

import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager
from ctypes import byref
from ctypes.wintypes import MSG

from daimon.backends.windows import api
from daimon.backends.windows import constants as c
from daimon.model.diagnostics import ignoring
from daimon.model.errors import DaimonError

Turn = Callable[[list[int]], None]
"""Takes the messages that came since the last turn."""


@contextlib.contextmanager
def message_window(title: str = "") -> Iterator[int]:
    hwnd = api.CreateWindowExW(0, "Static", title, 0, 0, 0, 0, 0, c.HWND_MESSAGE, None, None, None)
    try:
        yield hwnd
    finally:
        api.DestroyWindow(hwnd)


@contextlib.contextmanager
def hooked(ranges: Iterable[tuple[int, int]], heard: Callable[..., None]) -> Iterator[None]:
    """For these ranges of events, from every process. They are delivered by this thread's `messages`."""
    callback = api.WINEVENTPROC(heard)
    with contextlib.ExitStack() as hooks:
        for first, last in ranges:
            hook = api.SetWinEventHook(first, last, None, callback, 0, 0, c.WINEVENT_OUTOFCONTEXT)
            hooks.callback(api.UnhookWinEvent, hook)
        yield


def messages(seconds: float) -> list[int]:
    """Waits for this thread's messages, and dispatches them. Hooks run in here too."""
    api.MsgWaitForMultipleObjectsEx(0, None, round(seconds * 1000), c.QS_ALLINPUT, c.MWMO_INPUTAVAILABLE)
    found, message = [], MSG()
    while api.PeekMessageW(byref(message), None, 0, 0, c.PM_REMOVE):
        found.append(message.message)
        # A packet's character comes only by translation. Other keys are wanted as keys.
        if (message.message, message.wParam) == (c.WM_KEYDOWN, c.VK_PACKET):
            api.TranslateMessage(byref(message))
        api.DispatchMessageW(byref(message))
    return found


class Pump:
    """A thread that enters `listening`, then takes a turn on each message, and twice a second."""

    def __init__(self, listening: Callable[[int], AbstractContextManager[Turn]], title: str = "") -> None:
        self._closed = False
        started: Future[int] = Future()
        self._thread = threading.Thread(target=self._run, args=(listening, title, started), daemon=True)
        self._thread.start()
        self._window = started.result(10)

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def close(self) -> None:
        self._closed = True
        with ignoring(OSError):  # the loop has ended already
            api.PostMessageW(self._window, c.WM_NULL, 0, 0)
        self._thread.join(1)

    def _run(
        self, listening: Callable[[int], AbstractContextManager[Turn]], title: str, started: Future[int]
    ) -> None:
        try:
            with message_window(title) as window, listening(window) as turn:
                started.set_result(window)
                while not self._closed:
                    turn(messages(0.5))
        except (OSError, DaimonError) as error:
            if started.done():
                raise
            started.set_exception(error)
