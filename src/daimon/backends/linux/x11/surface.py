"""The confirmation dialog's window on X11."""

import os
import re
import select
import socket
import struct
import time
from typing import Any

import xcffib
import xcffib.randr
from PIL.Image import Image
from xcffib import xproto
from xcffib.xproto import CW, Atom, EventMask, KeyButMask

from daimon.backends.dialog.surface import Closed, Event, KeyPress, Pointer, Surface
from daimon.model.errors import Failed
from daimon.model.prompts import DIALOG_TITLE

_EVENTS = (
    EventMask.KeyPress | EventMask.KeyRelease | EventMask.KeymapState | EventMask.Exposure
    | EventMask.ButtonPress | EventMask.ButtonRelease | EventMask.PointerMotion | EventMask.LeaveWindow
    | EventMask.StructureNotify
)  # fmt: skip
_MODIFIERS = KeyButMask.Shift | KeyButMask.Control | KeyButMask.Mod1 | KeyButMask.Mod4
_NAMED_KEYSYMS = {0xFF0D: "return", 0xFF8D: "return", 0xFF1B: "escape"}
# Where a layout has no Latin letters, the keys that bear them on a US keyboard.
_US_LETTERS = {38: "a", 28: "t"}
# The columns of the core keymap that hold a key's plain symbol in the first and second layout.
_LAYOUT_COLUMNS = (0, 2)
# To a client that doesn't speak XKB, the server shows any layout but the first as this modifier.
_OTHER_LAYOUT = KeyButMask.Mod5
_REQUEST_BYTES = 250_000
_MAP_SECONDS = 5.0
_UNMAP_SECONDS = 0.5
_PAGER = 2
"""As the source of a request for focus, it is not taken for focus stealing."""


def open_surface(title: str = DIALOG_TITLE) -> Surface:
    try:
        return X11Surface(xcffib.connect(), title)
    except xcffib.ConnectionException:
        raise Failed("The X display can't be reached. Check DISPLAY and XAUTHORITY.") from None


class X11Surface:
    def __init__(self, connection: Any, title: str) -> None:
        self._title = title
        self._x = connection
        self._core = connection.core
        self._screen = connection.get_setup().roots[connection.pref_screen]
        if self._screen.root_depth != 24:
            raise Failed("The X display must have a colour depth of 24 bits.")
        self._window = self._pixmap = self._brush = 0
        self._down: set[int] = set()
        self._released = (0, 0)
        self._display = self._main_display()
        self.room = self._display[2:]
        resources = self._core.GetProperty(False, self._screen.root, Atom.RESOURCE_MANAGER, 0, 0, 1 << 20)
        dpi = re.search(rb"^Xft\.dpi:\s*(\d+)", resources.reply().value.buf(), re.MULTILINE)
        self.scale = max(1.0, int(dpi[1]) / 96) if dpi else 1.0

    def show(self, image: Image) -> None:
        first = not self._window
        if first:
            self._create(*image.size)
        stride = 4 * image.width
        pixels, rows = image.tobytes("raw", "BGRX"), _REQUEST_BYTES // stride
        for top in range(0, image.height, rows):
            band = pixels[top * stride : (top + rows) * stride]
            place = (image.width, len(band) // stride, 0, top)
            self._core.PutImage(
                xproto.ImageFormat.ZPixmap, self._pixmap, self._brush, *place, 0, 24, len(band), band
            )
        # As the background, the picture is repainted by the server itself.
        self._core.ChangeWindowAttributes(self._window, CW.BackPixmap, [self._pixmap])
        self._core.ClearArea(False, self._window, 0, 0, 0, 0)
        if first:
            self._present()
        self._x.flush()

    def events(self, seconds: float) -> list[Event]:
        return [event for raw in self._raw_events(seconds) if (event := self._translate(raw))]

    def key_held(self) -> bool:
        return any(self._core.QueryKeymap().reply().keys)

    def close(self) -> None:
        if not self._window:
            return
        # The window manager's frame outlives the window, and would take the click that follows.
        frame = self._core.QueryTree(self._window).reply().parent
        self._core.UnmapWindow(self._window)
        if frame != self._screen.root:
            self._await(xproto.ReparentNotifyEvent, _UNMAP_SECONDS)
        self._core.DestroyWindow(self._window)
        self._core.GetInputFocus().reply()
        self._x.disconnect()

    def _main_display(self) -> tuple[int, int, int, int]:
        if self._core.QueryExtension(5, "RANDR").reply().present:
            monitors = self._x(xcffib.randr.key).GetMonitors(self._screen.root, True).reply().monitors
            if main := max(monitors, key=lambda monitor: monitor.primary, default=None):
                return main.x, main.y, main.width, main.height
        return 0, 0, self._screen.width_in_pixels, self._screen.height_in_pixels

    def _create(self, width: int, height: int) -> None:
        core, root = self._core, self._screen.root
        x = self._display[0] + (self.room[0] - width) // 2
        y = self._display[1] + (self.room[1] - height) // 2
        self._window, self._pixmap, self._brush = (self._x.generate_id() for _ in range(3))
        core.CreatePixmap(24, self._pixmap, root, width, height)
        core.CreateGC(self._brush, self._pixmap, 0, [])
        kind = xproto.WindowClass.InputOutput
        core.CreateWindow(24, self._window, root, x, y, width, height, 0, kind, 0, CW.EventMask, [_EVENTS])
        self._set("WM_NAME", "STRING", self._title.encode())
        self._set("_NET_WM_NAME", "UTF8_STRING", self._title.encode())
        self._set("WM_CLASS", "STRING", b"daimon\0daimon\0")
        self._set("WM_CLIENT_MACHINE", "STRING", os.fsencode(socket.gethostname()))
        self._set("_NET_WM_PID", "CARDINAL", [os.getpid()])
        self._set("WM_PROTOCOLS", "ATOM", [self._atom("WM_DELETE_WINDOW")])
        self._set("_NET_WM_WINDOW_TYPE", "ATOM", [self._atom("_NET_WM_WINDOW_TYPE_DIALOG")])
        self._set("_NET_WM_STATE", "ATOM", [self._atom("_NET_WM_STATE_ABOVE")])
        takes_input, fixed_place_and_size, static_gravity = 0x1, 0x233, 10
        self._set("WM_HINTS", "WM_HINTS", [takes_input, 1, *[0] * 7])
        hints = [fixed_place_and_size, x, y, *(width, height) * 3, *[0] * 8, static_gravity]
        self._set("WM_NORMAL_HINTS", "WM_SIZE_HINTS", hints)

    def _present(self) -> None:
        self._core.MapWindow(self._window)
        if not self._await(xproto.ExposeEvent, _MAP_SECONDS):
            raise Failed("The window manager did not show it. Try again.")
        activate = struct.pack(
            "=BBxxII5I", 33, 32, self._window, self._atom("_NET_ACTIVE_WINDOW"), _PAGER, 0, 0, 0, 0
        )
        to_manager = EventMask.SubstructureRedirect | EventMask.SubstructureNotify
        self._core.SendEvent(False, self._screen.root, to_manager, activate)
        # There may be no window manager to ask.
        self._core.SetInputFocus(xproto.InputFocus.PointerRoot, self._window, xproto.Time.CurrentTime)
        self._core.GetInputFocus().reply()

    def _await(self, kind: type, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            raws = self._raw_events(left)
            for raw in raws:
                self._translate(raw)  # to know which keys are down
            if any(isinstance(raw, kind) for raw in raws):
                return True
        return False

    def _raw_events(self, seconds: float) -> list[Any]:
        self._x.flush()
        if raws := list(iter(self._x.poll_for_event, None)):
            return raws
        select.select([self._x.get_file_descriptor()], [], [], seconds)
        return list(iter(self._x.poll_for_event, None))

    def _translate(self, raw: Any) -> Event | None:
        match raw:
            case xproto.KeymapNotifyEvent():
                # Sent with the focus. Its bits start at keycode 8.
                bits = int.from_bytes(bytes(raw.keys), "little") << 8
                self._down = {code for code in range(256) if bits >> code & 1}
            case xproto.KeyReleaseEvent():
                self._down.discard(raw.detail)
                self._released = (raw.detail, raw.time)
            case xproto.KeyPressEvent():
                # X repeats a key as a release and a press at the same instant.
                repeat = raw.detail in self._down or self._released == (raw.detail, raw.time)
                self._down.add(raw.detail)
                chord = raw.state & _MODIFIERS == KeyButMask.Mod1
                return KeyPress(self._key_name(raw.detail, raw.state), chord, repeat)
            case xproto.ButtonPressEvent() | xproto.ButtonReleaseEvent() if raw.detail == 1:
                return Pointer(raw.event_x, raw.event_y, isinstance(raw, xproto.ButtonPressEvent))
            case xproto.MotionNotifyEvent() | xproto.LeaveNotifyEvent():
                return Pointer(raw.event_x, raw.event_y)
            case xproto.ClientMessageEvent() if raw.data.data32[0] == self._atom("WM_DELETE_WINDOW"):
                return Closed()
            case xproto.DestroyNotifyEvent():
                self._window = 0
                return Closed()
        return None

    def _key_name(self, code: int, state: int) -> str:
        keysyms = list(self._core.GetKeyboardMapping(code, 1).reply().keysyms)
        plain = [keysyms[column] for column in _LAYOUT_COLUMNS if column < len(keysyms) and keysyms[column]]
        for keysym in reversed(plain) if state & _OTHER_LAYOUT else plain:
            if keysym in _NAMED_KEYSYMS:
                return _NAMED_KEYSYMS[keysym]
            if keysym < 0x80:
                return chr(keysym).lower()
        return _US_LETTERS.get(code, "")

    def _set(self, name: str, kind: str, value: bytes | list[int]) -> None:
        bits, data = (8, value) if isinstance(value, bytes) else (32, struct.pack(f"={len(value)}i", *value))
        replace = xproto.PropMode.Replace
        self._core.ChangeProperty(
            replace, self._window, self._atom(name), self._atom(kind), bits, len(value), data
        )

    def _atom(self, name: str) -> int:
        return int(self._core.InternAtom(False, len(name), name).reply().atom)
