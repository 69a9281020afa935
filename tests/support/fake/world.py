"""The fake desktop's display server: windows, input, the clipboard and the confirmation dialog."""

import itertools
import threading
import time

from daimon.model.geometry import Display, Point, Rect
from daimon.model.prompts import DIALOG_TITLE, Answer
from daimon.model.system import Application, ClipboardOrigin
from daimon.model.windows import Window, WindowKind
from tests.support.fake.pane import Pane
from tests.support.fake.stage import FakeStage

# What X11 can't have: a display at a negative origin, and with two pixels to the point.
DISPLAYS = (Display(0, Rect(0, 0, 1920, 1080)), Display(1, Rect(-1440, -200, 1440, 900), 2.0, 192))
_MODIFIERS = {"ctrl", "alt", "shift", "win"}
_DIALOG = Window(
    1, DIALOG_TITLE, "daimon", 1, *[Rect(700, 350, 520, 380)] * 2, kind=WindowKind.DIALOG, active=True
)


class World:
    def __init__(self):
        self.lock = threading.Lock()
        # Above any real process id, as the core may look a pid up.
        self.numbers = itertools.count(5_000_000)
        self.stages = {}
        self.order = []
        self.point = Point(0, 0)
        self.grab = None
        self.modifiers = set()
        self.caps_lock = False
        self.touched = time.monotonic()
        self.stops = 0
        self.clipboard = ("", 0)
        self.dialog = None

    def start(self, name, secret=False, tree=True):
        stage = FakeStage(self, name, secret, tree)
        self.stages[stage.pid] = stage
        return stage

    def end(self, pid):
        stage = self.stages.pop(pid)
        self.order = [pane for pane in self.order if pane.stage is not stage]

    def applications(self):
        return [Application("launched", "Launched")]

    def launch(self, application, document):
        return self.start(application.name).pid

    def displays(self):
        return list(DISPLAYS)

    @property
    def active(self):
        drawn = (pane for pane in self.order if not pane.minimized and not pane.items)
        return None if self.dialog else next(drawn, None)

    def pane(self, window) -> Pane | None:
        return next((pane for pane in self.order if pane.id == window.id), None)

    def stack(self):
        return [_DIALOG] * bool(self.dialog) + [pane.window(pane is self.active) for pane in self.order]

    def scene(self):
        """The windows, and the rectangles of colour that they draw, back first."""
        for stage in self.stages.values():
            stage.step()
        shapes = [shape for pane in reversed(self.order) if not pane.minimized for shape in pane.shapes()]
        return self.stack(), shapes + [(_DIALOG.bounds, (200, 200, 0))] * bool(self.dialog)

    def responds(self, window, seconds):
        return not (pane := self.pane(window)) or not pane.stage.frozen

    def bring(self, pane):
        pane.minimized = False
        modal = [other for other in self.order if other.stage is pane.stage and other.modal]
        self.order = list(dict.fromkeys([*modal, pane, *self.order]))

    def activate(self, window):
        self.bring(self.pane(window))

    def minimize(self, window):
        self.pane(window).minimized = True

    def hide(self, windows):
        for window in windows:
            self.minimize(window)

    def place(self, window, bounds):
        self.pane(window).content = bounds.grown(-Pane.FRAME)

    def maximize(self, window):
        self.place(window, DISPLAYS[0].bounds)

    def close(self, window):
        pane = self.pane(window)
        pane.stage.closing(pane)

    def check(self, window):
        pass

    def pointer(self):
        return self.point

    def idle_seconds(self):
        return time.monotonic() - self.touched

    def stop_presses(self):
        return self.stops

    def under_pointer(self):
        self.touched = time.monotonic()
        return next((p for p in self.order if not p.minimized and p.content.contains(self.point)), None)

    def move(self, point):
        self.point = point
        under = self.under_pointer()
        if pane := self.grab or under:
            pane.stage.motion(pane, point, held=bool(self.grab))

    def button(self, button, down, clicks):
        under = self.under_pointer()
        pane, self.grab = self.grab or under, under if down else None
        if down:
            for stage in self.stages.values():
                if not under or under.stage is not stage:
                    stage.close_menus()
        if pane:
            if down and not pane.items:
                self.bring(pane)
            pane.stage.button(pane, self.point, button, down, clicks)

    def scroll(self, dx, dy):
        def notches(amount):
            return int(amount / 120) or (amount > 0) - (amount < 0)

        if pane := self.under_pointer():
            pane.stage.scroll(pane, self.point, notches(dx), notches(dy))

    def keys(self, strokes):
        self.touched = time.monotonic()
        for key, down in strokes:
            if down and key == "s" and self.modifiers == {"ctrl", "alt", "shift"}:
                self.stops += 1
            elif self.dialog and down and key in ("escape", "return", "a"):
                self.dialog["answer"] = (
                    Answer.ALLOWED if (key, *self.modifiers) == ("a", "alt") else Answer.DENIED
                )
            elif pane := self.active:
                capital = len(key) == 1 and self.caps_lock != ("shift" in self.modifiers)
                pane.stage.key(pane, key.upper() if capital else key, down, set(self.modifiers))
            self.caps_lock ^= down and key == "capslock"
            if key in _MODIFIERS:
                self.modifiers = self.modifiers | {key} if down else self.modifiers - {key}

    def type_text(self, text):
        self.touched = time.monotonic()
        for character, down in itertools.product(text, (True, False)):
            if pane := self.active:
                pane.stage.key(pane, "space" if character == " " else character, down, set())

    def clipboard_origin(self, asker):
        owner = self.stages.get(self.clipboard[1])
        return ClipboardOrigin(self.clipboard[1] == asker, names=(owner.name.lower(),) if owner else ())

    def clipboard_text(self):
        return self.clipboard[0]

    def swap_clipboard(self, content):
        before, self.clipboard = self.clipboard, content
        return before

    def asking(self):
        return bool(self.dialog)

    def open_dialog(self):
        self.dialog = {"answer": None}

    def dialog_answer(self):
        return self.dialog["answer"]

    def close_dialog(self):
        answer, self.dialog = self.dialog["answer"], None
        return answer
