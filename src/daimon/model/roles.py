"""Families of roles, and the other names that callers use for them."""

from daimon.model.elements import Element, Lineage, Role, State
from daimon.model.errors import InvalidArguments

COMMANDS = frozenset({Role.BUTTON, Role.TOGGLE, Role.LINK, Role.MENUITEM})
"""Their label says what they do."""
TEXT_FIELDS = frozenset({Role.TEXTBOX, Role.PASSWORD, Role.SPINBUTTON})
SWITCHES = frozenset({Role.CHECKBOX, Role.RADIO, Role.TOGGLE})
FIELDS = TEXT_FIELDS | {Role.COMBOBOX, Role.SLIDER}
"""They take their name from the label beside them."""
ITEMS = frozenset({Role.LISTITEM, Role.TREEITEM, Role.CELL, Role.ROW})
COLLECTIONS = frozenset({Role.LIST, Role.TREE, Role.TABLE})
SURFACES = frozenset({Role.DOCUMENT, Role.CANVAS, Role.TERMINAL})
CONTROLS = COMMANDS | FIELDS | SWITCHES | (ITEMS - {Role.ROW}) | {Role.TAB, Role.HEADER, Role.TERMINAL}
WHOLES = COMMANDS | FIELDS | SWITCHES | {Role.TAB}
"""A click anywhere on one does the same."""
FILLABLE = FIELDS | SWITCHES | {Role.CELL, Role.LIST}

_PLAIN = frozenset({Role.GROUP, Role.TEXT, Role.HEADING, Role.IMAGE, Role.UNKNOWN})

_ALSO_CALLED = {
    Role.WINDOW: "frame application",
    Role.DIALOG: "alert alertdialog sheet window",
    Role.GROUP: "pane panel section splitgroup radiogroup",
    Role.SCROLLAREA: "scrollpane",
    Role.DOCUMENT: "webarea documentweb",
    Role.BUTTON: "pushbutton menubutton splitbutton",
    Role.TOGGLE: "togglebutton switch button checkbox disclosuretriangle menubutton",
    Role.CHECKBOX: "check switch",
    Role.RADIO: "radiobutton",
    Role.LINK: "hyperlink",
    Role.TEXTBOX: "textfield textarea edit entry input field searchbox searchfield",
    Role.PASSWORD: "securetextfield passwordtext textbox textfield edit entry input field",
    Role.SPINBUTTON: "spinner incrementor stepper textbox field",
    Role.COMBOBOX: "popupbutton select dropdown choice",
    Role.PROGRESSBAR: "progressindicator",
    Role.MENUITEM: "menubaritem menu checkmenuitem radiomenuitem",
    Role.TABLIST: "tabgroup pagetablist",
    Role.TAB: "tabitem pagetab",
    Role.LIST: "listbox",
    Role.LISTITEM: "option item icon",
    Role.TREE: "outline",
    Role.TABLE: "grid datagrid",
    Role.CELL: "tablecell gridcell dataitem",
    Role.HEADER: "headeritem columnheader rowheader",
    Role.TEXT: "statictext static label paragraph",
    Role.IMAGE: "icon img",
}


def roles_named(name: str) -> frozenset[Role]:
    """Reads `button`, `AXButton`, `push button`, `ControlType.Button` or `UIA_ButtonControlTypeId`."""
    word = "".join(filter(str.isalnum, name.lower()))
    word = word.removeprefix("ax").removeprefix("uia").removeprefix("controltype")
    word = word.removesuffix("controltypeid").removesuffix("control")
    return frozenset(role for role in Role if word == role or word in _ALSO_CALLED.get(role, "").split())


def parse_role(name: str) -> frozenset[Role]:
    if roles := roles_named(name):
        return roles
    raise InvalidArguments(f"Unknown role {name[:40]!r}. The roles are: {', '.join(Role)}.")


def has_role(element: Element, name: str) -> bool:
    return element.role in roles_named(name) or element.native_role.casefold() == name.casefold()


def is_command(element: Element) -> bool:
    """A button, link or menu item, or anything plain that was given an action, as web pages do."""
    return element.role in COMMANDS or (element.role in _PLAIN and State.PRESSABLE in element.states)


def is_control(element: Element) -> bool:
    return element.role in CONTROLS or is_command(element)


def takes_text(element: Element) -> bool:
    if element.role in COMMANDS:
        return False
    return element.role in TEXT_FIELDS or element.role is Role.TERMINAL or State.EDITABLE in element.states


def nearest(lineage: Lineage, *roles: Role) -> Element | None:
    return next((element for element in reversed(lineage) if element.role in roles), None)


def to_target(lineage: Lineage) -> Lineage:
    """Ends the lineage at what a click on its last element works: an icon stands for its button."""
    pressable = 0
    for depth in range(len(lineage), 0, -1):
        element = lineage[depth - 1]
        is_heading = element.role is Role.TAB or (
            element.role is Role.TOGGLE and State.EXPANDED in element.states
        )
        if is_heading and not _overlap(element, lineage[-1]):
            break  # GTK makes a tab the parent of its page, and an expander of its content
        if element.role in CONTROLS:
            return lineage[: depth if element.role in COMMANDS else pressable or depth]
        if element.role in SURFACES:
            break
        if not pressable and is_command(element):
            pressable = depth
    return lineage[:pressable] if pressable else lineage


def _overlap(one: Element, other: Element) -> bool:
    return one is other or bool(one.bounds and other.bounds and one.bounds.overlap(other.bounds))
