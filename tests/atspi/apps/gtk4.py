"""A GTK 4 window for the system's Python. It prints what it receives, and runs each line of its input."""

import sys

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import Gio, GLib, Gtk  # noqa: E402


def button(label):
    widget = Gtk.Button.new_with_mnemonic(label)
    widget.connect("clicked", lambda _: print("clicked", label, flush=True))
    return widget


def column(*children):
    widget = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=6)
    for child in children:
        widget.append(child)
    return widget


def ask():
    dialog = Gtk.MessageDialog(
        transient_for=window, modal=True, text="Erase everything?", buttons=Gtk.ButtonsType.YES_NO
    )
    dialog.set_default_response(Gtk.ResponseType.YES)
    dialog.connect(
        "response", lambda _, answer: print("answered", answer == Gtk.ResponseType.YES, flush=True)
    )
    dialog.connect("response", lambda *_: dialog.destroy())
    dialog.present()


def obey(*_):
    line = sys.stdin.readline()
    if not line:
        loop.quit()
    exec(line, globals())
    GLib.idle_add(lambda: print("ran", line.strip(), flush=True), priority=GLib.PRIORITY_LOW)
    return True


Gtk.init()
window = Gtk.Window(title="Four", default_width=400)
window.set_titlebar(Gtk.HeaderBar())
name = Gtk.Entry(text="Zoé 😀 x", placeholder_text="Name")
pin = Gtk.PasswordEntry(text="hunter2")
code = Gtk.Entry(text="hunter3", visibility=False, placeholder_text="Code")
model = Gio.Menu()
model.append("Copy", "it.copy")
model.append("Shred", "it.shred")
actions = Gio.SimpleActionGroup()
actions.add_action(Gio.SimpleAction.new("copy"))
actions.add_action(Gio.SimpleAction.new("shred"))
window.insert_action_group("it", actions)
more = Gtk.MenuButton(label="Extras", menu_model=model)
size = Gtk.DropDown.new_from_strings(["Small", "Medium", "Large"])
tabs = Gtk.Notebook()
tabs.append_page(button("On first"), Gtk.Label(label="First"))
tabs.append_page(column(button("On second"), Gtk.PasswordEntry()), Gtk.Label(label="Second"))
far = Gtk.ScrolledWindow(min_content_height=90, child=column(*(button(f"Far {n}") for n in range(9))))
notes = Gtk.TextView()
pad = Gtk.ScrolledWindow(min_content_height=40, child=notes)
delete = button("_Delete")
asking = Gtk.Button(label="Ask")
asking.connect("clicked", lambda _: ask())
spare = column(asking)
window.set_child(
    column(name, pin, code, delete, more, size, Gtk.CheckButton(label="Gift"), tabs, far, pad, spare)
)
window.present()
loop = GLib.MainLoop()
GLib.io_add_watch(0, GLib.IO_IN | GLib.IO_HUP, obey)
loop.run()
