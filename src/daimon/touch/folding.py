"""Makes a window's tree lean: bars by the names of their buttons, and tables by rows.

What is folded still answers to its label, and a tree that is narrowed by ref or roles is not folded.
"""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import groupby

from daimon.model.budget import fitting
from daimon.model.elements import Element, Role, State
from daimon.model.roles import is_control
from daimon.model.windows import Window, WindowKind
from daimon.policy.applications import BROWSERS, belongs_to
from daimon.touch.outline import Summary, quoted
from daimon.touch.prose import fills_document

FEW_TOOLS = 8
_NAMES_BYTES = 110
_BUTTONS = (Role.BUTTON, Role.TOGGLE)
_NOTABLE = State.FOCUSED | State.CHECKED | State.SELECTED | State.EXPANDED | State.PRESSABLE | State.MORE
_IN_USE = _NOTABLE & ~State.PRESSABLE
_OF_THE_PAGE = (Role.DOCUMENT, Role.DIALOG, Role.MENU, Role.NOTIFICATION)


def folded(window: Window, root: Element) -> Element:
    if not is_browser(window, root):
        return _folded(root, None)
    idle = [each for each in browser_frame(root) if _is_idle(each)]
    named = [each.name for each in idle if each.name and State.DISABLED not in each.states]
    root = _folded(_without(root, {each.handle for each in idle}), None)
    bar = Element(Summary(root.handle, f"browser buttons {_listed(named, len(idle))}"), Role.TOOLBAR)
    return replace(root, children=(*root.children, bar)) if idle else root


def is_browser(window: Window, root: Element) -> bool:
    """As against a dialog or a bubble of one."""
    if window.kind is not WindowKind.NORMAL or not belongs_to(window, BROWSERS):
        return False
    return any(each.role is Role.DOCUMENT or State.SEARCH in each.states for each in root.walk())


def browser_frame(element: Element) -> Iterator[Element]:
    """What surrounds the page, and is the same at every visit."""
    yield element
    for child in element.children:
        if child.role not in _OF_THE_PAGE:
            yield from browser_frame(child)


def _folded(element: Element, document: Element | None) -> Element:
    if element.role is Role.TOOLBAR and document is None:
        return _tool_bar(element)
    if (
        document
        and fills_document(element, document)
        and all(cell.name.isalnum() for cell in element.children)
    ):
        return replace(element, children=tuple(_sheet_rows(element)))
    if document and element.role is Role.ROW and element.children and all(map(_is_plain, element.children)):
        cells = " ".join(quoted(cell.name) for cell in element.children)
        if not element.states & _IN_USE:
            return replace(element, handle=Summary(element.handle, f"row {cells}", element), children=())
    inside = element if element.role is Role.DOCUMENT else document
    element = replace(element, children=tuple(_folded(child, inside) for child in element.children))
    if document and element.role is Role.ROW and len(element.children) > 1 and not element.states & _NOTABLE:
        # Its check box or its "Delete" belongs to this row and no other.
        return replace(element, handle=Summary(element.handle, "row"))
    return replace(element, role=Role.GROUP, name="") if document and _only_wraps(element) else element


def _only_wraps(element: Element) -> bool:
    """As a page's list of links, or the item or cell around each link, which say nothing of their own."""
    if element.states & _NOTABLE or not element.children or element.value:
        return False
    if element.role is Role.LIST:
        return not element.name and all(child.role is Role.GROUP for child in element.children)
    if element.role not in (Role.LISTITEM, Role.CELL, Role.HEADER, Role.ROW):
        return False
    inner = [each for child in element.children for each in child.walk()]
    said = " ".join(f"{each.name} {each.value}" for each in inner)
    repeats = all(word in said for word in element.name.split() if any(map(str.isalnum, word)))
    return repeats and any(map(is_control, inner))


def _is_plain(cell: Element) -> bool:
    return cell.role in (Role.CELL, Role.HEADER) and not (
        cell.children or cell.value or cell.states & _NOTABLE
    )


def _is_idle(element: Element) -> bool:
    only_words = not any(is_control(each) for child in element.children for each in child.walk())
    return element.role in _BUTTONS and not element.states & _IN_USE and only_words


def _tool_bar(bar: Element) -> Element:
    idle = [each for each in bar.walk() if _is_idle(each)]
    if len(idle) <= FEW_TOOLS:
        return bar
    named = [each.name for each in idle if each.name and State.DISABLED not in each.states]
    title = f"toolbar {quoted(bar.name)}" if bar.name else "toolbar"
    summary = Summary(bar.handle, f"{title} buttons {_listed(named, len(idle))}", bar)
    return replace(_without(bar, {each.handle for each in idle}), handle=summary)


def _listed(names: list[str], count: int) -> str:
    kept, _ = fitting(dict.fromkeys(names), _NAMES_BYTES)
    more = f" +{count - len(kept)} more" if count > len(kept) else ""
    return quoted(", ".join(kept)) + more


def _without(element: Element, handles: set[Hashable]) -> Element:
    kept = (_without(child, handles) for child in element.children if child.handle not in handles)
    return replace(element, children=tuple(kept))


def _sheet_rows(sheet: Element) -> Iterator[Element]:
    def letters(cell: Element) -> str:
        return cell.name.rstrip("0123456789")

    filled = (cell for cell in sheet.children if cell.value)
    for number, row in groupby(filled, lambda cell: cell.name.removeprefix(letters(cell))):
        cells = " ".join(f"{letters(cell)}={quoted(cell.value)}" for cell in row)
        yield Element(Summary((sheet.handle, number), f"row {number}: {cells}"), Role.ROW)
    yield from (cell for cell in sheet.children if State.FOCUSED in cell.states)
