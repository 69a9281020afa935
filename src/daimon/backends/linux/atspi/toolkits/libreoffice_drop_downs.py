"""LibreOffice's drop-down: a box that holds an entry, a button, and a hidden combo box that has the label."""

from __future__ import annotations

from dataclasses import replace

from daimon.backends.linux.atspi.describe import Draft, take_label
from daimon.backends.linux.atspi.node_info import NodeInfo, Placement, read_info
from daimon.backends.linux.atspi.protocol import CHILDREN, RELATIONS, Is
from daimon.model.elements import Element, Role, State


async def describe_part(draft: Draft, box: NodeInfo) -> None:
    """The entry stands for it if that shows. Otherwise the button does, which only draws the choice."""
    parts = {info.role: info for info in await read_info(await box.node.follow_all(CHILDREN), Placement())}
    if parts.keys() != {"text", "combo_box", "toggle_button"}:
        return
    if draft.role is Role.TOGGLE:
        if parts["text"].has(Is.VISIBLE):
            return
        opening = State.EXPANDED if State.CHECKED in draft.states else State.COLLAPSED
        draft.role, draft.states = Role.COMBOBOX, draft.states & ~State.CHECKED | opening | State.UNTOLD
    await take_label(draft, await parts["combo_box"].node.get(RELATIONS))


def name_after(holder: Draft, children: list[Element]) -> None:
    """One with no label is named after its frame. Bare in a tool bar, it is Calc's box for an address."""
    name = {Role.GROUP: holder.name, Role.TOOLBAR: "Name Box"}.get(holder.role)

    def named(element: Element, has_button: bool) -> Element:
        if element.name:
            return element
        if State.UNTOLD in element.states or (element.role is Role.TEXTBOX and has_button):
            return replace(element, name=name or "")
        has_button = [child.role for child in element.children] == [Role.TEXTBOX, Role.TOGGLE]
        return replace(element, children=tuple(named(child, has_button) for child in element.children))

    if name:
        children[:] = [named(child, False) for child in children]
