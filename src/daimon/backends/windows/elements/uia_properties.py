"""What UI Automation's cached properties mean."""

import sys

assert sys.platform == "win32"

import math
from typing import Any

from daimon.backends.windows import constants as c
from daimon.backends.windows import handles
from daimon.backends.windows.elements import roles
from daimon.backends.windows.elements.node import states_of
from daimon.model.elements import Role, State
from daimon.model.geometry import Rect

PRESS_PATTERNS = (
    c.UIA_IsInvokePatternAvailablePropertyId,
    c.UIA_IsTogglePatternAvailablePropertyId,
    c.UIA_IsExpandCollapsePatternAvailablePropertyId,
    c.UIA_IsSelectionItemPatternAvailablePropertyId,
)
CACHED = (
    *(c.UIA_RuntimeIdPropertyId, c.UIA_NativeWindowHandlePropertyId, c.UIA_BoundingRectanglePropertyId),
    *(c.UIA_ControlTypePropertyId, c.UIA_ClassNamePropertyId, c.UIA_AutomationIdPropertyId),
    *(c.UIA_AriaRolePropertyId, c.UIA_AriaPropertiesPropertyId),
    *(
        c.UIA_NamePropertyId,
        c.UIA_HelpTextPropertyId,
        c.UIA_AcceleratorKeyPropertyId,
        c.UIA_AccessKeyPropertyId,
    ),
    *(c.UIA_IsEnabledPropertyId, c.UIA_IsOffscreenPropertyId, c.UIA_HasKeyboardFocusPropertyId),
    *(c.UIA_IsPasswordPropertyId, c.UIA_ValueIsReadOnlyPropertyId, c.UIA_WindowIsModalPropertyId),
    *(c.UIA_ToggleToggleStatePropertyId, c.UIA_ExpandCollapseExpandCollapseStatePropertyId),
    *(c.UIA_SelectionItemIsSelectedPropertyId, c.UIA_GridRowCountPropertyId),
    *(c.UIA_LegacyIAccessibleRolePropertyId, c.UIA_LegacyIAccessibleStatePropertyId),
    *(c.UIA_IsValuePatternAvailablePropertyId, c.UIA_IsRangeValuePatternAvailablePropertyId),
    *(c.UIA_IsTextPatternAvailablePropertyId, c.UIA_IsGridItemPatternAvailablePropertyId),
    *(c.UIA_IsScrollPatternAvailablePropertyId, *PRESS_PATTERNS),
)
"""No value is among them, so that a password's is never asked for."""

_TERMINALS = {"TermControl", "xterm-helper-textarea"}
_SEARCHES = {"searchbox", "OmniboxViewViews", "urlbar-input", "SearchEditBox"}
_TOGGLED = {c.ToggleState_On: State.CHECKED, c.ToggleState_Indeterminate: State.MIXED}
_EXPANSION = {
    c.ExpandCollapseState_Collapsed: State.COLLAPSED,
    c.ExpandCollapseState_Expanded: State.EXPANDED,
    c.ExpandCollapseState_PartiallyExpanded: State.EXPANDED,
}


class Properties:
    """An unsupported property reads as its default, which for a pattern's state is not always "off"."""

    def __init__(self, element: Any) -> None:
        self.get = element.GetCachedPropertyValue

    def string(self, identifier: int) -> str:
        return handles.well_formed(self.get(identifier) or "")

    def bounds(self) -> Rect | None:
        # As a property value it is left, top, width and height.
        numbers = self.get(c.UIA_BoundingRectanglePropertyId)
        rect = Rect(*map(round, numbers)) if numbers and all(map(math.isfinite, numbers)) else None
        return rect if rect and rect.area else None

    def native_role(self) -> str:
        return self._control_type()[0]

    def role(self) -> Role:
        role = self._control_type()[1]
        if self.get(c.UIA_IsPasswordPropertyId):
            return Role.PASSWORD
        if not _TERMINALS.isdisjoint(self.string(c.UIA_ClassNamePropertyId).split()):
            return Role.TERMINAL
        if aria := roles.ARIA.get(self.string(c.UIA_AriaRolePropertyId)):
            return aria
        legacy = roles.MSAA.get(self.get(c.UIA_LegacyIAccessibleRolePropertyId))
        if role is Role.WINDOW and (legacy is Role.DIALOG or self.get(c.UIA_WindowIsModalPropertyId)):
            return Role.DIALOG
        if role is Role.BUTTON and self.get(c.UIA_IsTogglePatternAvailablePropertyId):
            return Role.TOGGLE
        if role in (Role.ROW, Role.UNKNOWN) and self.get(c.UIA_IsGridItemPatternAvailablePropertyId):
            return Role.CELL
        if role is Role.DOCUMENT and self._writable():
            return Role.TEXTBOX
        if role is Role.UNKNOWN and self.get(c.UIA_IsScrollPatternAvailablePropertyId):
            return Role.SCROLLAREA
        return legacy if role is Role.UNKNOWN and legacy and legacy is not Role.WINDOW else role

    def states(self, role: Role) -> State:
        get = self.get
        states = states_of(get(c.UIA_LegacyIAccessibleStatePropertyId) or 0) & State.DEFAULT
        if get(c.UIA_IsTogglePatternAvailablePropertyId):
            states |= _TOGGLED.get(get(c.UIA_ToggleToggleStatePropertyId), State.NONE)
        expands = get(c.UIA_IsExpandCollapsePatternAvailablePropertyId)
        if expands:
            states |= _EXPANSION.get(get(c.UIA_ExpandCollapseExpandCollapseStatePropertyId), State.NONE)
        marks = (c.UIA_AriaRolePropertyId, c.UIA_ClassNamePropertyId, c.UIA_AutomationIdPropertyId)
        typed_into = role in (Role.TEXTBOX, Role.PASSWORD, Role.COMBOBOX, Role.SPINBUTTON)
        facts = {
            State.DISABLED: not get(c.UIA_IsEnabledPropertyId),
            State.FOCUSED: get(c.UIA_HasKeyboardFocusPropertyId),
            State.OFFSCREEN: get(c.UIA_IsOffscreenPropertyId),
            State.MODAL: get(c.UIA_WindowIsModalPropertyId),
            State.CHECKED if role is Role.RADIO else State.SELECTED: get(
                c.UIA_SelectionItemIsSelectedPropertyId
            ),
            State.PRESSABLE: any(map(get, PRESS_PATTERNS)),
            State.SUBMENU: role is Role.MENUITEM and states & (State.EXPANDED | State.COLLAPSED),
            State.EDITABLE: self._takes_text(role) if typed_into else role is Role.CELL and self._writable(),
            State.MULTILINE: role is Role.TEXTBOX and self._multiline(),
            State.SEARCH: typed_into and not _SEARCHES.isdisjoint(map(self.string, marks)),
        }
        for state, holds in facts.items():
            if holds:
                states |= state
        return states

    def _control_type(self) -> tuple[str, Role]:
        return roles.UIA.get(self.get(c.UIA_ControlTypePropertyId), ("Unknown", Role.UNKNOWN))

    def _writable(self) -> bool:
        valued = self.get(c.UIA_IsValuePatternAvailablePropertyId)
        return bool(valued and not self.get(c.UIA_ValueIsReadOnlyPropertyId))

    def _takes_text(self, role: Role) -> bool:
        # A drop-down that can only be chosen from has a writable value too, but no text.
        if role is Role.COMBOBOX:
            return self._writable() and bool(self.get(c.UIA_IsTextPatternAvailablePropertyId))
        return self._writable() or not self.get(c.UIA_IsValuePatternAvailablePropertyId)

    def _multiline(self) -> bool:
        return self.native_role() == "Document" or "multiline=true" in self.string(
            c.UIA_AriaPropertiesPropertyId
        )
