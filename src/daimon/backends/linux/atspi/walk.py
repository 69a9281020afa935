"""Reading a subtree, many nodes at a time."""

from __future__ import annotations

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from daimon.backends import tree_rules
from daimon.backends.linux.atspi import sentences, sheets
from daimon.backends.linux.atspi.application import Node
from daimon.backends.linux.atspi.children import (
    children_between,
    children_of,
    clip_inside,
    is_closed_menu,
    is_long,
)
from daimon.backends.linux.atspi.describe import Draft, describe, name_root
from daimon.backends.linux.atspi.node_info import EVERYWHERE, NodeInfo, WindowContext, read_info
from daimon.backends.linux.atspi.protocol import CHILDREN, Is
from daimon.backends.linux.atspi.roles import COMMANDS
from daimon.model.diagnostics import swallowed
from daimon.model.elements import Element, Role, State, Tree, Walk
from daimon.model.geometry import Rect
from daimon.model.roles import COLLECTIONS, TEXT_FIELDS

_AT_ONCE = 48
_STRETCH = 200
_SILENCE = 2.5
"""A long walk ends once the application has answered nothing for this many seconds."""
_NAMED_BY_CONTENT = COMMANDS | {Role.HEADING, Role.CELL, Role.HEADER, Role.LISTITEM, Role.TREEITEM, Role.TAB}
_SCROLLING = ("scroll_pane", "viewport", "document_web", "document_text", "document_frame")
_MAY_GO_ON = COLLECTIONS | {Role.DOCUMENT, Role.GROUP}
_SEVERAL = 5
_SILENT = frozenset({Role.SCROLLBAR, Role.SLIDER, Role.PROGRESSBAR})


@dataclass(slots=True)
class _Branch:
    info: NodeInfo
    parent: NodeInfo | None
    clip: Rect
    depth: int = 0
    scrolls: bool = False
    """It lies in something that scrolls, so if it does not show, it may only be out of view."""
    placed: bool = True
    draft: Draft | None = None
    children: list[_Branch] = field(default_factory=list)
    made: list[Element] = field(default_factory=list)
    """Children that were read in another way, such as a sheet's cells."""
    slots: list[Node] = field(default_factory=list)
    """All its children, if it has words between them."""


class Walker:
    def __init__(self, context: WindowContext, walk: Walk, closed_menus: bool = False) -> None:
        self.long_lists: list[tuple[NodeInfo, int]] = []
        """Those of which only the showing part was read, with their lengths."""
        self._context = context
        self._walk = walk
        self._closed_menus = closed_menus
        self._cut = ""
        self._alive: Callable[[], None] = lambda: None
        self._visited: set[Node] = set()
        self._on_page: dict[Node, list[Node]] = {}

    async def tree(self, root: NodeInfo, parent: NodeInfo | None, clip: Rect, deadline: float) -> Tree | None:
        """None if not even the root could be read in time."""
        top = _Branch(root, parent, clip, scrolls=parent is not None and not self._context.popup)
        try:
            async with asyncio.timeout(None) as timer:
                now = asyncio.get_running_loop().time
                self._alive = lambda: timer.reschedule(now() + min(deadline - time.monotonic(), _SILENCE))
                await self._grow(top)
        except TimeoutError:
            swallowed()
            frozen = root.node.app.silence > 0.25
            self._cut = tree_rules.STOPPED_ANSWERING if frozen else tree_rules.OUT_OF_TIME
        element = self._element(top)
        return Tree(element, self._cut) if element else None

    async def _grow(self, top: _Branch) -> None:
        # Children go first, so that a tree that is cut short still has its beginning.
        pending = deque([top])
        while pending:
            self._alive()
            if why := tree_rules.too_many(self._walk, len(self._visited)):
                self._cut = why
                return
            room = min(_AT_ONCE, self._walk.max_nodes - len(self._visited), len(pending))
            wave = [pending.popleft() for _ in range(room)]
            await asyncio.gather(*map(self._visit, wave))
            pending.extendleft(reversed([child for branch in wave for child in branch.children]))

    async def _visit(self, branch: _Branch) -> None:
        info, placement = branch.info, self._context.placement
        # Chromium lists its address bar twice, and a faulty tree may hold a loop.
        if info.node in self._visited:
            return
        self._visited.add(info.node)
        branch.draft = draft = await describe(info, branch.parent, self._walk.value_chars)
        await info.toolkit.before_children(draft, self._walk)
        if info is self._context.root:
            name_root(self._context, draft)
        elif branch.depth and info.toolkit.is_popover(info, draft.native_name):
            branch.placed, branch.clip = False, EVERYWHERE
        if not branch.placed:
            draft.bounds = None
        elif not info.shows_in(branch.clip) and not info.is_page and info.node not in self._on_page:
            draft.states |= State.OFFSCREEN
        elif draft.bounds:
            # So that its centre can be clicked.
            draft.bounds = draft.bounds.overlap(branch.clip) or draft.bounds
        closed = branch.depth and branch.parent and is_closed_menu(info, branch.parent)
        silent = draft.whole or draft.role in _SILENT or draft.child_count == 0
        if silent or (closed and not self._closed_menus):
            return
        if why := tree_rules.too_deep(self._walk, branch.depth):
            self._cut = self._cut or why
            return
        if info.is_sheet:
            branch.made = await sheets.showing_cells(info, placement, branch.clip, self._walk.value_chars)
            return
        if self._walk.prose:
            branch.made = await info.toolkit.body(draft, placement, self._alive, self._walk.offscreen)
        if draft.runs:
            branch.slots = await info.node.follow_all(CHILDREN)
        clip = clip_inside(info, branch.clip)
        if draft.role in tree_rules.OPENING and branch.depth:
            clip = EVERYWHERE
        scrolls = (branch.scrolls or info.role in _SCROLLING) and draft.role is not Role.COMBOBOX
        listed = await self._children(branch, draft)
        children = [child for child in listed if self._belongs(child, draft, clip, scrolls)]
        if scrolls and self._holds_more(draft, listed, children):
            draft.states |= State.MORE
        # Beside its body, a document may show headers, footnotes and frames.
        known = {each.handle for block in branch.made for each in block.walk()}
        branch.children = [
            _Branch(child, info, clip, branch.depth + 1, scrolls, branch.placed)
            for child in children
            if child.node not in known
        ]

    def _holds_more(self, draft: Draft, listed: list[NodeInfo], kept: list[NodeInfo]) -> bool:
        """Whether children were left out only because they are scrolled away."""
        if self._walk.offscreen:
            return bool(self.long_lists) and self.long_lists[-1][0] is draft.info
        if draft.role not in _MAY_GO_ON:
            return False
        read = {child.node for child in kept}
        away = [c for c in listed if c.node not in read and c.has(Is.VISIBLE) and c.role != "scroll_bar"]
        away = [child for child in away if child.box or not child.toolkit.hidden_has_no_size]
        left_out = len(away) + max((draft.child_count or 0) - len(listed), 0)
        return left_out >= (_SEVERAL if draft.role is Role.GROUP else 1)

    async def _children(self, branch: _Branch, draft: Draft) -> list[NodeInfo]:
        info, placement, count = branch.info, self._context.placement, draft.child_count
        node, offscreen = info.node, self._walk.offscreen
        if not info.toolkit.long_lists:
            if not offscreen and node not in self._on_page:
                self._on_page.update(await info.toolkit.showing_below(info))
            nodes = self._on_page[node] if node in self._on_page else await node.follow_all(CHILDREN)
            return await read_info(nodes[: self._walk.max_nodes], placement)
        if count is not None and is_long(info, count):
            if offscreen and not info.has(Is.MANAGES_DESCENDANTS) and count <= self._walk.max_nodes:
                found = []
                for start in range(0, count, _STRETCH):
                    found += await read_info(await children_between(node, start, start + _STRETCH), placement)
                return found
            self.long_lists.append((info, count))
            if offscreen:
                self._cut = "Only the showing rows of a long list were read."
        return await children_of(info, placement, branch.clip, count)

    def _belongs(self, child: NodeInfo, holder: Draft, clip: Rect, scrolls: bool) -> bool:
        parent = holder.info
        if self._closed_menus:
            return child.has(Is.VISIBLE) or not child.toolkit.hides_menu_items
        if parent.role == "combo_box" and child.toolkit.lists_closed_options and not holder.wraps_entry:
            return parent.has(Is.EXPANDED)
        if child.shows_in(clip) or child.is_page or child.node in self._on_page:
            return True
        hidden_page = parent.role == "page_tab" and not parent.has(Is.SELECTED)
        real = child.box or not child.toolkit.hidden_has_no_size
        in_menu = child.role in ("menu", "scroll_bar") or parent.role == "menu"
        return bool(
            self._walk.offscreen
            and scrolls
            and child.has(Is.VISIBLE)
            and real
            and not (hidden_page or in_menu)
        )

    def _element(self, branch: _Branch) -> Element | None:
        draft = branch.draft
        if draft is None:
            return None
        read = {child.info.node: element for child in branch.children if (element := self._element(child))}
        children, prose = [*branch.made, *read.values()], self._walk.prose
        if draft.runs:
            children = sentences.interleaved(draft, branch.slots, read)
            if prose and draft.role is Role.TEXT:
                draft.role, draft.name = Role.GROUP, ""
            elif not prose and draft.info.toolkit.is_prose(draft.info.role, draft.role):
                if words := sentences.sentence(children)[: self._walk.value_chars]:
                    draft.name, draft.role = words, Role.TEXT if draft.role is Role.GROUP else draft.role
                children = [child for child in children if not isinstance(child.handle, sentences.Run)]
        if prose and children and draft.role not in COMMANDS | TEXT_FIELDS:
            draft.info.toolkit.merge(draft, children)
            return draft.element(tuple(children))
        return absorb(draft, children, self._walk.value_chars)


def absorb(draft: Draft, children: list[Element], chars: int) -> Element:
    """Words are given once: by a control that is named after its content, or else by the text inside it."""
    if not children:
        return draft.element()
    draft.info.toolkit.merge(draft, children)
    if draft.role in TEXT_FIELDS:
        children = [child for child in children if child.role is not Role.TEXT]
    holds_page = draft.role is Role.TAB and draft.info.toolkit.tab_holds_page
    if draft.role in _NAMED_BY_CONTENT and not holds_page:
        inside = [element for child in children for element in child.walk()]
        plain = (Role.TEXT, Role.GROUP, Role.IMAGE, Role.CELL)
        if all(element.role in plain and State.PRESSABLE not in element.states for element in inside):
            words = [element.name.strip() for element in inside if element.role in (Role.TEXT, Role.CELL)]
            draft.name = draft.name or " ".join(filter(None, words))[:chars]
            if len(draft.name) >= chars or all(word in draft.name for word in words):
                children = [] if draft.name else children
        elif draft.name:
            children = [_without_words(child, draft.name) for child in children]
    return draft.element(tuple(children))


def _without_words(element: Element, name: str) -> Element:
    if element.role is Role.TEXT and element.name.strip() in name:
        return replace(element, role=Role.GROUP, name="")
    if element.role is Role.GROUP:
        return replace(element, children=tuple(_without_words(child, name) for child in element.children))
    return element
