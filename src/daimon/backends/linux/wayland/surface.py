"""The confirmation dialog's window on Wayland."""

import math
import mmap
import os

from PIL.Image import Image

from daimon.backends.dialog.surface import Closed, Event, KeyPress, Pointer, Surface
from daimon.backends.linux.wayland.managers import main_first, manager_of
from daimon.backends.linux.wayland.outputs import Outputs
from daimon.backends.linux.wayland.parts import DIALOG_APP_ID, EVDEV_OFFSET
from daimon.backends.linux.wayland.wire import XRGB8888, Proxy, Wire, read_keymap
from daimon.backends.linux.xkb import Keymap
from daimon.model.diagnostics import ignoring
from daimon.model.errors import DaimonError, Failed, NoDesktop, NotAnswering
from daimon.model.polling import poll
from daimon.model.prompts import DIALOG_TITLE
from daimon.model.windows import Window

_POINTER, _KEYBOARD = 1, 2
_MAIN_BUTTON = 0x110
_ALT, _NO_LOCKS = 0b1000, 0b1110_1101
_NAMES = {"return": "return", "kpenter": "return", "escape": "escape"}
# Where no layout has Latin letters, the keys that bear them on a US keyboard.
_US_LETTERS = {30: "a", 20: "t"}
_SHOW_SECONDS = 5.0


def open_surface(title: str = DIALOG_TITLE) -> Surface:
    try:
        return WaylandSurface(Wire(), title)
    except NoDesktop as error:
        raise Failed(str(error)) from None


class WaylandSurface:
    def __init__(self, wire: Wire, title: str) -> None:
        self._wire = wire
        self._title = title
        outputs = Outputs(wire)
        self._manager = manager_of(wire, outputs)
        main = main_first(outputs, self._manager)[0]
        self.scale = math.ceil(main.scale)
        self.room = (main.bounds.width * self.scale, main.bounds.height * self.scale)
        self._events: list[Event] = []
        self._down: set[int] = set()
        self._keymap_text = b""
        self._keymaps: dict[bytes, Keymap] = {}
        self._modifiers = self._group = self._devices = 0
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

    def events(self, seconds: float) -> list[Event]:
        with self._wire.lock:
            with ignoring(NotAnswering, NoDesktop):
                self._wire.wait(lambda: self._events, seconds)
            events, self._events = self._events, []
        return events if self._wire.open else [Closed()]

    def key_held(self) -> bool:
        return self._wire.open and bool(self._down)

    def close(self) -> None:
        with ignoring(DaimonError):
            self._surface.send("attach", None, 0, 0)
            self._surface.send("commit")
            self._wire.sync()
        self._manager.close()
        self._wire.close()

    def _open(self, width: int, height: int) -> None:
        shell = self._wire.bind("xdg_wm_base")
        shell.handlers["ping"] = lambda serial: self._answer(shell, "pong", serial)
        window = shell.create("get_xdg_surface", "xdg_surface", self._surface)
        window.handlers["configure"] = lambda serial: self._answer(window, "ack_configure", serial)
        top = window.create("get_toplevel", "xdg_toplevel", close=lambda: self._events.append(Closed()))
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

        def ours() -> list[Window]:
            return [each for each in self._manager.stack() if each.pid == os.getpid() and not each.minimized]

        self._wire.sync()
        with ignoring(Failed):
            poll(ours, _SHOW_SECONDS)
            for window in ours():
                self._manager.present(window)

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
                enter=lambda _serial, _surface, keys: self._down.update(memoryview(keys).cast("I")),
                leave=lambda *_: self._down.clear(),
                key=self._key,
                modifiers=self._modifiers_changed,
            )
        self._wire.flush()

    def _moved(self, x: float, y: float) -> None:
        self._at = int(x * self.scale), int(y * self.scale)
        self._events.append(Pointer(*self._at))

    def _button(self, _serial: int, _time: int, button: int, down: int) -> None:
        if button == _MAIN_BUTTON:
            self._events.append(Pointer(*self._at, bool(down)))

    def _keymap(self, _format: int, fd: int, size: int) -> None:
        self._keymap_text = read_keymap(fd, size)

    def _modifiers_changed(self, _serial: int, held: int, latched: int, _locked: int, group: int) -> None:
        self._modifiers, self._group = (held | latched) & _NO_LOCKS, group

    def _key(self, _serial: int, _time: int, code: int, down: int) -> None:
        repeat = code in self._down
        (self._down.add if down else self._down.discard)(code)
        if down and (name := self._name(code)):
            self._events.append(KeyPress(name, self._modifiers == _ALT, repeat))

    def _name(self, code: int) -> str | None:
        text = self._keymap_text
        keymap = self._keymaps[text] = self._keymaps.get(text) or Keymap.from_text(text)
        latin = {letter: letter for letter in "abcdefghijklmnopqrstuvwxyz"}
        for name, reported in (_NAMES | latin).items():
            if (found := keymap.find(name, self._group)) and found[0].code == code + EVDEV_OFFSET:
                return reported
        return None if keymap.find("a", 0) else _US_LETTERS.get(code)
