"""Hears the front application's accessibility notifications, on a thread with a run loop of its own."""

import threading
from collections.abc import Callable
from typing import Any

import ApplicationServices as Services
import objc
import Quartz

from daimon.backends.macos import ax
from daimon.backends.macos.cocoa import pool
from daimon.backends.page_events import PageEvents
from daimon.model.diagnostics import ignoring
from daimon.model.errors import Failed, StaleRef

_FOCUS = "AXFocusedUIElementChanged"
_OF_WINDOWS = ("AXWindowCreated", "AXSheetCreated", "AXFocusedWindowChanged", "AXMenuOpened", "AXMenuClosed")
_OF_CONTENT = (
    *("AXValueChanged", "AXTitleChanged", "AXLayoutChanged", "AXUIElementDestroyed", "AXElementBusyChanged"),
    *("AXSelectedChildrenChanged", "AXSelectedRowsChanged", "AXRowCountChanged", "AXLoadComplete"),
    *("AXExpandedChanged", "AXLiveRegionChanged", "AXLiveRegionCreated"),
)
_SECONDS = 1.0


class Observer:
    def __init__(self) -> None:
        self.events = PageEvents(_is_on_page)
        self._wanted = 0
        self._loop: Any = None
        self._changed = threading.Event()
        self._thread: threading.Thread | None = None
        self._starting = threading.Lock()

    def follow(self, pid: int) -> None:
        """Returns at once. 0 stops listening."""
        if pid == self._wanted:
            return
        with self._starting, pool():
            self._wanted = pid
            self._changed.set()
            if self._loop is not None:
                Quartz.CFRunLoopStop(self._loop)
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, daemon=True)
                self._thread.start()

    def _run(self) -> None:
        @objc.callbackFor(Services.AXObserverCreate)  # type: ignore[untyped-decorator]
        def heard(_observer: Any, element: ax.Ref, name: str, _context: Any) -> None:
            if name == _FOCUS:
                self.events.focus_moved(ax.pid_of(element))
            elif name in _OF_WINDOWS:
                self.events.changes.announce()
            else:
                self.events.content_changed(ax.pid_of(element), element)

        while True:
            self._changed.clear()
            with ignoring(Failed, StaleRef):
                if pid := self._wanted:
                    self._listen(pid, heard)
            # An application that is still starting refuses to be observed.
            self._changed.wait(_SECONDS if self._wanted else None)

    def _listen(self, pid: int, heard: Callable[..., None]) -> None:
        """Until another application is wanted."""
        with ax.within(_SECONDS):
            observer = ax.observer(pid, heard, (_FOCUS, *_OF_WINDOWS, *_OF_CONTENT))
            self._loop, source = Quartz.CFRunLoopGetCurrent(), Services.AXObserverGetRunLoopSource(observer)
            Quartz.CFRunLoopAddSource(self._loop, source, Quartz.kCFRunLoopDefaultMode)
        outcome = None
        while not self._changed.is_set() and outcome != Quartz.kCFRunLoopRunFinished:
            with pool():
                outcome = Quartz.CFRunLoopRunInMode(Quartz.kCFRunLoopDefaultMode, _SECONDS, False)
        with pool():
            Quartz.CFRunLoopRemoveSource(self._loop, source, Quartz.kCFRunLoopDefaultMode)


def _is_on_page(element: ax.Ref) -> bool:
    """One that is gone may have been."""
    with ignoring(StaleRef):
        return ax.get(element, "AXDOMIdentifier") is not None
    return True
