"""Acting on a node. Each action follows an answer from the application, so a frozen one is sent nothing."""

from __future__ import annotations

import asyncio
from typing import Any

from dbus_fast import Variant

from daimon.backends.linux.atspi import text
from daimon.backends.linux.atspi.application import Node
from daimon.backends.linux.atspi.children import INDEX, children_between
from daimon.backends.linux.atspi.describe import describe
from daimon.backends.linux.atspi.node_info import NodeInfo, Placement, read_info, role_name
from daimon.backends.linux.atspi.protocol import (
    CHILD_COUNT,
    EMBEDDED,
    LENGTH,
    PARENT,
    PREFIX,
    PROPERTIES,
    ROLE,
    WINDOW,
    Call,
    Is,
    common,
    method,
)
from daimon.backends.linux.atspi.walk import absorb
from daimon.model.elements import Element, Role
from daimon.model.errors import Failed, Unsupported

_DIALOG_SECONDS = 0.15
"""An action that takes longer may have opened a dialog, and ends only when that closes."""
_MOST_OPTIONS = 2000
_OPTIONS = ("menu_item", "list_item", "radio_menu_item", "check_menu_item")


async def perform(node: Node, call: Call, patient: bool = False) -> bool:
    """False if the application declined. Unless `patient`, one that is still at it has not."""
    if connection := await node.app.action_connection():
        answers, ended = connection.act(node.app.name, node.path, call)
        awaited: list[asyncio.Future[Any]] = [answers, ended]
    else:
        answers = node.app.send(node.path, call)
        awaited = [answers]
    await asyncio.wait(awaited, timeout=None if patient else _DIALOG_SECONDS)
    if answers.done():
        return answers.result()[0] not in (False, None)
    await node.get(ROLE)
    return True


async def require(node: Node, interface: str, advice: str) -> None:
    if not await node.offers(interface):
        raise Unsupported(advice)


def _require_enabled(info: NodeInfo) -> None:
    if not info.has(Is.SENSITIVE | Is.ENABLED):
        raise Failed("The element is disabled.")


async def press(info: NodeInfo) -> None:
    node, advice = info.node, "This element has no action of its own. Click it instead."
    _require_enabled(info)
    await require(node, "Action", advice)
    if node.app.toolkit.press_needs_direct_connection and not await node.app.action_connection():
        raise Unsupported(advice)
    count = len(await node.get(common("Action.GetActions")) or ())
    names = await node.ask(*(common("Action.GetName", "i", index) for index in range(min(count, 8))))
    action = node.app.toolkit.press_action([name or "" for name in names])
    if action is None:
        raise Unsupported(advice)
    if not await perform(node, method("Action.DoAction", "i", action)):
        raise Unsupported("The application declined the action. Click the element instead.")


async def grab_focus(info: NodeInfo) -> None:
    if not await perform(info.node, common("Component.GrabFocus")):
        raise Unsupported("This element can't be given focus directly. Click it instead.")


async def insert_text(info: NodeInfo, words: str) -> None:
    node, toolkit = info.node, info.node.app.toolkit
    advice = "This field takes text only from the keyboard."
    await require(node, "EditableText", advice)
    if not info.has(Is.EDITABLE) or info.has(Is.READ_ONLY):
        raise Unsupported("This field can't be edited.")
    _require_enabled(info)
    if "\0" in words or not toolkit.takes_text(info, words):
        raise Unsupported(advice)
    if toolkit.selection_spans_fields and info.has(Is.MULTI_LINE) and await node.get(text.SELECTIONS):
        raise Unsupported(advice)
    before = await text.native_caret(node)
    size = toolkit.inserted_length(words)
    calls = [method("EditableText.DeleteText", "ii", before.start, before.end)] * (before.end > before.start)
    calls += [method("EditableText.InsertText", "isi", before.start, words, size)] * bool(words)
    for call in calls:
        if not await perform(node, call, patient=True):
            if call is calls[0]:
                raise Unsupported(advice)
            raise Failed("The selection was removed, but the field did not take the new text. Type it again.")
    length = await node.get(LENGTH)
    # A field may have cut or reworded the text.
    end = (length or 0) - (before.length - before.end)
    await perform(node, method("Text.SetCaretOffset", "i", max(end, 0)), patient=True)


async def set_text(info: NodeInfo, words: str) -> None:
    node, advice = info.node, "This field takes text only from the keyboard."
    await require(node, "EditableText", advice)
    _require_enabled(info)
    if "\0" in words or not info.has(Is.EDITABLE) or not info.toolkit.sets_text(info, words):
        raise Unsupported(advice)
    if not await perform(node, method("EditableText.SetTextContents", "s", words), patient=True):
        raise Unsupported(advice)


async def select_words(info: NodeInfo, words: str, earlier: int, run: int | None) -> None:
    """`run` numbers the stretch between its children in which to count.

    In a page's editor, it selects only as far as the words lie in one node.
    """
    node = info.node
    await require(node, "Text", "This element has no text to select.")
    own = await text.raw(node, 0, 1 << 24)
    is_editor = info.toolkit.nested_text and info.has(Is.EDITABLE) and run is None and EMBEDDED in own
    own = await text.with_children(node, 1 << 24) if is_editor else own
    start = sum(len(part) + 1 for part in own.split(EMBEDDED)[: run or 0]) - 1
    for _ in range(earlier + 1):
        if (start := own.find(words, start + 1)) < 0:
            raise Failed("The text has changed. Read it again.")
    if is_editor:
        node, start = await text.innermost(node, max(start, 0))
        own = await text.raw(node, 0, 1 << 24)
        words = words[: len(own[start:].partition(EMBEDDED)[0])]
    ends = (own[:end] for end in (start, start + len(words)))
    first, last = (len(e.encode("utf-16-le")) // 2 if info.toolkit.utf16_offsets else len(e) for e in ends)
    # Placing the caret drops any other selection, and scrolls there.
    await perform(node, method("Text.SetCaretOffset", "i", first), patient=True)
    if words and not await perform(node, method("Text.AddSelection", "ii", first, last), patient=True):
        await perform(node, method("Text.SetSelection", "iii", 0, first, last), patient=True)


def set_value(number: float) -> Call:
    return Call(PROPERTIES, "Set", "ssv", (PREFIX + "Value", "CurrentValue", Variant("d", float(number))))


async def set_number(info: NodeInfo, number: float) -> None:
    _require_enabled(info)
    await require(info.node, "Value", "This element holds no number.")
    if not await perform(info.node, set_value(number)):
        raise Unsupported("The application declined the number.")


async def options(info: NodeInfo, depth: int = 0) -> list[Element]:
    """Without positions, as the list may be closed."""
    count = min(await info.node.get(CHILD_COUNT) or 0, _MOST_OPTIONS)
    children = await read_info(await children_between(info.node, 0, count), Placement(WINDOW))
    found = list(
        await asyncio.gather(*(_option(child, info) for child in children if child.role in _OPTIONS))
    )
    for child in children:
        if child.role in ("menu", "list", "list_box", "panel", "popup_menu") and depth < 3:
            found += await options(child, depth + 1)
    return found


async def _option(info: NodeInfo, parent: NodeInfo) -> Element:
    draft = await describe(info, parent, 200)
    draft.role, draft.bounds = Role.LISTITEM, None
    inside = [] if draft.name else await read_info(await children_between(info.node, 0, 4), Placement(WINDOW))
    return absorb(draft, [(await describe(child, info, 200)).element() for child in inside], 200)


async def choose(info: NodeInfo, option: NodeInfo) -> None:
    toolkit = info.node.app.toolkit
    _require_enabled(info)
    _require_enabled(option)
    advice = "This list takes a choice only from the pointer or keyboard. Open it and click the option."
    if not toolkit.takes_choice(info):
        raise Unsupported(advice)
    if toolkit.chooses_by_press:
        await press(option)
        return
    reference, index = await option.node.ask(PARENT, INDEX)
    parent = option.node.app.node(reference)
    if parent is None or index is None or index < 0:
        raise Unsupported(advice)
    holder = info.node if role_name(await parent.get(ROLE)) == "menu" else parent
    await require(holder, "Selection", advice)
    if not await perform(holder, method("Selection.SelectChild", "i", index)):
        raise Unsupported(advice)
