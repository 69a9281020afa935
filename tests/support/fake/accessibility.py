"""The fake desktop's accessibility port. An element's handle is its stage's pid and its name there."""

import functools
import itertools
from dataclasses import replace

from daimon.backends.plain_reading import PlainReading
from daimon.model.elements import Caret, Element, Role, State, Tree
from daimon.model.errors import NotAnswering, NoTree, StaleRef, Unsupported
from daimon.model.geometry import Rect
from daimon.model.keys import Chord
from tests.support.fake.stage import TEXT_KINDS
from tests.support.stage import layout

_KINDS = {
    "field": (Role.TEXTBOX, State.EDITABLE),
    "editor": (Role.TEXTBOX, State.EDITABLE | State.MULTILINE),
    "password": (Role.PASSWORD, State.EDITABLE),
    "choice": (Role.COMBOBOX, State.NONE),
    "slider": (Role.SLIDER, State.NONE),
    "checkbox": (Role.CHECKBOX, State.PRESSABLE),
    "button": (Role.BUTTON, State.PRESSABLE),
    "iconbutton": (Role.BUTTON, State.PRESSABLE),
    "disabled": (Role.BUTTON, State.PRESSABLE | State.DISABLED),
    "canvas": (Role.CANVAS, State.NONE),
    "source": (Role.LISTITEM, State.NONE),
    "target": (Role.LISTITEM, State.NONE),
    "list": (Role.SCROLLAREA, State.NONE),
    "table": (Role.TABLE, State.NONE),
    "text": (Role.TEXT, State.NONE),
    "patch": (Role.GROUP, State.NONE),
    "churn": (Role.GROUP, State.NONE),
}


def _cell(row, column):
    return (f"Row {row + 1}", str((row + 1) ** 2))[column]


def _widget(pane, name, every, showing):
    stage, widget = pane.stage, every[name]
    role, states = _KINDS[widget.kind]
    value, (x, y, width, _) = stage.values.get(name, ""), widget.rect
    flags = {
        State.FOCUSED: pane.focus == name and pane is stage.world.active and not stage.menus,
        State.CHECKED: value is True,
        State.DEFAULT: pane.spec.default == name,
        State.OFFSCREEN: name not in showing,
    }
    for flag in filter(flags.get, flags):
        states |= flag
    parts = []
    if widget.kind == "iconbutton":
        parts = [("icon", Role.IMAGE, "", widget.rect.grown(-8))]
    elif widget.kind == "churn":
        labels = [f"Tick {stage.tick + n}" for n in range(5)]
        parts = [(label, Role.TEXT, label, Rect(x, y + 20 * n, width, 20)) for n, label in enumerate(labels)]
    elif widget.kind == "table":
        for n, column in itertools.product(range(12), range(2)):
            row, rect = stage.scrolled[name] + n, Rect(x + 75 * column, y + 25 * n, 75, 25)
            parts.append((f"cell {row} {column}", Role.CELL, _cell(row, column), rect))
    children = [Element((stage.pid, key), kind, name=label, bounds=rect) for key, kind, label, rect in parts]
    if widget.kind == "list":
        children = [_widget(pane, f"item{n + 1}", every, showing) for n in range(layout.ITEMS)]
    text = "" if widget.kind in ("password", "checkbox") else str(value)[:200]
    return Element(
        (stage.pid, name), role, widget.kind, widget.label, text, "", states, widget.rect,
        mnemonic=widget.mnemonic, children=tuple(children),
    )  # fmt: skip


def _items(stage, items):
    placed = {
        name: w.rect for pane in (stage.panes["main"], *stage.menus) for name, w in pane.widgets().items()
    }

    def build(item):
        states = State.PRESSABLE | (State.SUBMENU if item.items else State.NONE)
        if item.name not in placed:
            states |= State.OFFSCREEN
        if stage.menus and stage.menus[-1].focus == item.name:
            states |= State.FOCUSED | State.SELECTED
        return Element(
            (stage.pid, item.name), Role.MENUITEM, "item", item.label, "", "", states, placed.get(item.name),
            (Chord(item.shortcut, frozenset({"ctrl"})),) if item.shortcut else (), item.mnemonic,
            tuple(map(build, item.items)),
        )  # fmt: skip

    return tuple(map(build, items))


def _whole(pane):
    """With what is out of view, and closed menus."""
    stage = pane.stage
    if pane.items:
        return Element(
            (stage.pid, f"{pane.key} menu"),
            Role.MENU,
            bounds=pane.content,
            children=_items(stage, pane.items),
        )
    every, showing, children = pane.widgets(), pane.showing(), []
    if pane.spec.menus:
        bar = pane.content._replace(height=30)
        children.append(
            Element((stage.pid, "bar"), Role.MENUBAR, bounds=bar, children=_items(stage, pane.spec.menus))
        )
    for group, members in itertools.groupby(pane.spec.widgets, lambda widget: widget.group):
        inside = tuple(_widget(pane, widget.name, every, showing) for widget in members)
        bounds = functools.reduce(Rect.hull, (element.bounds for element in inside))
        children.append(
            Element((stage.pid, f"{pane.key} {group}."), Role.GROUP, bounds=bounds, children=inside)
        )
    role, states = (Role.DIALOG, State.MODAL) if pane.modal else (Role.WINDOW, State.NONE)
    title = f"{stage.name} {pane.key}"
    return Element(
        (stage.pid, title), role, name=title, states=states, bounds=pane.content, children=tuple(children)
    )


def _pruned(element, depth=200, offscreen=False):
    def stays(child):
        return State.OFFSCREEN not in child.states or (offscreen and child.role is not Role.MENUITEM)

    kept = [_pruned(child, depth - 1, offscreen) for child in element.children if depth and stays(child)]
    return replace(element, children=tuple(kept))


def _path(element, wanted):
    """The lineage of the deepest element that is wanted."""
    for child in element.children:
        if below := _path(child, wanted):
            return (element, *below)
    return (element,) if wanted(element) else ()


class Accessibility(PlainReading):
    def __init__(self, world):
        self.world = world

    def _answering(self, stage):
        if not stage.has_tree:
            raise NoTree("The application was started without accessibility.")
        if stage.frozen:
            raise NotAnswering("The application is not answering. Try again later.")
        return stage

    def _root(self, window):
        if not (pane := self.world.pane(window)):
            raise StaleRef("That window has closed. Look again.")
        self._answering(pane.stage)
        return _whole(pane)

    def _owner(self, element):
        pid, name = element.handle
        if pid not in self.world.stages:
            raise StaleRef("That application has closed. Look again.")
        return self._answering(self.world.stages[pid]), name

    def tree(self, window, root, walk):
        top = self.lineage(window, root)[-1] if root else self._root(window)
        return Tree(_pruned(top, walk.max_depth, walk.offscreen))

    def at(self, window, point):
        return _path(_pruned(self._root(window)), lambda element: element.bounds.contains(point))

    def focus(self, window):
        return _path(self._root(window), lambda element: State.FOCUSED in element.states)

    def lineage(self, window, element):
        if found := _path(self._root(window), lambda other: other.handle == element.handle):
            return found
        raise StaleRef("That element is gone. Look again.")

    def menus(self, window):
        return next((bar.children for bar in self._root(window).children if bar.role is Role.MENUBAR), ())

    def offscreen(self, window):
        every = self._root(window).walk()
        return [e for e in every if State.OFFSCREEN in e.states and e.role is not Role.MENUITEM]

    def showing(self, windows):
        def elements(window):
            try:
                return [replace(element, children=()) for element in _pruned(self._root(window)).walk()]
            except NotAnswering:
                return None
            except (NoTree, StaleRef):
                return []

        return {window.id: elements(window) for window in windows}

    def text(self, element, start, end):
        stage, name = self._owner(element)
        assert element.role is not Role.PASSWORD, "The core asked for a password"
        return str(stage.values.get(name, element.name))[start:end]

    def caret(self, element):
        stage, name = self._owner(element)
        if name not in stage.specs or stage.specs[name].kind not in TEXT_KINDS:
            raise Unsupported("That element takes no text.")
        length = len(stage.values[name])
        return Caret(0 if stage.selected == name else length, length, length)

    def table_size(self, element):
        return layout.ROWS, 2

    def cells(self, element, rows, columns):
        return [[_cell(row, column) for column in columns] for row in rows]

    def press(self, element):
        stage, name = self._owner(element)
        if State.PRESSABLE not in element.states:
            raise Unsupported("That element has no action. Click it.")
        stage.activate(name)

    def grab_focus(self, element):
        stage, name = self._owner(element)
        stage.do_focus(name)

    def scroll_into_view(self, element, align="nearest"):
        stage, name = self._owner(element)
        if name.startswith("item"):
            stage.scrolled["buttons"] = int(name.removeprefix("item")) - 1

    def insert_text(self, element, text):
        self.caret(element)
        stage, name = self._owner(element)
        stage.insert(name, text)

    def set_text(self, element, text):
        self.caret(element)
        stage, name = self._owner(element)
        stage.values[name] = text

    def set_number(self, element, number):
        stage, name = self._owner(element)
        stage.values[name] = round(min(max(number, 0), 100))

    def options(self, element):
        return [Element((element.handle[0], choice), Role.LISTITEM, name=choice) for choice in layout.CHOICES]

    def choose(self, element, option):
        stage, name = self._owner(element)
        stage.values[name] = option.name
