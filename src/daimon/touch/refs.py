"""Short names for elements. A ref is never given to another element."""

import itertools
import threading
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import replace

from daimon.model.elements import Element, Role
from daimon.model.errors import StaleRef
from daimon.model.roles import COMMANDS, ITEMS

_REMEMBERED = 20_000
# Lists recycle these for other rows, and pages relabel buttons: with another name, it is another element.
_KNOWN_BY_NAME = COMMANDS | ITEMS | {Role.TAB, Role.CHECKBOX, Role.RADIO}


def identity(element: Element) -> Hashable:
    return element.handle, element.role, element.name if element.role in _KNOWN_BY_NAME else ""


def stale(ref: str) -> StaleRef:
    return StaleRef(f"The element {ref[:20]} is gone. Use its label, or read the tree again for a new ref.")


class Refs:
    def __init__(self) -> None:
        self._numbers = itertools.count(1)
        self._refs: OrderedDict[Hashable, str] = OrderedDict()
        self._elements: dict[str, tuple[int, Element]] = {}
        self._lock = threading.Lock()

    def name(self, window_id: int, element: Element) -> str:
        key = identity(element)
        with self._lock:
            ref = self._refs.pop(key, None) or f"e{next(self._numbers)}"
            self._refs[key] = ref
            self._elements[ref] = window_id, replace(element, children=()) if element.children else element
            if len(self._refs) > _REMEMBERED:
                del self._elements[self._refs.popitem(last=False)[1]]
        return ref

    def recall(self, ref: str) -> tuple[int, Element]:
        """The id of its window, and the element as it was."""
        if known := self._elements.get(ref.strip("[] ")):
            return known
        raise stale(ref)
