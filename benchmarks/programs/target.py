"""An editor with a button and a password field, which notes when input takes effect.

Run by the system's Python as `target.py NAME X Y`. It answers one JSON line with another, as the stage does.
Unlike the stage, it runs no Python for each key, so that it does not slow a server down.
"""

import json
import os
import sys
import time

import gi

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
from gi.repository import GLib  # noqa: E402

sys.argv[0] = sys.argv[1]
GLib.set_prgname(sys.argv[1])

from gi.repository import Gdk, GdkPixbuf, Gtk  # noqa: E402


class Target:
    def __init__(self, name, x, y):
        self.clicks, self.changed = 0, 0
        self.others, self.unshown = [], []
        self.window = Gtk.Window(title=name, default_width=420, default_height=600)
        self.button = Gtk.Button(label="Refresh", focus_on_click=False)
        self.password = Gtk.Entry(visibility=False, text="correct horse")
        self.editor = Gtk.TextView(wrap_mode=Gtk.WrapMode.WORD_CHAR)
        self.editor.get_accessible().set_name("Notes")
        self.patch = Gtk.Image(height_request=40)
        self.button.connect("clicked", lambda _: self.note(clicks=1))
        self.editor.get_buffer().connect("changed", lambda _: self.note())
        scroller = Gtk.ScrolledWindow(vexpand=True, child=self.editor)
        column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6)
        for widget in (self.button, self.password, self.patch, scroller):
            column.add(widget)
        self.window.add(column)
        self.window.move(x, y)
        self.window.show_all()

    def note(self, clicks=0):
        self.clicks += clicks
        self.changed = time.monotonic()

    def state(self):
        return {
            "clicks": self.clicks,
            "text": self.editor.get_buffer().props.text + "".join(self.unshown),
            "changed": self.changed,
            "active": self.window.is_active(),
            **{name: self.centre(getattr(self, name)) for name in ("button", "password", "patch", "editor")},
        }

    def centre(self, widget):
        _, left, top = self.window.get_window().get_origin()
        size = widget.get_allocation()
        x, y = widget.translate_coordinates(self.window, size.width // 2, size.height // 2) or (0, 0)
        return left + x, top + y

    def reset(self):
        self.editor.get_buffer().set_text("")
        self.editor.grab_focus()
        self.unshown.clear()
        self.clicks = 0
        self.show()

    def hoard(self):
        """Keeps typed text unshown: GTK lays a paragraph out again at each key, in quadratic time."""

        def keep(buffer, _, text, __):
            self.unshown.append(text)
            self.note()
            buffer.stop_emission_by_name("insert-text")

        self.editor.get_buffer().connect("insert-text", keep)

    def write(self, text):
        self.editor.get_buffer().set_text(text)
        self.show()

    def paint(self, colour):
        picture = GdkPixbuf.Pixbuf.new(GdkPixbuf.Colorspace.RGB, False, 8, 400, 40)
        picture.fill(int.from_bytes(bytes([*colour, 255])))
        self.patch.set_from_pixbuf(picture)
        self.show()

    def show(self):
        """Waits until the window is drawn, so that drawing is not timed with the next call."""
        Gtk.test_widget_wait_for_draw(self.window)

    def open(self, rects):
        """More windows, each with a field and a button."""
        for number, (x, y, width, height) in enumerate(rects):
            window = Gtk.Window(title=f"Note {number}", default_width=width, default_height=height)
            column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
            column.add(Gtk.Entry(text=f"Note {number}", visibility=number % 10 != 0))
            column.add(Gtk.Button(label=f"Open {number}"))
            window.add(column)
            window.move(x, y)
            window.show_all()
            self.others.append(window)

    def wallpaper(self, path):
        window = Gtk.Window(title="Desktop", type_hint=Gdk.WindowTypeHint.DESKTOP, decorated=False)
        window.add(Gtk.Image.new_from_file(path))
        window.move(0, 0)
        window.show_all()
        self.others.append(window)

    def obey(self, *_):
        if not (line := sys.stdin.readline()):
            os._exit(0)
        request = json.loads(line)
        getattr(self, request.pop("do"))(**request)
        Gdk.Display.get_default().sync()
        print(json.dumps(self.state()), flush=True)
        return True


if __name__ == "__main__":
    Gdk.set_program_class(sys.argv[1])
    target = Target(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
    GLib.io_add_watch(0, GLib.PRIORITY_DEFAULT, GLib.IO_IN | GLib.IO_HUP, target.obey)
    Gtk.main()
