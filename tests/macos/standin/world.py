"""The state of the pretended Mac, which tests set up and read."""

import itertools
import os
from dataclasses import dataclass, field
from functools import partial

from daimon.model.geometry import Rect

_numbers = itertools.count(100)
US = (
    "asdfhgzxcv§bqweryt123465=97-80]ou[ip\rlj'k;\\,/nm.\t `",
    'ASDFHGZXCV±BQWERYT!@#$^%+(&_*)}OU{IP\rLJ"K:|<?NM>\t ~',
)
"""What keys 0 to 50 write, plain and shifted. A layout may add Option and Command. `\\0` is a dead key."""


class Ui:
    """An accessibility element. `Ui("Button", rect, Title="OK")` has the role AXButton and an AXTitle."""

    def __init__(self, role, rect=None, children=(), actions=(), settable=(), **attributes):
        self.attributes = {f"AX{name}": value for name, value in {"Role": f"AX{role}", **attributes}.items()}
        self.rect = rect and Rect(*rect)
        self.actions, self.settable = actions, {f"AX{name}" for name in settable}
        self.parent = self.number = self.pid = None
        self.children, self.read, self.gone = [], [], False
        self.add(*children)

    def add(self, *children):
        for child in children:
            child.parent = self
        self.children += children
        return children[-1] if children else None

    @property
    def top(self):
        return self.parent.top if self.parent else self


@dataclass
class App:
    pid: int
    name: str
    bundle: str | None
    ui: Ui
    frozen: bool = False
    has_server: bool = True


@dataclass
class Pane:
    """A window, as the window server knows it."""

    app: App
    title: str
    rect: Rect
    level: int = 0
    colour: tuple = (200, 200, 200, 255)
    """Blue, green, red and alpha. None draws nothing."""
    showing: bool = True
    shared: bool = True
    solid: list | None = None
    """The parts that take clicks, if not all of it."""
    ui: Ui | None = None
    number: int = field(default_factory=lambda: next(_numbers))


class Mac:
    def __init__(self):
        self.screens = [(Rect(0, 0, 1440, 900), 2.0)]
        self.apps, self.panes, self.front = {}, [], 0
        self.recording = self.trusted = True
        self.session = {"kCGSSessionOnConsoleKey": True}
        self.layouts = {"com.apple.keylayout.US": US}
        self.layout, self.method = "com.apple.keylayout.US", None
        self.pointer, self.flags, self.keys_down, self.pinned = (0, 0), 0, set(), False
        self.posted, self.orders, self.opened, self.queued, self.recognised = [], [], [], [], []
        self.messages, self.owned, self.hot_keys, self.hot_key_handler = 0, 0, {}, None
        self.focused_app = self.capture_error = self.while_capturing = self.board = None
        self.wants_pools, self.hit_tests, self.captures, self.prompts = False, True, [], []
        self.hold_captures, self.observers = None, []
        self.log = os.environ.get("STANDIN_LOG")

    def notify(self, ui, name):
        for loop, observer in self.observers:
            if observer.pid == ui.top.pid and name in observer.names:
                loop.put(partial(observer.heard, observer, ui, name, None))

    def app(self, name, bundle=""):
        # Above any real pid, so that none of this machine's processes lends its name.
        pid = 5_000_000 + next(_numbers)
        app = self.apps[pid] = App(
            pid,
            name,
            f"com.example.{name.lower()}" if bundle == "" else bundle,
            Ui("Application", settable=("Hidden", "Frontmost", "EnhancedUserInterface")),
        )
        app.ui.pid = pid
        return app

    def window(self, app, title, rect, *children, subrole="AXStandardWindow", **options):
        """In front of its level, with the focus."""
        pane = self.pane(app, title, rect, **options)
        settable = ("Main", "Minimized", "Position", "Size")
        pane.ui = app.ui.add(
            Ui("Window", rect, children, ("AXRaise",), settable, Title=title, Subrole=subrole)
        )
        pane.ui.number = pane.number
        if pane.showing:
            self.front, app.ui.attributes["AXFocusedWindow"] = app.pid, pane.ui
        return pane

    def pane(self, app, title, rect, **options):
        self.panes.insert(0, pane := Pane(app, title, Rect(*rect), **options))
        self.panes.sort(key=lambda each: -each.level)
        return pane


mac = Mac()
