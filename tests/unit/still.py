"""A desktop that stands still, for layouts that the stage lacks. It notes the input that it is sent."""

import contextlib
import json
import secrets
from dataclasses import replace

from daimon.model.call import Call
from daimon.model.elements import Caret, Element, Role, State, Tree, lineages
from daimon.model.errors import Failed, StaleRef, Unsupported
from daimon.model.geometry import Display, Rect
from daimon.model.settings import Level
from daimon.model.system import ClipboardOrigin
from daimon.model.windows import Window
from daimon.ports import Desktop
from daimon.server.wiring import Daimon


def element(role, name="", bounds=(100, 100, 80, 30), *children, states=State.NONE, **more):
    return Element(object(), role, name=name, states=states, bounds=Rect(*bounds), children=children, **more)


def path(root, wanted):
    """To the deepest element that is wanted. Later children are on top."""
    found = [lineage for lineage in lineages(root) if wanted(lineage[-1])]
    return found[-1] if found else ()


class Still:
    """Every port at once."""

    def __init__(self, data):
        self.data = data
        self.ceiling = Level.L2
        self.windows, self.trees, self.sent = [], {}, []
        self.installed = []
        self.copied = ClipboardOrigin()
        self.point, self.typed = None, ""

    def show(self, title, *children, bundle="app", bounds=(0, 0, 800, 600), active=True, **more):
        """In front of the others. Its frame has a title bar of 20 points."""
        number, outer = len(self.windows) + 1, Rect(*bounds)
        content = Rect.between(outer.x, outer.y + 20, outer.right, outer.bottom)
        pid = next((other.pid for other in self.windows if other.bundle == bundle), 5_000_000 + number)
        window = Window(number, title, bundle, pid, outer, content, (bundle,), active=active, **more)
        self.windows = [window, *(replace(one, active=one.active and not active) for one in self.windows)]
        self.trees[number] = element(Role.WINDOW, title, content, *children)
        return window

    def protect(self, **rules):
        (self.data / "config").mkdir(exist_ok=True)
        (self.data / "config/exclusions.yaml").write_text(json.dumps({"exclusions": rules}))

    def call(self, tool, /, **arguments):
        """By a new server."""
        desktop = Desktop("linux", secrets.token_hex(), *[self] * 8, checks=list, close=int)
        intent = {"intent": "Run a test"} if tool.startswith("main_") else {}
        with contextlib.closing(Daimon(self.data, self.ceiling, lambda: desktop)) as daimon:
            return daimon.call(tool, intent | arguments, Call("test")).fields

    def displays(self):
        return [Display(0, Rect(0, 0, 1920, 1080))]

    def capture(self, display, area):
        raise Failed("It has no pixels.")

    def stack(self):
        return self.windows

    def responds(self, window, seconds):
        return True

    def activate(self, window):
        self.windows = [replace(one, active=one.id == window.id) for one in self.windows]

    def check(self, window):
        pass

    def idle_seconds(self):
        return 1e6

    def watch_stop_key(self, pressed):
        pass

    def pointer(self):
        return self.point

    def move(self, point):
        self.point = point

    def button(self, button, down, clicks=1):
        self.sent.append((button, down))

    def scroll(self, dx, dy):
        self.sent.append((dx, dy))

    def keys(self, strokes):
        self.sent += strokes

    @contextlib.contextmanager
    def typing(self, window):
        def write(text):
            self.sent.append(text)
            self.typed += text

        yield write

    def tree(self, window, root, walk):
        return Tree(self.lineage(window, root)[-1] if root else self.trees[window.id])

    def at(self, window, point):
        return path(self.trees[window.id], lambda one: one.bounds.contains(point))

    def focus(self, window):
        return path(self.trees[window.id], lambda one: State.FOCUSED in one.states)

    def lineage(self, window, wanted):
        for root in self.trees.values():
            if found := path(root, lambda one: one.handle == wanted.handle):
                return found
        raise StaleRef("It is gone.")

    def menus(self, window):
        return ()

    def areas(self, window, element, words=""):
        return []

    def out_of_view(self, window, accept, seconds):
        return []

    def text(self, field, start, end):
        return self.typed[start:end]

    def caret(self, field):
        return Caret(*[len(self.typed)] * 3)

    def insert_text(self, field, text):
        raise Unsupported("It takes only keys.")

    def options(self, field):
        return list(field.children)

    def choose(self, field, option):
        self.sent.append(option.name)

    def secret_fields(self, windows, wanted, seconds):
        return {w.id: [one.bounds for one in self.trees[w.id].walk() if wanted(one)] for w in windows}

    def applications(self):
        return self.installed

    def origin(self):
        return self.copied

    @contextlib.contextmanager
    def borrowed(self, text):
        self.typed += text
        self.copied = ClipboardOrigin()  # as on Windows, where what is put back has no owner
        yield
