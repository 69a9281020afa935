"""Builds the widgets of `layout.py` in AppKit."""

import AppKit
import objc

from tests.support.stage import layout

CAPTIONED = ("field", "password", "choice", "slider", "editor")
_ITEM_HEIGHT = 34


def frame(x, y, width, height):
    return (x, y), (width, height)


def colour(rgb):
    return AppKit.NSColor.colorWithSRGBRed_green_blue_alpha_(*(part / 255 for part in rgb), 1)


class StagePanel(AppKit.NSView):
    """Counts from its top left corner. It may be painted, take keys, be dragged or take a drop."""

    paint = kind = dropped = None

    def isFlipped(self):
        return True

    def drawRect_(self, _):
        if self.paint:
            colour(self.paint).setFill()
            AppKit.NSRectFill(self.bounds())

    def acceptsFirstMouse_(self, _):
        return True

    def acceptsFirstResponder(self):
        return self.kind == "canvas"

    def keyDown_(self, _):
        """Keys stop here, so that any of them can be tried."""

    def mouseDown_(self, _):
        """Taken, so that a drag follows."""

    def mouseDragged_(self, event):
        if self.kind == "source":
            item = AppKit.NSDraggingItem.alloc().initWithPasteboardWriter_(
                AppKit.NSString.stringWithString_("card")
            )
            item.setDraggingFrame_contents_(self.bounds(), swatch((128, 128, 128)))
            self.beginDraggingSessionWithItems_event_source_([item], event, self)

    @objc.typedSelector(b"Q@:@q")
    def draggingSession_sourceOperationMaskForDraggingContext_(self, _session, _context):
        return AppKit.NSDragOperationCopy

    def draggingEntered_(self, _):
        return AppKit.NSDragOperationCopy

    def performDragOperation_(self, _):
        self.dropped()
        return True


class StageTarget(AppKit.NSObject):
    """Calls a function for a control's action, a timer, or a window's close button."""

    def fire_(self, _):
        self.job()

    def windowShouldClose_(self, _):
        self.job()
        return False


class StageRows(AppKit.NSObject):
    def numberOfRowsInTableView_(self, _):
        return layout.ROWS

    def tableView_objectValueForTableColumn_row_(self, _, column, row):
        return f"Row {row + 1}" if column.identifier() == "Entry" else str((row + 1) ** 2)


def panel(rect, role=None, label=""):
    view = StagePanel.alloc().initWithFrame_(frame(*rect))
    if role:
        view.setAccessibilityElement_(True)
        view.setAccessibilityRole_(role)
        view.setAccessibilityLabel_(label)
    return view


def text(label, rect):
    view = AppKit.NSTextField.labelWithString_(label)
    view.setFrame_(frame(*rect))
    return view


def swatch(rgb):
    image = AppKit.NSImage.alloc().initWithSize_((120, 16))
    image.lockFocus()
    colour(rgb).setFill()
    AppKit.NSRectFill(frame(0, 0, 120, 16))
    image.unlockFocus()
    return image


class Widgets(dict):
    """By name. Each kind of widget is made by the method of that name."""

    def __init__(self, note, activate, secret):
        self.note, self.activate, self.secret = note, activate, secret
        self.scrollers, self.items = {}, {}
        # AppKit keeps no target, delegate or data source alive.
        self.kept = []

    def target(self, job):
        self.kept.append(target := StageTarget.alloc().init())
        target.job = job
        return target

    def make(self, spec):
        """Returns what is to be placed, which may be a scroll view around the widget."""
        widget = self[spec.name] = getattr(self, f"_{spec.kind}")(spec)
        if spec.kind not in ("editor", "list", "table"):
            return widget
        scroller = self.scrollers[spec.name] = AppKit.NSScrollView.alloc().init()
        scroller.setHasVerticalScroller_(True)
        scroller.setDocumentView_(widget)
        return scroller

    def menu(self, title, specs):
        menu = AppKit.NSMenu.alloc().initWithTitle_(title)
        for spec in specs:
            item = self.items[spec.name] = menu.addItemWithTitle_action_keyEquivalent_(
                spec.label, "fire:", spec.shortcut
            )
            if spec.items:
                item.setAction_(None)
                item.setSubmenu_(self.menu(spec.label, spec.items))
            else:
                item.setTarget_(self.target(lambda name=spec.name: self.note("activated", widget=name)))
                item.setImage_(swatch(layout.SECRET_COLOUR) if self.secret else None)
        return menu

    def read(self, name):
        widget = self[name]
        if name == "editor":
            return str(widget.string())
        if name == "choice":
            return str(widget.titleOfSelectedItem())
        if name == "slider":
            return round(widget.doubleValue())
        return bool(widget.state()) if name == "bold" else str(widget.stringValue())

    def write(self, name, value):
        widget = self[name]
        if name == "editor":
            widget.setString_(value)
        elif name == "choice":
            widget.menu().cancelTrackingWithoutAnimation()
            widget.selectItemWithTitle_(value)
        elif name == "slider":
            widget.setDoubleValue_(value)
        elif name == "bold":
            widget.setState_(int(value))
        elif isinstance(widget, AppKit.NSButton):
            widget.setTitle_(value)
        else:
            widget.setStringValue_(value)
            self.caret_to_end(name)

    def caret_to_end(self, name):
        if isinstance(self[name], AppKit.NSTextField) and (editor := self[name].currentEditor()):
            editor.setSelectedRange_((len(editor.string().encode("utf-16-le")) // 2, 0))

    def refill(self, start=0):
        self["churn"].setSubviews_([text(f"Tick {start + n}", (0, 20 * n, 200, 20)) for n in range(5)])

    def _text(self, spec):
        return text(spec.label, spec.rect)

    def _field(self, spec):
        field = AppKit.NSTextField.textFieldWithString_("")
        if spec.name == "message":
            field.cell().setSendsActionOnEndEditing_(False)
            field.setTarget_(self.target(lambda: self["send"].performClick_(None)))
            field.setAction_("fire:")
        return field

    def _password(self, _):
        return AppKit.NSSecureTextField.alloc().init()

    def _editor(self, spec):
        editor = AppKit.NSTextView.alloc().initWithFrame_(frame(0, 0, *spec.rect[2:]))
        editor.setRichText_(False)
        editor.setEnabledTextCheckingTypes_(0)
        return editor

    def _choice(self, _):
        choice = AppKit.NSPopUpButton.alloc().init()
        choice.addItemsWithTitles_(list(layout.CHOICES))
        return choice

    def _slider(self, _):
        return AppKit.NSSlider.sliderWithValue_minValue_maxValue_target_action_(0, 0, 100, None, None)

    def _checkbox(self, spec):
        return AppKit.NSButton.checkboxWithTitle_target_action_(spec.label, None, None)

    def _button(self, spec):
        target = self.target(lambda: self.activate(spec))
        button = AppKit.NSButton.buttonWithTitle_target_action_(spec.label, target, "fire:")
        # The one style that fills any frame.
        button.setBezelStyle_(AppKit.NSBezelStyleSmallSquare)
        return button

    def _iconbutton(self, spec):
        button = self._button(spec._replace(label=""))
        button.setImage_(AppKit.NSImage.imageNamed_(AppKit.NSImageNameAddTemplate))
        button.setAccessibilityLabel_(spec.label)
        return button

    def _disabled(self, spec):
        button = self._button(spec)
        button.setEnabled_(False)
        return button

    def _patch(self, spec):
        patch = panel(spec.rect)
        patch.paint = layout.PATCHES[spec.name]
        return patch

    def _canvas(self, spec):
        canvas = panel(spec.rect, AppKit.NSAccessibilityLayoutAreaRole, spec.label)
        canvas.kind = spec.kind
        return canvas

    def _source(self, spec):
        tile = panel(spec.rect, AppKit.NSAccessibilityCellRole, spec.label)
        tile.kind, tile.paint = spec.kind, (221, 221, 221)
        return tile

    def _target(self, spec):
        tile = self._source(spec)
        tile.dropped = lambda: self.note("drop", widget=spec.name)
        tile.registerForDraggedTypes_([AppKit.NSPasteboardTypeString])
        return tile

    def _list(self, spec):
        box = panel((0, 0, 100, layout.ITEMS * _ITEM_HEIGHT), AppKit.NSAccessibilityGroupRole, spec.label)
        for number in range(1, layout.ITEMS + 1):
            button = self.make(layout.Widget(f"item{number}", "button", f"Item {number}", ()))
            button.setFrame_(frame(0, (number - 1) * _ITEM_HEIGHT, 100, _ITEM_HEIGHT))
            box.addSubview_(button)
        return box

    def _table(self, spec):
        table = AppKit.NSTableView.alloc().init()
        for title in ("Entry", "Square"):
            column = AppKit.NSTableColumn.alloc().initWithIdentifier_(title)
            column.setTitle_(title)
            column.setWidth_(72)
            column.setEditable_(False)
            table.addTableColumn_(column)
        self.kept.append(rows := StageRows.alloc().init())
        table.setDataSource_(rows)
        table.setAccessibilityLabel_(spec.label)
        return table

    def _churn(self, spec):
        return panel(spec.rect, AppKit.NSAccessibilityGroupRole, spec.label)
