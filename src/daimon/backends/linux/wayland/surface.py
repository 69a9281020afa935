"""The confirmation dialog's window on Wayland."""

import math
import mmap
import os

from PIL.Image import Image

from daimon.backends.dialog.surface import (
    GRIP,
    Closed,
    Event,
    IsStray,
    KeyPress,
    Pointer,
    Strayed,
    Surface,
    Transcript,
    corner_of,
)
from daimon.backends.linux.voice import Voice
from daimon.backends.linux.wayland.idle import Idle
from daimon.backends.linux.wayland.managers import main_first, manager_of
from daimon.backends.linux.wayland.outputs import Outputs
from daimon.backends.linux.wayland.parts import DIALOG_APP_ID, EVDEV_OFFSET
from daimon.backends.linux.wayland.stray_keys import Courier, Keystroke
from daimon.backends.linux.wayland.wire import XRGB8888, Proxy, Wire, read_keymap
from daimon.backends.linux.xkb import Keymap
from daimon.model.diagnostics import ignoring
from daimon.model.errors import DaimonError, Failed, NoDesktop, NotAnswering
from daimon.model.geometry import Rect
from daimon.model.polling import poll
from daimon.model.prompts import DIALOG_TITLE
from daimon.model.windows import Window

_POINTER, _KEYBOARD = 1, 2
_MAIN_BUTTON = 0x110
_ALT, _NO_LOCKS = 0b1000, 0b1110_1101
_NAMES = {"return": "return", "kpenter": "return", "escape": "escape", "tab": "tab"}
# Shift, Ctrl, Alt and Super on both sides, and Caps Lock.
_MODIFIER_CODES = (42, 54, 29, 97, 56, 100, 125, 126, 58)
# Where no layout has Latin letters, the keys that bear them on a US keyboard.
_US_LETTERS = {30: "a", 20: "t"}
_SHOW_SECONDS = 5.0


def open_surface(title: str = DIALOG_TITLE, aside: bool = False) -> Surface:
    try:
        return WaylandSurface(Wire(), title, aside)
    except NoDesktop as error:
        raise Failed(str(error)) from None


class WaylandSurface:
    def __init__(self, wire: Wire, title: str, aside: bool) -> None:
        self._wire = wire
        self._title, self._aside = title, aside
        outputs = Outputs(wire)
        self._manager = manager_of(wire, outputs)
        main = main_first(outputs, self._manager)[0]
        self.scale = math.ceil(main.scale)
        self.room = (main.bounds.width * self.scale, main.bounds.height * self.scale)
        self._display, self._bounds = main.bounds, Rect(0, 0, 0, 0)
        self._idle, self._voice, self._courier = Idle(wire), Voice(), Courier(wire, self._manager)
        self.opens_quietly = False
        with ignoring(Failed):
            self.opens_quietly = self._manager.withhold_focus()
        self._is_stray: IsStray = lambda key: False
        self._earlier: Window | None = None
        self._top: Proxy | None = None
        self._events: list[Event | tuple[KeyPress, Keystroke]] = []
        self._down: set[int] = set()
        self._keymap_text = b""
        self._keymaps: dict[bytes, Keymap] = {}
        self._modifiers = self._locks = self._group = self._devices = 0
        self._at = (0, 0)
        self._surface = wire.bind("wl_compositor", 3).create("create_surface", "wl_surface")
        self._buffer: tuple[Proxy, mmap.mmap] | None = None
        with wire.lock:
            self._seat = wire.bind("wl_seat")
            self._seat.handlers["capabilities"] = self._capabilities
        wire.sync()

    def show(self, image: Image) -> None:
        width, height = (math.ceil(side / self.scale) for side in image.size)
        pixels = image.crop((0, 0, width * self.scale, height * self.scale))
        first = self._buffer is None
        if not self._buffer:
            self._buffer = self._wire.buffer(XRGB8888, *pixels.size, pixels.width * 4)
            self._bounds = Rect(*corner_of((width, height), self._display, self._aside), width, height)
            self._note_earlier()
            self._open(width, height)
        buffer, memory = self._buffer
        memory[:] = pixels.tobytes("raw", "BGRX")
        self._surface.send("attach", buffer, 0, 0)
        self._surface.send("damage", 0, 0, width, height)
        drawn = self._surface.create("frame", "wl_callback")
        self._surface.send("commit")
        self._wire.flush()
        if first:
            self._present()
            self._wire.wait(lambda: drawn.last, _SHOW_SECONDS)

    def describe(self, transcript: Transcript) -> None:
        self._voice.start(self._title, transcript, self._bounds)

    def take_keyboard(self, is_stray: IsStray, home: int = 0) -> None:
        self._is_stray = is_stray
        self._note_earlier(home)
        with ignoring(Failed):
            for window in self._ours():
                self._manager.activate(window)

    def idle_seconds(self) -> float | None:
        seconds = self._manager.idle_seconds()
        return self._idle.seconds_heard() if seconds is None else seconds

    def events(self, seconds: float) -> list[Event]:
        with self._wire.lock:
            with ignoring(NotAnswering, NoDesktop):
                self._wire.wait(lambda: self._events, seconds)
            events, self._events = self._events, []
        if not self._wire.open:
            return [Closed()]
        for first, event in enumerate(events):
            if isinstance(event, tuple) and self._earlier and self._is_stray(event[0]):
                self._pass_back(self._earlier, events[first:])
                return [*map(_bare, events[:first]), Strayed()]
        return [*map(_bare, events)]

    def key_held(self) -> bool:
        return self._wire.open and bool(self._down)

    def close(self) -> None:
        with ignoring(DaimonError):
            self._surface.send("attach", None, 0, 0)
            self._surface.send("commit")
            self._wire.sync()
        self._manager.close()
        self._wire.close()

    def _ours(self) -> list[Window]:
        return [each for each in self._manager.stack() if each.pid == os.getpid() and not each.minimized]

    def _note_earlier(self, home: int = 0) -> None:
        with ignoring(Failed):
            others = (each for each in self._manager.stack() if each.pid != os.getpid())
            found = next((each for each in others if (each.id == home if home else each.active)), None)
            self._earlier = found if home else found or self._earlier

    def _pass_back(self, window: Window, events: list[Event | tuple[KeyPress, Keystroke]]) -> None:
        """With every key that followed it here."""
        with ignoring(Failed):
            self._manager.activate(window)
            self._wire.sync()
            with self._wire.lock:
                events, self._events = events + self._events, []
            for event in events:
                if isinstance(event, tuple) and event[0].key != "modifier":
                    self._courier.deliver(event[1])

    def _open(self, width: int, height: int) -> None:
        shell = self._wire.bind("xdg_wm_base")
        shell.handlers["ping"] = lambda serial: self._answer(shell, "pong", serial)
        window = shell.create("get_xdg_surface", "xdg_surface", self._surface)
        window.handlers["configure"] = lambda serial: self._answer(window, "ack_configure", serial)
        top = window.create("get_toplevel", "xdg_toplevel", close=lambda: self._events.append(Closed()))
        self._top = top
        top.send("set_title", self._title)
        top.send("set_app_id", DIALOG_APP_ID)
        # Tiling compositors float a window of a fixed size.
        top.send("set_min_size", width, height)
        top.send("set_max_size", width, height)
        self._surface.send("set_buffer_scale", self.scale)
        self._surface.send("commit")
        self._wire.flush()
        self._wire.wait(lambda: window.last, _SHOW_SECONDS)

    def _present(self) -> None:
        """A client can't raise or place itself. Where no manager does it, the compositor's choice stands."""
        self._wire.sync()
        with ignoring(Failed):
            poll(self._ours, _SHOW_SECONDS)
            for window in self._ours():
                self._manager.present(window, corner_of(window.bounds[2:], self._display, self._aside))

    def _answer(self, proxy: Proxy, request: str, serial: int) -> None:
        proxy.send(request, serial)
        self._wire.flush()

    def _capabilities(self, devices: int) -> None:
        added, self._devices = devices & ~self._devices, devices
        if added & _POINTER:
            self._seat.create(
                "get_pointer",
                "wl_pointer",
                enter=lambda _serial, _surface, x, y: self._moved(x, y),
                leave=lambda *_: self._moved(-1, -1),
                motion=lambda _time, x, y: self._moved(x, y),
                button=self._button,
            )
        if added & _KEYBOARD:
            self._seat.create(
                "get_keyboard",
                "wl_keyboard",
                keymap=self._keymap,
                enter=lambda _serial, _surface, keys: self._focused(True, keys),
                leave=lambda *_: self._focused(False, b""),
                key=self._key,
                modifiers=self._modifiers_changed,
            )
        self._wire.flush()

    def _moved(self, x: float, y: float) -> None:
        self._at = int(x * self.scale), int(y * self.scale)
        self._events.append(Pointer(*self._at))

    def _button(self, serial: int, _time: int, button: int, down: int) -> None:
        if button == _MAIN_BUTTON:
            self._events.append(Pointer(*self._at, bool(down)))
            if down and self._aside and self._top and self._at[1] < GRIP * self.scale:
                self._top.send("move", self._seat, serial)
                self._wire.flush()

    def _focused(self, is_focused: bool, keys: bytes) -> None:
        self._down = set(memoryview(keys).cast("I"))
        self._voice.focused(is_focused)

    def _keymap(self, _format: int, fd: int, size: int) -> None:
        self._keymap_text = read_keymap(fd, size)

    def _modifiers_changed(self, _serial: int, held: int, latched: int, locked: int, group: int) -> None:
        self._modifiers, self._locks, self._group = (held | latched) & _NO_LOCKS, locked, group

    def _key(self, _serial: int, _time: int, code: int, down: int) -> None:
        repeat = code in self._down
        (self._down.add if down else self._down.discard)(code)
        if down:
            stroke = Keystroke(self._keymap_text, code, self._modifiers, self._locks, self._group)
            self._events.append((KeyPress(self._name(code), self._modifiers == _ALT, repeat), stroke))

    def _name(self, code: int) -> str:
        text = self._keymap_text
        keymap = self._keymaps[text] = self._keymaps.get(text) or Keymap.from_text(text)
        latin = {letter: letter for letter in "abcdefghijklmnopqrstuvwxyz"}
        for name, reported in (_NAMES | latin).items():
            if (found := keymap.find(name, self._group)) and found[0].code == code + EVDEV_OFFSET:
                return reported
        if code in _MODIFIER_CODES:
            return "modifier"
        return "" if keymap.find("a", 0) else _US_LETTERS.get(code, "")


def _bare(event: Event | tuple[KeyPress, Keystroke]) -> Event:
    return event[0] if isinstance(event, tuple) else event
