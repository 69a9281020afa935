"""The pointer and the keyboard, through SendInput."""

import sys

assert sys.platform == "win32"

import contextlib
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from ctypes import byref
from ctypes.wintypes import DWORD, POINT
from typing import Any

from daimon.backends.guardian import Guardian
from daimon.backends.scrolling import notches
from daimon.backends.windows import api, events, handles, keyboard, processes, session
from daimon.backends.windows import constants as c
from daimon.backends.windows.errors import reported
from daimon.backends.windows.events import Event, Key, Mouse
from daimon.backends.windows.hotkey import StopKey
from daimon.model.diagnostics import ignoring
from daimon.model.errors import Failed, NotAnswering, Unsupported
from daimon.model.geometry import Point
from daimon.model.keys import MODIFIERS, Stroke
from daimon.model.windows import Window
from daimon.ports import Button

_BUTTONS = {
    "left": (c.MOUSEEVENTF_LEFTDOWN, c.MOUSEEVENTF_LEFTUP),
    "right": (c.MOUSEEVENTF_RIGHTDOWN, c.MOUSEEVENTF_RIGHTUP),
    "middle": (c.MOUSEEVENTF_MIDDLEDOWN, c.MOUSEEVENTF_MIDDLEUP),
}
_SWAPPED = {"left": "right", "right": "left", "middle": "middle"}
_ABSOLUTE = c.MOUSEEVENTF_MOVE | c.MOUSEEVENTF_ABSOLUTE | c.MOUSEEVENTF_VIRTUALDESK
_READ_KEYS_LATE = ("RichEditD2DPT",)
"""Windows 11's Notepad repeats and drops characters of fast input. It takes them exactly as messages."""
_CHORD_SECONDS = 0.8
"""How long the person gets to add the next key of a chord."""


class Input:
    def __init__(self) -> None:
        self._keys: dict[str, tuple[Key, ...]] = {}
        self._buttons: dict[Button, int] = {}
        """For each that is down, the flag that lets it go."""
        self._guardian = Guardian(__name__)
        self._lock = threading.RLock()
        self._stop_keys: list[StopKey] = []

    @reported("reach the desktop")
    def check(self, window: Window | None) -> None:
        session.require_physical_pixels()
        session.require_on_screen()
        if hwnd := window.id if window else api.GetForegroundWindow():
            processes.require_reachable(handles.pid(hwnd))

    def pointer(self) -> Point | None:
        at = POINT()
        return Point(at.x, at.y) if api.GetCursorPos(byref(at)) else None

    def move(self, point: Point) -> None:
        left, top, width, height = map(
            api.GetSystemMetrics,
            (c.SM_XVIRTUALSCREEN, c.SM_YVIRTUALSCREEN, c.SM_CXVIRTUALSCREEN, c.SM_CYVIRTUALSCREEN),
        )
        events.send([Mouse(_ABSOLUTE, normalised(point.x - left, width), normalised(point.y - top, height))])
        # Mixed scales can put it a pixel off. SetCursorPos is exact, but alone some drags don't see it.
        if self.pointer() != point:
            api.SetCursorPos(*point)
            if self.pointer() != point:
                raise Failed("The pointer did not get there: the person or a program holds it. Try again.")

    def button(self, button: Button, down: bool, clicks: int = 1) -> None:
        """Windows counts clicks itself, by their time and place."""
        # SendInput names the physical buttons, which a left-handed setting swaps.
        press, release = _BUTTONS[_SWAPPED[button] if api.GetSystemMetrics(c.SM_SWAPBUTTON) else button]
        with self._lock:
            if down:
                lifts = self._persons_modifiers_lifted()
                self._deliver([*lifts, Mouse(press)], self._keys, self._buttons | {button: release})
            else:
                buttons = dict(self._buttons)
                self._deliver([Mouse(buttons.pop(button, release))], self._keys, buttons)

    def scroll(self, dx: int, dy: int) -> None:
        self._require_wheel_follows_pointer()
        turns = [*_turns(c.MOUSEEVENTF_WHEEL, dy), *_turns(c.MOUSEEVENTF_HWHEEL, dx)]
        with self._lock:
            events.send([*self._persons_modifiers_lifted(), *turns])

    def keys(self, strokes: Sequence[Stroke]) -> None:
        layout = keyboard.active_layout()
        with self._lock:
            held = dict(self._keys)
            batch: list[Event] = []
            for name, down in strokes:
                if not down and name in held:
                    batch += _released(held.pop(name))
                    continue
                press = keyboard.press_for(name, layout, shortcut=not held.keys().isdisjoint(MODIFIERS))
                if down:
                    levels = [key for key in press.levels if key.virtual not in _virtual_keys(held)]
                    batch += [*levels, *press.keys, *_released(reversed(levels))]
                    held[name] = press.keys
                else:
                    batch += _released(press.keys)
            lifts = self._persons_modifiers_lifted() if any(down for _, down in strokes) else []
            self._deliver([*lifts, *batch], held, self._buttons)

    @contextlib.contextmanager
    def typing(self, window: Window | None) -> Iterator[Callable[[str], None]]:
        with self._lock:
            lifted = self._held_modifiers()
            if lifted:
                events.send([*events.MASK, *_released(lifted)])
        try:
            yield self._type
        finally:
            with self._lock:
                # Not those that were let go meanwhile.
                events.send([key for key in lifted if key in self._held_modifiers()])

    def idle_seconds(self) -> float | None:
        return session.idle_seconds()

    def watch_stop_key(self, pressed: Callable[[], None]) -> None:
        self._stop_keys.append(StopKey(pressed))

    def close(self) -> None:
        while self._stop_keys:
            self._stop_keys.pop().close()
        with self._lock, ignoring(Failed):  # then the guardian tries again
            let_go(_state(self._keys, self._buttons))
            self._keys, self._buttons = {}, {}
            self._guardian.watch({})

    def _type(self, text: str) -> None:
        target = keyboard.focused_window()
        if target and handles.class_name(target) in _READ_KEYS_LATE:
            for unit in memoryview(handles.to_units(text)).cast("H"):
                handles.send(target, c.WM_CHAR, unit, 1, seconds=2.0)
            return
        literal = not target or keyboard.rewrites_keys(target)
        for character in text:
            layout = None if literal else keyboard.active_layout()
            with self._lock:
                lifts = self._persons_modifiers_lifted()
                keys, levels = keyboard.press_to_type(character, layout)
                taps = [event for key in keys for event in (key, key.released)]
                events.send([*lifts, *levels, *taps, *_released(levels)])
            # Keeps to the application's pace: its queue is finite, and some read only the latest packet.
            if target and not handles.responds(target, 2.0):
                raise NotAnswering(handles.FROZEN)

    def _deliver(
        self, batch: Sequence[Event], keys: dict[str, tuple[Key, ...]], buttons: dict[Button, int]
    ) -> None:
        self._guardian.watch(_state(self._keys | keys, self._buttons | buttons))
        try:
            events.send(batch)
            self._keys, self._buttons = keys, buttons
        finally:
            self._guardian.watch(_state(self._keys, self._buttons))

    def _held_modifiers(self) -> list[Key]:
        return [key for name in MODIFIERS for key in self._keys.get(name, ())]

    def _persons_modifiers_lifted(self) -> list[Event]:
        """They would change the action. Lifting them at once would break up the stop hotkey, so wait first.

        They are not pressed again: a lifted key no longer shows when the finger leaves it.
        """
        ours, seen, deadline = _virtual_keys(self._keys), set[Key](), 0.0
        while down := {
            key
            for key in keyboard.MODIFIER_KEYS
            if key.virtual not in ours and api.GetAsyncKeyState(key.virtual) < 0
        }:
            if not down <= seen:
                seen, deadline = seen | down, time.monotonic() + _CHORD_SECONDS
            if time.monotonic() > deadline:
                return [*events.MASK, *_released(down)]
            time.sleep(0.01)
        return []

    def _require_wheel_follows_pointer(self) -> None:
        routing = DWORD(c.MOUSEWHEEL_ROUTING_MOUSE_POS)
        api.SystemParametersInfoW(c.SPI_GETMOUSEWHEELROUTING, 0, byref(routing), 0)
        if routing.value != c.MOUSEWHEEL_ROUTING_MOUSE_POS and (point := self.pointer()):
            under = api.GetAncestor(api.WindowFromPoint(POINT(*point)), c.GA_ROOTOWNER)
            if under != api.GetAncestor(api.GetForegroundWindow(), c.GA_ROOTOWNER):
                raise Unsupported("Windows is set to scroll only the active window. Activate this one first.")


def normalised(offset: int, extent: int) -> int:
    """The middle of a pixel, on SendInput's scale of 65,536 across all displays."""
    return (2 * offset + 1) * 65536 // (2 * extent)


def _turns(wheel: int, amount: int) -> list[Mouse]:
    """An event for each notch, as some applications take any event for one."""
    return [Mouse(wheel, data=c.WHEEL_DELTA if amount > 0 else -c.WHEEL_DELTA)] * abs(notches(amount))


def let_go(state: Mapping[str, Any]) -> None:
    """Also the guardian's entry. Escape goes between keys and buttons, so that a drag is cancelled."""
    keys = [Key(*key) for key in state["keys"]]
    escape = Key(c.VK_ESCAPE, 0x01)
    batch: list[Event] = [*events.MASK, *_released(reversed(keys))] if keys else []
    if state["buttons"]:
        batch += [escape, escape.released, *map(Mouse, state["buttons"])]
    events.send(batch)


def _state(keys: Mapping[str, tuple[Key, ...]], buttons: Mapping[Button, int]) -> dict[str, Any]:
    return {"keys": [key for held in keys.values() for key in held], "buttons": list(buttons.values())}


def _released(keys: Iterable[Key]) -> list[Key]:
    return [key.released for key in keys]


def _virtual_keys(held: Mapping[str, tuple[Key, ...]]) -> set[int]:
    return {key.virtual for keys in held.values() for key in keys}
