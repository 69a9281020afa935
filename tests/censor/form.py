"""A window with a password field in the marker's colour. Run by the system's Python: `form.py gtk|qt`.

F2 adds another field, and F3 starts and ends scrolling.
"""

import importlib
import itertools
import sys

TITLE, STYLE = "Form", "background: #ff00ff; border: none"
offsets = (abs(step * 7 % 400 - 200) for step in itertools.count())
scrolling = []


def on_key(key, add_field):
    if key == "F2":
        add_field()
    elif key == "F3":
        scrolling[:] = [] if scrolling else [True]


def gtk():
    importlib.import_module("gi").require_version("Gtk", "3.0")
    Gtk, Gdk, GLib = (importlib.import_module(f"gi.repository.{name}") for name in ("Gtk", "Gdk", "GLib"))
    window, pane, sheet = Gtk.Window(title=TITLE), Gtk.ScrolledWindow(), Gtk.Fixed(height_request=2000)
    style, rows = Gtk.CssProvider(), itertools.count(220, 50)
    style.load_from_data(f"entry {{{STYLE}}}".encode())
    Gtk.StyleContext.add_provider_for_screen(window.get_screen(), style, 800)

    def add_field():
        sheet.put(Gtk.Entry(visibility=False, text="walrus", visible=True), 40, next(rows))

    def tick():
        if scrolling:
            pane.get_vadjustment().set_value(next(offsets))
        return True

    add_field()
    pane.add(sheet)
    window.add(pane)
    window.resize(400, 500)
    window.connect("key-press-event", lambda _, event: on_key(Gdk.keyval_name(event.keyval), add_field))
    window.show_all()
    GLib.timeout_add(16, tick)
    Gtk.main()


def qt():
    widgets, core = (importlib.import_module(f"PyQt5.{name}") for name in ("QtWidgets", "QtCore"))
    application = widgets.QApplication([TITLE])
    window, sheet, rows = widgets.QScrollArea(windowTitle=TITLE), widgets.QWidget(), itertools.count(220, 50)

    def add_field():
        field = widgets.QLineEdit("walrus", sheet, echoMode=widgets.QLineEdit.Password, styleSheet=STYLE)
        field.move(40, next(rows))
        field.show()

    add_field()
    sheet.resize(350, 2000)
    window.setWidget(sheet)
    window.resize(400, 500)
    for key in ("F2", "F3"):
        widgets.QShortcut(key, window, lambda key=key: on_key(key, add_field))
    window.show()
    timer = core.QTimer(timeout=lambda: scrolling and window.verticalScrollBar().setValue(next(offsets)))
    timer.start(16)
    application.exec()


if __name__ == "__main__":
    {"gtk": gtk, "qt": qt}[sys.argv[1]]()
