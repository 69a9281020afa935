"""Active Accessibility, the older interface. Its objects have no identity, so a place and a name stand in."""

import sys

assert sys.platform == "win32"

import ctypes
from collections.abc import Callable, Hashable, Iterable, Iterator
from ctypes import POINTER, byref
from ctypes.wintypes import LONG
from functools import cached_property
from typing import Any

from comtypes import IUnknown
from comtypes.automation import VARIANT, VT_DISPATCH, VT_I4

from daimon.backends.shortcuts import shortcuts_of
from daimon.backends.windows import api, com, handles
from daimon.backends.windows import constants as c
from daimon.backends.windows.elements import roles
from daimon.backends.windows.elements.node import (
    MANY,
    NEVER_READ,
    Node,
    first_in_view,
    mnemonic_of,
    plain_lines,
    states_of,
)
from daimon.model.elements import Element, Role, State
from daimon.model.errors import NotAnswering, Refused, StaleRef, Unsupported
from daimon.model.geometry import Rect

_BATCH = 8
_NO_FIELDS = (Role.MENUBAR, Role.MENU, Role.TABLE, Role.TREE, Role.LIST, Role.WINDOW)


def accessible_of(hwnd: int, part: int) -> Any:
    interface = com.library("oleacc.dll").IAccessible
    found = POINTER(interface)()
    result = api.AccessibleObjectFromWindow(hwnd, part, byref(interface._iid_), byref(found))
    if not api.IsWindow(hwnd):
        raise StaleRef(handles.GONE)
    com.check(result)
    return found


def _optional(read: Callable[[], Any]) -> Any:
    """Most objects implement only some properties."""
    try:
        return read()
    except com.COMError as error:
        if isinstance(reason := com.translated(error), StaleRef | NotAnswering):
            raise reason from None
        return None


class Accessible(Node):
    """An object, or with a `child` other than 0, a part that its object answers for."""

    def __init__(self, key: Hashable, hwnd: int, source: Any, child: int, parent: Node | None) -> None:
        super().__init__(key, hwnd)
        self._held, self._child, self._parent = com.held_by(self, source), child, parent
        self._first_name: str | None = None

    @property
    def _source(self) -> Any:
        return self._held[0]

    @cached_property
    def _role(self) -> Any:
        return self._read("accRole")

    def describe(self, chars: int = 200) -> Element:
        native, bits = self._role, self._read("accState")
        if not isinstance(bits, int):
            raise StaleRef(handles.GONE)
        role = Role.PASSWORD if bits & c.STATE_SYSTEM_PROTECTED else roles.MSAA.get(native, Role.UNKNOWN)
        if role is Role.UNKNOWN and self._count():
            role = Role.GROUP
        name, shortcut = self._name() if self._first_name is None else self._first_name, ""
        states = states_of(bits)
        if role is Role.MENUITEM:
            name, _, shortcut = name.partition("\t")
            # In a closed menu the only state is "invisible". And a default item is merely the bold one.
            states = states & ~State.DEFAULT | (State.SUBMENU if self._count() else State.NONE)
            states |= State.FOCUSED if bits & c.STATE_SYSTEM_HOTTRACKED else State.NONE
        if role in (Role.TEXTBOX, Role.PASSWORD) and not bits & c.STATE_SYSTEM_READONLY:
            states |= State.EDITABLE
        # Each property is a round trip, and a table has many cells.
        plain = native in (c.ROLE_SYSTEM_ROW, c.ROLE_SYSTEM_CELL, c.ROLE_SYSTEM_CLIENT)
        more = (lambda _: "") if plain else self._string
        if more("accDefaultAction") not in ("", "click ancestor", "clickAncestor"):
            states |= State.PRESSABLE
        return Element(
            self,
            role,
            f"msaa {native}",
            name,
            plain_lines(self._string("accValue"))[:chars] if chars and role in roles.VALUED else "",
            more("accDescription")[:chars] if chars else "",
            states,
            self.bounds(),
            shortcuts_of(shortcut),
            mnemonic_of(more("accKeyboardShortcut")),
        )

    def bounds(self) -> Rect | None:
        found = self._read("accLocation")
        return Rect(*found) if found and Rect(*found).area else None

    def children(self, everything: bool = False) -> Iterable[Node]:
        count = self._count()
        if count > MANY and (everything or not (view := self.bounds())):
            return (node for start in range(0, count, MANY) for node in self._slice(start, MANY))
        if count > MANY and view:
            return self._in_view(count, view)
        return self._slice(0, count)

    def path(self) -> list[Node]:
        if self._first_name not in (None, self._name()):
            raise StaleRef(handles.GONE)
        return [*(self._parent.path() if self._parent else ()), self]

    def passwords_and(self, wanted: frozenset[Role]) -> Iterator[Node]:
        """Reads little but roles, as it runs for every snapshot."""
        role = roles.MSAA.get(self._role)
        if role in wanted or (role is Role.TEXTBOX and self._read("accState") & c.STATE_SYSTEM_PROTECTED):
            yield self
        if role not in _NO_FIELDS and self._has_parts():
            for child in self._unnamed(0, self._count()):
                yield from child.passwords_and(wanted)

    def text(self) -> str:
        element = self.describe(sys.maxsize)
        if element.role is Role.PASSWORD:
            raise Refused(NEVER_READ)
        return element.value if element.role in roles.VALUED else element.name

    def table_size(self) -> tuple[int, int]:
        first = self._slice(0, 1)
        if not first or first[0].describe(0).role is not Role.ROW:
            raise Unsupported(com.UNSUPPORTED)
        return self._count(), first[0]._count()

    def row(self, index: int, columns: range) -> list[str]:
        cells = [cell for row in self._slice(index, 1) for cell in row._slice(columns.start, len(columns))]
        return [(element := cell.describe(sys.maxsize)).value or element.name for cell in cells]

    def press(self) -> None:
        # For a menu item Windows types the access key, and reports success even where that does nothing.
        if self._role == c.ROLE_SYSTEM_MENUITEM:
            raise Unsupported("A menu item can't be pressed this way. Use main_menu or main_click.")
        self._source.accDoDefaultAction(self._child)

    def grab_focus(self) -> None:
        self._source.accSelect(c.SELFLAG_TAKEFOCUS, self._child)

    def options(self) -> list[Element]:
        found = []
        for child in self.children(everything=True):
            element = child.describe()
            found += child.options() if element.role is Role.LIST else [element]
        return [element for element in found if element.role is Role.LISTITEM]

    def choose(self, option: Element) -> None:
        node = option.handle
        assert isinstance(node, Accessible)
        node._source.accSelect(c.SELFLAG_TAKEFOCUS | c.SELFLAG_TAKESELECTION, node._child)

    def _read(self, name: str) -> Any:
        return _optional(lambda: getattr(self._source, name)(self._child))

    def _string(self, name: str) -> str:
        return handles.well_formed(self._read(name) or "")

    def _name(self) -> str:
        return self._string("accName")

    def _has_parts(self) -> bool:
        return True

    def _count(self) -> int:
        return 0 if self._child else _optional(lambda: self._source.accChildCount) or 0

    def _in_view(self, count: int, view: Rect) -> Iterator[Node]:
        def bounds_of(index: int) -> Rect | None:
            return next((node.bounds() for node in self._unnamed(index, 1)), None)

        unscrolled = (bounds_of(0) or view).bottom > view.y
        for index in range(0 if unscrolled else first_in_view(count, bounds_of, view), count, _BATCH):
            for node in self._slice(index, min(_BATCH, count - index)):
                if (node.bounds() or view).y >= view.bottom:
                    return
                yield node

    def _slice(self, start: int, count: int) -> list["Accessible"]:
        # Child windows are reached by their handles.
        parts = enumerate(self._unnamed(start, count), start)
        nodes = {index: node for index, node in parts if node._role != c.ROLE_SYSTEM_WINDOW}
        names, place = tuple(node._name() for node in nodes.values()), self.key
        # A menu is met both under its bar and as a window of its own, with only its contents in common.
        if self._role == c.ROLE_SYSTEM_MENUPOPUP:
            place = (api.GetWindowThreadProcessId(self.hwnd, None), names)
        for (index, node), name in zip(nodes.items(), names, strict=True):
            node._first_name, node.key = name, (place, index, name)
        return list(nodes.values())

    def _unnamed(self, start: int, count: int) -> list["Accessible"]:
        """Without a key, which costs a round trip."""
        if not count:
            return []
        variants, obtained = (VARIANT * count)(), LONG()
        com.check(api.AccessibleChildren(self._source, start, count, variants, byref(obtained)))
        nodes = []
        for variant in variants[: obtained.value]:
            if variant.vt == VT_I4:
                nodes.append(Accessible(None, self.hwnd, self._source, variant.value, self))
            elif variant.vt == VT_DISPATCH and variant._.c_void_p:
                # This takes over the variant's reference, which an array would never release.
                dispatch = ctypes.cast(variant._.c_void_p, POINTER(IUnknown))
                source = dispatch.QueryInterface(com.library("oleacc.dll").IAccessible)
                nodes.append(Accessible(None, self.hwnd, source, 0, self))
        return nodes
