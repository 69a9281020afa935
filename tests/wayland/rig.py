"""Headless sway, GNOME Shell and KWin for the conformance suite. The compositor is asked where things are."""

import contextlib
import itertools
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from unittest import mock

from daimon.backends.linux.wayland.compositor import Login
from daimon.backends.linux.wayland.input import WaylandInput
from daimon.backends.linux.wayland.outputs import Outputs, nearest
from daimon.backends.linux.wayland.wire import Wire, socket_path
from daimon.backends.linux.wayland.wlroots.devices import VirtualDevices
from daimon.backends.linux.wayland.wlroots.keymap import Layout
from daimon.model.geometry import Display, Point, Rect
from daimon.model.keys import parse_chord
from daimon.model.prompts import DIALOG_TITLE
from daimon.store.input_stamp import InputStamp
from tests.support.rig import DAIMON, GTK_STAGE, Rig
from tests.support.waiting import wait_for
from tests.support.x11 import install_launched
from tests.wayland import kwin_daimon
from tests.wayland.desktops import Gnome, Sway
from tests.wayland.kwin import KWin


class WaylandRig(Rig):
    outputs = ((1920, 1080, 1), (1280, 1024, 1))
    kind: type

    def __init__(self, outputs=None, **options):
        """With no `outputs`, it is the conformance suite's."""
        self._plain_menus = not outputs
        self.outputs = outputs or self.outputs
        self.desktop = self.kind(self.outputs)
        vars(self.desktop).update(options)
        displays, x = [], 0
        for index, (width, height, scale) in enumerate(self.outputs):
            bounds = Rect(x, 0, round(width / scale), round(height / scale))
            displays.append(Display(index, bounds, scale, round(96 * scale)))
            x = bounds.right
        self.displays = tuple(displays)

    def __enter__(self):
        with contextlib.ExitStack() as failing:
            self.env = failing.enter_context(self.desktop).env
            with self.inside():
                self.stamp = InputStamp(f"wayland:{socket_path().resolve()}")
            install_launched(self.desktop.home)
            if self._plain_menus:
                # The suite believes the stage, and GTK reports a menu too far by its shadow.
                (folder := self.desktop.home / ".config/gtk-3.0").mkdir(parents=True)
                (folder / "gtk.css").write_text(".csd.popup decoration { box-shadow: none; margin: 0; }")
            self.seat_person()
            failing.pop_all()
        return self

    def __exit__(self, *error):
        self.desktop.__exit__(*error)

    def inside(self):
        """Gives this process the desktop's environment."""
        return mock.patch.dict(os.environ, self.env, clear=True)

    def daimon(self, data):
        return [DAIMON], self.env | {"DAIMON_DATA_DIR": str(data)}

    def start_stage(self, arguments, tree):
        env = self.env if tree else self.env | {"NO_AT_BRIDGE": "1"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": None}
        return self.desktop.run([*GTK_STAGE, *arguments], env=env, **pipes)

    def content(self, title):
        return wait_for(lambda: self.find(title), f"a window named {title}")

    def origin(self, stage, window):
        return tuple(self.content(stage.title(window))[:2])

    def place(self, stage, x, y):
        def placed():
            left, top = self.origin(stage, "main")
            return (abs(left - x) <= 60 and abs(top - y) <= 60) or self.move(stage.title(), x, y)

        self.content(stage.title())
        self.move(stage.title(), x, y)
        wait_for(placed, "the stage to move")

    def activate(self, stage, window):
        self.content(title := stage.title(window))
        self.focus(title)

    def press(self, chord):
        keys = parse_chord(chord).keys
        with self.setting_up():
            self.keys([*((key, True) for key in keys), *((key, False) for key in reversed(keys))])

    def type_as_person(self, text):
        for letter in text:
            key = "space" if letter == " " else letter
            self.keys([(key, True), (key, False)])
            time.sleep(0.02)

    def pointer(self):
        """None where the compositor does not tell."""

    def asking(self):
        return self.focused() == DIALOG_TITLE


class SwayRig(WaylandRig):
    name = "sway"
    kind = Sway
    lacks = frozenset({"sharing", "holding", "commands", "popups", "covering", "wander"})

    def seat_person(self):
        with self.inside():
            self._wire = Wire()
        self._outputs = Outputs(self._wire)
        self._hands = VirtualDevices(self._wire, self._outputs)
        self._hands.prepare()

    def origin(self, stage, window):
        def framed():
            borders = {view["name"]: view["border"] for view in self.desktop.views()}
            return borders.get(stage.title(window)) == "normal"

        # sway lists a new window before it has given it a title bar, which moves the content.
        wait_for(framed, f"the frame of {stage.title(window)}")
        return super().origin(stage, window)

    def place(self, stage, x, y):
        # Headless, the cursor is drawn in software, and so is in every capture.
        with self.setting_up():
            self.point(self.displays[0].bounds.x + 2, self.displays[0].bounds.bottom - 2)
        super().place(stage, x, y)

    def keys(self, strokes):
        self._hands.keys(strokes)

    def point(self, x, y):
        self._hands.move(nearest(self._outputs.now(), Point(x, y)), Point(x, y))

    def click(self, x, y):
        self.point(x, y)
        self.desktop.command("seat - cursor press button1; seat - cursor release button1")

    def find(self, title):
        for view in self.desktop.views():
            if view["name"] == title:
                return Rect(**view["window_rect"]).moved(view["rect"]["x"], view["rect"]["y"])
        return None

    def focused(self):
        return next((view["name"] for view in self.desktop.views() if view["focused"]), None)

    def minimized(self, stage, window):
        return not any(
            view["visible"] for view in self.desktop.views() if view["name"] == stage.title(window)
        )

    def focus(self, title):
        self.desktop.command(f'[title="^{title}$"] focus')

    def move(self, title, x, y):
        self.desktop.command(f'[title="^{title}$"] move absolute position {x} {y}')

    @contextlib.contextmanager
    def wander(self, stage):
        x, y = self.origin(stage, "main")
        done = threading.Event()

        def walk():
            for step in itertools.cycle([*range(0, 280, 20), *range(280, 0, -20)]):
                self.move(stage.title(), x + step, y)
                if done.wait(0.005):
                    return

        walker = threading.Thread(target=walk)
        walker.start()
        try:
            yield
        finally:
            done.set()
            walker.join()


class GnomeRig(WaylandRig):
    name = "gnome"
    kind = Gnome
    # The shell draws in software, and copies each frame for each server.
    outputs = ((1280, 800, 1), (1024, 768, 1))
    lacks = frozenset({"sharing", "covering", "calling_off"})

    def __init__(self, outputs=None, consenting=True, keyboard=True, **options):
        super().__init__(outputs, **options)
        self._consenting, self._keyboard = consenting, keyboard

    def seat_person(self):
        self.desktop.eval(
            "const {Clutter} = imports.gi; const seat = Clutter.get_default_backend().get_default_seat();"
            f"globalThis.keyboard = {self._keyboard:d} &&"
            "    seat.create_virtual_device(Clutter.InputDeviceType.KEYBOARD_DEVICE);"
            "globalThis.mouse = seat.create_virtual_device(Clutter.InputDeviceType.POINTER_DEVICE);"
            "globalThis.titled = title => global.display.list_all_windows().find(w => w.title === title);"
            "mouse.notify_absolute_motion(0, 5, 500); null"
        )
        if self._keyboard:
            self.press("shift")
        self.consenting = self._consenting and self.consent("always")

    def consent(self, how):
        """Answers the portal's dialog, once it shows."""
        script = Path(__file__).with_name("consent.py")
        return self.desktop.run(["/usr/bin/python3", script, how, self.desktop.dialogs.pid])

    def keys(self, strokes):
        events = [(Layout()[key].code, int(down)) for key, down in strokes]
        self.desktop.eval(f"{json.dumps(events)}.forEach(([key, down]) => keyboard.notify_key(0, key, down))")

    def pointer(self):
        return self.desktop.eval("global.get_pointer().slice(0, 2)")

    def point(self, x, y):
        self.desktop.eval(f"mouse.notify_absolute_motion(0, {x}, {y})")

    def click(self, x, y):
        self.point(x, y)
        self.desktop.eval("[1, 0].forEach(down => mouse.notify_button(0, 1, down))")

    def find(self, title):
        frame = f"titled({json.dumps(title)})?.get_frame_rect()"
        found = self.desktop.eval(f"(r => r?.width ? [r.x, r.y, r.width, r.height] : null)({frame})")
        return found and Rect(*found)

    def focused(self):
        return self.desktop.eval("global.display.focus_window?.title ?? null")

    def minimized(self, stage, window):
        return self.desktop.eval(f"titled({json.dumps(stage.title(window))})?.minimized ?? true")

    def focus(self, title):
        now = "global.display.get_current_time_roundtrip()"
        self.desktop.eval(f"Main.activateWindow(titled({json.dumps(title)}), {now})")

    def move(self, title, x, y):
        self.desktop.eval(f"titled({json.dumps(title)}).move_frame(true, {x}, {y})")

    @contextlib.contextmanager
    def wander(self, stage):
        x, y = self.origin(stage, "main")
        window = f"titled({json.dumps(stage.title())})"
        step = f"{window}.move_frame(true, {x} + Math.abs(280 - (n += 20) % 560), {y})"
        timer = self.desktop.eval(f"let n = 0; GLib.timeout_add(0, 10, () => ({step}, true))")
        try:
            yield
        finally:
            self.desktop.eval(f"GLib.source_remove({timer})")


class KWinRig(WaylandRig):
    name = "kwin"
    kind = KWin
    # Its displays all have one size, and this version's portal does not say which is which.
    outputs = ((1280, 800, 1),)
    lacks = frozenset({"sharing", "holding", "commands", "covering", "calling_off", "wander"})

    def __init__(self, outputs=None, **options):
        super().__init__(outputs, animations=bool(outputs), **options)

    def daimon(self, data):
        return [sys.executable, kwin_daimon.__file__], super().daimon(data)[1]

    def seat_person(self):
        with self.inside():
            self._hands = WaylandInput(Login())
            self._hands.check(None)
            self._hands.pointer()

    def keys(self, strokes):
        self._hands.keys(strokes)

    def point(self, x, y):
        self._hands.move(Point(x, y))

    def click(self, x, y):
        self.point(x, y)
        for down in (True, False):
            self._hands.button("left", down)

    def find(self, title):
        window = f"titled({json.dumps(title)})"
        boxes = f"[{window}.frameGeometry, {window}.bufferGeometry].map(r => [r.x, r.y, r.width, r.height])"
        found = self.desktop.eval(f"{window} ? {boxes} : null")
        return found and Rect(*found[0]).overlap(Rect(*found[1]))

    def focused(self):
        return self.desktop.eval("workspace.activeClient && workspace.activeClient.caption")

    def minimized(self, stage, window):
        found = f"titled({json.dumps(stage.title(window))})"
        return self.desktop.eval(f"!{found} || {found}.minimized")

    def focus(self, title):
        # After a menu, this KWin hands the keyboard back only with the next key, or a change of focus.
        self.desktop.eval(f"[null, titled({json.dumps(title)})].forEach(w => workspace.activeClient = w)")

    def move(self, title, x, y):
        window = f"titled({json.dumps(title)})"
        size = f"width: {window}.width, height: {window}.height"
        self.desktop.eval(f"void ({window}.frameGeometry = {{x: {x}, y: {y}, {size}}})")


RIGS = [SwayRig, GnomeRig, KWinRig]
