"""The sign: a window that goes round the window manager, and has no part that takes input."""

import xcffib.shape
from xcffib.xproto import CW, ClipOrdering, ConfigWindow, StackMode, WindowClass

from daimon.backends import sign_picture
from daimon.backends.linux.x11.channel import Channel
from daimon.backends.linux.x11.connection import Connection
from daimon.backends.linux.x11.drawing import DEPTH, put_image, require_depth, set_property
from daimon.model.geometry import Display, Rect
from daimon.model.sign import NAME

_PLACE_AND_RAISE = (
    ConfigWindow.X | ConfigWindow.Y | ConfigWindow.Width | ConfigWindow.Height | ConfigWindow.StackMode
)


class _Window:
    def __init__(self, link: Connection) -> None:
        require_depth(link)
        self.link, self._id = link, link.x.generate_id()
        self._drawn: object = None
        kind = WindowClass.InputOutput
        link.core.CreateWindow(DEPTH, self._id, link.root, 0, 0, 1, 1, 0, kind, 0, CW.OverrideRedirect, [1])
        set_property(link, self._id, "WM_CLASS", "STRING", f"{NAME}\0{NAME}\0".encode())
        set_property(link, self._id, "_NET_WM_WINDOW_TYPE", "ATOM", [link.atoms["_NET_WM_WINDOW_TYPE_DND"]])
        takes_input = xcffib.shape.SO.Set, xcffib.shape.SK.Input, ClipOrdering.Unsorted
        link.extension(xcffib.shape.key).Rectangles(*takes_input, self._id, 0, 0, 0, [])

    def show(self, place: Rect, text: str) -> None:
        link, core = self.link, self.link.core
        if self._drawn != (place, text):
            self._drawn = place, text
            pixmap, brush = link.x.generate_id(), link.x.generate_id()
            core.CreatePixmap(DEPTH, pixmap, link.root, place.width, place.height)
            core.CreateGC(brush, pixmap, 0, [])
            put_image(link, pixmap, brush, sign_picture.draw(text, place.width, place.height))
            core.ChangeWindowAttributes(self._id, CW.BackPixmap, [pixmap])
            core.FreeGC(brush)
            core.FreePixmap(pixmap)
        core.ConfigureWindow(self._id, _PLACE_AND_RAISE, [*place, StackMode.Above])
        core.MapWindow(self._id)
        core.ClearArea(False, self._id, 0, 0, 0, 0)
        link.sync()

    def hide(self) -> None:
        self.link.core.UnmapWindow(self._id)
        self.link.sync()
        list(self.link.events())  # the server tells every client of each change to the keyboard


class X11Sign:
    def __init__(self, display: str) -> None:
        self._channel = Channel(display, _Window)
        self.close = self._channel.close

    def show(self, display: Display, place: Rect, text: str) -> None:
        self._channel.call(lambda window: window.show(place, text))

    def hide(self) -> None:
        self._channel.call(_Window.hide)
