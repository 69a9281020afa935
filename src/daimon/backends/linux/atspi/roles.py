"""AT-SPI's roles and states in Daimon's words."""

from functools import lru_cache

from daimon.backends.linux.atspi.protocol import Is
from daimon.model.elements import Role, State

_NATIVE = {
    Role.WINDOW: "frame window internal_frame desktop_frame",
    Role.DIALOG: "dialog alert file_chooser color_chooser font_chooser",
    Role.GROUP: """filler panel section grouping viewport root_pane layered_pane glass_pane option_pane page
        split_pane directory_pane html_container embedded landmark article header footer block_quote comment
        title_bar calendar image_map log marquee audio video math description_list footnote autocomplete
        redundant_object definition description_value suggestion""",
    Role.FORM: "form",
    Role.SCROLLAREA: "scroll_pane",
    Role.TOOLBAR: "tool_bar",
    Role.STATUSBAR: "status_bar",
    Role.DOCUMENT: """document_frame document_spreadsheet document_presentation document_text document_web
        document_email""",
    Role.CANVAS: "canvas drawing_area",
    Role.TERMINAL: "terminal",
    Role.BUTTON: "push_button push_button_menu",
    Role.TOGGLE: "toggle_button switch",
    Role.CHECKBOX: "check_box",
    Role.RADIO: "radio_button",
    Role.LINK: "link",
    Role.TEXTBOX: "text entry editbar date_editor",
    Role.PASSWORD: "password_text",
    Role.SPINBUTTON: "spin_button",
    Role.COMBOBOX: "combo_box",
    Role.SLIDER: "slider dial rating",
    Role.SCROLLBAR: "scroll_bar",
    Role.PROGRESSBAR: "progress_bar level_bar",
    Role.MENUBAR: "menu_bar",
    Role.MENU: "menu popup_menu",
    Role.MENUITEM: "menu_item check_menu_item radio_menu_item tearoff_menu_item",
    Role.TABLIST: "page_tab_list",
    Role.TAB: "page_tab",
    Role.LIST: "list list_box",
    Role.LISTITEM: "list_item desktop_icon",
    Role.TREE: "tree",
    Role.TREEITEM: "tree_item",
    Role.TABLE: "table tree_table",
    Role.ROW: "table_row",
    Role.CELL: "table_cell",
    Role.HEADER: "column_header row_header table_column_header table_row_header",
    Role.HEADING: "heading",
    Role.TEXT: """label accelerator_label static paragraph caption description_term subscript superscript mark
        content_deletion content_insertion timer""",
    Role.IMAGE: "image icon animation arrow chart",
    Role.TOOLTIP: "tool_tip",
    Role.NOTIFICATION: "notification info_bar",
    Role.SEPARATOR: "separator",
}
ROLES = {native: role for role, natives in _NATIVE.items() for native in natives.split()}
COMMANDS = frozenset({Role.BUTTON, Role.TOGGLE, Role.CHECKBOX, Role.RADIO, Role.MENUITEM, Role.LINK})
RANGES = frozenset({Role.SLIDER, Role.SCROLLBAR, Role.PROGRESSBAR, Role.SPINBUTTON})
LISTS = frozenset({"table", "tree_table", "tree", "list", "list_box", "layered_pane"})
"""What may have any number of children."""
POPUP_FRAMES = ("window", "tool_tip", "popup_menu", "menu")

_STATES = {
    Is.FOCUSED: State.FOCUSED,
    Is.SELECTED: State.SELECTED,
    Is.CHECKED | Is.PRESSED: State.CHECKED,
    Is.INDETERMINATE: State.MIXED,
    Is.EXPANDED: State.EXPANDED,
    Is.DEFAULT: State.DEFAULT,
    Is.MODAL: State.MODAL,
}


@lru_cache(maxsize=1024)
def states_of(bits: int) -> State:
    states = State.NONE
    for bit, state in _STATES.items():
        if bits & bit:
            states |= state
    # Chromium calls a read-only field neither sensitive nor enabled.
    if not bits & (Is.SENSITIVE | Is.ENABLED | Is.READ_ONLY):
        states |= State.DISABLED
    if bits & (Is.EXPANDABLE | Is.COLLAPSED) and not bits & Is.EXPANDED:
        states |= State.COLLAPSED
    if bits & Is.EDITABLE and not bits & Is.READ_ONLY:
        states |= State.EDITABLE
    if not bits & Is.SHOWING:
        states |= State.OFFSCREEN
    return states
