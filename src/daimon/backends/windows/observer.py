"""Hears the events of the front application's elements, and of any window that comes or goes."""

import sys

assert sys.platform == "win32"

import contextlib
import threading
from collections.abc import Iterator

from daimon.backends.page_events import PageEvents
from daimon.backends.windows import api, handles
from daimon.backends.windows import constants as c
from daimon.backends.windows.pump import Pump, Turn, hooked

# Not changes of place, which the pointer and every animation send.
_EVENTS = (
    (c.EVENT_SYSTEM_FOREGROUND, c.EVENT_SYSTEM_MENUPOPUPEND),
    (c.EVENT_OBJECT_SHOW, c.EVENT_OBJECT_STATECHANGE),
    (c.EVENT_OBJECT_NAMECHANGE, c.EVENT_OBJECT_VALUECHANGE),
)
_BROWSER_FRAME = "Chrome_WidgetWin_1"


class Observer:
    def __init__(self) -> None:
        # Chromium's pages have windows of their own. Firefox's can't be told from its bars.
        self.events: PageEvents[int] = PageEvents(lambda hwnd: handles.class_name(hwnd) != _BROWSER_FRAME)
        self._pump: Pump | None = None
        self._starting = threading.Lock()

    def start(self) -> None:
        with self._starting:
            self._pump = self._pump or Pump(self._listening)

    def close(self) -> None:
        if self._pump:
            self._pump.close()

    @contextlib.contextmanager
    def _listening(self, _window: int) -> Iterator[Turn]:
        with hooked(_EVENTS, self._heard):
            yield lambda _messages: None

    def _heard(self, _hook: int, event: int, hwnd: int | None, part: int, *_: int) -> None:
        if not hwnd or part in (c.OBJID_CARET, c.OBJID_CURSOR):
            return
        top = api.GetAncestor(hwnd, c.GA_ROOT)
        # By the top-level window: a Store application and an embedded browser draw in another process's.
        pid, is_whole = handles.pid(top or hwnd), part == c.OBJID_WINDOW and top in (hwnd, None)
        if event < c.EVENT_OBJECT_SHOW or (is_whole and event <= c.EVENT_OBJECT_HIDE):
            self.events.changes.announce()
        elif pid != handles.pid(api.GetForegroundWindow()):
            return
        elif event == c.EVENT_OBJECT_FOCUS:
            self.events.focus_moved(pid)
        else:
            self.events.content_changed(pid, hwnd)
