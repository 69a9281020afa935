"""One neutral element for every accessibility API."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from enum import Flag, StrEnum, auto

from daimon.model.geometry import Rect
from daimon.model.keys import Chord


class Role(StrEnum):
    WINDOW = auto()
    DIALOG = auto()
    """Alerts and file choosers too, also when drawn inside a window."""
    GROUP = auto()
    FORM = auto()
    SCROLLAREA = auto()
    TOOLBAR = auto()
    STATUSBAR = auto()
    DOCUMENT = auto()
    CANVAS = auto()
    TERMINAL = auto()
    BUTTON = auto()
    TOGGLE = auto()
    CHECKBOX = auto()
    RADIO = auto()
    LINK = auto()
    TEXTBOX = auto()
    PASSWORD = auto()
    SPINBUTTON = auto()
    COMBOBOX = auto()
    SLIDER = auto()
    SCROLLBAR = auto()
    PROGRESSBAR = auto()
    MENUBAR = auto()
    MENU = auto()
    """A list of menu items. An item that opens one is a MENUITEM with the SUBMENU state."""
    MENUITEM = auto()
    TABLIST = auto()
    TAB = auto()
    LIST = auto()
    LISTITEM = auto()
    """An option of a list or drop-down, or a file's icon."""
    TREE = auto()
    TREEITEM = auto()
    TABLE = auto()
    ROW = auto()
    CELL = auto()
    HEADER = auto()
    HEADING = auto()
    TEXT = auto()
    """A label, a paragraph or any other static text."""
    IMAGE = auto()
    TOOLTIP = auto()
    NOTIFICATION = auto()
    SEPARATOR = auto()
    UNKNOWN = auto()


class State(Flag):
    NONE = 0
    DISABLED = auto()
    FOCUSED = auto()
    SELECTED = auto()
    CHECKED = auto()
    MIXED = auto()
    EXPANDED = auto()
    COLLAPSED = auto()
    EDITABLE = auto()
    MULTILINE = auto()
    DEFAULT = auto()
    """The button that Return activates."""
    MODAL = auto()
    OFFSCREEN = auto()
    """Scrolled out of view, or in a closed menu."""
    PRESSABLE = auto()
    """Has a default action of its own."""
    SEARCH = auto()
    """A search field or an address bar."""
    SUBMENU = auto()
    INLINE = auto()
    """Its words flow on from those beside it, as a part of a sentence."""
    MORE = auto()
    """It holds more than was read, because the rest is out of view."""
    UNTOLD = auto()
    """It draws a value that it does not tell."""


@dataclass(frozen=True, slots=True)
class Element:
    handle: Hashable
    """The back end's own reference. Equal whenever it is the same element."""
    role: Role
    native_role: str = ""
    name: str = ""
    """Its own name, else the label tied to it, else its placeholder. Static text has its words here."""
    value: str = ""
    """A field's text, a slider's number, a drop-down's choice. Never read for a password."""
    description: str = ""
    states: State = State.NONE
    bounds: Rect | None = None
    """Global points."""
    shortcuts: tuple[Chord, ...] = ()
    """Accelerators, such as ctrl+s."""
    mnemonic: str = ""
    """The underlined character, in lower case."""
    children: tuple[Element, ...] = ()
    number: int = 0
    """Of a row or a page among all of them, or of the slide that a presentation shows. From 1, if known."""
    total: int = 0
    """How many rows or slides it says that it has, drawn or not. -1 for more than it can tell."""
    address: str = ""
    """Of a web document, or of a frame in one."""
    limits: tuple[float, float] | None = None
    """The least and the greatest number that a slider or a spin button takes, if it tells."""

    def walk(self) -> Iterator[Element]:
        """This element, then its descendants in reading order."""
        pending = [self]
        while pending:
            element = pending.pop()
            yield element
            pending.extend(reversed(element.children))


Lineage = tuple[Element, ...]
"""An element with its ancestors, outermost first. Their `children` may be empty."""


@dataclass(frozen=True, slots=True)
class Walk:
    """How much of a tree to read."""

    seconds: float
    max_nodes: int
    max_depth: int = 200
    value_chars: int = 200
    """Values and static text are cut to this length."""
    offscreen: bool = False
    """Also read what is scrolled out of view. Closed menus and hidden pages stay out."""
    prose: bool = False
    """For reading: every run of text is an element, in its place among the controls."""


@dataclass(frozen=True, slots=True)
class Wanted:
    """A test for showing elements."""

    accepts: Callable[[Element], bool]
    roles: frozenset[Role] | None = None
    """No other role can pass, so a back end may search by role rather than read the whole tree."""

    def __call__(self, element: Element) -> bool:
        return self.accepts(element)


@dataclass(frozen=True, slots=True)
class Tree:
    root: Element
    cut: str = ""
    """Why a part is missing, when a limit was reached or the application stopped answering."""


@dataclass(frozen=True, slots=True)
class Caret:
    """The state of a text field, in code points. With nothing selected, `start` equals `end`."""

    start: int
    end: int
    length: int


def lineages(root: Element, above: Lineage = ()) -> Iterator[Lineage]:
    """That of the root, then of each descendant in reading order."""
    pending = [(*above, root)]
    while pending:
        yield (lineage := pending.pop())
        pending.extend((*lineage, child) for child in reversed(lineage[-1].children))
