"""What a gesture would do. `rules` judges these, and knows nothing of clicks or keys."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from daimon.guard.forms import Form
from daimon.model.elements import Lineage


class Sort(Enum):
    """How far a label can be taken as a command."""

    BUTTON = auto()
    MENU_ITEM = auto()
    LINK = auto()
    CHOICE = auto()
    """A check box, a radio button or a drop-down's option."""
    TEXT = auto()
    """A few words that stand alone in a page or on a canvas, on which a script may listen."""
    CONTENT = auto()
    """The same in a list, a table or a paragraph, where they are more often a subject or a name."""


@dataclass(frozen=True, slots=True)
class Activate:
    """Works a control."""

    label: str
    sort: Sort = Sort.BUTTON
    control: Lineage = ()
    in_page: bool = False
    in_dialog: bool = False
    window_title: str = ""
    is_default: bool = False
    tooltip: str = ""
    submenus: tuple[str, ...] = ()
    """Those that lead to a menu item."""
    question: Callable[[], str] = str
    """Reads what the dialog, bar or group around it says."""


@dataclass(frozen=True, slots=True)
class Submit:
    """Goes on from a form or a page."""

    form: Form
    control: Lineage = ()


@dataclass(frozen=True, slots=True)
class Send:
    """Return in a field for messages."""

    field: str


@dataclass(frozen=True, slots=True)
class Shortcut:
    """A chord that means the same all over the platform."""

    chord: str
    meaning: str


@dataclass(frozen=True, slots=True)
class Run:
    """Runs code. `what` completes "it runs"."""

    what: str
    code: str = ""


@dataclass(frozen=True, slots=True)
class EnterCommand:
    """In a terminal or a run box."""

    line: str | None
    """None when history, completion or editing has made it unknown."""
    pasted: str = ""


class Unit(Enum):
    CHARACTERS = auto()
    CELLS = auto()
    SLIDES = auto()
    ITEMS = auto()
    """Files, messages or rows, of which one is too many."""


@dataclass(frozen=True, slots=True)
class Destroy:
    """Erases or replaces what is selected."""

    unit: Unit
    count: int = 1
    out_of: int = 0


@dataclass(frozen=True, slots=True)
class Paste:
    is_protected: bool
    """A protected application may have filled the clipboard or the selection."""
    into_password: bool = False


@dataclass(frozen=True, slots=True)
class Drop:
    place: str
    """One of the names that may stand for the destination."""


@dataclass(frozen=True, slots=True)
class Unknown:
    why: str


Effect = Activate | Submit | Send | Shortcut | Run | EnterCommand | Destroy | Paste | Drop | Unknown
Effects = Iterator[Effect]
"""All that one gesture may do. A gesture that has none is harmless."""
