"""What X11 offers for working beside the person."""

from __future__ import annotations

import contextlib
import struct
import threading
from collections.abc import Callable, Iterator, Sequence

import xcffib.xkb
from xcffib.xproto import GrabMode, GrabStatus

from daimon.backends.linux.x11.channel import Channel
from daimon.backends.linux.x11.connection import Connection, event_request
from daimon.backends.linux.x11.devices import CORE_KEYBOARD
from daimon.backends.linux.x11.input import X11Input
from daimon.backends.linux.x11.windows import X11Windows
from daimon.backends.linux.xkb import Key, Keymap
from daimon.model import timing
from daimon.model.diagnostics import ignoring
from daimon.model.errors import DaimonError, NotAnswering, Unsupported
from daimon.model.keys import Chord
from daimon.model.polling import poll
from daimon.model.windows import Window

_LONGEST_POSTPONEMENT = 2.2
_KEY_PRESS, _KEY_RELEASE, _FOCUS_IN, _FOCUS_OUT = 2, 3, 9, 10
_NONLINEAR = 3
_MASKS = {"shift": 0x01, "ctrl": 0x04, "alt": 0x08, "win": 0x40}
_LEVEL_THREE = 0x80
_GROUP_SHIFT = 13


class _Link:
    def __init__(self, link: Connection) -> None:
        self.link = link
        link.extension(xcffib.xkb.key).UseExtension(1, 0).reply()

    def freeze(self) -> bool:
        """A grab of the pointer can freeze the keyboard too, and tells no window that it lost the focus."""
        core, sync = self.link.core, GrabMode.Sync
        if (
            core.GrabPointer(False, self.link.root, 0, sync, sync, 0, 0, 0).reply().status
            != GrabStatus.Success
        ):
            return False
        # A key that is down would repeat while its release waits.
        if any(core.QueryKeymap().reply().keys.buf()):
            self.thaw()
            return False
        return True

    def thaw(self) -> None:
        self.link.core.UngrabPointer(0)
        self.link.sync()

    def layout(self) -> tuple[Keymap, int]:
        """Of the keyboard that was used last, by which applications read every key event."""
        state = self.link.x(xcffib.xkb.key).GetState(CORE_KEYBOARD).reply()
        return Keymap.from_x11(self.link.address, state.deviceID), state.group

    def tell_focus(self, window: int, kind: int) -> None:
        self.link.send([event_request(window, 0, struct.pack("=BBHIB", kind, _NONLINEAR, 0, window, 0))])
        self.link.sync()

    def send_keys(self, window: int, keys: Sequence[tuple[int, int]]) -> None:
        place = (0, 0, self.link.root, window, 0, 0, 0, 0, 0)
        self.link.send(
            [
                event_request(window, 0, struct.pack("=BBHIIIIhhhhHBx", kind, code, *place, state, True))
                for code, state in keys
                for kind in (_KEY_PRESS, _KEY_RELEASE)
            ]
        )
        self.link.sync()


class X11SharedInput:
    def __init__(self, display: str, hands: X11Input, windows: X11Windows) -> None:
        self._channel = Channel(display, _Link)
        self._windows = windows
        self.foreign_seconds = hands.foreign_seconds

    @contextlib.contextmanager
    def postponing(self) -> Iterator[None]:
        if not poll(lambda: self._channel.call(_Link.freeze), timing.RESPONSE):
            raise Unsupported("The person is holding a key or a button, or has a menu open.")
        limit = threading.Timer(_LONGEST_POSTPONEMENT, self._thaw)
        limit.daemon = True
        limit.start()
        try:
            yield
        finally:
            limit.cancel()
            self._thaw()

    @contextlib.contextmanager
    def addressing(self, window: Window, text: str) -> Iterator[Callable[[Sequence[Chord] | str], None]]:
        keymap, group = self._channel.call(_Link.layout)
        layout, listener = keymap.layout(group), self._windows.listener(window)
        if listener is None or not layout.keys() >= set(text):
            raise Unsupported("These keys can't be sent to one window.")

        def event(key: Key, modifiers: frozenset[str]) -> tuple[int, int]:
            levels = (
                _MASKS["shift"] if keymap.modifiers.get(c) == "shift" else _LEVEL_THREE for c in key.helpers
            )
            masks = {*levels, *(_MASKS[name] for name in modifiers), key.locks}
            return key.code, sum(masks) | group << _GROUP_SHIFT

        def send(keys: Sequence[Chord] | str) -> None:
            chords = [Chord(letter) for letter in keys] if isinstance(keys, str) else keys
            if any(chord.key not in layout for chord in chords):
                raise Unsupported("The keyboard layout has no such key.")
            events = [event(layout[chord.key], chord.modifiers) for chord in chords]
            self._channel.call(lambda own: own.send_keys(window.id, events))
            if not self._windows.responds(window, timing.RESPONSE):
                raise NotAnswering("The application stopped answering. Read the field before you go on.")

        # An application takes keys only for a window that it believes to have the focus.
        self._channel.call(lambda own: own.tell_focus(window.id, _FOCUS_IN))
        try:
            self._windows.responds(window, timing.RESPONSE)
            yield send
        finally:
            with ignoring(DaimonError):
                if not any(now.active and now.id == window.id for now in self._windows.stack()):
                    self._channel.call(lambda own: own.tell_focus(window.id, _FOCUS_OUT))

    def close(self) -> None:
        self._channel.close()

    def _thaw(self) -> None:
        with ignoring(DaimonError):  # a connection that is lost takes its grab along
            self._channel.call(_Link.thaw)
