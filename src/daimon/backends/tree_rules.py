"""What every walk of an accessibility tree keeps to: its limits, its reasons for a cut, and what no tree is.

Windows and macOS are asked one element at a time (`walking.py`), and AT-SPI many at once.
"""

from collections.abc import Iterable

from daimon.model.elements import Element, Role, State, Walk
from daimon.model.errors import NoTree

DEEPEST = 200
OUT_OF_TIME = "The application is slow or its tree is large, and time ran out."
STOPPED_ANSWERING = "The application stopped answering."
UNDESCRIBED = "The application draws its own controls there, and describes none of them."
BLANK = frozenset({Role.WINDOW, Role.DIALOG, Role.GROUP, Role.SCROLLAREA, Role.UNKNOWN})
"""Every window has such parts, whether or not it describes what is in them."""
OPENING = frozenset({Role.MENU, Role.MENUITEM, Role.COMBOBOX})
"""What they hold may show outside whatever clips them."""


def too_many(walk: Walk, read: int) -> str:
    """Why no further element may be read, if so."""
    return f"There are more than {walk.max_nodes} elements." if read >= walk.max_nodes else ""


def too_deep(walk: Walk, depth: int) -> str:
    """Why the children of an element at this depth may not be read, if so."""
    return (
        f"Elements deeper than {depth} levels are left out." if depth >= min(walk.max_depth, DEEPEST) else ""
    )


def is_content(element: Element) -> bool:
    if State.EDITABLE in element.states or element.role in (Role.CANVAS, Role.TERMINAL):
        return True
    return element.role not in BLANK and bool(element.name or element.value or element.description)


def lacks_tree(parts: Iterable[Element]) -> bool:
    """`parts` are a window's descendants, without the title bar that the system draws."""
    return not any(map(is_content, parts))


def undescribed() -> NoTree:
    return NoTree(UNDESCRIBED)
