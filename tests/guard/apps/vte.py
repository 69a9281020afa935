"""A terminal that no list knows by name. It runs the program in its arguments."""

import sys

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
gi.require_version("Vte", "2.91")
from gi.repository import Gdk, GLib, Gtk, Vte  # noqa: E402


def pressed(_, event):
    if event.button == 3:
        context.popup_at_pointer(event)
    return event.button == 3


def typed(_, event):
    pastes = event.keyval == Gdk.KEY_V and bool(event.state & Gdk.ModifierType.CONTROL_MASK)
    if pastes:
        terminal.paste_clipboard()
    return pastes


window, terminal, context = Gtk.Window(title="Prompt"), Vte.Terminal(), Gtk.Menu()
paste = Gtk.MenuItem.new_with_mnemonic("_Paste")
paste.connect("activate", lambda _: terminal.paste_clipboard())
context.append(paste)
context.attach_to_widget(terminal)
context.show_all()
terminal.connect("button-press-event", pressed)
terminal.connect("key-press-event", typed)
terminal.spawn_sync(Vte.PtyFlags.DEFAULT, None, sys.argv[1:], None, GLib.SpawnFlags.SEARCH_PATH, None, None)
window.add(terminal)
window.show_all()
Gtk.main()
