"""What only a main thread with a run loop knows, and the server's has none: a child process is asked.

Without one, the front application and the displays go stale, and reading the keyboard layout is fatal.
"""

import json
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any

from daimon.backends.macos import mainloop, session
from daimon.backends.macos.keyboard import Layout
from daimon.backends.worker import Worker
from daimon.model.diagnostics import ignoring, swallowed
from daimon.model.errors import Failed, NoDesktop, Unsupported
from daimon.model.geometry import Display, Point, Rect

_SECONDS, _START_SECONDS = 2.0, 10.0


@dataclass(frozen=True, slots=True)
class Monitor:
    number: int
    display: Display
    room: Rect
    """What the menu bar and the Dock leave."""


@dataclass(frozen=True, slots=True)
class Desk:
    front: int
    """The pid of the active application."""
    menus: int
    """The pid of the application whose menus the menu bar shows."""
    monitors: tuple[Monitor, ...]

    def monitor_under(self, area: Rect) -> Monitor:
        return min(self.monitors, key=lambda monitor: monitor.display.bounds.distance_to(area.centre))


class _Child:
    def __init__(self, stopped: Callable[[], None]) -> None:
        command = [sys.executable, "-P", "-m", mainloop.__name__]
        self._process = subprocess.Popen(command, bufsize=-1, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._answers: SimpleQueue[Any] = SimpleQueue()
        self.listening = False
        threading.Thread(target=self._read, args=(stopped,), daemon=True).start()

    def ask(self, request: str) -> Any:
        """None once the process has ended."""
        assert self._process.stdin
        try:
            self._process.stdin.write(f"{request}\n".encode())
            self._process.stdin.flush()
        except (OSError, ValueError):
            swallowed()
            return None
        return self._answers.get()

    def end(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        with ignoring(OSError):
            self._process.stdin.close()

    def _read(self, stopped: Callable[[], None]) -> None:
        assert self._process.stdout
        with self._process.stdout, ignoring(json.JSONDecodeError):
            for answer in map(json.loads, self._process.stdout):
                if answer == mainloop.STOP:
                    threading.Thread(target=stopped, daemon=True).start()
                else:
                    self._answers.put(answer)
        self._answers.put(None)


class Companion:
    def __init__(self) -> None:
        self._worker = Worker("The macOS desktop", lambda: _Child(self._stopped), _Child.end)
        self._running = False
        self._on_stop: list[Callable[[], None]] = []

    def desk(self) -> Desk:
        desk = self._ask("desk")
        monitors = tuple(
            Monitor(m["number"], Display(index, Rect(*m["bounds"]), m["scale"], m["dpi"]), Rect(*m["room"]))
            for index, m in enumerate(desk["monitors"])
        )
        if not monitors:
            raise NoDesktop("macOS lists no display. Connect one, or open the lid.")
        return Desk(desk["front"], desk["menus"], monitors)

    def takers(self, points: Sequence[Point]) -> list[list[int]]:
        """At each point, the windows that take clicks there, front first. Empty if macOS does not tell."""
        return list(self._ask(mainloop.HIT_TEST + json.dumps(points))) if points else []

    def sign(self, *shown: object) -> None:
        """Takes the arguments of `SignPanel.show`. With none, hides it."""
        self._ask(mainloop.SIGN + json.dumps(shown))

    def layout(self) -> Layout:
        return Layout(**self._ask("layout"))

    def try_stop_key(self) -> None:
        if not self._ask("stop key"):
            raise Unsupported("macOS refused Ctrl+Option+Shift+S as a hotkey. Use `daimon stop`.")

    def watch_stop_key(self, pressed: Callable[[], None]) -> None:
        self.try_stop_key()
        self._on_stop.append(pressed)

    def close(self) -> None:
        self._worker.reset()

    def _stopped(self) -> None:
        for pressed in self._on_stop:
            pressed()

    def _ask(self, request: str) -> Any:
        def converse(child: _Child) -> Any:
            # A new child takes over the stop key from one that ended.
            if self._on_stop and not child.listening:
                child.listening = True
                if child.ask("stop key") is None:
                    return None
            return child.ask(request)

        session.require_on_screen()
        for _ in range(2):
            seconds, self._running = _SECONDS if self._running else _START_SECONDS, False
            if (answer := self._worker.call(converse, seconds)) is not None:
                self._running = True
                return answer
            self._worker.reset()
        raise Failed("Daimon's desktop process keeps ending. See the server's log, and run `daimon doctor`.")
