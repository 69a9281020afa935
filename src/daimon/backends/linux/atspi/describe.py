"""One node as an `Element`."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from daimon.backends.linux.atspi import text
from daimon.backends.linux.atspi.application import Node, Toolkit, ask_each
from daimon.backends.linux.atspi.children import BROWSERS
from daimon.backends.linux.atspi.protocol import (
    ATTRIBUTES,
    CHILD_COUNT,
    CHILDREN,
    DESCRIPTION,
    EMBEDDED,
    INTERFACES,
    KEY_BINDING,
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
from daimon.backends.linux.atspi.view import Seen, state_bits
from daimon.model.elements import Element, Role, State
from daimon.model.geometry import Rect
from daimon.model.keys import Chord

FIELDS = frozenset({Role.TEXTBOX, Role.PASSWORD, Role.SPINBUTTON})
COMMANDS = frozenset({Role.BUTTON, Role.TOGGLE, Role.CHECKBOX, Role.RADIO, Role.MENUITEM, Role.LINK})
_RANGES = frozenset({Role.SLIDER, Role.SCROLLBAR, Role.PROGRESSBAR, Role.SPINBUTTON})
_LABELLED = FIELDS | COMMANDS | {Role.COMBOBOX, Role.SLIDER, Role.TABLE, Role.LIST, Role.TREE}
_HINTED = FIELDS | COMMANDS | {Role.COMBOBOX, Role.SLIDER, Role.IMAGE, Role.TAB, Role.DIALOG}
_ACTION_NAME = common("Action.GetName", "i", 0)
_CLASS_NAME = re.compile(r"(?:Gtk|Adw)[A-Z]\w+|Tab|Tab list")
"""What GTK 4 gives for a widget that has no name."""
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
    if seen.role == "menu" and toolkit in (Toolkit.GTK3, Toolkit.OFFICE) and seen.has(Is.SELECTABLE):
        return Role.MENUITEM
    if seen.has(Is.EDITABLE) and seen.role in ("paragraph", "section", "panel", "heading"):
        # The outermost editable part of a page is the field; in Writer, each paragraph is one.
        inside_field = toolkit in BROWSERS and parent is not None and parent.has(Is.EDITABLE)
        if not inside_field and (toolkit in BROWSERS or seen.role != "panel"):
            return Role.TEXTBOX
    if seen.role == "layered_pane" and toolkit is Toolkit.GTK3:
        return Role.LIST
    if seen.role == "icon" and parent and parent.role == "layered_pane":
        return Role.LISTITEM
    if seen.role == "frame" and parent and toolkit is Toolkit.QT:
        return Role.GROUP
    return role


async def describe(seen: Seen, parent: Seen | None, chars: int) -> Draft:
    """`chars` is the most text to read."""
    node, toolkit = seen.node, seen.node.app.toolkit
    role = role_of(seen, parent)
    draft = Draft(seen, node, role, states_of(seen.state), seen.box)
    if role is Role.SEPARATOR:
        draft.whole = True
        return draft
    calls = _calls_for(seen, role)
    answers = dict(zip(calls, await node.ask(*calls), strict=True))
    draft.native_name = name = answers[NAME] or ""
    draft.child_count = answers.get(CHILD_COUNT)
    draft.description = answers.get(DESCRIPTION) or ""
    draft.name = "" if toolkit is Toolkit.GTK4 and _CLASS_NAME.fullmatch(name) else name.replace(EMBEDDED, "")
    if binding := answers.get(KEY_BINDING):
        draft.mnemonic, draft.shortcuts = read_binding(binding)
    if role in COMMANDS or role is Role.COMBOBOX or answers.get(_ACTION_NAME) == "click":
        draft.states |= State.PRESSABLE
    if role is Role.MENUITEM and (seen.role == "menu" or seen.has(Is.HAS_POPUP)):
        draft.states |= State.SUBMENU
    if role is Role.COMBOBOX and toolkit not in BROWSERS:
        draft.value, draft.name = draft.name, ""
    if role in _LABELLED and (not draft.name or toolkit is Toolkit.GTK4):
        await _take_label(draft)
    if toolkit is Toolkit.GTK4 and role in COMMANDS and (underlined := _UNDERLINED.search(name)):
        draft.mnemonic = underlined[1].lower() if draft.name != name else ""
    interfaces = {name.removeprefix(PREFIX) for name in answers.get(INTERFACES) or ()}
    await _read_content(draft, interfaces, chars)
    _apply_attributes(draft, answers.get(ATTRIBUTES) or {})
    if role in (Role.TEXT, Role.HEADING, Role.CELL):
        draft.name = draft.name[:chars]
    return draft


def _calls_for(seen: Seen, role: Role) -> list[Call]:
    toolkit = seen.node.app.toolkit
    calls = [NAME]
    if seen.role not in ("filler", "viewport", "scroll_pane"):
        calls.append(CHILD_COUNT)
    if role in _HINTED:
        calls.append(DESCRIPTION)
    if role in COMMANDS and role is not Role.LINK and toolkit is not Toolkit.GTK4:
        calls.append(KEY_BINDING)
    if role in FIELDS or (toolkit in BROWSERS and (role is Role.COMBOBOX or seen.role == "landmark")):
        calls.append(ATTRIBUTES)
    prose = role in (Role.TEXT, Role.GROUP, Role.HEADING, Role.CELL, Role.LISTITEM, Role.STATUSBAR)
    if role in FIELDS | _RANGES | {Role.TERMINAL, Role.COMBOBOX} or (prose and _keeps_words_in_text(seen)):
        calls.append(INTERFACES)
    if toolkit is Toolkit.CHROMIUM and role in (Role.GROUP, Role.IMAGE, Role.LISTITEM):
        calls.append(_ACTION_NAME)
    return calls


def _keeps_words_in_text(seen: Seen) -> bool:
    """Elsewhere they are in its name, or in the names of its children."""
    toolkit = seen.node.app.toolkit
    if toolkit is Toolkit.CHROMIUM:
        return seen.role == "paragraph"
    return toolkit in (Toolkit.GECKO, Toolkit.OFFICE) or seen.role in ("paragraph", "section", "label")


async def _take_label(draft: Draft) -> None:
    node = draft.seen.node
    relations = await node.get(RELATIONS) or ()
    labels = [
        label
        for kind, targets in relations
        if kind == Relation.LABELLED_BY
        for label in node.app.nodes(targets)
    ]
    names = [name for (name,) in await ask_each(labels, NAME) if name]
    if node.app.toolkit is Toolkit.GTK4:
        names = [name for name in names if not _CLASS_NAME.fullmatch(name)]
    draft.name = " ".join(names) or draft.name


async def _read_content(draft: Draft, interfaces: set[str], chars: int) -> None:
    node, role = draft.seen.node, draft.role
    if role is Role.PASSWORD:
        draft.whole = node.app.toolkit in BROWSERS
    elif role is Role.COMBOBOX and node.app.toolkit in BROWSERS and not draft.seen.has(Is.EDITABLE):
        draft.value = await _chosen(node)
    elif "Text" in interfaces and (role in FIELDS or role in (Role.TERMINAL, Role.COMBOBOX)):
        await _read_field(draft, chars)
    elif "Value" in interfaces and role in _RANGES:
        number = await node.get(NUMBER)
        draft.value = "" if number is None else f"{number:.10g}"
    elif "Text" in interfaces:
        words = await text.raw(node, 0, chars)
        if node.app.toolkit is Toolkit.CHROMIUM:
            # Each run of text is also a child.
            draft.whole = EMBEDDED not in words
            draft.name = words if draft.whole else draft.name
        elif words := words.replace(EMBEDDED, "").strip():
            if role is Role.CELL and node.app.toolkit is Toolkit.OFFICE:
                draft.value = words
            else:
                draft.name, draft.role = words, Role.TEXT if role is Role.GROUP else role


async def _read_field(draft: Draft, chars: int) -> None:
    seen = draft.seen
    draft.whole = seen.node.app.toolkit is Toolkit.CHROMIUM
    if seen.has(Is.MULTI_LINE) or draft.role is Role.TERMINAL:
        draft.states |= State.MULTILINE
    value = await text.unless_masked(seen.node, seen.state, 0, chars)
    if value is None:
        draft.role = Role.PASSWORD
    else:
        draft.value = value


async def _chosen(select: Node) -> str:
    for menu in await select.follow_all(CHILDREN):
        if option := await menu.follow(common("Selection.GetSelectedChild", "i", 0)):
            name, words = await option.ask(NAME, STATE)
            return name or "" if state_bits(words) & Is.SELECTED else ""
    return ""


def _apply_attributes(draft: Draft, attributes: dict[str, Any]) -> None:
    draft.name = draft.name or attributes.get("placeholder-text") or attributes.get("placeholder") or ""
    kinds = {attributes.get(key) for key in ("text-input-type", "xml-roles", "class", "id")}
    if kinds & {"search", "searchbox", "OmniboxViewViews", "urlbar-input"} and draft.role is not Role.GROUP:
        draft.states |= State.SEARCH
    if draft.seen.role == "landmark" and "form" in kinds:
        draft.role = Role.FORM
    if draft.native_name in ("GtkSearchEntry", "Search") and draft.role is Role.TEXTBOX:
        draft.states |= State.SEARCH
