"""Acting on a node. Each action follows an answer from the application, so a frozen one is sent nothing."""

from __future__ import annotations

import asyncio
from typing import Any

from dbus_fast import Variant

from daimon.backends.linux.atspi import text
from daimon.backends.linux.atspi.application import Node, Toolkit
from daimon.backends.linux.atspi.children import BROWSERS, INDEX, children_between
from daimon.backends.linux.atspi.describe import describe
from daimon.backends.linux.atspi.protocol import (
    CHILD_COUNT,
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
from daimon.backends.linux.atspi.view import Placement, Seen, glance, role_name
from daimon.backends.linux.atspi.walk import absorb
from daimon.model.elements import Element, Role
from daimon.model.errors import Failed, Unsupported

_DIALOG_SECONDS = 0.15
"""An action that takes longer may have opened a dialog, and ends only when that closes."""
_MOST_OPTIONS = 2000
_OPTIONS = ("menu_item", "list_item", "radio_menu_item", "check_menu_item")
_PRESS_NAMES = (
    "click",
    "press",
    "activate",
    "toggle",
    "jump",
    "showmenu",
    "open",
    "select",
    "check",
    "uncheck",
)


async def perform(node: Node, call: Call, patient: bool = False) -> bool:
    """False if the application declined. Unless `patient`, one that is still at it has not."""
    if link := await node.app.action_link():
        answers, ended = link.act(node.app.name, node.path, call)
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


def _require_enabled(seen: Seen) -> None:
    if not seen.has(Is.SENSITIVE | Is.ENABLED):
        raise Failed("The element is disabled.")


async def press(seen: Seen) -> None:
    node, advice = seen.node, "This element has no action of its own. Click it instead."
    _require_enabled(seen)
    await require(node, "Action", advice)
    if node.app.toolkit in (Toolkit.GTK3, Toolkit.OFFICE) and not await node.app.action_link():
        # On the bus, a dialog that the press opened would hang the application.
        raise Unsupported(advice)
    count = len(await node.get(common("Action.GetActions")) or ())
    names = await node.ask(*(common("Action.GetName", "i", index) for index in range(min(count, 8))))
    # The first action is not always a press: it may be `SetFocus`, `clipboard.copy` or `window.close`.
    known = [index for index, name in enumerate(names) if (name or "").lower() in _PRESS_NAMES]
    if node.app.toolkit is Toolkit.QT:
        # Its toggle changes the look of a button without running the command.
        known = [index for index in known if names[index] != "Toggle"]
    if not known and not (names and (node.app.toolkit in BROWSERS or not names[0])):
        raise Unsupported(advice)
    if not await perform(node, method("Action.DoAction", "i", known[0] if known else 0)):
        raise Unsupported("The application declined the action. Click the element instead.")


async def grab_focus(seen: Seen) -> None:
    if not await perform(seen.node, common("Component.GrabFocus")):
        raise Unsupported("This element can't be given focus directly. Click it instead.")


async def insert_text(seen: Seen, words: str) -> None:
    node, toolkit = seen.node, seen.node.app.toolkit
    advice = "This field takes text only from the keyboard."
    await require(node, "EditableText", advice)
    if not seen.has(Is.EDITABLE) or seen.has(Is.READ_ONLY):
        raise Unsupported("This field can't be edited.")
    _require_enabled(seen)
    # Qt would replace a line's text without telling the program that it was edited. In Writer, a line
    # break makes a new node. Browsers run no input handlers.
    single_line = toolkit is Toolkit.QT and not seen.has(Is.MULTI_LINE)
    if single_line or toolkit in BROWSERS or (toolkit is Toolkit.OFFICE and "\n" in words) or "\0" in words:
        raise Unsupported(advice)
    before = await text.native_caret(node)
    size = len(words.encode("utf-16-le")) // 2 if toolkit is Toolkit.QT else len(words.encode())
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


def set_value(number: float) -> Call:
    return Call(PROPERTIES, "Set", "ssv", (PREFIX + "Value", "CurrentValue", Variant("d", float(number))))


async def set_number(seen: Seen, number: float) -> None:
    _require_enabled(seen)
    await require(seen.node, "Value", "This element holds no number.")
    if not await perform(seen.node, set_value(number)):
        raise Unsupported("The application declined the number.")


async def options(seen: Seen, depth: int = 0) -> list[Element]:
    """Without positions, as the list may be closed."""
    count = min(await seen.node.get(CHILD_COUNT) or 0, _MOST_OPTIONS)
    children = await glance(await children_between(seen.node, 0, count), Placement(WINDOW))
    found = list(
        await asyncio.gather(*(_option(child, seen) for child in children if child.role in _OPTIONS))
    )
    for child in children:
        if child.role in ("menu", "list", "list_box", "panel", "popup_menu") and depth < 3:
            found += await options(child, depth + 1)
    return found


async def _option(seen: Seen, parent: Seen) -> Element:
    draft = await describe(seen, parent, 200)
    draft.role, draft.bounds = Role.LISTITEM, None
    inside = [] if draft.name else await glance(await children_between(seen.node, 0, 4), Placement(WINDOW))
    return absorb(draft, [(await describe(child, seen, 200)).element() for child in inside], 200)


async def choose(seen: Seen, option: Seen) -> None:
    toolkit = seen.node.app.toolkit
    _require_enabled(seen)
    _require_enabled(option)
    advice = "This list takes a choice only from the pointer or keyboard. Open it and click the option."
    if toolkit is Toolkit.QT or (toolkit is Toolkit.GECKO and seen.role == "combo_box"):
        # Qt would highlight the option without choosing it, and Firefox would do nothing.
        raise Unsupported(advice)
    if toolkit in BROWSERS:
        await press(option)
        return
    reference, index = await option.node.ask(PARENT, INDEX)
    parent = option.node.app.node(reference)
    if parent is None or index is None or index < 0:
        raise Unsupported(advice)
    holder = seen.node if role_name(await parent.get(ROLE)) == "menu" else parent
    await require(holder, "Selection", advice)
    if not await perform(holder, method("Selection.SelectChild", "i", index)):
        raise Unsupported(advice)
