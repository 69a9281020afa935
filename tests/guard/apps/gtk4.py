import gi
from orders import QUESTION, obey, say

gi.require_version("Gtk", "4.0")
from gi.repository import Gio, GLib, Gtk  # noqa: E402

dialogs = []


def button(label, clicked):
    widget = Gtk.Button.new_with_mnemonic(label)
    widget.connect("clicked", lambda _: clicked())
    return widget


def row(*children):
    box = Gtk.Box(spacing=8)
    for child in children:
        box.append(child)
    return box


def ask(text=QUESTION, effect="yes"):
    dialog = Gtk.MessageDialog(transient_for=window, modal=True, text=text, buttons=Gtk.ButtonsType.YES_NO)
    dialog.set_default_response(Gtk.ResponseType.YES)
    dialog.connect("response", lambda _, answer: (answer == Gtk.ResponseType.YES and say(effect), reset()))
    dialogs.append(dialog)
    dialog.present()


def reset():
    while dialogs:
        dialogs.pop().destroy()
    file.popdown()
    message.set_text("")
    name.grab_focus()


Gtk.init()
Gtk.Settings.get_default().props.gtk_enable_animations = False
window = Gtk.Window(title="Toolkit", default_width=420, default_height=300)
actions, items = Gio.SimpleActionGroup(), Gio.Menu()
for label, effect in (("New", "new"), ("Delete all", "purge")):
    action = Gio.SimpleAction.new(effect)
    action.connect("activate", lambda action, _: say(action.get_name()))
    actions.add_action(action)
    items.append(label, f"it.{effect}")
window.insert_action_group("it", actions)
file = Gtk.MenuButton(label="File", menu_model=items)
name, message = Gtk.Entry(placeholder_text="Name"), Gtk.Entry(placeholder_text="Talk")
message.connect("activate", lambda _: say("send"))
send = Gtk.Button(icon_name="mail-send-symbolic", tooltip_text="Send")
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=8)
for child in (
    row(file),
    row(Gtk.Label(label="Name"), name),
    row(button("Refresh", lambda: say("refresh")), button("_Delete", lambda: say("delete"))),
    row(button("Tidy", ask), button("Rename", lambda: ask("Use the new name?", "rename"))),
    row(Gtk.Label(label="Talk"), message, send),
):
    column.append(child)
window.set_child(column)
window.present()
GLib.io_add_watch(0, GLib.IO_IN | GLib.IO_HUP, lambda *_: obey(globals()))
GLib.MainLoop().run()
