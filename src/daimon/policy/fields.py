"""What kind of place text goes into: a sheet, an editor, a search field, a page."""

from daimon.model.elements import Element, Lineage, Role, State
from daimon.model.roles import is_command, nearest, takes_text
from daimon.model.windows import Window
from daimon.policy import words
from daimon.policy.applications import TERMINALS, belongs_to

_TALLEST_CHAT_FIELD = 160


def is_spreadsheet(focus: Lineage) -> bool:
    if focus[-1].role not in (Role.CELL, Role.TABLE):
        return False
    return any("spreadsheet" in element.native_role or State.EDITABLE in element.states for element in focus)


def is_in_cell(focus: Lineage) -> bool:
    """In a sheet's cell that is open for editing."""
    return any("spreadsheet" in element.native_role for element in focus)


def writes_into(focus: Lineage) -> bool:
    return bool(focus) and ((takes_text(focus[-1]) and not is_display(focus[-1])) or is_spreadsheet(focus))


def is_display(element: Element) -> bool:
    """A field that can't be edited, though keys may change it, as on a calculator."""
    return element.role is Role.TEXTBOX and State.EDITABLE not in element.states


def is_search(field: Element) -> bool:
    return State.SEARCH in field.states or (
        takes_text(field) and words.is_search(field.name or field.description)
    )


def is_plain_field(focus: Lineage) -> bool:
    """One line, in which text neither searches nor sends."""
    if not focus or (field := focus[-1]).role not in (Role.TEXTBOX, Role.PASSWORD) or is_multiline(field):
        return False
    return not is_search(field) and "lookup" not in words.meanings("fields", field.name)


def is_multiline(field: Element) -> bool:
    return State.MULTILINE in field.states


def in_page(lineage: Lineage) -> bool:
    """In web content, as against a word processor's or a spreadsheet's document."""
    document = nearest(lineage, Role.DOCUMENT)
    if document is None:
        return False
    # LibreOffice's pane of slides is a frame with no page around it.
    outermost = next(element for element in lineage if element.role is Role.DOCUMENT)
    in_office = "spreadsheet" in document.native_role or outermost.native_role == "document frame"
    return State.EDITABLE not in document.states and not in_office


def is_editor(focus: Lineage) -> bool:
    """Return makes a line or moves to the next cell, whatever buttons stand around."""
    field = focus[-1]
    if is_spreadsheet(focus) or (field.role is Role.DOCUMENT and takes_text(field)):
        return True
    if not takes_text(field) or not is_multiline(field):
        return False
    in_office = nearest(focus, Role.DOCUMENT) is not None and not in_page(focus)
    return in_office or field.bounds is None or field.bounds.height > _TALLEST_CHAT_FIELD


def is_terminal(window: Window | None, lineage: Lineage) -> bool:
    """Or a run box. Their buttons and menu items are controls like any other."""
    if nearest(lineage, Role.TERMINAL):
        return True
    element = lineage[-1] if lineage else None
    if window is None or (element is not None and is_command(element)):
        return False
    # A terminal drawn in a web view, as in code editors, is a text box that says so.
    embedded = element is not None and takes_text(element) and element.name.lower().startswith("terminal ")
    return embedded or belongs_to(window, TERMINALS) or words.is_run_box(window.title)
