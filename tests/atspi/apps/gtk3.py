"""A GTK 3 window for the system's Python. It prints what it receives, and runs each line of its input."""

import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Vte", "2.91")
from gi.repository import GLib, Gtk, Vte  # noqa: E402


def say(*words):
    print(*words, flush=True)


def button(label, clicked=None):
    widget = Gtk.Button.new_with_mnemonic(label)
    widget.connect("clicked", lambda _: clicked() if clicked else say("clicked", label))
    return widget


def box(*children, orientation=Gtk.Orientation.HORIZONTAL):
    widget = Gtk.Box(orientation=orientation, spacing=6)
    for child in children:
        widget.pack_start(child, True, True, 0)
    return widget


def column(*children):
    return box(*children, orientation=Gtk.Orientation.VERTICAL)


def scrolled(child):
    widget = Gtk.ScrolledWindow(min_content_height=160, min_content_width=170)
    widget.add(child)
    return widget


def labelled(text, field):
    label = Gtk.Label.new_with_mnemonic(text)
    label.set_mnemonic_widget(field)
    return box(label, field)


def item(label, shortcut=None, below=()):
    widget = Gtk.MenuItem.new_with_mnemonic(label)
    if shortcut:
        widget.add_accelerator("activate", keys, *Gtk.accelerator_parse(shortcut), Gtk.AccelFlags.VISIBLE)
    if below:
        widget.set_submenu(menu(*below))
    else:
        widget.connect("activate", lambda _: say("chose", label))
    return widget


def menu(*items):
    widget = Gtk.Menu()
    for child in items:
        widget.append(child)
    widget.show_all()
    return widget


def ask():
    dialog = Gtk.MessageDialog(
        transient_for=window, modal=True, text="Erase everything?", buttons=Gtk.ButtonsType.YES_NO
    )
    dialog.set_default_response(Gtk.ResponseType.YES)
    say("answered", dialog.run() == Gtk.ResponseType.YES)
    dialog.destroy()


def rebuild():
    for child in churn.get_children():
        child.destroy()
    for number in range(4):
        churn.add(Gtk.Label(label=str(number)))
    churn.show_all()
    return True


def obey(*_):
    line = sys.stdin.readline()
    if not line:
        Gtk.main_quit()
    exec(line, globals())
    GLib.idle_add(say, "ran", line.strip(), priority=GLib.PRIORITY_LOW)
    return True


window = Gtk.Window(title="Three")
window.set_titlebar(Gtk.HeaderBar(title="Three", show_close_button=True))
keys = Gtk.AccelGroup()
window.add_accel_group(keys)
bar = Gtk.MenuBar()
wipe = item("_Wipe", "<Primary><Shift>Delete")
bar.append(item("_File", below=[item("_Save", "<Primary>s"), item("_More", below=[wipe])]))
context = menu(item("_Copy"), item("_Shred"))

name = Gtk.Entry(text="Zoé 😀 x")
pin = Gtk.Entry(text="hunter2", visibility=False)
town = Gtk.Entry(placeholder_text="Town")
size = Gtk.ComboBoxText()
for choice in ("Small", "Medium", "Large"):
    size.append_text(choice)
size.set_active(0)
size.connect("changed", lambda _: say("size", size.get_active_text()))
sugar = Gtk.SpinButton.new_with_range(0, 100, 1)
sugar.connect("value-changed", lambda _: say("sugar", sugar.get_value()))
notes = Gtk.TextView()
tabs = Gtk.Notebook()
tabs.append_page(button("On first"), Gtk.Label(label="First"))
tabs.append_page(column(button("On second"), Gtk.Entry(visibility=False)), Gtk.Label(label="Second"))
more = Gtk.MenuButton(label="Extras", popover=Gtk.Popover(child=button("Burn")))
more.get_popover().get_child().show()
more.get_popover().set_transitions_enabled(False)  # it would slide by more than half its button

store = Gtk.ListStore(str, str)
for number in range(10_000):
    store.append([f"Row {number}", str(number * 2)])
rows = Gtk.TreeView(model=store)
for index, title in enumerate(("Item", "Double")):
    rows.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index))
far = scrolled(column(*(button(f"Far {n}") for n in range(30)), Gtk.Entry(visibility=False)))
terminal = Vte.Terminal()
terminal.set_size(20, 3)
terminal.feed(b"ready $ ")
churn = box()
spare = box()

window.add(
    column(
        bar,
        box(labelled("_Name", name), labelled("_PIN", pin), town, Gtk.SearchEntry()),
        box(labelled("Size", size), labelled("Sugar", sugar), more, button("_Delete"), button("Ask", ask)),
        box(scrolled(notes), scrolled(rows), far, tabs),
        box(terminal, churn, spare),
    )
)
window.move(200, 120)
window.show_all()
GLib.io_add_watch(0, GLib.IO_IN | GLib.IO_HUP, obey)
Gtk.main()
