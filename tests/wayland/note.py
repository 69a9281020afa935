"""A magenta GTK window with its own title bar and shadow, and a tooltip that reaches far outside.

The system's Python runs it as `note.py 3|4`. It prints `pressed` for each click on its button, `tooltip` when
that is about to show, and ends with its input.
"""

import os
import sys

import gi

gi.require_version("Gtk", f"{sys.argv[1]}.0")
from gi.repository import GLib, Gtk  # noqa: E402

OLD = sys.argv[1] == "3"
GLib.set_prgname("note")
Gtk.init(*[None] * OLD)
window = Gtk.Window(default_width=300, default_height=200)
window.set_titlebar(Gtk.HeaderBar())
window.set_title("Note")
style = Gtk.CssProvider()
style.load_from_data(b".background, tooltip, headerbar { background: #f0f; } #patch { background: #0f0; }")
if OLD:
    Gtk.StyleContext.add_provider_for_screen(window.get_screen(), style, 900)
else:
    Gtk.StyleContext.add_provider_for_display(window.get_display(), style, 900)

button = Gtk.Button(label="Peek", name="patch", tooltip_text="walrus tangerine " * 12)
button.connect("clicked", lambda _: print("pressed", flush=True))
button.connect("query-tooltip", lambda *_: print("tooltip", flush=True))
button.set_size_request(100, 40)
board = Gtk.Fixed()
board.put(button, 190, 100)
if OLD:
    window.add(board)
    window.show_all()
else:
    window.set_child(board)
    window.present()
GLib.io_add_watch(0, GLib.PRIORITY_DEFAULT, GLib.IO_HUP, lambda *_: os._exit(0))
GLib.MainLoop().run()
