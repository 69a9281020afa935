"""Builds the widgets of `layout.py` in GTK 3."""

import time

import layout
from gi.repository import Atk, Gdk, Gtk

_TARGETS = [Gtk.TargetEntry.new("text/plain", 0, 0)]
CAPTIONED = ("field", "password", "choice", "slider", "editor")


def marked(item):
    """The label, with its mnemonic underlined."""
    at = item.label.lower().find(item.mnemonic)
    return f"{item.label[:at]}_{item.label[at:]}" if item.mnemonic else item.label


def paint(css, widget=None):
    provider = Gtk.CssProvider()
    provider.load_from_data(css.encode())
    if widget:
        widget.get_style_context().add_provider(provider, Gtk.STYLE_PROVIDER_PRIORITY_USER)
    else:
        screen = Gdk.Screen.get_default()
        Gtk.StyleContext.add_provider_for_screen(screen, provider, Gtk.STYLE_PROVIDER_PRIORITY_USER)


class Widgets(dict):
    """By name. Each kind of widget is made by the method of that name."""

    def __init__(self, note, activate):
        self.note = note
        self.activate = activate
        self.scrollers = {}

    def make(self, spec):
        """Returns what is to be placed, which may be a scrolled window around the widget."""
        widget = self[spec.name] = getattr(self, f"_{spec.kind}")(spec)
        if spec.kind in ("iconbutton", "canvas", "source", "target", "list", "table", "churn"):
            widget.get_accessible().set_name(spec.label)
        if spec.kind in ("editor", "list", "table"):
            scroller = self.scrollers[spec.name] = Gtk.ScrolledWindow(shadow_type=Gtk.ShadowType.IN)
            scroller.add(widget)
            return scroller
        return widget

    def menu(self, shell, items, shortcuts):
        for spec in items:
            item = self[spec.name] = Gtk.MenuItem.new_with_mnemonic(marked(spec))
            if spec.items:
                item.set_submenu(self.menu(Gtk.Menu(), spec.items, shortcuts))
            else:
                item.connect("activate", lambda _, name=spec.name: self.note("activated", widget=name))
            if spec.shortcut:
                control, visible = Gdk.ModifierType.CONTROL_MASK, Gtk.AccelFlags.VISIBLE
                item.add_accelerator("activate", shortcuts, ord(spec.shortcut), control, visible)
            shell.append(item)
        return shell

    def read(self, name):
        widget = self[name]
        if isinstance(widget, Gtk.TextView):
            return widget.get_buffer().props.text
        if isinstance(widget, Gtk.ComboBoxText):
            return widget.get_active_id()
        if isinstance(widget, Gtk.Scale):
            return round(widget.get_value())
        return widget.get_active() if isinstance(widget, Gtk.CheckButton) else widget.get_text()

    def write(self, name, value):
        widget = self[name]
        if isinstance(widget, Gtk.TextView):
            widget.get_buffer().set_text(value)
        elif isinstance(widget, Gtk.ComboBoxText):
            widget.popdown()
            widget.set_active_id(value)
        elif isinstance(widget, Gtk.Scale):
            widget.set_value(value)
        elif isinstance(widget, Gtk.CheckButton):
            widget.set_active(value)
        elif isinstance(widget, Gtk.Button):
            widget.set_label(value)
        else:
            widget.set_text(value)
            widget.set_position(-1)

    def refill(self, start=0):
        box = self["churn"]
        for child in box.get_children():
            child.destroy()
        for number in range(start, start + 5):
            box.add(Gtk.Label(label=f"Tick {number}", visible=True))

    def _text(self, spec):
        return Gtk.Label(label=spec.label, xalign=0)

    def _field(self, spec):
        field = Gtk.Entry(width_chars=5)
        if spec.name == "slow":
            field.connect("key-press-event", lambda *_: time.sleep(0.02))
        if spec.name == "message":
            field.connect("activate", lambda _: self["send"].clicked())
        return field

    def _password(self, _):
        return Gtk.Entry(visibility=False, caps_lock_warning=False)

    def _editor(self, _):
        return Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR)

    def _choice(self, _):
        choice = Gtk.ComboBoxText()
        for option in layout.CHOICES:
            choice.append(option, option)
        return choice

    def _slider(self, _):
        slider = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
        slider.set_draw_value(False)
        return slider

    def _checkbox(self, spec):
        return Gtk.CheckButton(label=spec.label)

    def _button(self, spec):
        button = Gtk.Button.new_with_mnemonic(marked(spec)) if spec.label else Gtk.Button()
        button.connect("clicked", lambda _: self.activate(spec))
        return button

    def _iconbutton(self, spec):
        button = self._button(spec._replace(label=""))
        button.add(Gtk.Image.new_from_icon_name("go-up", Gtk.IconSize.BUTTON))
        return button

    def _disabled(self, spec):
        button = self._button(spec)
        button.set_sensitive(False)
        return button

    def _patch(self, spec):
        patch = Gtk.EventBox()
        paint(f"* {{ background: rgb{layout.PATCHES[spec.name]} }}", patch)
        return patch

    def _canvas(self, _):
        canvas = Gtk.DrawingArea(can_focus=True)
        canvas.add_events(Gdk.EventMask.ALL_EVENTS_MASK & ~Gdk.EventMask.POINTER_MOTION_HINT_MASK)
        canvas.get_accessible().set_role(Atk.Role.CANVAS)
        # Keys stop here, so that any of them can be tried.
        canvas.connect("key-press-event", lambda *_: True)
        return canvas

    def _tile(self, spec):
        tile = Gtk.EventBox()
        tile.add(Gtk.Label(label=spec.label))
        tile.get_accessible().set_role(Atk.Role.ICON)
        paint("* { background: #ddd }", tile)
        return tile

    def _source(self, spec):
        tile = self._tile(spec)
        tile.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, _TARGETS, Gdk.DragAction.COPY)
        tile.connect("drag-data-get", lambda _w, _c, data, *_: data.set_text(spec.name, -1))
        return tile

    def _target(self, spec):
        tile = self._tile(spec)
        tile.drag_dest_set(Gtk.DestDefaults.ALL, _TARGETS, Gdk.DragAction.COPY)
        tile.connect("drag-data-received", lambda *_: self.note("drop", widget=spec.name))
        return tile

    def _list(self, _):
        box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
        for number in range(1, layout.ITEMS + 1):
            box.add(self.make(layout.Widget(f"item{number}", "button", f"Item {number}", ())))
        return box

    def _table(self, _):
        rows = Gtk.ListStore(str, str)
        for number in range(1, layout.ROWS + 1):
            rows.insert_with_valuesv(-1, (0, 1), (f"Row {number}", str(number * number)))
        table = Gtk.TreeView(model=rows, fixed_height_mode=True, enable_search=False)
        for index, title in enumerate(("Entry", "Square")):
            column = Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index)
            column.set_sizing(Gtk.TreeViewColumnSizing.FIXED)
            column.set_fixed_width(72)
            table.append_column(column)
        return table

    def _churn(self, _):
        return Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
