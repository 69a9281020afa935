import contextlib
import os
import signal

import xcffib
import xcffib.shape
from xcffib.xproto import CW, RECTANGLE, Atom, ConfigWindow, StackMode

from daimon.backends import open_desktop
from daimon.backends.linux.processes import is_stopped
from daimon.model.keys import parse_chord
from tests.support.waiting import wait_for


@contextlib.contextmanager
def connected():
    desktop = open_desktop()
    try:
        yield desktop
    finally:
        desktop.close()


@contextlib.contextmanager
def stopped(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        wait_for(lambda: is_stopped(pid), "the process to stop")
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def find(ports, **wanted):
    matches = (w for w in ports.windows.stack() if all(getattr(w, k) == v for k, v in wanted.items()))
    return next(matches, None)


def window(ports, **wanted):
    return wait_for(lambda: find(ports, **wanted), f"a window with {wanted}")


def press(ports, chord):
    keys = parse_chord(chord).keys
    ports.input.keys([*((key, True) for key in keys), *((key, False) for key in reversed(keys))])


def type_text(ports, text):
    with ports.input.typing(find(ports, active=True)) as send:
        for start in range(0, len(text), 200):
            send(text[start : start + 200])


def click(ports, point, button="left"):
    ports.input.move(point)
    ports.input.button(button, True)
    ports.input.button(button, False)


class Painter:
    """A bare X client, for windows that no toolkit would make. Each call has taken effect on return."""

    def __enter__(self):
        self.x = xcffib.connect()
        self.core = self.x.core
        self.screen = self.x.setup.roots[0]
        return self

    def __exit__(self, *_):
        self.x.disconnect()

    def window(self, rect, colour=0x808080, *, title="", popup=False, alpha=False, pings=False):
        """With no colour, it never draws. It never answers a ping."""
        window, colours = self.x.generate_id(), self.x.generate_id()
        depth = next(
            one
            for one in self.screen.allowed_depths
            if one.depth == (32 if alpha else self.screen.root_depth)
        )
        visual = depth.visuals[0].visual_id
        self.core.CreateColormap(0, colours, self.screen.root, visual)
        mask = (CW.BackPixmap if colour is None else CW.BackPixel) | CW.BorderPixel | CW.OverrideRedirect
        values = [colour or 0, 0, popup, colours]
        self.core.CreateWindow(
            depth.depth, window, self.screen.root, *rect, 0, 1, visual, mask | CW.Colormap, values
        )
        self.core.ChangeProperty(0, window, Atom.WM_NORMAL_HINTS, Atom.WM_SIZE_HINTS, 32, 18, [1] + [0] * 17)
        self.set(window, "_NET_WM_NAME", title)
        self.set(window, "WM_PROTOCOLS", [self.atom("_NET_WM_PING")] * pings, Atom.ATOM)
        self.core.MapWindowChecked(window).check()
        wait_for(lambda: self.core.GetWindowAttributes(window).reply().map_state == 2)
        return window

    def atom(self, name):
        return self.core.InternAtom(False, len(name), name).reply().atom

    def set(self, window, name, value, kind=Atom.CARDINAL):
        bits = 32
        if isinstance(value, str):
            value, kind, bits = value.encode(), self.atom("UTF8_STRING"), 8
        self.core.ChangePropertyChecked(0, window, self.atom(name), kind, bits, len(value), value).check()

    def move(self, window, x, y):
        self.core.ConfigureWindowChecked(window, ConfigWindow.X | ConfigWindow.Y, [x, y]).check()

    def lift(self, window):
        self.core.ConfigureWindowChecked(window, ConfigWindow.StackMode, [StackMode.Above]).check()

    def shape(self, window, rect):
        pieces = [RECTANGLE.synthetic(*rect)]
        self.x(xcffib.shape.key).Rectangles(0, 0, 0, window, 0, 0, 1, pieces, is_checked=True).check()

    def destroy(self, window):
        self.core.DestroyWindowChecked(window).check()

    def grab_keyboard(self, window):
        return self.core.GrabKeyboard(False, window, 0, 1, 1).reply().status == 0
