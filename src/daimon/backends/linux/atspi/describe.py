"""One node as an `Element`."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache
from typing import Any

from daimon.backends.linux.atspi import text
from daimon.backends.linux.atspi.addresses import address_of
from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.node_info import EVERYWHERE, NodeInfo, WindowContext, state_bits
from daimon.backends.linux.atspi.protocol import (
    ACTION_NAME,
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
    get,
    matches,
)
from daimon.backends.linux.atspi.roles import COMMANDS, RANGES, states_of
from daimon.backends.linux.atspi.shortcuts import read_binding
from daimon.backends.linux.atspi.toolkits.default import Toolkit
from daimon.model.elements import Element, Role, State
from daimon.model.geometry import Rect
from daimon.model.keys import Chord
from daimon.model.roles import TEXT_FIELDS
from daimon.model.windows import WindowKind

_LABELLED = TEXT_FIELDS | COMMANDS | {Role.COMBOBOX, Role.SLIDER, Role.TABLE, Role.LIST, Role.TREE}
_TEXT, _VALUE = PREFIX + "Text", PREFIX + "Value"
_SELECTED = common("Selection.GetSelectedChild", "i", 0)
_INLINE = frozenset(
    {"static", "link", "subscript", "superscript", "mark", "content_deletion", "content_insertion"}
)
_LIMITS = get("Value.MinimumValue"), get("Value.MaximumValue")
_ICON_NAME = re.compile(r"[a-z]+(?:-[a-z0-9]+)+")


@dataclass(slots=True)
class Draft:
    """An element in the making."""

    info: NodeInfo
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
    address: str = ""
    child_count: int | None = None
    whole: bool = False
    """Its children would add nothing."""
    wraps_entry: bool = False
    """A drop-down whose text field is a child of it."""
    runs: tuple[str, ...] = ()
    """Its own words before, between and after its children, where those words have no nodes."""
    number: int = 0
    total: int = 0
    limits: tuple[float, float] | None = None

    def element(self, children: tuple[Element, ...] = ()) -> Element:
        return Element(
            self.handle,
            self.role,
            self.info.role.replace("_", " "),
            self.name,
            self.value,
            self.description,
            self.states,
            self.bounds,
            self.shortcuts,
            self.mnemonic,
            children,
            address=self.address,
            number=self.number,
            total=self.total,
            limits=self.limits,
        )


async def describe(info: NodeInfo, parent: NodeInfo | None, chars: int) -> Draft:
    """`chars` is the most text to read."""
    node, toolkit = info.node, info.node.app.toolkit
    role = toolkit.role_of(info, parent)
    draft = Draft(info, node, role, states_of(info.state), None if info.box is EVERYWHERE else info.box)
    calls = _calls_for(toolkit, info.role, role)
    draft.whole = role is Role.SEPARATOR or info.role in toolkit.leaves
    if not calls:
        return draft
    answers = dict(zip(calls, await node.ask(*calls), strict=True))
    draft.native_name = name = answers[NAME] or ""
    draft.child_count = answers.get(CHILD_COUNT)
    draft.description = answers.get(DESCRIPTION) or ""
    draft.name = "" if toolkit.is_stand_in(name) else name.replace(EMBEDDED, "")
    _read_commands(draft, answers)
    if role is Role.COMBOBOX and toolkit.combo_named_by_value:
        draft.value, draft.name = draft.name, ""
        if _ICON_NAME.fullmatch(draft.value):  # GTK 3 tells the first column, which may be a picture
            option = await node.follow(_SELECTED)
            draft.value = (option and await option.get(NAME)) or draft.value
    if role in _LABELLED and (not draft.name or toolkit.prefers_label):
        await take_label(draft, answers[RELATIONS] if RELATIONS in answers else await node.get(RELATIONS))
    if info.role == "document_web":
        draft.address = await address_of(node)
    if info.role in _INLINE:
        draft.states |= State.INLINE
    await toolkit.amend(draft, parent)
    await _read_content(draft, answers, chars)
    if role in (Role.SLIDER, Role.SPINBUTTON) and toolkit.shows_pages:
        low, high = await node.ask(*_LIMITS)
        draft.limits = (low, high) if low is not None and high is not None and low < high else None
    if ATTRIBUTES in answers:
        _apply_attributes(draft, answers[ATTRIBUTES] or {})
        await toolkit.take_attributes(draft, answers[ATTRIBUTES] or {})
    if role in (Role.TEXT, Role.HEADING, Role.CELL):
        draft.name = draft.name[:chars]
    if role in COMMANDS:
        draft.name = draft.name.strip()
    return draft


@cache
def _calls_for(toolkit: Toolkit, native: str, role: Role) -> tuple[Call, ...]:
    wanted = {} if role is Role.SEPARATOR else toolkit.calls_for(native, role)
    return tuple(call for call, needed in wanted.items() if needed)


def _read_commands(draft: Draft, answers: dict[Call, Any]) -> None:
    role, info = draft.role, draft.info
    if binding := answers.get(KEY_BINDING):
        draft.mnemonic, draft.shortcuts = read_binding(binding)
    # A page's option "selects", though a command palette's runs a command.
    if role in COMMANDS or role is Role.COMBOBOX or answers.get(ACTION_NAME) in ("click", "select"):
        draft.states |= State.PRESSABLE
    if role is Role.MENUITEM:
        if info.role == "menu" or info.has(Is.HAS_POPUP):
            draft.states |= State.SUBMENU
        # Qt may write the accelerator into the label.
        draft.name, _, accelerator = draft.name.partition("\t")
        draft.shortcuts += read_binding(accelerator)[1]


async def take_label(draft: Draft, relations: list[Any] | None) -> None:
    node = draft.info.node
    labels = [
        label
        for kind, targets in relations or ()
        if kind == Relation.LABELLED_BY
        for label in node.app.nodes(targets)
    ]
    names = [name for (name,) in await ask_each(labels, NAME) if name]
    names = [name for name in names if not node.app.toolkit.is_stand_in(name)]
    draft.name = " ".join(names) or draft.name


async def _read_content(draft: Draft, answers: dict[Call, Any], chars: int) -> None:
    node, role, toolkit = draft.info.node, draft.role, draft.info.node.app.toolkit
    interfaces, length = answers.get(INTERFACES) or (), answers.get(LENGTH)
    has_text = length is not None or _TEXT in interfaces
    if role is Role.PASSWORD:
        return
    if role is Role.COMBOBOX and not toolkit.combo_named_by_value and not draft.info.has(Is.EDITABLE):
        draft.value = await _chosen(node)
        if not draft.value and has_text and (answers.get(ATTRIBUTES) or {}).get("tag") != "select":
            # One that a page has built of its own parts shows its choice, or else its purpose, as its text.
            draft.value = (await text.with_children(node, chars)).strip().partition("\n")[0].strip()
            draft.name = draft.name or draft.value
    elif has_text and (role in TEXT_FIELDS or role in (Role.TERMINAL, Role.COMBOBOX)):
        await _read_field(draft, chars, length)
        # A spin button that takes no text may show its number in words, or not at all.
        if role is Role.SPINBUTTON and not draft.info.has(Is.EDITABLE) and not draft.value.isdecimal():
            draft.value = f"{number:.10g}" if (number := await node.get(NUMBER)) else draft.value
    elif role in RANGES:
        number = await node.get(NUMBER) if _VALUE in interfaces else answers.get(NUMBER)
        draft.value = draft.value if number is None else f"{number:.10g}"
    elif has_text:
        toolkit.take_prose(draft, await text.raw(node, 0, chars))


async def _read_field(draft: Draft, chars: int, length: int | None) -> None:
    info = draft.info
    draft.whole = info.toolkit.fields_are_leaves
    if info.has(Is.MULTI_LINE) or draft.role is Role.TERMINAL:
        draft.states |= State.MULTILINE
    value = await text.unless_masked(info.node, info.state, 0, chars, length)
    if value is None:
        draft.role = Role.PASSWORD
    else:
        draft.value = value


async def _chosen(select: Node) -> str:
    for menu in await select.follow_all(CHILDREN):
        if menu.app.toolkit.tells_selected_child:
            option = await menu.follow(_SELECTED)
        else:
            option = next(iter(await menu.follow_all(matches(states=Is.SELECTED, limit=1))), None)
        if option:
            name, words = await option.ask(NAME, STATE)
            return name or "" if state_bits(words) & Is.SELECTED else ""
    return ""


def _apply_attributes(draft: Draft, attributes: dict[str, Any]) -> None:
    draft.name = draft.name or attributes.get("placeholder-text") or attributes.get("placeholder") or ""
    kinds = {attributes.get(key) for key in ("text-input-type", "xml-roles", "class", "id")}
    if kinds & draft.info.toolkit.search_marks and draft.role is not Role.GROUP:
        draft.states |= State.SEARCH
    if draft.info.role == "landmark" and "form" in kinds:
        draft.role = Role.FORM
    if draft.native_name == "Search" and draft.role is Role.TEXTBOX:
        draft.states |= State.SEARCH


def name_root(context: WindowContext, draft: Draft) -> None:
    """The desktop knows better than the toolkit what kind of window it is."""
    kind = context.window.kind
    if context.popup:
        draft.role = Role.TOOLTIP if kind is WindowKind.TOOLTIP else Role.MENU
    else:
        draft.role = Role.DIALOG if kind is WindowKind.DIALOG else draft.role
        draft.name = draft.name or context.window.title
