"""The pointer and the keyboard, through Quartz events."""

import contextlib
import math
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import Quartz

from daimon.backends.guardian import Guardian
from daimon.backends.macos import ax, events, keyboard, session
from daimon.backends.macos.cocoa import pool
from daimon.backends.macos.companion import Companion
from daimon.backends.macos.events import Event
from daimon.backends.macos.keyboard import MODIFIER_KEYS, Key, flags_of
from daimon.model.errors import Failed, NotAnswering, Unsupported
from daimon.model.geometry import Point
from daimon.model.keys import Stroke
from daimon.model.polling import poll
from daimon.model.windows import Window
from daimon.ports import Button

_SCROLL_STEP = 120
"""Pixels. Applications cap what one event may scroll."""
_MOST_SCROLL_EVENTS = 400
_CHARACTERS_A_PING = 16
_ARRIVAL_SECONDS = 0.5


class Input:
    def __init__(self, companion: Companion) -> None:
        self._companion = companion
        self._keys: dict[str, Key] = {}
        self._buttons: list[str] = []
        self._aim: Point | None = None
        self._press = 0
        self._guardian = Guardian(__name__)
        self._lock = threading.RLock()

    def check(self, window: Window | None) -> None:
        session.require_on_screen()
        session.require_accessibility()

    @pool()
    def pointer(self) -> Point | None:
        return events.pointer()

    @pool()
    def move(self, point: Point) -> None:
        self.check(None)
        with self._lock:
            dragging = next(iter(self._buttons), None)
            events.post([events.motion(events.pointer(), point, dragging, flags_of(self._keys), self._press)])
            if not poll(lambda: math.dist(events.pointer(), point) < 2, _ARRIVAL_SECONDS):
                raise Failed("The pointer did not get there: the person or a program holds it. Try again.")
            self._aim = point

    @pool()
    def button(self, button: Button, down: bool, clicks: int = 1) -> None:
        """At the point last moved to, which is the one that was judged, wherever the pointer is now."""
        if down:
            self.check(None)
        with self._lock:
            if down and not self._buttons:
                self._press = events.press_number()
            point = self._aim or events.pointer()
            event = events.button(button, down, point, clicks, flags_of(self._keys), self._press)
            others = [name for name in self._buttons if name != button]
            self._deliver([event], self._keys, others + [button] * down)

    @pool()
    def scroll(self, dx: int, dy: int) -> None:
        self.check(None)
        count = min(math.ceil(max(abs(dx), abs(dy)) / _SCROLL_STEP), _MOST_SCROLL_EVENTS)

        def share(total: int, step: int) -> int:
            return total * (step + 1) // count - total * step // count

        with self._lock:
            events.post(
                [events.wheel(share(dx, n), share(dy, n), flags_of(self._keys)) for n in range(count)]
            )

    @pool()
    def keys(self, strokes: Sequence[Stroke]) -> None:
        if any(down for _, down in strokes):
            self.check(None)
        # Letting go of what is held needs neither the layout nor an unlocked screen.
        unknown = any(len(name) == 1 and name not in self._keys for name, _ in strokes)
        layout = self._companion.layout() if unknown else None
        with self._lock:
            held, batch, known = dict(self._keys), [], dict(self._keys)
            for name, down in strokes:
                if name not in known:
                    modifiers = held.keys() & MODIFIER_KEYS.keys()
                    known[name] = (
                        layout.key_for(name, modifiers)
                        if layout and len(name) == 1
                        else keyboard.named_key(name)
                    )
                if down:
                    held[name] = known[name]
                else:
                    held.pop(name, None)
                batch += _stroke(known[name], down, list(held))
            self._deliver(batch, held, self._buttons, known)

    @contextlib.contextmanager
    def typing(self, window: Window | None) -> Iterator[Callable[[str], None]]:
        self._typing_layout()
        yield partial(self._type, window)

    @pool()
    def idle_seconds(self) -> float | None:
        return float(
            Quartz.CGEventSourceSecondsSinceLastEventType(events.SESSION, Quartz.kCGAnyInputEventType)
        )

    def watch_stop_key(self, pressed: Callable[[], None]) -> None:
        self._companion.watch_stop_key(pressed)

    def close(self) -> None:
        with self._lock:
            let_go(_state(self._keys, self._buttons))
            self._keys, self._buttons = {}, []
            self._guardian.watch({})

    def _typing_layout(self) -> keyboard.Layout:
        self.check(None)
        layout = self._companion.layout()
        if layout.composing:
            raise Unsupported(
                "An input method would rewrite the text. Switch to a plain layout, or paste it."
            )
        return layout

    @pool()
    def _type(self, window: Window | None, text: str) -> None:
        layout = self._typing_layout()
        for start in range(0, len(text), _CHARACTERS_A_PING):
            keys = map(layout.key_to_type, text[start : start + _CHARACTERS_A_PING])
            with self._lock:
                events.post([events.key(key, down, 0) for key in keys for down in (True, False)])
            if window and not ax.responds(window.pid, 2.0):
                raise NotAnswering(ax.FROZEN)

    def _deliver(
        self,
        batch: list[Event],
        keys: dict[str, Key],
        buttons: list[str],
        touched: dict[str, Key] | None = None,
    ) -> None:
        self._guardian.watch(_state(touched or keys, list({*self._buttons, *buttons})))
        events.post(batch)
        self._keys, self._buttons = keys, buttons
        self._guardian.watch(_state(keys, buttons))


def _stroke(key: Key, down: bool, held: list[str]) -> list[Event]:
    """With the modifiers that its character needs pressed around it."""
    levels = [name for name in key.levels if name not in held]
    steps = [(MODIFIER_KEYS[name], [*held, *levels[:depth]]) for depth, name in enumerate(levels)]
    return [
        *(events.key(level, True, flags_of(before) | level.flags) for level, before in steps),
        events.key(key, down, flags_of([*held, *levels])),
        *(events.key(level, False, flags_of(before)) for level, before in reversed(steps)),
    ]


@pool()
def let_go(state: Mapping[str, Any]) -> None:
    """Also the guardian's entry. Escape goes between keys and buttons, so that a drag is cancelled."""
    keys = [Key(code, flags, media=media) for code, flags, media in state["keys"]]
    batch = [events.key(key, False, 0) for key in reversed(keys)]
    if state["buttons"]:
        batch += [events.key(keyboard.NAMED["escape"], down, 0) for down in (True, False)]
        last = events.press_number() - 1
        batch += [events.button(name, False, events.pointer(), 1, 0, last) for name in state["buttons"]]
    events.post(batch)


def _state(keys: Mapping[str, Key], buttons: Sequence[str]) -> dict[str, Any]:
    levels = [MODIFIER_KEYS[name] for key in keys.values() for name in key.levels]
    return {
        "keys": [(key.code, key.flags, key.media) for key in (*levels, *keys.values())],
        "buttons": buttons,
    }
