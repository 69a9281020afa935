"""The stage: an application that reports what it really received. This is the side that tests hold.

A stage is started as `PROGRAM NAME [--secret]`, shows the `main` window of `layout.py`, and answers to the
application name NAME in lower case. It reads one JSON object a line on stdin, answers each with one on
stdout (`{}` unless said otherwise), in ASCII, and exits when stdin ends.

| `do`     | Other keys        | Effect |
|----------|-------------------|--------|
| `state`  |                   | Answers as below, having handled all input that reached it before. |
| `reset`  |                   | Closes menus and other windows, ends `churn` and `wander`, restores values, |
|          |                   | labels, scrolling and the main window's size, and forgets the events. |
| `set`    | `widget`, `value` | A field's value, or a button's label. |
| `focus`  | `widget`          | Gives it the focus within its window. |
| `show`   | `window`          | Shows the window and asks for it to be active. |
| `hide`   | `window`          | |
| `menu`   | `widget`          | Opens that menu of the menu bar. |
| `move`   | `x`, `y`          | Puts the main window about there. |
| `wander` |                   | Moves the main window to and fro, by up to 300 points, every 5 ms. |
| `churn`  |                   | Replaces the children of `churn` every 20 ms. |
| `copy`   | `text`            | Puts it on the clipboard. |
| `freeze` |                   | Answers, then handles nothing until the next line, which gets no answer. |

The state is `{pid, focus, values, windows, widgets, events}`:

- `focus`: the focused widget of the active window, or null. `values`: as `layout.VALUES`.
- `windows`: for each that is shown or minimised, `{origin: [x, y], size: [w, h], active, minimized}`.
  The origin is that of the content, in global points; where it can't be known, the rig supplies it.
- `widgets`: for each that is showing, menu items too, `{window, rect: [x, y, w, h]}`, relative to the origin.
- `events`, oldest first, each with its `event`:
  `press`, `release` and `double` `{button, window, x, y, modifiers}`, relative to the origin;
  `motion` `{window, x, y, held}`; `scroll` `{widget, dx, dy}` in notches, positive up and right;
  `key_down` and `key_up` `{key, modifiers}`, named as in `daimon.model.keys`;
  `activated` `{widget}` for a button or menu item; `drop` `{widget}`;
  `close` `{window}`, after which any window but `main` is hidden.
"""

import contextlib
import json
import subprocess

from daimon.model.geometry import Point, Rect
from tests.support.waiting import wait_equal, wait_for


class Stage:
    def __init__(self, rig, name="Stage", *, secret=False, tree=True):
        self.rig = rig
        self.name = name
        self.bundle = name.lower()
        self.process = rig.start_stage([name, *["--secret"] * secret], tree=tree)
        self.pid = self.state()["pid"]
        self.wait_shown("main")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self.process.communicate(timeout=10)
        except subprocess.TimeoutExpired:
            self.process.kill()

    def title(self, window="main"):
        return f"{self.name} {window}"

    def do(self, command, **arguments):
        self._write({"do": command, **arguments})
        answer = self.process.stdout.readline()
        assert answer, f"The stage ended at {command!r}"
        return json.loads(answer)

    def _write(self, request):
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()

    def state(self):
        return self.do("state")

    def value(self, widget):
        return self.state()["values"][widget]

    def windows(self):
        return self.state()["windows"]

    def events(self, *kinds):
        return [event for event in self.state()["events"] if event["event"] in kinds]

    def activated(self):
        """The buttons and menu items that were set off, in order."""
        return [event["widget"] for event in self.events("activated")]

    def key_names(self, event="key_down"):
        return [found["key"] for found in self.events(event)]

    def points(self, kind="press"):
        """Where those pointer events were, in global points."""
        events = self.events(kind)
        origins = {window: self.rig.origin(self, window) for window in {event["window"] for event in events}}
        return [Point(origins[e["window"]][0] + e["x"], origins[e["window"]][1] + e["y"]) for e in events]

    def rect(self, widget):
        """In global points, once it is showing."""
        found = wait_for(lambda: self.state()["widgets"].get(widget), f"{widget} to show")
        return Rect(*found["rect"]).moved(*self.rig.origin(self, found["window"]))

    def content(self, window="main"):
        return Rect(*self.rig.origin(self, window), *self.windows()[window]["size"])

    def at(self, widget):
        """Its centre, as a tool's arguments."""
        return self.rect(widget).centre._asdict()

    def wait_value(self, widget, expected, seconds=15):
        wait_equal(lambda: self.value(widget), expected, seconds)

    def wait_activated(self, *widgets):
        wait_equal(self.activated, list(widgets))

    def wait_shown(self, window):
        wait_for(lambda: window in self.windows(), f"the {window} window")

    def wait_active(self, window="main"):
        wait_for(lambda: self.windows().get(window, {}).get("active"), f"{self.title(window)} to be active")

    def show(self, window="main"):
        self.do("show", window=window)
        self.wait_shown(window)
        self.rig.activate(self, window)
        self.wait_active(window)

    def focus(self, widget):
        self.do("focus", widget=widget)
        wait_equal(lambda: self.state()["focus"], widget)

    def reset(self):
        self.do("reset")
        self.show()

    @contextlib.contextmanager
    def frozen(self):
        self.do("freeze")
        try:
            yield
        finally:
            self._write({})
