"""One accessibility element, read with as few messages as its role allows."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from daimon.backends.macos import ax
from daimon.backends.macos.roles import SHORTCUT, WINDOW_BUTTONS, role_of, shortcuts_of
from daimon.backends.tree_rules import DEEPEST
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Element, Role, State
from daimon.model.errors import StaleRef
from daimon.model.roles import COMMANDS, CONTROLS, ITEMS, SWITCHES

# Never AXValue, which may be a password or a whole book; nor AXChildren, which may be 10,000 rows.
_ATTRIBUTES = (
    *("AXRole", "AXSubrole", "AXTitle", "AXDescription", "AXHelp", "AXPlaceholderValue", "AXTitleUIElement"),
    *("AXEnabled", "AXFocused", "AXSelected", "AXExpanded", "AXDisclosing", "AXModal", "AXDefaultButton"),
    *("AXIdentifier", "AXDOMIdentifier", "AXMenuItemMarkChar", *SHORTCUT, *ax.FRAME),
)
_FLAGS = {
    "AXFocused": State.FOCUSED,
    "AXSelected": State.SELECTED,
    "AXExpanded": State.EXPANDED,
    "AXDisclosing": State.EXPANDED,
    "AXModal": State.MODAL,
}
_TEXT_ENTRY = ("AXTextField", "AXTextArea", "AXComboBox")
_VALUED = frozenset({Role.TEXTBOX, Role.COMBOBOX, Role.SLIDER, Role.SPINBUTTON, Role.PROGRESSBAR, Role.CELL})
_TICKED = SWITCHES | {Role.TAB}
LEAVES = frozenset({Role.PASSWORD, Role.TEXT, Role.SCROLLBAR, Role.SLIDER, Role.CHECKBOX, Role.SEPARATOR})
_SIZED = (CONTROLS - ITEMS) | LEAVES | {Role.MENU, Role.IMAGE, Role.HEADING}
"""Unlike a container, these have nothing that shows outside their frame."""
_ADDRESS_BAR = "WEB_BROWSER_ADDRESS_AND_SEARCH_FIELD"


@dataclass(unsafe_hash=True, slots=True)
class Node:
    """The `handle` of an `Element`."""

    ref: ax.Ref
    pid: int = field(compare=False)
    default: ax.Ref = field(default=None, compare=False)
    """The default button of its window."""
    _values: dict[str, Any] | None = field(default=None, compare=False)
    _menu: list[ax.Ref] | None = field(default=None, compare=False)

    @property
    def values(self) -> dict[str, Any]:
        if self._values is None:
            values = ax.get_many(self.ref, _ATTRIBUTES)
            if values["AXRole"] is None:
                raise StaleRef(ax.GONE)
            self._values, self.default = values, values["AXDefaultButton"] or self.default
        return self._values

    @property
    def role(self) -> Role:
        return role_of(self.values["AXRole"], self.values["AXSubrole"])

    @property
    def on_web(self) -> bool:
        return self.values["AXDOMIdentifier"] is not None

    def afresh(self) -> "Node":
        return Node(self.ref, self.pid, self.default)

    def is_loading(self) -> bool:
        """Of a page."""
        values = ax.get_many(self.ref, ("AXLoaded", "AXElementBusy", *ax.FRAME))
        if not ax.frame(values):
            raise StaleRef(ax.GONE)
        return bool(values["AXElementBusy"] or (values["AXLoaded"] is not None and not values["AXLoaded"]))

    def describe(self, chars: int = 200) -> Element:
        values, role = self.values, self.role
        reads = role is Role.TEXT or role in _TICKED or (role in _VALUED and chars)
        value = ax.get(self.ref, "AXValue") if reads else None
        name = words(value) if role is Role.TEXT and value else self._name()
        if role is Role.MENUITEM and not name and values["AXEnabled"] is not None and not values["AXEnabled"]:
            role = Role.SEPARATOR
        return Element(
            self,
            role,
            str(values["AXSubrole"] if role is Role.PASSWORD and values["AXSubrole"] else values["AXRole"]),
            name,
            words(value)[:chars] if role in _VALUED else "",
            words(values["AXHelp"]),
            self._states(role, value),
            ax.frame(values),
            shortcuts_of(values) if role is Role.MENUITEM else (),
            address=self._address() if values["AXRole"] == "AXWebArea" else "",
        )

    def children(self, everything: bool = False) -> Iterable["Node"]:
        if self.role in LEAVES:
            return ()
        refs = (
            self._submenu()
            if self.role is Role.MENUITEM
            else child_refs(self.ref, self.values["AXRole"], everything)
        )
        return (Node(ref, self.pid, self.default) for ref in refs)

    def path(self) -> list["Node"]:
        """As they are now, from its window or menu bar down to itself."""
        refs = [self.ref]
        while len(refs) < DEEPEST and (parent := ax.get(refs[-1], "AXParent")) and parent not in refs:
            refs.append(parent)
        path: list[Node] = []
        for ref in reversed(refs):
            node = Node(ref, self.pid, path[-1].default if path else None)
            if node.values["AXRole"] != "AXApplication":
                path.append(node)
        return path

    def _address(self) -> str:
        address = ax.get(self.ref, "AXURL")
        return str(address if isinstance(address, str) else address.absoluteString()) if address else ""

    def _name(self) -> str:
        values = self.values
        if name := words(values["AXTitle"]) or words(values["AXDescription"]):
            return name
        if values["AXSubrole"] in WINDOW_BUTTONS:
            return words(ax.get(self.ref, "AXRoleDescription"))
        if caption := values["AXTitleUIElement"]:
            with ignoring(StaleRef):
                # Only a label's value is read.
                if ax.get(caption, "AXRole") == "AXStaticText":
                    name = words(ax.get(caption, "AXValue"))
        return name or words(values["AXPlaceholderValue"])

    def _states(self, role: Role, value: Any) -> State:
        values, native = self.values, self.values["AXRole"]
        editable = role is Role.PASSWORD or (native in _TEXT_ENTRY and ax.settable(self.ref, "AXValue"))
        # On the web any group may be a button. Elsewhere, asking each would double the messages.
        may_press = role in (Role.IMAGE, Role.UNKNOWN) or (role is Role.GROUP and self.on_web)
        tests = {
            # A text view reports itself disabled while it takes text.
            State.DISABLED: values["AXEnabled"] is not None and not values["AXEnabled"] and not editable,
            State.EDITABLE: editable,
            # A page keeps a group for each block, so the text and links inside one flow together.
            State.INLINE: self.on_web and role in (Role.TEXT, Role.LINK),
            State.MULTILINE: native == "AXTextArea",
            State.SEARCH: values["AXSubrole"] == "AXSearchField" or values["AXIdentifier"] == _ADDRESS_BAR,
            State.SELECTED if role is Role.TAB else State.CHECKED: (role in _TICKED and value == 1)
            or values["AXMenuItemMarkChar"],
            State.MIXED: role in SWITCHES and value == 2,
            State.DEFAULT: self.ref == self.default,
            State.MODAL: native == "AXSheet",
            State.PRESSABLE: role in COMMANDS or (may_press and "AXPress" in ax.actions(self.ref)),
            # A closed menu has no size, nor has what Chromium has scrolled away.
            State.OFFSCREEN: role in _SIZED and not ax.frame(values),
        }
        if role is Role.MENUITEM and (menu := self._submenu()):
            tests[State.SUBMENU] = True
            tests[State.EXPANDED] = values["AXSelected"] and ax.frame_of(menu[0])
        states = State.NONE
        for state, holds in (*tests.items(), *((state, values[name]) for name, state in _FLAGS.items())):
            if holds:
                states |= state
        return states

    def _submenu(self) -> list[ax.Ref]:
        if self._menu is None:
            self._menu = list(ax.get(self.ref, "AXChildren") or ())
        return self._menu


def child_refs(ref: ax.Ref, native_role: str, everything: bool = False) -> list[ax.Ref]:
    """Of a list or table, those in view. Columns are left out, as they hold the rows' cells again."""
    found = None
    if native_role in ("AXTable", "AXOutline"):
        rows = "AXRows" if everything else "AXVisibleRows"
        header, found = ax.get_many(ref, ("AXHeader", rows)).values()
        if header and found is not None:
            found = [header, *found]
    elif native_role in ("AXList", "AXGrid") and not everything:
        found = ax.get(ref, "AXVisibleChildren") or None
    return list((ax.get(ref, "AXChildren") if found is None else found) or ())


def words(value: Any) -> str:
    """A value may also be an element, a date or a list, none of which is text."""
    if isinstance(value, int | float):
        return f"{value:.12g}"
    return str(value) if isinstance(value, str) else ""
