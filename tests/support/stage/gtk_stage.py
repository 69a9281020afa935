"""The stage in GTK 3, for X11 and Wayland. Run by the system's Python, which has the bindings."""

import itertools
import json
import os
import sys

import gi

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0", "Atk": "1.0"})
from gi.repository import GLib  # noqa: E402

# Before GTK starts, which is when it tells the desktop its name.
GLib.set_prgname(sys.argv[1].lower())
sys.argv[0] = sys.argv[1].lower()

import layout  # noqa: E402
from behaviour import Behaviour  # noqa: E402
from gi.repository import Atk, Gdk, Gtk  # noqa: E402
from gtk_widgets import CAPTIONED, Widgets, marked, paint  # noqa: E402

_BUTTONS = {1: "left", 2: "middle", 3: "right"}
_MODIFIERS = {"alt": 8, "ctrl": 4, "shift": 1, "win": 64}
_HELD = 0x700
_POINTER = {
    Gdk.EventType.BUTTON_PRESS: "press",
    Gdk.EventType.BUTTON_RELEASE: "release",
    Gdk.EventType.DOUBLE_BUTTON_PRESS: "double",
}
_CROSSINGS = (Gdk.EventType.ENTER_NOTIFY, Gdk.EventType.LEAVE_NOTIFY)
_KEYS = {Gdk.EventType.KEY_PRESS: "key_down", Gdk.EventType.KEY_RELEASE: "key_up"}
_NOTCHES = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0)}
_KEY_NAMES = {"control": "ctrl", "super": "win", "meta": "alt", "isolefttab": "tab", "print": "printscreen"}


def key_name(keyval):
    name = Gdk.keyval_name(keyval) or ""
    character = chr(Gdk.keyval_to_unicode(keyval))
    if character.isprintable() and character != " " and not name.startswith("KP_"):
        return character
    name = name.removesuffix("_L").removesuffix("_R").replace("_", "").lower()
    return _KEY_NAMES.get(name, name)


def corner(widget):
    """On X11 in global points; on Wayland relative to the window."""
    top = widget.get_toplevel()
    _, left, upper = top.get_window().get_origin()
    x, y = widget.translate_coordinates(top, 0, 0)
    return left + x, upper + y


class Stage(Behaviour):
    def __init__(self, name, secret):
        self.panes = layout.SECRET_WINDOWS if secret else layout.WINDOWS
        self.events = []
        self.timers = []
        self.bar = None
        self.widgets = Widgets(self.note, self.activate)
        self.windows = {}
        self.homes = {}
        settings = Gtk.Settings.get_default().props
        settings.gtk_enable_animations = settings.gtk_cursor_blink = settings.gtk_overlay_scrolling = False
        settings.gtk_entry_select_on_focus = False
        if secret:
            paint(f"* {{ background: rgb{layout.SECRET_COLOUR}; color: black }}")
        for key, pane in self.panes.items():
            known = set(self.widgets)
            self.windows[key] = self.build(f"{name} {key}", key, pane)
            self.homes |= dict.fromkeys(set(self.widgets) - known, key)
        self.reset()
        self.windows["main"].show()
        Gdk.event_handler_set(self.receive)

    def build(self, title, key, pane):
        window = Gtk.Window(title=title, default_width=pane.size[0], default_height=pane.size[1])
        # Without a frame of GTK's own, the compositor's rectangle is the content's.
        window.set_decorated("Wayland" not in type(Gdk.Display.get_default()).__name__)
        window.add_events(Gdk.EventMask.POINTER_MOTION_MASK | Gdk.EventMask.BUTTON_PRESS_MASK)
        window.add_events(Gdk.EventMask.BUTTON_RELEASE_MASK)
        window.connect("delete-event", lambda *_: self.closing(key) or True)
        floor = Gtk.Fixed()
        window.add(floor)
        if pane.menus:
            shortcuts = Gtk.AccelGroup()
            window.add_accel_group(shortcuts)
            self.bar = self.widgets.menu(Gtk.MenuBar(width_request=pane.size[0]), pane.menus, shortcuts)
            floor.put(self.bar, 0, 0)
        for _, members in itertools.groupby(pane.widgets, lambda spec: spec.group):
            self.place(floor, list(members))
        floor.show_all()
        if pane.default:
            window.set_type_hint(Gdk.WindowTypeHint.DIALOG)
            window.set_transient_for(self.windows["main"])
            window.set_modal(True)
            window.get_accessible().set_role(Atk.Role.DIALOG)
            self.widgets[pane.default].set_can_default(True)
            self.widgets[pane.default].grab_default()
        return window

    def place(self, floor, members):
        left = min(spec.rect[0] - 90 * (spec.kind in CAPTIONED) for spec in members)
        top = min(spec.rect[1] for spec in members)
        group = Gtk.Fixed()
        floor.put(group, left, top)
        for spec in members:
            x, y, width, height = spec.rect
            placed = self.widgets.make(spec)
            placed.set_size_request(width, height)
            if spec.kind in CAPTIONED:
                caption = Gtk.Label(label=f"{spec.label}:", mnemonic_widget=self.widgets[spec.name])
                group.put(caption, x - left - 90, y - top + 8)
            group.put(placed, x - left, y - top)

    def receive(self, event):
        modifiers = [name for name, mask in _MODIFIERS.items() if event.get_state()[1] & mask]
        if event.type in _KEYS:
            self.note(_KEYS[event.type], key=key_name(event.get_keyval()[1]), modifiers=modifiers)
        elif event.type in _POINTER:
            button = _BUTTONS.get(event.get_button()[1])
            self.note(_POINTER[event.type], button=button, modifiers=modifiers, **self.where(event))
        elif event.type == Gdk.EventType.MOTION_NOTIFY:
            self.note("motion", held=bool(event.get_state()[1] & _HELD), **self.where(event))
        elif event.type == Gdk.EventType.SCROLL and not event.get_pointer_emulated():
            self.scrolled(event)
        elif event.type in _CROSSINGS and (clock := event.get_window().get_frame_clock()):
            # GTK holds back the motion that comes behind a crossing until the next frame, and asks for none.
            clock.request_phase(Gdk.FrameClockPhase.FLUSH_EVENTS)
        Gtk.main_do_event(event)

    def where(self, event):
        widget = Gtk.get_event_widget(event)
        top = widget and widget.get_toplevel()
        key = next((key for key, window in self.windows.items() if window is top), "main")
        _, x, y = event.get_root_coords()
        left, upper = corner(self.windows[key])
        return {"window": key, "x": int(x - left), "y": int(y - upper)}

    def scrolled(self, event):
        notched, direction = event.get_scroll_direction()
        _, right, down = event.get_scroll_deltas()
        dx, dy = _NOTCHES[direction.value_nick] if notched else (right, -down)
        widget = Gtk.get_event_widget(event)
        over = (name for name, s in self.widgets.scrollers.items() if widget is s or widget.is_ancestor(s))
        if dx or dy:
            self.note("scroll", widget=next(over, None), dx=dx, dy=dy)

    def describe(self, name):
        widget = self.widgets.scrollers.get(name, self.widgets[name])
        (x, y), (left, top) = corner(widget), corner(self.windows[self.homes[name]])
        size = widget.get_allocation()
        return {"window": self.homes[name], "rect": [x - left, y - top, size.width, size.height]}

    def state(self):
        Gdk.Display.get_default().sync()
        while event := Gdk.event_get():
            self.receive(event)
        shown = {key: window for key, window in self.windows.items() if window.get_mapped()}
        focused = [window.get_focus() for window in shown.values() if window.is_active()]
        return {
            "pid": os.getpid(),
            "focus": next((name for name, widget in self.widgets.items() if widget in focused), None),
            "values": {name: self.widgets.read(name) for name in layout.VALUES if name in self.widgets},
            "windows": {
                key: {
                    "origin": corner(window),
                    "size": tuple(window.get_size()),
                    "active": window.is_active(),
                    "minimized": bool(window.get_window().get_state() & Gdk.WindowState.ICONIFIED),
                }
                for key, window in shown.items()
            },
            "widgets": {name: self.describe(name) for name, w in self.widgets.items() if w.get_mapped()},
            "events": self.events,
        }

    def reset(self):
        # Input from the test before must not count in the next.
        Gdk.Display.get_default().sync()
        while Gtk.events_pending() and not self.timers:
            Gtk.main_iteration()
        while self.timers:
            GLib.source_remove(self.timers.pop())
        self.bar.cancel()
        for key, pane in self.panes.items():
            if key != "main":
                self.hide(key)
            for spec in pane.widgets:
                if spec.name in layout.VALUES:
                    self.set(spec.name, layout.VALUES[spec.name])
                elif spec.kind == "button" and spec.label:
                    self.set(spec.name, marked(spec))
        for scroller in self.widgets.scrollers.values():
            scroller.get_vadjustment().set_value(0)
        if "churn" in self.widgets:
            self.widgets.refill()
        main = self.windows["main"]
        main.unmaximize()
        main.resize(*self.panes["main"].size)
        self.focus(self.panes["main"].widgets[0].name)
        self.events.clear()

    def set(self, widget, value):
        self.widgets.write(widget, value)

    def focus(self, widget):
        self.widgets[widget].grab_focus()

    def show(self, window):
        if default := self.panes[window].default:
            self.focus(default)
        self.windows[window].present()

    def hide(self, window):
        self.windows[window].hide()

    def menu(self, widget):
        self.widgets[widget].mnemonic_activate(False)

    def move(self, x, y):
        self.windows["main"].move(x, y)

    def wander(self):
        x, y = self.windows["main"].get_position()
        steps = itertools.cycle([*range(0, 300, 30), *range(300, 0, -30)])
        self.every(5, lambda: self.move(x + (step := next(steps)), y + step // 3))

    def churn(self):
        starts = itertools.count(5, 5)
        self.every(20, lambda: self.widgets.refill(next(starts)))

    def every(self, milliseconds, job):
        self.timers.append(GLib.timeout_add(milliseconds, lambda: job() or True))

    def copy(self, text):
        Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD).set_text(text, -1)

    def obey(self, *_):
        if not (line := REQUESTS.readline()):
            os._exit(0)
        request = json.loads(line)
        command = request.pop("do")
        answer = {} if command == "freeze" else getattr(self, command)(**request)
        Gdk.Display.get_default().sync()
        print(json.dumps(answer or {}), flush=True)
        if command == "freeze":
            REQUESTS.readline()
        return True


def fail(*error):
    """GTK would carry on after an error in a handler, and leave the test waiting."""
    sys.__excepthook__(*error)
    os._exit(1)


if __name__ == "__main__":
    sys.excepthook = fail
    # Unbuffered, or a second line could wait unseen behind the first.
    REQUESTS = os.fdopen(0, "rb", buffering=0)
    Gdk.set_program_class(sys.argv[0])
    stage = Stage(sys.argv[1], "--secret" in sys.argv)
    GLib.io_add_watch(0, GLib.PRIORITY_DEFAULT, GLib.IO_IN | GLib.IO_HUP, stage.obey)
    Gtk.main()
