"""What the walk needs from an element, whichever interface it came through."""

import sys

assert sys.platform == "win32"

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable

from daimon.backends.windows import constants as c
from daimon.backends.windows.com import UNSUPPORTED
from daimon.model.elements import Caret, Element, State
from daimon.model.errors import Unsupported
from daimon.model.geometry import Point, Rect

NEVER_READ = "A password field is never read. It can be typed into."
MANY = 200
"""Of more rows than this, only those in view are visited."""

_STATES = {
    c.STATE_SYSTEM_UNAVAILABLE: State.DISABLED,
    c.STATE_SYSTEM_FOCUSED: State.FOCUSED,
    c.STATE_SYSTEM_SELECTED: State.SELECTED,
    c.STATE_SYSTEM_CHECKED: State.CHECKED,
    c.STATE_SYSTEM_MIXED: State.MIXED,
    c.STATE_SYSTEM_EXPANDED: State.EXPANDED,
    c.STATE_SYSTEM_COLLAPSED: State.COLLAPSED,
    c.STATE_SYSTEM_DEFAULT: State.DEFAULT,
    c.STATE_SYSTEM_OFFSCREEN | c.STATE_SYSTEM_INVISIBLE: State.OFFSCREEN,
}


class Node(ABC):
    """The `handle` of an `Element`. What a kind of node can't do is `Unsupported`."""

    def __init__(self, key: Hashable, hwnd: int) -> None:
        self.key = key
        self.hwnd = hwnd
        """The window that it is drawn in."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    @abstractmethod
    def describe(self, chars: int = 200) -> Element:
        """Without children, and with `chars` of its value."""

    @abstractmethod
    def bounds(self) -> Rect | None: ...

    @abstractmethod
    def children(self, everything: bool = False) -> Iterable["Node"]:
        """At least those in view. With `everything`, also those scrolled away."""

    @abstractmethod
    def path(self) -> list["Node"]:
        """As they are now, from its top-level window down to itself. `StaleRef` if it is gone."""

    def child_at(self, point: Point) -> "Node | None":
        under = [
            (bounds.area, -order, child)
            for order, child in enumerate(self.children())
            if (bounds := child.bounds()) and bounds.contains(point)
            if State.OFFSCREEN not in child.describe(0).states
        ]
        return min(under)[2] if under else None

    def text(self) -> str:
        raise Unsupported(UNSUPPORTED)

    def selection(self) -> str:
        raise Unsupported(UNSUPPORTED)

    def caret(self) -> Caret:
        raise Unsupported(UNSUPPORTED)

    def table_size(self) -> tuple[int, int]:
        raise Unsupported(UNSUPPORTED)

    def row(self, index: int, columns: range) -> list[str]:
        raise Unsupported(UNSUPPORTED)

    def press(self) -> None:
        raise Unsupported(UNSUPPORTED)

    def grab_focus(self) -> None:
        raise Unsupported(UNSUPPORTED)

    def scroll_into_view(self) -> None:
        raise Unsupported(UNSUPPORTED)

    def insert_text(self, text: str) -> None:
        raise Unsupported(UNSUPPORTED)

    def set_text(self, text: str) -> None:
        raise Unsupported(UNSUPPORTED)

    def set_number(self, number: float) -> None:
        raise Unsupported(UNSUPPORTED)

    def options(self) -> list[Element]:
        raise Unsupported(UNSUPPORTED)

    def choose(self, option: Element) -> None:
        raise Unsupported(UNSUPPORTED)


def states_of(bits: int) -> State:
    """From Active Accessibility's bits, which UI Automation also reports."""
    states = State.NONE
    for bit, state in _STATES.items():
        if bits & bit:
            states |= state
    return states


def mnemonic_of(access_key: str) -> str:
    """From `Alt+F`, or from `n` inside a menu."""
    found = re.fullmatch(r"(?:alt\+)?(\S)", access_key.lower())
    return found[1] if found else ""


def plain_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def first_in_view(count: int, bounds_of: Callable[[int], Rect | None], view: Rect) -> int:
    """Bisects rows that run downwards. One with no place counts as in view, so none is skipped."""
    return bisect_left(range(count), True, key=lambda row: (bounds_of(row) or view).bottom > view.y)
