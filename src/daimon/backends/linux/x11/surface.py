"""The confirmation dialog's window on X11."""

import os
import socket
import time
from typing import Any

import xcffib
import xcffib.screensaver
from PIL.Image import Image
from xcffib import xproto
from xcffib.xproto import CW, EventMask, KeyButMask

from daimon.backends.dialog.surface import (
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
from daimon.backends.linux.x11.connection import FROM_PAGER, Connection, tell_manager
from daimon.backends.linux.x11.displays import read_displays
from daimon.backends.linux.x11.drawing import DEPTH, put_image, require_depth, set_property
from daimon.model.diagnostics import ignoring
from daimon.model.errors import Failed, NoDesktop
from daimon.model.geometry import Rect
from daimon.model.prompts import DIALOG_TITLE

_EVENTS = (
    EventMask.KeyPress | EventMask.KeyRelease | EventMask.KeymapState | EventMask.Exposure
    | EventMask.ButtonPress | EventMask.ButtonRelease | EventMask.PointerMotion | EventMask.LeaveWindow
    | EventMask.StructureNotify | EventMask.FocusChange
)  # fmt: skip
_MODIFIERS = KeyButMask.Shift | KeyButMask.Control | KeyButMask.Mod1 | KeyButMask.Mod4
_NAMED_KEYSYMS = {0xFF0D: "return", 0xFF8D: "return", 0xFF1B: "escape", 0xFF09: "tab"}
# From Shift to Hyper, then AltGr.
_NAMED_KEYSYMS |= dict.fromkeys((*range(0xFFE1, 0xFFEF), 0xFE03), "modifier")
# Where a layout has no Latin letters, the keys that bear them on a US keyboard.
_US_LETTERS = {38: "a", 28: "t"}
# The columns of the core keymap that hold a key's plain symbol in the first and second layout.
_LAYOUT_COLUMNS = (0, 2)
# To a client that doesn't speak XKB, the server shows any layout but the first as Mod5, or in bit 13.
_OTHER_LAYOUT = KeyButMask.Mod5 | 1 << 13
_REAL_FOCUS_CHANGES = (xproto.NotifyMode.Normal, xproto.NotifyMode.WhileGrabbed)
_MAP_SECONDS = 5.0
_UNMAP_SECONDS = 0.5


def open_surface(title: str = DIALOG_TITLE, aside: bool = False) -> Surface:
    try:
        return X11Surface(Connection(os.environ.get("DISPLAY", "")), title, aside)
    except NoDesktop as error:
        raise Failed(str(error)) from None


class X11Surface:
    opens_quietly = True

    def __init__(self, link: Connection, title: str, aside: bool) -> None:
        require_depth(link)
        self._title, self._aside = title, aside
        self._bounds = Rect(0, 0, 0, 0)
        self._voice = Voice()
        self._is_stray: IsStray | None = None
        self._replayed: tuple[int, int] | None = None
        self._earlier_focus = self._home = 0
        self._is_grabbing = False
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

    def describe(self, transcript: Transcript) -> None:
        self._voice.start(self._title, transcript, self._bounds)

    def take_keyboard(self, is_stray: IsStray, home: int = 0) -> None:
        core = self._core
        if (focus := core.GetInputFocus().reply().focus) == self._window:
            return
        self._earlier_focus, self._is_stray = home or focus, is_stray
        self._home = home
        # Each key then stops the keyboard until `_route` says where it goes: none is lost or overtaken.
        modes = xproto.GrabMode.Async, xproto.GrabMode.Sync
        core.GrabKey(False, self._window, xproto.ModMask.Any, xproto.Grab.Any, *modes)
        tell_manager(self._link, self._window, "_NET_ACTIVE_WINDOW", FROM_PAGER)
        self._focus(self._window)  # there may be no window manager to ask

    def idle_seconds(self) -> float | None:
        if not self._link.has(xcffib.screensaver.key):
            return None
        return float(
            self._x(xcffib.screensaver.key).QueryInfo(self._link.root).reply().ms_since_user_input / 1000
        )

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
        x, y = corner_of((width, height), self._display, self._aside, self.scale)
        self._bounds = Rect(x, y, width, height)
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
        # Both ask the window manager to leave the focus where it is. Not every one heeds the first.
        self._set("_NET_WM_USER_TIME", "CARDINAL", [0])
        self._accept_focus(False)
        fixed_place_and_size, static_gravity = 0x233, 10
        hints = [fixed_place_and_size, x, y, *(width, height) * 3, *[0] * 8, static_gravity]
        self._set("WM_NORMAL_HINTS", "WM_SIZE_HINTS", hints)

    def _present(self) -> None:
        self._core.MapWindow(self._window)
        if not self._await(xproto.ExposeEvent, _MAP_SECONDS):
            raise Failed("The window manager did not show it. Try again.")
        self._accept_focus(True)
        if self._aside:  # it follows the person to other workspaces
            tell_manager(self._link, self._window, "_NET_WM_DESKTOP", 0xFFFFFFFF, FROM_PAGER)
        self._link.sync()

    def _accept_focus(self, accept: bool) -> None:
        tells_input = 0x1
        self._set("WM_HINTS", "WM_HINTS", [tells_input, accept, *[0] * 7])

    def _focus(self, window: int) -> None:
        with ignoring(xcffib.Error):  # it has left the screen
            revert, now = xproto.InputFocus.PointerRoot, xproto.Time.CurrentTime
            self._core.SetInputFocus(revert, window, now, is_checked=True).check()

    def _route(self, key: KeyPress, raw: Any) -> Event:
        """The server delivers the key anew, to whichever window then has the focus."""
        if self._is_stray is None:
            return key
        if is_stray := self._is_stray(key):
            self._focus(self._earlier_focus)
            if self._home:  # it lies beneath another
                tell_manager(self._link, self._home, "_NET_ACTIVE_WINDOW", FROM_PAGER)
        self._replayed = None if is_stray else (raw.detail, raw.time)
        self._core.AllowEvents(xproto.Allow.ReplayKeyboard, raw.time)
        self._x.flush()
        return Strayed() if is_stray else key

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
            case xproto.KeymapNotifyEvent() if not self._is_grabbing:
                # Sent with the focus. Its bits start at keycode 8.
                bits = int.from_bytes(bytes(raw.keys), "little") << 8
                self._down = {code for code in range(256) if bits >> code & 1}
            case xproto.KeyReleaseEvent():
                self._down.discard(raw.detail)
                self._released = (raw.detail, raw.time)
            case xproto.KeyPressEvent() if self._replayed == (raw.detail, raw.time):
                self._replayed = None
            case xproto.KeyPressEvent():
                # X repeats a key as a release and a press at the same instant.
                repeat = raw.detail in self._down or self._released == (raw.detail, raw.time)
                self._down.add(raw.detail)
                chord = raw.state & _MODIFIERS == KeyButMask.Mod1
                return self._route(KeyPress(self._key_name(raw.detail, raw.state), chord, repeat), raw)
            case xproto.FocusInEvent() | xproto.FocusOutEvent():
                # Our own grab comes ahead of the key that set it off, which would seem to be held already.
                self._is_grabbing = raw.mode == xproto.NotifyMode.Grab
                if raw.mode in _REAL_FOCUS_CHANGES:
                    self._voice.focused(isinstance(raw, xproto.FocusInEvent))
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
        # A key that comes through a grab does not tell its layout.
        state |= self._core.QueryPointer(self._link.root).reply().mask
        for keysym in reversed(plain) if state & _OTHER_LAYOUT else plain:
            if keysym in _NAMED_KEYSYMS:
                return _NAMED_KEYSYMS[keysym]
            if keysym < 0x80:
                return chr(keysym).lower()
        return _US_LETTERS.get(code, "")

    def _set(self, name: str, kind: str, value: bytes | list[int]) -> None:
        set_property(self._link, self._window, name, kind, value)
