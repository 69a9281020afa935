"""Accessibility's roles and shortcuts, in the model's words."""

from typing import Any

from daimon.backends.macos.keyboard import NAMED
from daimon.model.elements import Role
from daimon.model.keys import Chord

_ROLES = {
    Role.WINDOW: "AXWindow AXDrawer",
    Role.DIALOG: "AXSheet AXPopover",
    Role.GROUP: "AXGroup AXSplitGroup AXRadioGroup AXBrowser AXColumn AXMatte AXRuler",
    Role.SCROLLAREA: "AXScrollArea",
    Role.TOOLBAR: "AXToolbar",
    Role.DOCUMENT: "AXWebArea AXPage",
    Role.CANVAS: "AXLayoutArea",
    Role.BUTTON: "AXButton AXMenuButton AXDockItem AXColorWell",
    Role.TOGGLE: "AXDisclosureTriangle",
    Role.CHECKBOX: "AXCheckBox",
    Role.RADIO: "AXRadioButton",
    Role.LINK: "AXLink",
    Role.TEXTBOX: "AXTextField AXTextArea AXDateField AXTimeField",
    Role.SPINBUTTON: "AXIncrementor",
    Role.COMBOBOX: "AXComboBox AXPopUpButton",
    Role.SLIDER: "AXSlider",
    Role.SCROLLBAR: "AXScrollBar",
    Role.PROGRESSBAR: "AXProgressIndicator AXBusyIndicator AXLevelIndicator AXRelevanceIndicator",
    Role.MENUBAR: "AXMenuBar",
    Role.MENU: "AXMenu",
    Role.MENUITEM: "AXMenuItem AXMenuBarItem",
    Role.TABLIST: "AXTabGroup",
    Role.LIST: "AXList AXGrid",
    Role.TREE: "AXOutline",
    Role.TABLE: "AXTable",
    Role.ROW: "AXRow",
    Role.CELL: "AXCell",
    Role.HEADING: "AXHeading",
    Role.TEXT: "AXStaticText AXListMarker",
    Role.IMAGE: "AXImage AXImageMap",
    Role.TOOLTIP: "AXHelpTag",
    Role.SEPARATOR: "AXSplitter",
}
_SUBROLES = {
    Role.PASSWORD: "AXSecureTextField",
    Role.DIALOG: "AXDialog AXSystemDialog AXApplicationDialog AXApplicationAlertDialog",
    Role.FORM: "AXLandmarkForm",
    Role.TOGGLE: "AXToggle AXSwitch",
    Role.TAB: "AXTabButton",
    Role.TREEITEM: "AXOutlineRow",
    Role.HEADER: "AXSortButton",
    Role.SEPARATOR: "AXSeparatorDockItem",
}
_BY_ROLE = {name: role for role, names in _ROLES.items() for name in names.split()}
_BY_SUBROLE = {name: role for role, names in _SUBROLES.items() for name in names.split()}

WINDOW_BUTTONS = ("AXCloseButton", "AXMinimizeButton", "AXZoomButton", "AXFullScreenButton")
SHORTCUT = ("AXMenuItemCmdChar", "AXMenuItemCmdVirtualKey", "AXMenuItemCmdModifiers")
_MODIFIER_BITS = {"shift": 1, "alt": 2, "ctrl": 4, "fn": 16}
_NO_COMMAND = 8
_BY_CODE = {key.code: name for name, key in reversed(NAMED.items()) if not key.media}
_CONTROL_CHARACTERS = {
    "\r": "return",
    "\x03": "kpenter",
    "\t": "tab",
    " ": "space",
    "\x1b": "escape",
    "\x08": "backspace",
    "\x7f": "backspace",
    "\uf728": "forwarddelete",
}


def role_of(role: str | None, subrole: str | None) -> Role:
    if role == "AXSecureTextField":  # as some toolkits have it
        return Role.PASSWORD
    return _BY_SUBROLE.get(subrole or "") or _BY_ROLE.get(role or "", Role.UNKNOWN)


def shortcuts_of(values: dict[str, Any]) -> tuple[Chord, ...]:
    character, code, bits = (values[name] for name in SHORTCUT)
    character, bits = str(character or "").lower(), int(bits or 0)
    key = _CONTROL_CHARACTERS.get(character) or _BY_CODE.get(code) or character
    if not key:
        return ()
    held = {name for name, bit in _MODIFIER_BITS.items() if bits & bit}
    modifiers = frozenset(held if bits & _NO_COMMAND else {*held, "cmd"})
    return tuple(
        Chord(name, modifiers) for name in (("backspace", "delete") if key == "backspace" else (key,))
    )
