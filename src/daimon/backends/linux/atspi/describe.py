"""One node as an `Element`."""

from __future__ import annotations

import html
import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache
from typing import Any

from daimon.backends.linux.atspi import text
from daimon.backends.linux.atspi.application import MENUS_ARE_ITEMS, Node, Toolkit, ask_each
from daimon.backends.linux.atspi.children import BROWSERS, worth_counting
from daimon.backends.linux.atspi.protocol import (
    ATTRIBUTES,
    CHILD_COUNT,
    CHILDREN,
    DESCRIPTION,
    EMBEDDED,
    INTERFACES,
    KEY_BINDING,
    LENGTH,
    NAME,
    NUMBER,
    PREFIX,
    RELATIONS,
    STATE,
    Call,
    Is,
    Relation,
    common,
)
from daimon.backends.linux.atspi.roles import ROLES, states_of
from daimon.backends.linux.atspi.shortcuts import read_binding
from daimon.backends.linux.atspi.view import EVERYWHERE, Seen, View, state_bits
from daimon.model.elements import Element, Role, State
from daimon.model.geometry import Rect
from daimon.model.keys import Chord
from daimon.model.roles import TEXT_FIELDS
from daimon.model.windows import WindowKind

COMMANDS = frozenset({Role.BUTTON, Role.TOGGLE, Role.CHECKBOX, Role.RADIO, Role.MENUITEM, Role.LINK})
_RANGES = frozenset({Role.SLIDER, Role.SCROLLBAR, Role.PROGRESSBAR, Role.SPINBUTTON})
_LABELLED = TEXT_FIELDS | COMMANDS | {Role.COMBOBOX, Role.SLIDER, Role.TABLE, Role.LIST, Role.TREE}
_HINTED = TEXT_FIELDS | COMMANDS | {Role.COMBOBOX, Role.SLIDER, Role.IMAGE, Role.TAB, Role.DIALOG}
_SCRIPTABLE = frozenset({Role.GROUP, Role.IMAGE, Role.LISTITEM, Role.CELL, Role.HEADING})
"""What a page may have given an action."""
GTK3_LEAVES = frozenset(
    """label push_button toggle_button check_box radio_button slider progress_bar level_bar scroll_bar
    image icon spin_button menu_item check_menu_item radio_menu_item table_column_header""".split()  # noqa: SIM905
)
_TEXT, _VALUE = PREFIX + "Text", PREFIX + "Value"
_ACTION_NAME = common("Action.GetName", "i", 0)
_SELECTED = common("Selection.GetSelectedChild", "i", 0)
_SEARCH_KINDS = {"search", "searchbox", "OmniboxViewViews", "urlbar-input", "urlbar-results"}
_CLASS_NAME = re.compile(r"(?:Gtk|Adw)[A-Z]\w+|Tab|Tab list")
"""What GTK 4 gives for a widget that has no name."""
_ICON_NAME = re.compile(r"[a-z]+(?:-[a-z0-9]+)+")
_TAG = re.compile(r"<[^<>]*>")
_UNDERLINED = re.compile(r"_([^\W_])")


@dataclass(slots=True)
class Draft:
    """An element in the making."""

    seen: Seen
    handle: Hashable
    role: Role
    states: State
    bounds: Rect | None
    name: str = ""
    value: str = ""
    description: str = ""
    mnemonic: str = ""
    shortcuts: tuple[Chord, ...] = ()
    native_name: str = ""
    child_count: int | None = None
    whole: bool = False
    """Its children would add nothing."""

    def element(self, children: tuple[Element, ...] = ()) -> Element:
        return Element(
            self.handle,
            self.role,
            self.seen.role.replace("_", " "),
            self.name,
            self.value,
            self.description,
            self.states,
            self.bounds,
            self.shortcuts,
            self.mnemonic,
            children,
        )


def role_of(seen: Seen, parent: Seen | None) -> Role:
    role, toolkit = ROLES.get(seen.role, Role.UNKNOWN), seen.node.app.toolkit
    if seen.role == "menu" and toolkit in MENUS_ARE_ITEMS and seen.has(Is.SELECTABLE):
        return Role.MENUITEM
    if seen.has(Is.EDITABLE) and seen.role in ("paragraph", "section", "panel", "heading"):
        # The outermost editable part of a page is the field; in Writer, each paragraph is one.
        inside_field = toolkit in BROWSERS and parent is not None and parent.has(Is.EDITABLE)
        if not inside_field and (toolkit in BROWSERS or seen.role != "panel"):
            return Role.TEXTBOX
    if seen.role == "panel" and toolkit is Toolkit.GECKO and parent and parent.role == "internal_frame":
        return Role.DIALOG  # as from a page's confirm()
    if seen.role == "layered_pane" and toolkit is Toolkit.GTK3:
        return Role.LIST
    if seen.role == "icon" and parent and parent.role == "layered_pane":
        return Role.LISTITEM
    if parent and (seen.role.endswith("_chooser") or (seen.role == "frame" and toolkit is Toolkit.QT)):
        return Role.GROUP
    return role


async def describe(seen: Seen, parent: Seen | None, chars: int) -> Draft:
    """`chars` is the most text to read."""
    node, toolkit = seen.node, seen.node.app.toolkit
    role = role_of(seen, parent)
    draft = Draft(seen, node, role, states_of(seen.state), None if seen.box is EVERYWHERE else seen.box)
    calls = _calls_for(toolkit, seen.role, role)
    leaves = GTK3_LEAVES if toolkit is Toolkit.GTK3 else ("label", "image") if toolkit is Toolkit.GTK4 else ()
    draft.whole = role is Role.SEPARATOR or seen.role in leaves
    if not calls:
        return draft
    answers = dict(zip(calls, await node.ask(*calls), strict=True))
    draft.native_name = name = answers[NAME] or ""
    draft.child_count = answers.get(CHILD_COUNT)
    draft.description = answers.get(DESCRIPTION) or ""
    if toolkit is Toolkit.QT and draft.description.startswith("<"):  # a tooltip in rich text
        draft.description = " ".join(html.unescape(_TAG.sub(" ", draft.description)).split())
    draft.name = "" if toolkit is Toolkit.GTK4 and _CLASS_NAME.fullmatch(name) else name.replace(EMBEDDED, "")
    _read_commands(draft, answers)
    if role is Role.COMBOBOX and toolkit not in BROWSERS:
        draft.value, draft.name = draft.name, ""
        if _ICON_NAME.fullmatch(draft.value):  # GTK 3 tells the first column, which may be a picture
            option = await node.follow(_SELECTED)
            draft.value = (option and await option.get(NAME)) or draft.value
    is_blank_cell = role is Role.CELL and toolkit is Toolkit.GTK3 and not draft.name
    if is_blank_cell and await node.get(_ACTION_NAME) == "toggle":
        draft.role = Role.CHECKBOX
    if role in _LABELLED and (not draft.name or toolkit is Toolkit.GTK4):
        await _take_label(draft, answers[RELATIONS] if RELATIONS in answers else await node.get(RELATIONS))
    if toolkit is Toolkit.GTK4 and role in COMMANDS and (underlined := _UNDERLINED.search(name)):
        draft.mnemonic = underlined[1].lower() if draft.name != name else ""
    if toolkit is Toolkit.QT and parent and not has_keyboard(seen, parent):
        draft.states &= ~State.FOCUSED
    await _read_content(draft, answers, chars)
    if ATTRIBUTES in answers:
        _apply_attributes(draft, answers[ATTRIBUTES] or {})
    if role in (Role.TEXT, Role.HEADING, Role.CELL):
        draft.name = draft.name[:chars]
    if role in COMMANDS:
        draft.name = draft.name.strip()
        # In GTK 4, a named control holds only its label and icon, unless it opens something.
        draft.whole |= (
            toolkit is Toolkit.GTK4 and bool(draft.name) and not seen.has(Is.EXPANDABLE | Is.HAS_POPUP)
        )
    return draft


def has_keyboard(seen: Seen, parent: Seen) -> bool:
    """Qt marks the current tab or row as focused wherever the keyboard is."""
    current_only = seen.role in ("page_tab", "table_cell", "list_item", "tree_item")
    return seen.has(Is.FOCUSED) and (parent.has(Is.FOCUSED) or not current_only)


@cache
def _calls_for(toolkit: Toolkit, native: str, role: Role) -> tuple[Call, ...]:
    gtk3 = toolkit is Toolkit.GTK3
    if role is Role.SEPARATOR or (gtk3 and native in ("filler", "viewport", "scroll_pane")):
        return ()
    prose = role in (Role.TEXT, Role.GROUP, Role.HEADING, Role.CELL, Role.LISTITEM, Role.STATUSBAR)
    if toolkit is Toolkit.CHROMIUM:
        # Elsewhere, the words are in the names of its children.
        prose = native == "paragraph"
    elif toolkit in (Toolkit.GTK3, Toolkit.GTK4, Toolkit.QT):
        prose = native in ("paragraph", "section")
    # Chromium makes a group of a scripted run of text.
    scriptable_text = ("paragraph", "static") if toolkit is Toolkit.GECKO else ("paragraph",)
    browser_field = toolkit in BROWSERS and (role is Role.COMBOBOX or native in ("landmark", "list_box"))
    wanted = {
        NAME: True,
        CHILD_COUNT: worth_counting(toolkit, native) and not (gtk3 and native in GTK3_LEAVES),
        DESCRIPTION: role in _HINTED,
        KEY_BINDING: role in COMMANDS and role is not Role.LINK and toolkit is not Toolkit.GTK4,
        ATTRIBUTES: role in TEXT_FIELDS or browser_field,
        RELATIONS: role in TEXT_FIELDS and toolkit not in BROWSERS,
        LENGTH: role in (Role.TEXTBOX, Role.TERMINAL) or (role is Role.SPINBUTTON and gtk3),
        NUMBER: role in _RANGES and gtk3,
        INTERFACES: prose or (not gtk3 and (role in _RANGES or role is Role.COMBOBOX)),
        _ACTION_NAME: toolkit in BROWSERS and (role in _SCRIPTABLE or native in scriptable_text),
    }
    return tuple(call for call, needed in wanted.items() if needed)


def _read_commands(draft: Draft, answers: dict[Call, Any]) -> None:
    role, seen = draft.role, draft.seen
    if binding := answers.get(KEY_BINDING):
        draft.mnemonic, draft.shortcuts = read_binding(binding)
    # A page's option "selects", though a command palette's runs a command.
    if role in COMMANDS or role is Role.COMBOBOX or answers.get(_ACTION_NAME) in ("click", "select"):
        draft.states |= State.PRESSABLE
    if role is Role.MENUITEM:
        qt_parent = seen.node.app.toolkit is Toolkit.QT and draft.child_count
        if seen.role == "menu" or seen.has(Is.HAS_POPUP) or qt_parent:
            draft.states |= State.SUBMENU
        # Qt may write the accelerator into the label.
        draft.name, _, accelerator = draft.name.partition("\t")
        draft.shortcuts += read_binding(accelerator)[1]


async def _take_label(draft: Draft, relations: list[Any] | None) -> None:
    node = draft.seen.node
    labels = [
        label
        for kind, targets in relations or ()
        if kind == Relation.LABELLED_BY
        for label in node.app.nodes(targets)
    ]
    names = [name for (name,) in await ask_each(labels, NAME) if name]
    if node.app.toolkit is Toolkit.GTK4:
        names = [name for name in names if not _CLASS_NAME.fullmatch(name)]
    draft.name = " ".join(names) or draft.name


async def _read_content(draft: Draft, answers: dict[Call, Any], chars: int) -> None:
    node, role, toolkit = draft.seen.node, draft.role, draft.seen.node.app.toolkit
    interfaces, length = answers.get(INTERFACES) or (), answers.get(LENGTH)
    has_text = length is not None or _TEXT in interfaces
    if role is Role.PASSWORD:
        draft.whole = toolkit in BROWSERS
    elif role is Role.COMBOBOX and toolkit in BROWSERS and not draft.seen.has(Is.EDITABLE):
        draft.value = await _chosen(node)
    elif has_text and (role in TEXT_FIELDS or role in (Role.TERMINAL, Role.COMBOBOX)):
        await _read_field(draft, chars, length)
    elif role in _RANGES:
        number = await node.get(NUMBER) if _VALUE in interfaces else answers.get(NUMBER)
        draft.value = "" if number is None else f"{number:.10g}"
    elif has_text:
        words = await text.raw(node, 0, chars)
        if toolkit is Toolkit.CHROMIUM:
            # Each run of text is also a child.
            draft.whole = EMBEDDED not in words
            draft.name = words if draft.whole else draft.name
        elif words := words.replace(EMBEDDED, "").strip():
            if role is Role.CELL and toolkit is Toolkit.OFFICE:
                draft.value = words
            else:
                draft.name, draft.role = words, Role.TEXT if role is Role.GROUP else role


async def _read_field(draft: Draft, chars: int, length: int | None) -> None:
    seen = draft.seen
    draft.whole = seen.node.app.toolkit is Toolkit.CHROMIUM
    if seen.has(Is.MULTI_LINE) or draft.role is Role.TERMINAL:
        draft.states |= State.MULTILINE
    value = await text.unless_masked(seen.node, seen.state, 0, chars, length)
    if value is None:
        draft.role = Role.PASSWORD
    else:
        draft.value = value


async def _chosen(select: Node) -> str:
    for menu in await select.follow_all(CHILDREN):
        if option := await menu.follow(_SELECTED):
            name, words = await option.ask(NAME, STATE)
            return name or "" if state_bits(words) & Is.SELECTED else ""
    return ""


def _apply_attributes(draft: Draft, attributes: dict[str, Any]) -> None:
    draft.name = draft.name or attributes.get("placeholder-text") or attributes.get("placeholder") or ""
    kinds = {attributes.get(key) for key in ("text-input-type", "xml-roles", "class", "id")}
    if kinds & _SEARCH_KINDS and draft.role is not Role.GROUP:
        draft.states |= State.SEARCH
    if draft.seen.role == "landmark" and "form" in kinds:
        draft.role = Role.FORM
    if draft.native_name in ("GtkSearchEntry", "Search") and draft.role is Role.TEXTBOX:
        draft.states |= State.SEARCH


def name_root(view: View, draft: Draft) -> None:
    """The desktop knows better than the toolkit what kind of window it is."""
    kind = view.window.kind
    if view.popup:
        draft.role = Role.TOOLTIP if kind is WindowKind.TOOLTIP else Role.MENU
    else:
        draft.role = Role.DIALOG if kind is WindowKind.DIALOG else draft.role
        draft.name = draft.name or view.window.title
