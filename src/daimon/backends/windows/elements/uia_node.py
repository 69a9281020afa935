"""An element of UI Automation, and its control patterns."""

import sys

assert sys.platform == "win32"

import contextlib
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from daimon.backends.shortcuts import shortcuts_of
from daimon.backends.windows import api, com, handles, stack
from daimon.backends.windows import constants as c
from daimon.backends.windows.elements import controls, roles
from daimon.backends.windows.elements.node import (
    MANY,
    NEVER_READ,
    Node,
    first_in_view,
    mnemonic_of,
    plain_lines,
)
from daimon.backends.windows.elements.uia_properties import Properties
from daimon.model.diagnostics import ignoring
from daimon.model.elements import Caret, Element, Role, State
from daimon.model.errors import Refused, StaleRef, Unsupported
from daimon.model.geometry import Rect
from daimon.model.windows import WindowKind

if TYPE_CHECKING:
    from daimon.backends.windows.elements.uia import Automation

_PATTERNS = {
    "Invoke": c.UIA_InvokePatternId,
    "Toggle": c.UIA_TogglePatternId,
    "ExpandCollapse": c.UIA_ExpandCollapsePatternId,
    "SelectionItem": c.UIA_SelectionItemPatternId,
    "LegacyIAccessible": c.UIA_LegacyIAccessiblePatternId,
    "RangeValue": c.UIA_RangeValuePatternId,
    "ScrollItem": c.UIA_ScrollItemPatternId,
    "Grid": c.UIA_GridPatternId,
    "Text": c.UIA_TextPatternId,
}
_LEAVES = (Role.IMAGE, Role.PASSWORD, Role.SEPARATOR, Role.SCROLLBAR, Role.SLIDER, Role.CHECKBOX, Role.RADIO)
_START, _END = c.TextPatternRangeEndpoint_Start, c.TextPatternRangeEndpoint_End
_DEEPEST = 500
_FAR = 2**30
_URL = re.compile(r"[a-z][a-z\d+.-]+:\S.*")
_ADDRESS_FIELD, _ADDRESS_BOX = "41477", "PART_AutoSuggestBox"


class UiaNode(Node):
    """Holds the properties as they were when it was fetched. `path` fetches them again."""

    def __init__(self, automation: "Automation", element: Any, hwnd: int) -> None:
        self._automation, self._element, self._properties = automation, element, Properties(element)
        self._native = self._properties.get(c.UIA_NativeWindowHandlePropertyId)
        # A few elements have no id, and must not be taken for each other.
        super().__init__(self._properties.get(c.UIA_RuntimeIdPropertyId) or object(), self._native or hwnd)

    def describe(self, chars: int = 200) -> Element:
        properties = self._properties
        role = properties.role()
        states = properties.states(role)
        if role in (Role.TEXTBOX, Role.COMBOBOX) and self._is_address_bar():
            role = Role.TERMINAL
        if isinstance(self._control(), controls.Edit) and handles.info(self.hwnd).dwStyle & c.ES_MULTILINE:
            states |= State.MULTILINE
        if role is Role.DOCUMENT and self._editable_document():
            states |= State.EDITABLE | State.MULTILINE
        name, shortcut = (
            properties.string(c.UIA_NamePropertyId),
            properties.string(c.UIA_AcceleratorKeyPropertyId),
        )
        if role is Role.MENUITEM and "\t" in name:
            name, shortcut = name.split("\t", 1)
        hint = properties.string(c.UIA_HelpTextPropertyId)
        return Element(
            self,
            role,
            properties.native_role(),
            name or (hint if State.EDITABLE in states else ""),
            self._value(chars) if chars and role in roles.VALUED else "",
            hint[:chars],
            states,
            self.bounds(),
            shortcuts_of(shortcut),
            mnemonic_of(properties.string(c.UIA_AccessKeyPropertyId)),
            address=self._address() if role is Role.DOCUMENT and State.EDITABLE not in states else "",
        )

    def bounds(self) -> Rect | None:
        return self._properties.bounds()

    def children(self, everything: bool = False) -> Iterable[Node]:
        role = self._properties.role()
        if role in _LEAVES:
            return ()
        if role in (Role.LIST, Role.TREE, Role.TABLE):
            found: Iterable[UiaNode] = self._rows(everything)
        else:
            family = self._element.BuildUpdatedCache(self._automation.with_children)
            found = self._automation.nodes(family.GetCachedChildren(), self.hwnd)
        return (child for child in found if not child.is_another_window(self.hwnd))

    def is_another_window(self, hwnd: int) -> bool:
        """UI Automation nests owned windows in their owner. Each has its own rules, unless it is a pop-up."""
        if not self._top_level() or self._native == api.GetAncestor(hwnd, c.GA_ROOT):
            return False
        window = stack.read_window(self._native, None, ordered=False)
        if window is None or window.private or window.pid != handles.pid(hwnd):
            return True
        # XAML gives every pop-up the same title.
        is_named = window.title and "Popup" not in window.names[-1]
        return bool(is_named) or window.kind in (WindowKind.NORMAL, WindowKind.DIALOG)

    def search(self, *tests: tuple[int, object]) -> list["UiaNode"]:
        return self._automation.find(self._element, self.hwnd, *tests)

    @property
    def is_document(self) -> bool:
        return self._properties.native_role() == "Document"

    def path(self) -> list[Node]:
        fresh = self._node(self._element.BuildUpdatedCache(self._automation.alone))
        if isinstance(self.key, tuple) and fresh.key != self.key:
            raise StaleRef(handles.GONE)
        fresh.key = self.key
        return fresh.ancestry()

    def ancestry(self) -> list[Node]:
        """Up to its own top-level window, though UI Automation puts a dialog inside its owner."""
        nodes = [self]
        while not nodes[-1]._top_level():
            parent = self._automation.walker.GetParentElementBuildCache(
                nodes[-1]._element, self._automation.alone
            )
            if not parent or len(nodes) > _DEEPEST:
                raise StaleRef(handles.GONE)
            nodes.append(self._node(parent))
        return [*reversed(nodes)]

    def text(self) -> str:
        role = self._properties.role()
        if role is Role.PASSWORD:
            raise Refused(NEVER_READ)
        if role in roles.VALUED or self._properties.get(c.UIA_IsTextPatternAvailablePropertyId):
            return self._value(-1)
        return self._properties.string(c.UIA_NamePropertyId)

    def selection(self) -> str:
        if self._properties.role() is Role.PASSWORD:
            raise Refused(NEVER_READ)
        if self._properties.role() is Role.TABLE:
            raise Unsupported("This table does not tell which cells are selected. Give a range.")
        ranges = self._pattern("Text").GetSelection()
        texts = (
            ranges.GetElement(index).GetText(-1) or "" for index in range(ranges.Length if ranges else 0)
        )
        return plain_lines(handles.well_formed("\n".join(texts)))

    def caret(self) -> Caret:
        if isinstance(edit := self._control(), controls.Edit):
            return edit.caret()
        pattern = self._pattern("Text")
        whole, selections = pattern.DocumentRange, pattern.GetSelection()
        if not selections or not selections.Length:
            raise Unsupported(com.UNSUPPORTED)
        selection = selections.GetElement(0)
        ends = ((selection, _START), (selection, _END), (whole, _END))
        return Caret(*(self._offset(whole, *end) for end in ends))

    def table_size(self) -> tuple[int, int]:
        grid = self._pattern("Grid")
        return grid.CurrentRowCount, grid.CurrentColumnCount

    def row(self, index: int, columns: range) -> list[str]:
        grid = self._pattern("Grid")
        cells = (self._cell(grid, index, column) for column in columns)
        return [cell._cell_text() if cell else "" for cell in cells]

    def press(self) -> None:
        # Invoking such a button blocks the application's whole tree for as long as a dialog it opens is up.
        if isinstance(button := self._control(), controls.Button):
            return button.press()
        expanded = State.EXPANDED in self._properties.states(self._properties.role())
        actions = {
            "Invoke": "Invoke",
            "Toggle": "Toggle",
            "ExpandCollapse": "Collapse" if expanded else "Expand",
            "SelectionItem": "Select",
            "LegacyIAccessible": "DoDefaultAction",
        }
        for name, method in actions.items():
            with ignoring(Unsupported):
                getattr(self._pattern(name), method)()
                return None
        raise Unsupported(com.UNSUPPORTED)

    def grab_focus(self) -> None:
        self._element.SetFocus()

    def scroll_into_view(self) -> None:
        try:
            self._pattern("ScrollItem").ScrollIntoView()
        except Unsupported:
            if not self._native:
                raise
            controls.control(self._native).scroll_into_view()

    def insert_text(self, text: str) -> None:
        """UI Automation can only replace a whole value, which loses formatting and the undo history."""
        if not isinstance(edit := self._control(), controls.Edit):
            raise Unsupported(com.UNSUPPORTED)
        edit.insert_text(text)

    def set_text(self, text: str) -> None:
        if isinstance(edit := self._control(), controls.Edit):
            edit.set_text(text)
        else:
            self._pattern("Value").SetValue(text)

    def set_number(self, number: float) -> None:
        if isinstance(slider := self._control(), controls.Slider):
            slider.set_number(number)
        else:
            self._pattern("RangeValue").SetValue(number)

    def options(self) -> list[Element]:
        if isinstance(choice := self._control(), controls.Choice):
            return choice.options()
        if options := self._options():
            return options
        with self._opened():
            return self._options()

    def choose(self, option: Element) -> None:
        if isinstance(choice := self._control(), controls.Choice):
            return choice.choose(option)
        # A drop-down makes its options anew each time that it opens.
        with self._opened():
            named = [each for each in self._options() if each.name == option.name]
            same = [each for each in named if each.handle == option.handle] or named
            if len(same) != 1:
                raise StaleRef(handles.GONE)
            assert isinstance(same[0].handle, UiaNode)
            same[0].handle._pattern("SelectionItem").Select()
        return None

    def is_loading(self) -> bool:
        """Of a page."""
        try:
            hidden, state = map(
                self._element.GetCurrentPropertyValue,
                (c.UIA_IsOffscreenPropertyId, c.UIA_LegacyIAccessibleStatePropertyId),
            )
        except com.COMError as error:
            raise com.translated(error) from None
        if hidden:
            raise StaleRef(handles.GONE)
        return bool((state or 0) & c.STATE_SYSTEM_BUSY)

    def _node(self, element: Any) -> "UiaNode":
        return UiaNode(self._automation, element, self.hwnd)

    def _top_level(self) -> bool:
        return bool(self._native and api.GetAncestor(self._native, c.GA_ROOT) == self._native)

    def _address(self) -> str:
        """A page's value. That of any other document is its text."""
        valued = self._properties.get(c.UIA_IsValuePatternAvailablePropertyId)
        which = c.UIA_ValueValuePropertyId if valued else c.UIA_LegacyIAccessibleValuePropertyId
        value = handles.well_formed(self._element.GetCurrentPropertyValue(which) or "")
        return value if _URL.fullmatch(value) else ""

    def _is_address_bar(self) -> bool:
        """Explorer's, or a file dialog's. Return there runs whatever command it holds."""
        name = self._properties.string(c.UIA_AutomationIdPropertyId)
        if name != "TextBox" or handles.class_name(api.GetAncestor(self.hwnd, c.GA_ROOT)) != "CabinetWClass":
            return name == _ADDRESS_FIELD
        parent = self._automation.walker.GetParentElementBuildCache(self._element, self._automation.alone)
        return not parent or Properties(parent).string(c.UIA_AutomationIdPropertyId) == _ADDRESS_BOX

    def _control(self) -> controls.Control | None:
        return controls.control(self._native) if self._native else None

    def _pattern(self, name: str) -> Any:
        unknown = self._element.GetCurrentPattern(_PATTERNS[name])
        if not unknown:
            raise Unsupported(com.UNSUPPORTED)
        return unknown.QueryInterface(getattr(self._automation.interfaces, f"IUIAutomation{name}Pattern"))

    def _value(self, chars: int) -> str:
        """-1 is all of it."""
        get, read = self._properties.get, self._element.GetCurrentPropertyValue
        valued = get(c.UIA_IsValuePatternAvailablePropertyId)
        # An empty field's text may be its placeholder, while a page's value is its address.
        if get(c.UIA_IsTextPatternAvailablePropertyId) and (
            not valued or self._properties.native_role() == "Document"
        ):
            text = self._pattern("Text").DocumentRange.GetText(min(2 * chars, _FAR) if chars > 0 else -1)
        elif get(c.UIA_IsRangeValuePatternAvailablePropertyId):
            text = f"{read(c.UIA_RangeValueValuePropertyId):.15g}"
        elif valued:
            text = read(c.UIA_ValueValuePropertyId)
        else:
            text = read(c.UIA_LegacyIAccessibleValuePropertyId)
        return plain_lines(handles.well_formed(text or ""))[: chars if chars > 0 else None]

    def _editable_document(self) -> bool:
        with ignoring(Unsupported):
            return self._pattern("Text").DocumentRange.GetAttributeValue(c.UIA_IsReadOnlyAttributeId) is False
        return False

    def _offset(self, whole: Any, other: Any, endpoint: int) -> int:
        before = whole.Clone()
        before.MoveEndpointByRange(_END, other, endpoint)
        if self._properties.role() is Role.PASSWORD:
            return abs(int(before.MoveEndpointByUnit(_END, c.TextUnit_Character, -_FAR)))
        return len(plain_lines(handles.well_formed(before.GetText(-1) or "")))

    def _cell(self, grid: Any, row: int, column: int) -> "UiaNode | None":
        cell = grid.GetItem(row, column)
        return self._node(cell.BuildUpdatedCache(self._automation.alone)) if cell else None

    def _cell_text(self) -> str:
        """A spreadsheet's cell is named after its address, so an empty value stays empty."""
        valued = self._properties.get(c.UIA_IsValuePatternAvailablePropertyId)
        if self._properties.role() is Role.PASSWORD:
            return ""
        return self._value(-1) if valued else self._properties.string(c.UIA_NamePropertyId)

    def _rows(self, everything: bool) -> Iterator["UiaNode"]:
        """One at a time, so that a long list costs no more than what shows of it."""
        walker, request = self._automation.walker, self._automation.alone
        element = walker.GetFirstChildElementBuildCache(self._element, request)
        missed, seen = 0, set[Node]()
        while element:
            node = self._node(element)
            if everything or not node._properties.get(c.UIA_IsOffscreenPropertyId):
                missed = 0
                if node not in seen:
                    seen.add(node)
                    yield node
            elif (missed := missed + 1) > MANY // 10 and self._past_view(node):
                return
            elif (
                missed == 1
                and not self._past_view(node)
                and (first := self._first_row_in_view())
                and first not in seen
            ):
                seen.add(first)
                yield first
                element = first._element
            element = walker.GetNextSiblingElementBuildCache(element, request)

    def _past_view(self, row: "UiaNode") -> bool:
        view, bounds = self.bounds(), row.bounds()
        return bool(view and bounds and bounds.y >= view.bottom)

    def _first_row_in_view(self) -> "UiaNode | None":
        count, view = self._properties.get(c.UIA_GridRowCountPropertyId) or 0, self.bounds()
        if count <= MANY or not view:
            return None
        grid = self._pattern("Grid")
        index = first_in_view(
            count, lambda row: cell.bounds() if (cell := self._cell(grid, row, 0)) else None, view
        )
        cell = self._cell(grid, index, 0) if index < count else None
        if (
            not cell
            or cell._properties.get(c.UIA_IsOffscreenPropertyId)
            or self not in (path := cell.ancestry())
        ):
            return None
        row = path[path.index(self) + 1]
        assert isinstance(row, UiaNode)
        return row

    def _options(self) -> list[Element]:
        kind = (c.UIA_ControlTypePropertyId, c.UIA_ListItemControlTypeId)
        return [node.describe() for node in self.search(kind)]

    @contextlib.contextmanager
    def _opened(self) -> Iterator[None]:
        closed = State.COLLAPSED in self._properties.states(self._properties.role())
        if closed:
            front = handles.pid(api.GetForegroundWindow())
            if self._element.GetCurrentPropertyValue(c.UIA_ProcessIdPropertyId) not in (None, front):
                raise Unsupported(com.UNSUPPORTED)  # its list would take the person's keys
            self._pattern("ExpandCollapse").Expand()
        try:
            yield
        finally:
            if closed:
                with ignoring(com.COMError):  # choosing may have closed it
                    self._pattern("ExpandCollapse").Collapse()
