"""What Chromium and Gecko share."""

from __future__ import annotations

from collections.abc import Callable

from daimon.backends.linux.atspi.application import Node, ask_each
from daimon.backends.linux.atspi.describe import Draft, describe
from daimon.backends.linux.atspi.lineage import ancestry
from daimon.backends.linux.atspi.node_info import NodeInfo, WindowContext, read_info
from daimon.backends.linux.atspi.protocol import (
    ACTION_NAME,
    ATTRIBUTES,
    NAME,
    PARENT,
    RELATIONS,
    Call,
    Is,
    matches,
)
from daimon.backends.linux.atspi.toolkits.default import Toolkit
from daimon.model.elements import Element, Role
from daimon.model.geometry import Point

_SCRIPTABLE = frozenset({Role.GROUP, Role.IMAGE, Role.LISTITEM, Role.CELL, Role.HEADING})
"""What a page may have given an action."""
_FEW = 8
_MOST_NAMESAKES = 400


class Browser(Toolkit):
    long_lists = False
    menus_are_items = False
    lists_closed_options = True
    has_menu_bar = False
    """A bar there is the page's, not the application's."""
    combo_named_by_value = False
    chooses_by_press = True
    scrolls_to = True
    scriptable_text: tuple[str, ...] = ("paragraph",)
    """The roles of runs of text that a page may have given an action."""

    async def showing_below(self, info: NodeInfo) -> set[Node]:
        """With the ancestors, since a fixed bar shows although its parent has scrolled away."""
        if info.role != "document_web":
            return set()
        level = await info.node.follow_all(matches(states=Is.SHOWING))
        found = {info.node, *level}
        while level:
            parents = info.node.app.nodes([parent for (parent,) in await ask_each(level, PARENT)])
            level = list(set(parents) - found)
            found.update(level)
        return found

    async def out_of_view(self, context: WindowContext, accept: Callable[[str], bool]) -> list[Element]:
        nodes = await context.root.node.follow_all(matches(states=Is.VISIBLE))
        names = await ask_each(nodes, NAME)
        named = [node for node, (name,) in zip(nodes, names, strict=True) if name and accept(name)]
        away = [
            each
            for each in await read_info(named[:_MOST_NAMESAKES], context.placement)
            if not each.has(Is.SHOWING)
        ]
        # A control's words are also a text inside it.
        away = [info for info in away if info.role != "static"] or away
        return [(await describe(info, None, 200)).element() for info in away[:_FEW]]

    def is_field(self, info: NodeInfo, parent: NodeInfo | None) -> bool:
        """The outermost editable part of a page is the field."""
        inside_field = parent is not None and parent.has(Is.EDITABLE)
        return not inside_field and (info.role == "panel" or super().is_field(info, parent))

    def calls_for(self, native: str, role: Role) -> dict[Call, bool]:
        calls = super().calls_for(native, role)
        calls[ATTRIBUTES] |= role is Role.COMBOBOX or native in ("landmark", "list_box")
        return calls | {RELATIONS: False, ACTION_NAME: role in _SCRIPTABLE or native in self.scriptable_text}

    async def amend(self, draft: Draft, parent: NodeInfo | None) -> None:
        draft.whole |= draft.role is Role.PASSWORD

    def press_action(self, names: list[str]) -> int | None:
        """The first action is the default one, whatever its name."""
        return super().press_action(names) or (0 if names else None)

    def takes_text(self, info: NodeInfo, words: str) -> bool:
        """No input handler would run."""
        return False

    # The hit test in a page

    async def path_below(self, context: WindowContext, top: NodeInfo, point: Point) -> list[NodeInfo] | None:
        if top.role != "document_web":
            return None
        hit = await self.node_at(context, top.node, point)
        line = await ancestry(hit) if hit else []
        return (
            await read_info(line[line.index(top.node) + 1 :], context.placement) if top.node in line else []
        )

    async def node_at(self, context: WindowContext, document: Node, point: Point) -> Node | None:
        """The innermost node of the page under the point."""
        return await document.follow(context.placement.hit_test(point))
