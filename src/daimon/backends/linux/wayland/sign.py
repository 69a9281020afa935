"""The sign: drawn by GNOME Shell, or else a surface on the top layer that takes no input."""

import math

from daimon.backends import sign_picture
from daimon.backends.linux.wayland.compositor import Compositor, Login
from daimon.backends.linux.wayland.gnome.shell import Shell
from daimon.backends.linux.wayland.kde.kwin import KWin
from daimon.backends.linux.wayland.outputs import Output, nearest
from daimon.backends.linux.wayland.wire import XRGB8888, Proxy
from daimon.model.errors import Unsupported
from daimon.model.geometry import Display, Point, Rect
from daimon.model.sign import COLOUR, NAME, TEXT_SHARE

_LAYERS = "zwlr_layer_shell_v1"
_OVERLAY, _TOP_LEFT, _OVER_PANELS = 3, 0b0101, -1


class WaylandSign:
    def __init__(self, login: Login) -> None:
        self._login = login
        self._layer: _Layer | None = None

    def show(self, display: Display, place: Rect, text: str) -> None:
        compositor = self._login.compositor()
        output = nearest(compositor.outputs.now(), place.centre)
        if isinstance(compositor.manager, Shell):
            size = place.width * output.unit, place.height * output.unit
            letters = round(place.height * TEXT_SHARE)
            style = f"background-color: rgb{COLOUR}; color: white; font-size: {letters}px"
            bounds = (*output.to_layout(Point(place.x, place.y)), *size)
            compositor.manager.ask("sign", bounds=bounds, text=text, style=style)
            return
        # KWin would list the surface among the windows, as one that takes clicks.
        if isinstance(compositor.manager, KWin) or not compositor.wire.offers(_LAYERS):
            raise Unsupported("This compositor has no place for the sign.")
        if not (self._layer and self._layer.compositor is compositor):
            self._layer = _Layer(compositor)
        self._layer.show(output, place, text)

    def hide(self) -> None:
        compositor = self._login.compositor()
        if isinstance(compositor.manager, Shell):
            compositor.manager.ask("sign")
        elif self._layer and self._layer.compositor is compositor:
            self._layer.hide()


class _Layer:
    def __init__(self, compositor: Compositor) -> None:
        self.compositor, self._wire = compositor, compositor.wire
        self._surfaces, self._layers = self._wire.bind("wl_compositor", 3), self._wire.bind(_LAYERS)
        self._nowhere = self._surfaces.create("create_region", "wl_region")
        self._buffers: dict[tuple[str, int, int], Proxy] = {}
        self._shown: list[Proxy] = []

    def show(self, output: Output, place: Rect, text: str) -> None:
        self.hide()
        scale = math.ceil(output.scale)
        surface = self._surfaces.create("create_surface", "wl_surface")
        layer = self._layers.create(
            "get_layer_surface", "zwlr_layer_surface_v1", surface, output.proxy, _OVERLAY, NAME
        )
        self._shown = [layer, surface]
        layer.send("set_size", place.width, place.height)
        layer.send("set_anchor", _TOP_LEFT)
        layer.send("set_exclusive_zone", _OVER_PANELS)
        layer.send("set_margin", place.y - output.bounds.y, 0, 0, place.x - output.bounds.x)
        surface.send("set_input_region", self._nowhere)
        surface.send("set_buffer_scale", scale)
        surface.send("commit")
        self._wire.flush()
        self._wire.wait(lambda: layer.last)
        if "closed" not in layer.last:
            layer.send("ack_configure", layer.last["configure"][0])
            surface.send("attach", self._buffer(text, place.width * scale, place.height * scale), 0, 0)
            surface.send("damage", 0, 0, place.width, place.height)
            surface.send("commit")
            self._wire.flush()

    def hide(self) -> None:
        shown, self._shown = self._shown, []
        for part in shown:
            part.send("destroy")
        if shown:
            self._wire.sync()

    def _buffer(self, text: str, width: int, height: int) -> Proxy:
        if (key := (text, width, height)) not in self._buffers:
            self._buffers[key], memory = self._wire.buffer(XRGB8888, width, height, 4 * width)
            with memory:
                memory[:] = sign_picture.draw(*key).tobytes("raw", "BGRX")
        return self._buffers[key]
