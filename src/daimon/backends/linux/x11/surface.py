"""The confirmation dialog's window on X11."""

import os
import socket
import time
from typing import Any

from PIL.Image import Image
from xcffib import xproto
from xcffib.xproto import CW, EventMask, KeyButMask

from daimon.backends.dialog.surface import Closed, Event, KeyPress, Pointer, Surface
from daimon.backends.linux.x11.connection import FROM_PAGER, Connection, tell_manager
from daimon.backends.linux.x11.displays import read_displays
from daimon.backends.linux.x11.drawing import DEPTH, put_image, require_depth, set_property
from daimon.model.errors import Failed, NoDesktop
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
_MAP_SECONDS = 5.0
_UNMAP_SECONDS = 0.5


def open_surface(title: str = DIALOG_TITLE) -> Surface:
    try:
        return X11Surface(Connection(os.environ.get("DISPLAY", "")), title)
    except NoDesktop as error:
        raise Failed(str(error)) from None


class X11Surface:
    def __init__(self, link: Connection, title: str) -> None:
        require_depth(link)
        self._title = title
        self._link, self._x, self._core = link, link.x, link.core
        self._window = self._pixmap = self._brush = 0
        self._down: set[int] = set()
        self._released = (0, 0)
        main = read_displays(link)[0]
        self._display = main.bounds
        self.room = (main.bounds.width, main.bounds.height)
        self.scale = max(1.0, main.dpi / 96)

    def show(self, image: Image) -> None:
        first = not self._window
        if first:
            self._create(*image.size)
        put_image(self._link, self._pixmap, self._brush, image)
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
        if frame != self._link.root:
            self._await(xproto.ReparentNotifyEvent, _UNMAP_SECONDS)
        self._core.DestroyWindow(self._window)
        self._link.sync()
        self._link.sever()

    def _create(self, width: int, height: int) -> None:
        core, root = self._core, self._link.root
        x = self._display[0] + (self.room[0] - width) // 2
        y = self._display[1] + (self.room[1] - height) // 2
        self._window, self._pixmap, self._brush = (self._x.generate_id() for _ in range(3))
        core.CreatePixmap(DEPTH, self._pixmap, root, width, height)
        core.CreateGC(self._brush, self._pixmap, 0, [])
        kind = xproto.WindowClass.InputOutput
        core.CreateWindow(DEPTH, self._window, root, x, y, width, height, 0, kind, 0, CW.EventMask, [_EVENTS])
        self._set("WM_NAME", "STRING", self._title.encode())
        self._set("_NET_WM_NAME", "UTF8_STRING", self._title.encode())
        self._set("WM_CLASS", "STRING", b"daimon\0daimon\0")
        self._set("WM_CLIENT_MACHINE", "STRING", os.fsencode(socket.gethostname()))
        self._set("_NET_WM_PID", "CARDINAL", [os.getpid()])
        self._set("WM_PROTOCOLS", "ATOM", [self._link.atoms["WM_DELETE_WINDOW"]])
        self._set("_NET_WM_WINDOW_TYPE", "ATOM", [self._link.atoms["_NET_WM_WINDOW_TYPE_DIALOG"]])
        self._set("_NET_WM_STATE", "ATOM", [self._link.atoms["_NET_WM_STATE_ABOVE"]])
        takes_input, fixed_place_and_size, static_gravity = 0x1, 0x233, 10
        self._set("WM_HINTS", "WM_HINTS", [takes_input, 1, *[0] * 7])
        hints = [fixed_place_and_size, x, y, *(width, height) * 3, *[0] * 8, static_gravity]
        self._set("WM_NORMAL_HINTS", "WM_SIZE_HINTS", hints)

    def _present(self) -> None:
        self._core.MapWindow(self._window)
        if not self._await(xproto.ExposeEvent, _MAP_SECONDS):
            raise Failed("The window manager did not show it. Try again.")
        tell_manager(self._link, self._window, "_NET_ACTIVE_WINDOW", FROM_PAGER)
        # There may be no window manager to ask.
        self._core.SetInputFocus(xproto.InputFocus.PointerRoot, self._window, xproto.Time.CurrentTime)
        self._link.sync()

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
        self._link.wait(seconds)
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
            case xproto.ClientMessageEvent() if raw.data.data32[0] == self._link.atoms["WM_DELETE_WINDOW"]:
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
        set_property(self._link, self._window, name, kind, value)
