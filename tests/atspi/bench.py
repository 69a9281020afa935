"""Real applications on a virtual desktop, with the port that reads them."""

import ast
import contextlib
import subprocess
import threading
from pathlib import Path

import psutil

from daimon.model.elements import Role, Walk
from daimon.model.errors import Failed, StaleRef
from daimon.model.windows import WindowKind
from tests.support.waiting import wait_for
from tests.x11.helpers import stopped

APPS = Path(__file__).parent / "apps"
CONTROLS = {
    *(Role.BUTTON, Role.TOGGLE, Role.CHECKBOX, Role.RADIO, Role.LINK, Role.TEXTBOX, Role.PASSWORD),
    *(Role.SPINBUTTON, Role.COMBOBOX, Role.SLIDER, Role.MENUITEM, Role.TAB, Role.CELL, Role.HEADER),
}


def eventually(read, what="", seconds=30):
    """Polls, taking an application that is still starting or busy as not yet."""
    errors = []

    def attempt():
        try:
            return read()
        except (Failed, StaleRef) as error:
            errors[:] = [error]
            return None

    return wait_for(attempt, lambda: f"{what} {errors}", seconds)


def names(elements):
    return [element.name for element in elements if element.name]


class Bench:
    def __init__(self, rig, ports):
        self.rig = rig
        self.windows = ports.windows
        self.port = ports.accessibility

    def start(self, *argv, title="", env=None):
        # With no graphics card, GTK 4's animations would otherwise leave it no time to answer.
        return App(self, [str(word) for word in argv], title, {"GSK_RENDERER": "cairo"} | (env or {}))

    def script(self, name, env=None):
        """One of the programs in `apps`, once it has a tree."""
        app = self.start("/usr/bin/python3", "-B", APPS / name, env=env)
        app.find("Delete")
        return app

    def click(self, element, button=1):
        self.rig.tool("xdotool", "mousemove", *element.bounds.centre, "click", button)

    def keys(self, *keys):
        self.rig.tool("xdotool", "key", *keys)

    def of_kind(self, kind):
        return [window for window in self.windows.stack() if window.kind is kind]

    def menu_with(self, name):
        """The open menu that has this item, and the item."""

        def look():
            for window in self.of_kind(WindowKind.MENU):
                for element in self.port.tree(window, None, Walk(5, 5000)).root.walk():
                    inside = element.bounds and window.bounds.contains(element.bounds.centre)
                    if inside and element.name == name and element.role in (Role.MENUITEM, Role.LISTITEM):
                        return window, element
            return None

        return eventually(look, f"a menu with {name}")

    def close_menus(self):
        wait_for(lambda: not self.of_kind(WindowKind.MENU) or self.keys("Escape"), "the menus to close")


class App:
    def __init__(self, bench, argv, title, env):
        self.bench, self.port, self._title = bench, bench.port, title
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = bench.rig.desktop.run(argv, env=bench.rig.env | env, encoding="utf-8", **pipes)
        self.lines = []
        threading.Thread(
            target=lambda: self.lines.extend(map(str.strip, self.process.stdout)), daemon=True
        ).start()
        self._id = wait_for(self._first_window, f"a window of {argv[0]}", 90).id

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self._family():
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        wait_for(lambda: self._id not in [window.id for window in self.bench.windows.stack()])

    def _family(self):
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    def _first_window(self):
        pids = {process.pid for process in self._family()}
        mine = (window for window in self.bench.of_kind(WindowKind.NORMAL) if window.pid in pids)
        return next((window for window in mine if self._title in window.title), None)

    @property
    def window(self):
        return next(window for window in self.bench.windows.stack() if window.id == self._id)

    def dialog(self):
        return wait_for(lambda: [each for each in self.bench.of_kind(WindowKind.DIALOG) if each.active])[0]

    def elements(self, window=None, root=None, **walk):
        tree = eventually(lambda: self.port.tree(window or self.window, root, Walk(20, 20_000, **walk)))
        return list(tree.root.walk())

    def find(self, name=None, role=None, window=None):
        def look():
            for element in self.elements(window):
                right_role = element.role is role if role else element.role is not Role.TEXT
                if right_role and name in (None, element.name):
                    return element
            return None

        return wait_for(look, f"{role} {name}", 30)

    def in_place(self, name):
        """For a window that is still being laid out: once the element is where it was read to be."""

        def look():
            element = self.find(name)
            there = self.port.at(self.window, element.bounds.centre)
            return element if element.handle in [each.handle for each in there] else None

        return eventually(look, f"{name} to stay in place")

    def focused(self, name, window=None):
        """The lineage, once the focus is on an element of that name."""

        def look():
            lineage = self.port.focus(window or self.window)
            return lineage if lineage and lineage[-1].name == name else None

        return eventually(look, f"the focus on {name}")

    def secrets(self, wanted=None):
        window = self.window
        return self.port.secret_fields([window], wanted, 10)[window.id]

    def missed(self, window=None):
        """The controls that are not found again at their own centres."""
        window = window or self.window
        controls = [each for each in self.elements(window) if each.role in CONTROLS and each.bounds]
        assert controls
        return [
            control
            for control in controls
            if control.handle not in [each.handle for each in self.port.at(window, control.bounds.centre)]
        ]

    def do(self, code):
        """Has the program run a line of Python."""
        before = self.lines.count(f"ran {code}")
        print(code, file=self.process.stdin, flush=True)
        wait_for(lambda: self.lines.count(f"ran {code}") > before, code, 60)

    def value(self, expression):
        self.do(f"print(ascii({expression}), flush=True)")
        return ast.literal_eval(self.lines[-2])

    def heard(self, line):
        wait_for(lambda: line in self.lines, lambda: f"{line!r} in {self.lines}")
        self.lines.remove(line)

    def stopped(self):
        return stopped(self.process.pid)
